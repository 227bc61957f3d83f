"""From the likeness of every block at every lag to stretches of constant lag that can be believed.

Any syllable resembles some other within a few seconds, so a long jump needs strong evidence, or
missing speech would be patched with look-alikes. A jitter buffer's short jumps need less.
"""

from itertools import groupby, pairwise

import numpy as np

from earbench.audio.alignment.envelope import BLOCK_FRAMES
from earbench.audio.alignment.path import (
    Stretch,
    best_stretches,
    total_likeness,
    wandering_stretches,
)
from earbench.audio.arrays import Floats, Mask
from earbench.audio.framing import blocks

# Prices are in blocks of perfect likeness.
_LONG_JUMP_PRICE = 3.0
_SHORT_JUMP_PRICE = 1.0
_SHORT_JUMP_FRAMES = 75
# Charged for each block away from the stretch's own lag, so that chance cannot add up to a jump.
_STRAYING_COST = 0.1
# An adapting jitter buffer takes small, cheap steps. A path that is so free finds some likeness
# in anything, and is believed only if it finds far more.
_STEP_PRICE = 0.15
_STEP_FRAMES = 12
_WANDERING_LIKENESS = 0.7
_WANDERING_GAIN = 0.08
# Standard deviations of the likeness at wrong lags.
_SIGNIFICANT = 6.5
# Every stretch must also match this well, as a share of how well the best one does.
_COMPARABLE = 0.7
# A block is no evidence either way if one of the signals is silent there.
_NO_AUDIO = 1e-3


def envelope_stretches(likeness: Floats, weights: Floats) -> tuple[list[Stretch], bool]:
    """Stretches that cover every block, and whether they are better than chance."""
    believed = _believed(best_stretches(likeness, _LONG_JUMP_PRICE), likeness, weights)
    anchors = believed or [Stretch(0, len(likeness), int(likeness.sum(axis=0).argmax()))]
    stretches = [
        part
        for anchor in _spread_over(anchors, 0, len(likeness))
        for part in _short_jumps(anchor, likeness, weights)
    ]
    wandering = _wandering(likeness, weights.sum(), total_likeness(stretches, likeness))
    return wandering or stretches, bool(wandering or believed)


def audible_in_both(stretches: list[Stretch], likeness: Floats) -> Mask:
    """The blocks for which, at their own lag, both signals hold sound."""
    matched = np.concatenate([likeness[each.blocks, each.column] for each in stretches])
    audible: Mask = np.abs(matched) > _NO_AUDIO
    return audible


def _wandering(likeness: Floats, weight: float, to_beat: float) -> list[Stretch]:
    """A lag that changes several times a second, if only that explains the signal, and well."""
    needed = max(_WANDERING_LIKENESS * weight, to_beat + _WANDERING_GAIN * weight)
    if likeness.max(axis=1).sum() < needed:
        return []
    stretches = wandering_stretches(likeness, _STEP_PRICE, _STEP_FRAMES)
    return stretches if total_likeness(stretches, likeness) >= needed else []


def _spread_over(kept: list[Stretch], start: int, stop: int) -> list[Stretch]:
    """Extend each accepted stretch over the rejected ones that follow it."""
    firsts = [next(alike) for _, alike in groupby(kept, key=lambda each: each.column)]
    edges = [start, *(each.start for each in firsts[1:]), stop]
    return [Stretch(*ends, each.column) for ends, each in zip(pairwise(edges), firsts, strict=True)]


def _believed(stretches: list[Stretch], likeness: Floats, weights: Floats) -> list[Stretch]:
    """Those that are significant, on degraded audio which no better stretch has claimed."""
    variance = _chance_variance(likeness)
    claimed = np.zeros(len(likeness) * BLOCK_FRAMES + likeness.shape[1], bool)
    believed, least_mean = [], 0.0
    for stretch in sorted(stretches, key=lambda each: -likeness[each.blocks, each.column].sum()):
        matched = likeness[stretch.blocks, stretch.column]
        first = stretch.start * BLOCK_FRAMES + stretch.column
        frames = claimed[first : first + len(matched) * BLOCK_FRAMES]
        counted = ~frames[BLOCK_FRAMES // 2 :: BLOCK_FRAMES] & (np.abs(matched) > _NO_AUDIO)
        total, chance, weight = (
            float(values[counted].sum())
            for values in (matched, variance[stretch.blocks], weights[stretch.blocks])
        )
        if total > max(_SIGNIFICANT * chance**0.5, least_mean * weight):
            least_mean = least_mean or _COMPARABLE * total / weight
            believed.append(stretch)
            frames[:] = True
    return sorted(believed, key=lambda each: each.start)


def _chance_variance(likeness: Floats) -> Floats:
    """Of each block's likeness, estimated so that zeros beyond a file's ends do not lower it."""
    magnitudes = [np.abs(likeness[some]).sum(axis=1) for some in blocks(*likeness.shape)]
    spread = np.vecdot(likeness, likeness) / (np.concatenate(magnitudes) + 1e-9)
    variance: Floats = 2 / np.pi * spread**2
    return variance


def _short_jumps(stretch: Stretch, likeness: Floats, weights: Floats) -> list[Stretch]:
    first = max(stretch.column - _SHORT_JUMP_FRAMES, 0)
    near = likeness[stretch.blocks, first : stretch.column + _SHORT_JUMP_FRAMES + 1].copy()
    near[:, stretch.column - first] += _STRAYING_COST * weights[stretch.blocks]
    parts = [
        Stretch(stretch.start + part.start, stretch.start + part.stop, first + part.column)
        for part in best_stretches(near, _SHORT_JUMP_PRICE)
    ]
    totals = np.array([likeness[part.blocks, part.column].sum() for part in parts])
    means = totals / [weights[part.blocks].sum() + _NO_AUDIO for part in parts]
    best = totals.argmax()
    kept = [
        part
        for part, mean in zip(parts, means, strict=True)
        if part.column in (stretch.column, parts[best].column) or mean >= _COMPARABLE * means[best]
    ]
    return _spread_over(kept, stretch.start, stretch.stop)
