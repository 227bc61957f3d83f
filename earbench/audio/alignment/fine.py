"""Whether the waveform survives, and if so its lag and polarity, near the envelopes' lags."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from earbench.audio.alignment.drift import peak_columns, steady_drift
from earbench.audio.alignment.envelope import HOP, REACH_FRAMES, Sketch
from earbench.audio.alignment.path import Stretch, best_stretches
from earbench.audio.alignment.waveform import BLOCK, OVERSAMPLING, REACH, block_coherence
from earbench.audio.arrays import Floats

# In blocks of perfect coherence.
_JUMP_PRICE = 1.5
# The waveform survives if block after block has a plain peak somewhere, as with a drifting clock,
# or if one lag has a modest peak that is many standard deviations above the others.
_PLAIN = 0.65
_MODEST = 0.12
_SIGNIFICANT = 5.5
_CERTAIN = 9.0
# Polarity is reported only for a firm match that is much better one way up than the other.
_FIRM = 0.25
_CLEARLY_BETTER = 1.5
# In samples of the sketch. A smaller drift leaves an error about 50 dB under the speech.
_SMALLEST_DRIFT = 0.02
_DRIFT_SCATTER = 1.0


@dataclass(frozen=True)
class Match:
    """Samples `start` to `stop` of the reference's sketch are found `lag` later in the other."""

    start: int
    stop: int
    lag: float
    weight: float


@dataclass(frozen=True)
class WaveformFit:
    matches: list[Match]
    """Empty if the waveform does not survive."""

    sign: int = 1

    certain: bool = False
    """Whether it proves the signals related, even where noise has drowned the envelopes."""

    inverted: bool | None = None
    drift: float = 0.0


def fit_waveforms(
    reference: Sketch, degraded: Sketch, stretches: list[Stretch], weights: Floats
) -> WaveformFit:
    lags = [(stretch.column - REACH_FRAMES) * HOP for stretch in stretches]
    coherences = [
        block_coherence(reference.waveform, degraded.waveform, range(each.start, each.stop), lag)
        * weights[each.blocks, None]
        for each, lag in zip(stretches, lags, strict=True)
    ]
    totals = np.array([coherence.sum(axis=0) for coherence in coherences])
    # The median gives a standard deviation that the peak itself does not inflate.
    chance = 1.48 * np.median(np.abs(totals), axis=1)
    weight = max(float(weights.sum()), 1e-6)

    upright, inverted = np.sum([_peaks(coherence) for coherence in coherences], axis=0)
    # A drift smears the totals below, so it is sought even if they show no waveform.
    drift = _drift(coherences if upright >= inverted else [-each for each in coherences], lags)
    if max(upright, inverted) < _PLAIN * weight:
        upright, inverted = _peaks(totals)
        if max(upright, inverted) < max(_MODEST * weight, _SIGNIFICANT * chance.sum()):
            return WaveformFit([], drift=drift)
    sign, peak = (1, upright) if upright >= inverted else (-1, inverted)
    sure = bool(peak >= max(_FIRM * weight, _CLEARLY_BETTER * min(upright, inverted)))

    # Where the waveform is known to survive, a stretch without it is only a look-alike.
    heights = (sign * totals).max(axis=1)
    confirmed = (heights >= _SIGNIFICANT * chance) | (heights == heights.max()) | (not sure)
    matches = [
        match
        for index in np.flatnonzero(confirmed)
        for match in _follow(stretches[index], lags[index], sign * coherences[index], weights)
    ]
    certain = sure or bool(peak >= _CERTAIN * chance.sum())
    return WaveformFit(_joined(matches), sign, certain, sign < 0 if sure else None, drift)


def _drift(coherences: Sequence[Floats], lags: list[int]) -> float:
    """From the peaks of the blocks that have a firm one. The stretches cover every block."""
    peaks = [peak_columns(coherence) for coherence in coherences]
    found = np.concatenate(
        [lag + columns / OVERSAMPLING for lag, (columns, _) in zip(lags, peaks, strict=True)]
    )
    firm = np.flatnonzero(np.concatenate([heights for _, heights in peaks]) > _FIRM)
    return steady_drift(
        firm * float(BLOCK), found[firm], scatter=_DRIFT_SCATTER, smallest=_SMALLEST_DRIFT
    )


def _peaks(rows: Floats) -> tuple[float, float]:
    """The sum of each row's highest value, and of the depth of its lowest."""
    return float(rows.max(axis=1).sum()), -float(rows.min(axis=1).sum())


def _follow(stretch: Stretch, lag: int, coherence: Floats, weights: Floats) -> list[Match]:
    return [
        Match(
            start=(stretch.start + part.start) * BLOCK,
            stop=(stretch.start + part.stop) * BLOCK,
            lag=lag - REACH + part.column / OVERSAMPLING,
            weight=weights[stretch.blocks][part.blocks].sum(),
        )
        for part in best_stretches(coherence, _JUMP_PRICE)
    ]


def _joined(matches: list[Match]) -> list[Match]:
    """Merge neighbours whose lags differ by no more than the step of the search."""
    joined = matches[:1]
    for match in matches[1:]:
        last = joined[-1]
        if abs(match.lag - last.lag) <= 1 / OVERSAMPLING:
            joined[-1] = Match(last.start, match.stop, last.lag, last.weight + match.weight)
        else:
            joined.append(match)
    return joined
