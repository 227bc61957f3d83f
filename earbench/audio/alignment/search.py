"""The search for delay, from coarse to fine.

1. Envelopes give each 100 ms block of the reference a lag, to 4 ms. A change of lag has a price,
   so it is taken only where several blocks agree (`envelope`, `coarse`).
2. Near those lags the waveforms are compared (`waveform`, `fine`). If they match, they give the
   lag, the polarity and any smaller changes. If not, as with vocoders and most neural codecs, the
   envelopes' peak is interpolated.
3. Each change is placed where the error is least, and each lag refined at the file's own rate.

These steps reach 2.5 s either way. If they find little, they are tried once more around the lag at
which the whole envelopes agree best, as for a recorder that was started early.
"""

import math
from itertools import pairwise

import numpy as np

from earbench.audio.alignment.coarse import audible_in_both, envelope_stretches
from earbench.audio.alignment.delay import Delay, Method, Span
from earbench.audio.alignment.drift import peak_columns, steady_drift
from earbench.audio.alignment.envelope import (
    BLOCK_FRAMES,
    HOP,
    RATE,
    REACH_FRAMES,
    Sketch,
    block_likeness,
    likeliest_lag,
)
from earbench.audio.alignment.fine import Match, fit_waveforms
from earbench.audio.alignment.path import Stretch, best_cut, peak_offset, total_likeness
from earbench.audio.alignment.waveform import BLOCK, refine
from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import excerpt

# Among equal matches, as in a periodic signal, the shortest delay wins.
_BIAS_TO_ZERO = 1e-4
# A file too short for any match to be significant can still have one that is plain to see.
_PLAIN_LIKENESS = 0.7
# A far match must be significant, and this much better than anything near.
_FAR_ADVANTAGE = 1.5
_CUT_REACH = 2 * RATE
# Skipped audio is a pause, and need not be left as a hole, if it is 20 dB under the mean power.
_PAUSE = 0.01
_DRIFT_BLOCKS = 5
_DRIFT_REACH_FRAMES = 6
_FIRM_LIKENESS = 0.25


def find_delay(
    reference: Sketch, degraded: Sketch, reference_samples: Samples, degraded_samples: Samples
) -> Delay:
    """Find the delay from two sketches, and the two signals at the degraded one's rate."""
    near = _search(reference, degraded, reference_samples, degraded_samples, _PLAIN_LIKENESS)
    if near.confidence * _FAR_ADVANTAGE >= 1:
        return near
    lag = likeliest_lag(reference, degraded)
    if abs(lag) <= REACH_FRAMES:
        return near
    far = _search(reference, degraded.advanced(lag), reference_samples, degraded_samples, math.inf)
    better = far.method != "not_found" and far.confidence > _FAR_ADVANTAGE * near.confidence
    return far if better else near


def _search(
    reference: Sketch,
    degraded: Sketch,
    reference_samples: Samples,
    degraded_samples: Samples,
    plain_likeness: float,
) -> Delay:
    likeness, weights = block_likeness(reference, degraded)
    likeness -= _BIAS_TO_ZERO * np.abs(np.linspace(-1, 1, likeness.shape[1], dtype=np.float32))
    stretches, significant = envelope_stretches(likeness, weights)
    confidence = float(
        np.clip(total_likeness(stretches, likeness) / max(weights.sum(), 1e-6), 0, 1)
    )

    # Once the signals are known to be related, missing speech says nothing about the waveform.
    present = weights * audible_in_both(stretches, likeness) if significant else weights
    fit = fit_waveforms(reference, degraded, stretches, present)
    if not (significant or fit.certain or confidence >= plain_likeness):
        return Delay.constant(0.0, "not_found", confidence)

    method: Method = "waveform" if fit.matches else "envelope"
    matches = fit.matches or [_interpolated(each, likeness, weights) for each in stretches]
    rate, spans = degraded.rate, []
    for match, times in zip(matches, _bounds(reference, degraded, matches, method), strict=True):
        lag = (match.lag / RATE + reference.lead_s - degraded.lead_s) * rate
        if method == "waveform":
            span = range(*(round(min(time * rate, len(reference_samples))) for time in times))
            lag = refine(reference_samples, degraded_samples, rate, span, lag, fit.sign)
        else:
            lag = round(lag)
        spans.append(Span(*times, lag / rate))

    main = spans[int(np.argmax([match.weight for match in matches]))]
    drift = fit.drift if fit.drift or fit.matches else _envelope_drift(stretches, likeness)
    return Delay(tuple(spans), main.delay_s, method, confidence, fit.inverted, drift)


def _envelope_drift(stretches: list[Stretch], likeness: Floats) -> float:
    """From where the envelopes of each half second peak, near the lag of its stretch."""
    times, lags = [], []
    for stretch in stretches:
        first = max(stretch.column - _DRIFT_REACH_FRAMES, 0)
        near = likeness[stretch.blocks, first : stretch.column + _DRIFT_REACH_FRAMES + 1]
        starts = np.arange(0, len(near), _DRIFT_BLOCKS)
        columns, heights = peak_columns(np.add.reduceat(near, starts))
        firm = heights > _FIRM_LIKENESS * _DRIFT_BLOCKS
        times.append((stretch.start + starts[firm]) * float(BLOCK_FRAMES))
        lags.append(first + columns[firm])
    return steady_drift(np.concatenate(times), np.concatenate(lags), scatter=1, smallest=1)


def _interpolated(stretch: Stretch, likeness: Floats, weights: Floats) -> Match:
    around = excerpt(likeness[stretch.blocks].sum(axis=0), stretch.column - 1, stretch.column + 2)
    lag = (stretch.column - REACH_FRAMES + peak_offset(*around)) * HOP
    return Match(stretch.start * BLOCK, stretch.stop * BLOCK, lag, weights[stretch.blocks].sum())


def _bounds(
    reference: Sketch, degraded: Sketch, matches: list[Match], method: Method
) -> list[tuple[float, float]]:
    """Where each match starts and stops, in seconds of the reference."""
    edges = [0.0]
    pause_power = _PAUSE * (reference.waveform @ reference.waveform) / len(reference.waveform)
    for before, after in pairwise(matches):
        skipped = max(round(before.lag - after.lag), 0)
        cut = _cut(reference, degraded, before, after, method)
        hole = reference.waveform[cut : cut + skipped]
        resumes = cut + (skipped if hole @ hole > pause_power * skipped else 0)
        for sample in (cut, resumes):
            edges.append(max(sample / RATE - reference.lead_s, edges[-1]))
    edges.append(math.inf)
    return list(zip(edges[::2], edges[1::2], strict=True))


def _cut(reference: Sketch, degraded: Sketch, before: Match, after: Match, method: Method) -> int:
    """The sample of the reference's sketch at which one match gives way to the next."""
    step, ours, theirs = (
        (1, reference.waveform, degraded.waveform)
        if method == "waveform"
        else (HOP, reference.levels, degraded.levels)
    )
    skipped = max(round((before.lag - after.lag) / step), 0)
    start = max((before.start + before.stop) // 2, before.stop - _CUT_REACH) // step
    stop = min((after.start + after.stop) // 2, after.start + _CUT_REACH) // step
    ours = excerpt(ours, start, stop)
    early, late = (
        excerpt(theirs, start + round(match.lag / step), stop + round(match.lag / step))
        for match in (before, after)
    )
    rough = before.stop // step - start
    joined = np.concatenate([early[:rough], late[rough:]])
    gain = np.vdot(ours, joined) / (np.vdot(joined, joined) + 1e-20)
    return (start + best_cut(ours, gain * early, gain * late, skipped)) * step
