"""The spectral distances of the neural-codec and speech-synthesis literature."""

from collections.abc import Iterator

import numpy as np

from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import frames, hann
from earbench.audio.spectra import (
    band_powers,
    cepstra,
    decibels,
    log10,
    mel_filterbank,
    power_blocks,
)
from earbench.audio.spectrograms import centred_frames
from earbench.scoring.measure import WIDEBAND_RATE, Measure
from earbench.scoring.pair import Pair

_N_FFT = 2048
_HOP = 512
_POWER_FLOOR = 1e-8

_MEL_BANDS = 40
_MEL_CEPSTRA = 24
_MEL_FLOOR = 1e-8
_SPEECH_FLOOR = 1e-4


def lsd_fft(pair: Pair) -> float:
    """The RMS over frequency of the difference in log10 power, averaged over frames."""
    distances = []
    for ours, theirs in zip(*map(_centred_power, pair.aligned()), strict=True):
        difference = log10(np.maximum(ours, _POWER_FLOOR) / np.maximum(theirs, _POWER_FLOOR))
        distances.append(np.sqrt(np.vecdot(difference, difference) / difference.shape[1]))
    return float(np.concatenate(distances).mean(dtype=np.float64))


def _centred_power(samples: Samples) -> Iterator[Samples]:
    """Blocks of `torch.stft` power: frames centred on each hop, the signal mirrored at its ends."""
    for rows in centred_frames(samples, _N_FFT, _HOP, "reflect"):
        yield from power_blocks(rows, hann(_N_FFT, periodic=True), _N_FFT)


def mcd(pair: Pair) -> float:
    """Kubichek's distance, without c0, over frames within 40 dB of the reference's loudest."""
    (ours, power), (theirs, _) = pair.of_both(_mel_cepstra, pair.speech_rate)
    distance = np.sqrt(2) * np.linalg.norm(ours - theirs, axis=1)
    return float(distance[power >= _SPEECH_FLOOR * power.max()].mean(dtype=np.float64))


def _mel_cepstra(samples: Samples, rate: int) -> tuple[Floats, Floats]:
    """c1 to c24 of each 32 ms frame's mel spectrum in dB, and the frame's power."""
    length = round(0.032 * rate)
    rows = frames(samples, length, rate // 100)
    bands = band_powers(rows, hann(length), length, mel_filterbank(rate, length, _MEL_BANDS))
    levels = decibels(bands / (bands.max() or 1), _MEL_FLOOR)
    # Kubichek's coefficients are means over the bands, where `cepstra` is orthonormal.
    scale = (2 * _MEL_BANDS) ** -0.5
    return scale * cepstra(levels, _MEL_CEPSTRA + 1)[:, 1:], bands.sum(axis=1)


MEASURES = (
    Measure(
        name="lsd_fft",
        title="Log-spectral distance of STFT power",
        family="spectral",
        compute=lsd_fft,
        range=(0, 15),
        usual_range=(0, 5),
        higher_is_better=False,
        worst=15,
        ignores_polarity=True,
        source="As in AERO (Mandel, Tal and Adi, 2023) and NU-Wave 2 (Han and Lee, 2022)",
        weakness="In an empty band the floor of 1e-8 decides it, and silence in both files lowers "
        "it. Other papers use other settings.",
    ),
    Measure(
        name="mcd",
        title="Mel-cepstral distortion",
        family="spectral",
        compute=mcd,
        unit="dB",
        range=(0, 50),
        usual_range=(0, 15),
        higher_is_better=False,
        worst=50,
        working_rate=WIDEBAND_RATE,
        ignores_gain=True,
        ignores_polarity=True,
        source="Kubichek, 1993",
        weakness="Toolkits differ in their cepstra, so values do not carry over between them.",
    ),
)
