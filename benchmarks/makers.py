"""The makers' own code for each measure that earbench adapts, for the tests and benchmarks.

Each function takes a reference, a degraded signal and their rate, and gives values by name. It
needs the measure's extra and `peers`. Descript's code pins old libraries, so it comes alone:

    pip install --no-deps descript-audiotools==0.7.2
"""

import runpy
import sys
import warnings
from contextlib import contextmanager, redirect_stdout
from functools import cache, partial
from importlib.metadata import distribution
from io import StringIO
from unittest.mock import MagicMock, patch

import numpy as np
import soxr

from earbench.scoring.measures.learned.distill_mos import makers_module
from earbench.scoring.measures.learned.plcmos import SEED


@contextmanager
def without(*modules):
    """Lets a package be imported without modules that the part in use never calls."""
    absent = [name for name in modules if name not in sys.modules]
    sys.modules.update({name: MagicMock(__spec__=None) for name in absent})
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        for name in absent:
            del sys.modules[name]


def at(rate, samples, own_rate):
    """As `librosa.load(sr=rate)` resamples."""
    return samples if rate == own_rate else soxr.resample(samples, own_rate, rate, "HQ")


@cache
def speechmos_models():
    import onnxruntime
    from speechmos import dnsmos, plcmos

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    folder = distribution("speechmos").locate_file("speechmos/dnsmos_models")
    on_one_thread = partial(onnxruntime.InferenceSession, sess_options=options)
    with patch.object(onnxruntime, "InferenceSession", on_one_thread):
        models = (str(folder / name) for name in ("sig_bak_ovr.onnx", "model_v8.onnx"))
        return dnsmos.DNSMOS(*models), plcmos.PLCMOS()


def dnsmos(_, degraded, rate):
    found = speechmos_models()[0](at(16_000, degraded, rate), 16_000, False)
    return {f"dnsmos_{name.removesuffix('_mos')}": float(value) for name, value in found.items()}


def plcmos(_, degraded, rate):
    with patch.object(np.random, "normal", np.random.RandomState(SEED).normal):
        return {"plcmos": speechmos_models()[1](at(16_000, degraded, rate))["plcmos"]}


@cache
def distill_model():
    with redirect_stdout(StringIO()):
        model = makers_module()["ConvTransformerSQAModel"]().eval()
    compiled = ("_extension", "_internal", "_internal.module_utils", "functional.filtering")
    with without("torchaudio", *(f"torchaudio.{name}" for name in compiled)):
        path = distribution("torchaudio").locate_file("torchaudio/functional/functional.py")
        names = runpy.run_path(str(path), run_name="torchaudio.functional.functional")
    return model, names["resample"]


def distill_mos(_, degraded, rate):
    import torch

    model, resample = distill_model()
    with torch.no_grad():
        return {"distill_mos": model(resample(torch.tensor(degraded)[None], rate, 16_000)).item()}


def zimtohrli(reference, degraded, rate):
    from zimtohrli import mos_from_signals

    return {"zimtohrli": mos_from_signals(at(48_000, reference, rate), at(48_000, degraded, rate))}


@cache
def visqol_model():
    from visqol import VisqolApi

    model = VisqolApi()
    model.create(mode="audio")
    return model


def visqol_audio(reference, degraded, rate):
    signals = (at(48_000, each, rate).astype(float) for each in (reference, degraded))
    return {"visqol_audio": visqol_model().measure_from_arrays(*signals, 48_000).moslqo}


@cache
def descript_losses():
    unused = ("julius", "torchaudio", "flatten_dict", "ffmpy", "pyloudnorm", "importlib_resources")
    with without(*unused, "audiotools.data", "audiotools.ml"):
        from audiotools.metrics import spectral
    # The codec's own losses are copies of these. The settings are those of its conf/base.yml.
    mel = spectral.MelSpectrogramLoss(
        n_mels=[5 * 2**scale for scale in range(7)],
        window_lengths=[32 * 2**scale for scale in range(7)],
        mel_fmin=[0] * 7,
        mel_fmax=[None] * 7,
        pow=1.0,
        mag_weight=0.0,
    )
    return spectral.AudioSignal, mel, spectral.MultiScaleSTFTLoss()


def distances(reference, degraded, rate):
    signal, mel, stft = descript_losses()
    pair = [signal(np.array(each), rate) for each in (reference, degraded)]
    with warnings.catch_warnings(action="ignore"):
        return {"mel_distance": mel(*pair).item(), "stft_distance": stft(*pair).item()}


def pyin(samples):
    import librosa

    settings = {"fmin": 60, "fmax": 500, "frame_length": 1024, "hop_length": 160}
    return librosa.pyin(samples.astype(float), sr=16_000, **settings)[0]


def pitch(reference, degraded, rate):
    ours, theirs = (pyin(at(16_000, each, rate)) for each in (reference, degraded))
    return {
        "f0_rmse": np.sqrt(np.nanmean((1200 * np.log2(theirs / ours)) ** 2)),
        "voicing_error": 100 * np.mean(np.isnan(ours) != np.isnan(theirs)),
    }


@cache
def voice_encoder():
    with without("pkg_resources"):
        import resemblyzer
    return resemblyzer.VoiceEncoder("cpu", verbose=False), resemblyzer.preprocess_wav


def speaker(reference, degraded, rate):
    encoder, prepare = voice_encoder()
    ours, theirs = (encoder.embed_utterance(prepare(each, rate)) for each in (reference, degraded))
    return {"speaker_similarity": float(ours @ theirs)}


ORIGINALS = {
    dnsmos: ["dnsmos_ovrl", "dnsmos_sig", "dnsmos_bak", "dnsmos_p808"],
    plcmos: ["plcmos"],
    distill_mos: ["distill_mos"],
    zimtohrli: ["zimtohrli"],
    visqol_audio: ["visqol_audio"],
    distances: ["mel_distance", "stft_distance"],
    pitch: ["f0_rmse", "voicing_error"],
    speaker: ["speaker_similarity"],
}
