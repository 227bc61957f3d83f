"""Distances between LP envelopes, as Bachhav, Todisco and Evans judge bandwidth extension.

Each signal is scaled to a peak of 1, cut into 20 ms Hann frames every 10 ms, and modelled at order
20 over its whole band. One departure: they drop frames where the degraded signal is zero, which
hides dropouts. Here each signal gets a white floor 100 dB under its peak, and a frame is dropped
only if both are below it, so that padding a pair with silence does not improve its scores.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from earbench.audio.arrays import Floats, Mask, Samples
from earbench.audio.framing import blocks, chunks, frames, hann
from earbench.audio.lpc import autocorrelation, levinson
from earbench.scoring.measure import WIDEBAND_RATE, Measure, MeasureError, Outcome
from earbench.scoring.pair import Pair
from earbench.scoring.records import Options

Band = tuple[int, int]

HIGH_BAND: Band = (3400, 8000)

_ORDER = 20
_HOP_S = 0.01
_FLOOR = 1e-10
_FREQUENCIES = 256
_FRAMES_AT_ONCE = 2048
_LSD_CAP_DB = 100.0
_COSH_CAP = 1e6


@dataclass(frozen=True)
class _Model:
    series: Floats
    """|A|^2 as a cosine series, which is the autocorrelation of the predictor."""

    gain: Floats
    audible: Mask
    """Which frames rise above the floor."""


@dataclass(frozen=True)
class _Distances:
    """One value a frame."""

    lsd: Floats
    cosh: Floats
    counted: Mask


def distance_by_frame(pair: Pair) -> tuple[Floats, Floats]:
    """The time in seconds of the middle of each frame, and the distance that `lsd` averages."""
    distance = pair.once(_distances, *_chosen_band(pair)).lsd
    return (np.arange(len(distance)) + 1) * round(_HOP_S * pair.rate) / pair.rate, distance


def _model(samples: Samples, rate: int) -> _Model:
    hop = round(_HOP_S * rate)
    rows = frames(samples, 2 * hop, hop)
    window = hann(2 * hop).astype(np.float64)
    scaled = window / (max(samples.max(), -samples.min()) or 1)
    series, gain = np.empty((len(rows), _ORDER + 1)), np.empty(len(rows))
    floor, audible = _FLOOR * (window @ window), np.empty(len(rows), bool)
    for some in chunks(len(rows), _FRAMES_AT_ONCE):
        part = rows[some]
        lags = np.concatenate(
            [autocorrelation(part[block] * scaled, _ORDER) for block in blocks(*part.shape)]
        )
        audible[some] = lags[:, 0] > floor
        lags[:, 0] += floor
        predictor, gain[some] = levinson(lags)
        series[some] = autocorrelation(predictor, _ORDER)
    return _Model(series, gain, audible)


def _distances(pair: Pair, rate: int, band: Band) -> _Distances:
    ours, theirs = pair.of_both(_model, rate)
    basis = _cosines(rate, band)
    log_gain = np.log(ours.gain / theirs.gain).astype(np.float32)
    lsd, cosh = np.empty((2, len(log_gain)))
    for block in blocks(len(log_gain), 2 * _FREQUENCIES):
        # An envelope is 1 / |A|^2, so the degraded signal's polynomial goes on top.
        top, bottom = ((each.series[block] @ basis).astype(np.float32) for each in (theirs, ours))
        ratio = np.abs(top / bottom)
        cosh[block] = (ratio + 1 / ratio).mean(axis=1) / 2 - 1
        difference = np.log(ratio) + log_gain[block, None]
        lsd[block] = 10 / np.log(10) * np.sqrt(np.vecdot(difference, difference) / _FREQUENCIES)
    return _Distances(lsd, cosh, ours.audible | theirs.audible)


@lru_cache(maxsize=16)
def _cosines(rate: int, band: Band) -> Floats:
    """The terms of the series at the middles of equal parts of the band."""
    low, high = band
    hertz = low + (high - low) * (np.arange(_FREQUENCIES) + 0.5) / _FREQUENCIES
    angles = np.outer(np.arange(_ORDER + 1), 2 * np.pi * hertz / rate)
    cosines: Floats = np.cos(angles)
    cosines[1:] *= 2
    return cosines


def _chosen_band(pair: Pair) -> tuple[int, Band]:
    if pair.options.lp_band is None:
        return pair.rate, (0, pair.rate // 2)
    low, high = map(int, pair.options.lp_band.split("-"))
    if high > pair.rate / 2:
        raise MeasureError(
            f"lp_band reaches {high} Hz, but the reference's band ends at {pair.rate // 2} Hz."
        )
    return pair.rate, (low, high)


def _high_band(_: Pair) -> tuple[int, Band]:
    return WIDEBAND_RATE, HIGH_BAND


def _mean(kind: str, choose: Callable[[Pair], tuple[int, Band]], pair: Pair) -> Outcome:
    rate, band = choose(pair)
    distances = pair.once(_distances, rate, band)
    return Outcome(getattr(distances, kind)[distances.counted].mean(), {"band_hz": list(band)})


def _band_variant(options: Options) -> dict[str, str]:
    return {"band": options.lp_band} if options.lp_band else {}


_envelope_distance = partial(
    Measure,
    family="spectral",
    higher_is_better=False,
    ignores_gain=True,
    ignores_polarity=True,
    source="Gray and Markel, 1976; settings of Bachhav, Todisco and Evans, 2018",
)
_lsd = partial(
    _envelope_distance,
    unit="dB",
    range=(0, _LSD_CAP_DB),
    usual_range=(0, 30),
    worst=_LSD_CAP_DB,
)
_cosh = partial(
    _envelope_distance,
    range=(0, _COSH_CAP),
    usual_range=(0, 20),
    worst=_COSH_CAP,
)

MEASURES = (
    _lsd(
        name="lsd",
        headline=True,
        margins=(0.25, 3.0),
        title="RMS log-spectral distance",
        compute=partial(_mean, "lsd", _chosen_band),
        variant=_band_variant,
        weakness="Pauses and nearly empty bands count as much as speech.",
    ),
    _lsd(
        name="lsd_hb",
        title="RMS log-spectral distance, 3.4 to 8 kHz",
        compute=partial(_mean, "lsd", _high_band),
        working_rate=WIDEBAND_RATE,
        min_reference_rate=WIDEBAND_RATE,
        weakness="Where the band is empty, the noise floor decides it.",
    ),
    _cosh(
        name="cosh",
        title="COSH distance",
        compute=partial(_mean, "cosh", _chosen_band),
        variant=_band_variant,
        weakness="It grows exponentially, so an empty band or a few bad frames swamp the rest.",
    ),
    _cosh(
        name="cosh_hb",
        title="COSH distance, 3.4 to 8 kHz",
        compute=partial(_mean, "cosh", _high_band),
        working_rate=WIDEBAND_RATE,
        min_reference_rate=WIDEBAND_RATE,
        weakness="It grows exponentially, so an empty band or a few bad frames swamp the rest.",
    ),
)
