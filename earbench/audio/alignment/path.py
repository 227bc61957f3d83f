"""Choosing one lag for each block, with a price on every change."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from earbench.audio.arrays import Floats
from earbench.audio.framing import frames


@dataclass(frozen=True)
class Stretch:
    """Blocks `start` to `stop` share the lag in `column`."""

    start: int
    stop: int
    column: int

    @property
    def blocks(self) -> slice:
        return slice(self.start, self.stop)


def best_stretches(likeness: Floats, price: float) -> list[Stretch]:
    """The path through (blocks, lags) with the most likeness, less `price` a change (Viterbi)."""
    count, totals = len(likeness), likeness.sum(axis=0)
    if likeness.max(axis=1).sum() - totals.max() < price:
        # No change of lag could gain as much as it costs.
        return [Stretch(0, count, int(totals.argmax()))]

    changed = np.empty(likeness.shape, bool)
    leaders = np.empty(count, np.intp)
    # Totals are kept relative to the leader's, so they do not grow with the length of the file.
    behind = np.zeros(likeness.shape[1], np.float32)
    for block, row in enumerate(likeness):
        np.less(behind, -price, out=changed[block])
        np.maximum(behind, -price, out=behind)
        behind += row
        leaders[block] = behind.argmax()
        behind -= behind[leaders[block]]

    stretches, stop = [], count
    while stop > 0:
        column = int(leaders[stop - 1])
        start = stop - 1
        while start > 0 and not changed[start, column]:
            start -= 1
        stretches.append(Stretch(start, stop, column))
        stop = start
    return stretches[::-1]


def wandering_stretches(likeness: Floats, price: float, step: int) -> list[Stretch]:
    """As `best_stretches`, for a lag that may move by up to `step` columns at every block."""
    totals = np.full((len(likeness), likeness.shape[1] + 2 * step), -np.inf, np.float32)
    best = np.zeros(likeness.shape[1], np.float32)
    for padded, row in zip(totals, likeness, strict=True):
        padded[step:-step] = best + row - best.max()
        nearby = frames(padded, len(row), 1).max(axis=0)
        best = np.maximum(padded[step:-step], nearby - price)

    prices = np.where(np.arange(-step, step + 1) == 0, 0, price)
    columns = [int(best.argmax())]
    for padded in totals[::-1]:
        nearby = padded[columns[-1] : columns[-1] + len(prices)]
        columns.append(columns[-1] - step + int((nearby - prices).argmax()))
    path = np.array(columns[:0:-1])
    edges = [0, *(np.flatnonzero(np.diff(path)) + 1).tolist(), len(path)]
    return [Stretch(start, stop, int(path[start])) for start, stop in pairwise(edges)]


def total_likeness(stretches: list[Stretch], likeness: Floats) -> float:
    return sum(float(likeness[each.blocks, each.column].sum()) for each in stretches)


def best_cut(reference: Floats, before: Floats, after: Floats, skipped: int) -> int:
    """The row at which the reference stops resembling `before` and starts resembling `after`.

    `skipped` rows from there on match neither, since the degraded signal left them out.
    """
    cost_before, cost_skipped, cost_after = (
        np.cumulative_sum(
            np.square(error).reshape(len(error), -1).sum(axis=1),
            dtype=np.float64,
            include_initial=True,
        )
        for error in (reference - before, reference, reference - after)
    )
    places = len(cost_before) - skipped
    if places < 1:
        return 0
    cost = (cost_before - cost_skipped)[:places] + (cost_skipped - cost_after)[skipped:]
    # In digital silence every place is as good, and the middle is farthest from any speech.
    ties = np.flatnonzero(cost == cost.min())
    return int(ties[len(ties) // 2])


def peak_offset(left: float, centre: float, right: float) -> float:
    """How far from the middle of three points their parabola peaks, within half a step."""
    curvature = left - 2 * centre + right
    return float(np.clip((left - right) / (2 * curvature), -0.5, 0.5)) if curvature < 0 else 0.0
