"""STOI (Taal, Hendriks, Heusdens and Jensen, 2011) and ESTOI (Jensen and Taal, 2016).

Both correlate third-octave envelopes over 384 ms segments at 10 kHz, after the frames in which
the reference is silent have been cut out of both signals.
"""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from earbench.audio.arrays import Floats, Indices, Samples
from earbench.audio.fir import block_products
from earbench.audio.framing import chunks, frames, hann, windowed_energy
from earbench.audio.spectra import band_powers
from earbench.scoring.measure import NARROWBAND_RATE, WIDEBAND_RATE, Measure, MeasureError
from earbench.scoring.pair import Pair

_RATE = 10_000
_FRAME = 256
_HOP = 128
_N_FFT = 512
_BANDS = 15
_LOWEST_CENTRE_HZ = 150
_SEGMENT = 30
_DYNAMIC_RANGE_DB = 40
# Equation 3: the degraded envelope is clipped where its distortion ratio reaches -15 dB.
_CLIP = np.float32(1 + 10 ** (15 / 20))
_BLOCKS_A_SECOND = 125
_TINY = np.float32(1e-30)


def stoi(pair: Pair) -> float:
    return _mean_over_segments(pair, _stoi_sum) / _BANDS


def estoi(pair: Pair) -> float:
    return _mean_over_segments(pair, _estoi_sum) / _SEGMENT


def _stoi_sum(ours: Floats, theirs: Floats) -> float:
    scale = np.sqrt(_dot(ours, ours) / (_dot(theirs, theirs) + _TINY))
    clipped = _centred(np.minimum(theirs * (scale / _CLIP), ours))
    ours = _centred(ours)
    norms = np.sqrt(_dot(ours, ours)) * np.sqrt(_dot(clipped, clipped))
    return float((_dot(ours, clipped) / (norms + _TINY)).sum(dtype=np.float64))


def _estoi_sum(ours: Floats, theirs: Floats) -> float:
    ours, theirs = (_centred(_normalised(each).swapaxes(0, 1)) for each in (ours, theirs))
    norms = np.sqrt(_dot(ours, ours) * _dot(theirs, theirs))
    return float((_dot(ours, theirs) / (norms + _TINY)).sum(dtype=np.float64))


def _dot(first: Floats, second: Floats) -> Floats:
    product: Floats = np.einsum("ijk,ijk->jk", first, second)
    return product


def _centred(values: Floats) -> Floats:
    centred: Floats = values - np.add.reduce(values) / np.float32(len(values))
    return centred


def _normalised(values: Floats) -> Floats:
    centred = _centred(values)
    centred *= 1 / np.sqrt(_dot(centred, centred) + _TINY)
    return centred


def _mean_over_segments(pair: Pair, total: Callable[[Floats, Floats], float]) -> float:
    """Apply `total` to arrays of (frames of a segment, bands, segments), a few at a time."""
    ours, theirs = (
        sliding_window_view(envelopes, _SEGMENT, axis=1).transpose(2, 0, 1)
        for envelopes in pair.once(_both_envelopes)
    )
    count: int = ours.shape[2]
    return sum(total(ours[..., some], theirs[..., some]) for some in chunks(count, 128)) / count


def _both_envelopes(pair: Pair) -> tuple[Samples, Samples]:
    rate = NARROWBAND_RATE if pair.rate <= NARROWBAND_RATE else WIDEBAND_RATE
    speech, ours = pair.of_reference(_speech_and_envelopes, rate)
    return ours, _envelopes(_to_10_khz(pair.aligned(rate)[1], rate), speech)


def _speech_and_envelopes(samples: Samples, rate: int) -> tuple[Indices, Samples]:
    samples = _to_10_khz(samples, rate)
    energy = windowed_energy(samples[:-1], hann(_FRAME), _HOP)
    speech = np.flatnonzero(energy > energy.max() * 10 ** (-_DYNAMIC_RANGE_DB / 10))
    if len(speech) <= _SEGMENT:
        found = len(speech) * _HOP / _RATE
        message = f"STOI needs 0.4 s of speech, and the reference has {found:.2f} s."
        raise MeasureError(message, code="too_short")
    return speech, _envelopes(samples, speech)


def _envelopes(samples: Samples, speech: Indices) -> Samples:
    """(bands, frames) of the signal that the frames of `speech` make when overlapped and added."""
    halves, window = frames(samples, _HOP, _HOP), hann(_FRAME)
    joined = halves[speech] * window[:_HOP]
    joined[1:] += halves[speech[:-1] + 1] * window[_HOP:]
    power = band_powers(frames(joined.ravel(), _FRAME, _HOP), window, _N_FFT, _third_octaves())
    return np.sqrt(np.ascontiguousarray(power.T))


@cache
def _third_octaves() -> Samples:
    edges_hz = _LOWEST_CENTRE_HZ * 2 ** ((np.arange(_BANDS + 1) - 0.5) / 3)
    edges = np.round(edges_hz * _N_FFT / _RATE)[:, None]
    bins = np.arange(_N_FFT // 2 + 1)
    bank: Samples = ((edges[:-1] <= bins) & (bins < edges[1:])).astype(np.float32)
    return bank


def _to_10_khz(samples: Samples, rate: int) -> Samples:
    """Resample with the filter of the authors' code, on whose roll-off the top band depends."""
    matrix, lead = _polyphase(rate)
    length = math.ceil(len(samples) * _RATE / rate)
    return block_products(samples, matrix, rate // _BLOCKS_A_SECOND, -lead, length)


@cache
def _polyphase(rate: int) -> tuple[Samples, int]:
    """Octave's `resample` as a matrix from 8 ms of input, and a lead on each side, to 8 ms out."""
    common = math.gcd(rate, _RATE)
    up, down = _RATE // common, rate // common
    # A Kaiser design for 60 dB of rejection and a transition of a tenth of the cut-off.
    cutoff = 1 / (2 * max(up, down))
    half = math.ceil((60 - 8) / (28.714 * cutoff / 10))
    taps = np.sinc(2 * cutoff * np.arange(-half, half + 1))
    taps *= np.kaiser(len(taps), 0.1102 * (60 - 8.7))
    taps *= up / taps.sum()

    lead = math.ceil(half / up)
    inputs = np.arange(-lead, rate // _BLOCKS_A_SECOND + lead)
    outputs = np.arange(_RATE // _BLOCKS_A_SECOND)
    offsets = outputs * down - inputs[:, None] * up
    matrix = np.where(np.abs(offsets) <= half, taps.take(offsets + half, mode="clip"), 0)
    return matrix.astype(np.float32), lead


_intelligibility = partial(
    Measure,
    family="intelligibility",
    range=(-1, 1),
    usual_range=(0, 1),
    higher_is_better=True,
    worst=-1,
    working_rate=_RATE,
    ignores_gain=True,
    ignores_polarity=True,
)

MEASURES = (
    _intelligibility(
        name="stoi",
        title="Short-time objective intelligibility",
        compute=stoi,
        source="Taal, Hendriks, Heusdens and Jensen, 2011",
        weakness="Predicts intelligibility, not quality: most codecs score near 1.",
    ),
    _intelligibility(
        name="estoi",
        headline=True,
        title="Extended short-time objective intelligibility",
        compute=estoi,
        source="Jensen and Taal, 2016",
        weakness="Predicts intelligibility, not quality, and hears nothing above 4.3 kHz.",
    ),
)
