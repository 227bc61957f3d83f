import subprocess
import sys
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from earbench.asr import features, network
from earbench.asr.comparison import compare
from earbench.asr.counts import Counts
from earbench.asr.labels import read_transcriptions
from earbench.asr.models import find_model, load_model, model_identity, save_model
from earbench.asr.phones import without_pauses
from earbench.asr.transcripts import read_transcript
from earbench.audio.resample import resample
from earbench.errors import InputError, UnavailableError
from tests.asr.helpers import names, read, text_of

both_models = pytest.mark.parametrize("model", ["hybrid", "gaussian"])


@pytest.mark.parametrize(
    ("model", "rate", "least"),
    [("gaussian", 16000, 53), ("hybrid", 16000, 75), ("hybrid", 8000, 72)],
)
def test_accuracy_on_unseen_talkers(model, rate, least, data_dir):
    references = read_transcriptions(data_dir / "speech/dev/phones.mlf")
    counts = Counts()
    for file in (data_dir / "speech/dev").rglob("*.flac"):
        heard = load_model(model).recognise(resample(*read(file), rate), rate).phones
        counts += compare(references[file.stem], heard).counts
    assert counts.n > 7000
    assert counts.accuracy >= least


@pytest.mark.parametrize(("model", "least"), [("gaussian", 50), ("hybrid", 70)])
def test_accuracy_on_synthetic_speech(model, least, speech_files):
    recogniser, counts = load_model(model), Counts()
    for file in speech_files:
        heard = recogniser.recognise(*read(file)).labels
        counts += read_transcript(text_of(file), recogniser).compare(heard).counts
    assert counts.accuracy >= least


@both_models
@pytest.mark.parametrize("length", [1, 1600, 16001, 33333])
def test_labels_cover_the_signal(model, length, speech):
    found = load_model(model).recognise(speech[5000 : 5000 + length], 16000).labels
    assert (found[0].start, found[-1].end) == (0, pytest.approx(length / 16000))
    assert all(one.start < one.end == other.start for one, other in pairwise(found))


@both_models
def test_digital_silence_holds_no_phones(model, speech):
    recogniser = load_model(model)
    assert names(recogniser.recognise(np.zeros(16000, np.float32), 16000).labels) == ["sil"]
    padded = recogniser.recognise(np.pad(speech, 5 * 48000), 16000).phones
    assert padded[0].start > 15
    assert padded[-1].end < 15 + len(speech) / 16000
    assert compare(recogniser.recognise(speech, 16000).phones, padded).counts.accuracy > 85


def test_the_network_gives_the_same_in_pieces(speech, monkeypatch):
    log_mels = features.log_mels(features.mel_powers(speech))
    whole = load_model("hybrid").emissions.log_likelihoods(log_mels, step=1)
    monkeypatch.setattr(network, "_PIECE_STEPS", 37)
    pieces = load_model("hybrid").emissions.log_likelihoods(log_mels, step=1)
    np.testing.assert_allclose(pieces, whole, atol=1e-3)


def test_both_models_put_known_phones_at_the_same_times(speech_files):
    samples, rate = read(speech_files[0])
    text = text_of(speech_files[0])
    one, other = (
        without_pauses(load_model(model).force_align(samples, rate, text))
        for model in ("hybrid", "gaussian")
    )
    assert names(one) == names(other) == names(read_transcript(text, load_model()).phones)
    assert np.median([abs(a.start - b.start) for a, b in zip(one, other, strict=True)]) < 0.021
    with pytest.raises(InputError, match="zorblax"):
        load_model().force_align(samples, rate, "the zorblax")


@both_models
def test_shipped_models_are_small_and_hold_plain_arrays(model):
    assert find_model(model).stat().st_size < 5e6
    with np.load(find_model(model), allow_pickle=False) as arrays:
        assert {arrays[name].dtype.kind for name in arrays} <= set("fiU")


def test_installed_models_are_found_by_name_and_known_by_content(tmp_path, monkeypatch):
    monkeypatch.setenv("EARBENCH_PHONE_MODELS", str(tmp_path))
    with pytest.raises(UnavailableError, match="EARBENCH_PHONE_MODELS"):
        load_model("mine")
    for source in ("gaussian", "hybrid"):
        (tmp_path / "mine.npz").write_bytes(find_model(source).read_bytes())
        assert model_identity("mine") == model_identity(source).replace(source, "mine")
        assert load_model("mine").step == load_model(source).step
    with pytest.raises(UnavailableError):
        load_model(str(tmp_path / "mine.npz"))


def test_files_that_are_not_models_are_refused(tmp_path):
    (tmp_path / "text.npz").write_text("hello")
    (tmp_path / "cut.npz").write_bytes(find_model().read_bytes()[:5000])
    np.savez(tmp_path / "other.npz", x=[1])
    np.savez(tmp_path / "pickled.npz", format=np.array({}, object))
    for file in tmp_path.glob("*.npz"):
        with pytest.raises(InputError, match=f"{file.name} is not a phoneme model"):
            load_model(file)


def test_recognition_imports_nothing_heavy():
    script = (
        "import sys, numpy; from earbench.asr.models import load_model;"
        "load_model().recognise(numpy.ones(1600, 'f'), 16000);"
        "assert not {'torch', 'sklearn', 'numba', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_hybrid_model_of_format_1_still_recognises(speech, tmp_path):
    """Users' models from 0.1.0 have no n-grams and no filters."""
    shipped, rng = load_model("hybrid"), np.random.default_rng(0)
    stem = rng.normal(0, 0.05, (360, 256)).astype(np.float16).astype(np.float32)
    plain = replace(shipped.emissions, stem=stem, filters=None, filter_bias=None)
    save_model(replace(shipped, emissions=plain, ngrams=None), tmp_path / "old.npz")
    with np.load(tmp_path / "old.npz") as arrays:
        assert arrays["format"] == 1 and "filters" not in arrays
    expected = replace(shipped, emissions=plain).recognise(speech, 16000, ngrams=False)
    assert load_model(tmp_path / "old.npz").recognise(speech, 16000) == expected
