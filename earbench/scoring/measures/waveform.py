"""Measures of the whole waveform. They mean little for a codec that does not keep phase."""

import math

import numpy as np

from earbench.audio.framing import chunks, frames, hann
from earbench.audio.spectra import spectrum_blocks
from earbench.scoring.measure import WIDEBAND_RATE, Measure
from earbench.scoring.pair import Pair

_RATIO_RANGE_DB = (-60.0, 100.0)
_COHERENCE_FRAME_S = 0.032
# Bins 60 dB under the reference's strongest hold no speech that could be kept or lost.
_OCCUPIED = 1e-6


def snr(pair: Pair) -> float:
    signal, _, error = pair.once(_energies)
    return _ratio_db(signal, error)


def si_sdr(pair: Pair) -> float:
    """SI-SDR (Le Roux et al.): the SNR against the reference at the gain that fits best."""
    signal, along, error = pair.once(_energies)
    # The part of the error that lies along the reference is only a change of gain.
    return _ratio_db((signal + along) ** 2 / signal, error - along**2 / signal)


def coherence(pair: Pair) -> float:
    """Welch's magnitude-squared coherence, averaged over the bins that the reference occupies."""
    length = round(_COHERENCE_FRAME_S * pair.speech_rate)
    ours, theirs = (
        spectrum_blocks(frames(signal, length, length // 2), hann(length, periodic=True), length)
        for signal in pair.aligned(pair.speech_rate)
    )
    sums = np.zeros((3, length // 2 + 1), np.complex128)
    for our, their in zip(ours, theirs, strict=True):
        sums += [(a.conj() * b).sum(axis=0) for a, b in ((our, our), (their, their), (our, their))]
    our_power, their_power, cross = np.abs(sums)
    occupied = our_power >= _OCCUPIED * our_power.max()
    return float(np.mean((cross**2 / (our_power * their_power + 1e-60))[occupied]))


def _energies(pair: Pair) -> tuple[float, float, float]:
    """With error = degraded - reference: the reference's energy, their product, the error's."""
    reference, degraded = pair.aligned()
    sums = np.zeros(3)
    for chunk in chunks(len(reference)):
        signal = reference[chunk].astype(np.float64)
        error = degraded[chunk] - signal
        sums += signal @ signal, signal @ error, error @ error
    return sums[0], sums[1], sums[2]


def _ratio_db(signal: float, noise: float) -> float:
    if signal <= 0:
        return -math.inf
    return 10 * math.log10(signal / noise) if noise > 0 else math.inf


MEASURES = (
    Measure(
        name="snr",
        title="Signal-to-noise ratio",
        family="waveform",
        compute=snr,
        unit="dB",
        range=_RATIO_RANGE_DB,
        usual_range=(-10, 40),
        higher_is_better=True,
        worst=_RATIO_RANGE_DB[0],
        source="Energy of the reference over that of the difference",
        weakness="Loud vowels decide it, and any change of gain or phase counts as noise.",
    ),
    Measure(
        name="si_sdr",
        headline=True,
        title="Scale-invariant signal-to-distortion ratio",
        family="waveform",
        compute=si_sdr,
        unit="dB",
        range=_RATIO_RANGE_DB,
        usual_range=(-30, 40),
        higher_is_better=True,
        worst=_RATIO_RANGE_DB[0],
        ignores_gain=True,
        ignores_polarity=True,
        source="Le Roux, Wisdom, Erdogan and Hershey, ICASSP 2019",
        weakness="Good vocoders and neural codecs score far below 0 dB.",
    ),
    Measure(
        name="coherence",
        title="Magnitude-squared coherence",
        family="waveform",
        compute=coherence,
        range=(0, 1),
        usual_range=(0, 1),
        higher_is_better=True,
        worst=0,
        working_rate=WIDEBAND_RATE,
        ignores_gain=True,
        ignores_polarity=True,
        source="Carter, Knapp and Nuttall, 1973",
        weakness="Blind to fixed linear filtering, and biased upwards on very short files.",
    ),
)
