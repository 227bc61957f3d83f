"""How measures correlate with each other."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from earbench.stats.records import Record


class CorrelationMatrix(Record):
    """`pearson[i][j]` is over the `n[i][j]` items that measures i and j both scored."""

    measures: list[str]
    pearson: list[list[float | None]]
    n: list[list[int]]


def intercorrelations(scores: Mapping[str, ArrayLike]) -> CorrelationMatrix:
    if not scores:
        return CorrelationMatrix(measures=[], pearson=[], n=[])
    values = np.array([np.asarray(column, np.float64) for column in scores.values()])
    known = np.isfinite(values).astype(np.float64)
    values = np.where(known, values, 0)
    # Scaled first, so that no square overflows or underflows.
    sizes = np.abs(values).max(axis=1, initial=0, keepdims=True)
    values /= np.where(sizes > 0, sizes, 1)
    means = values.sum(axis=1) / np.maximum(known.sum(axis=1), 1)
    values = (values - means[:, None]) * known
    n, sums = known @ known.T, values @ known.T
    with np.errstate(invalid="ignore", divide="ignore"):
        squares = values**2 @ known.T - sums**2 / n
        r = (values @ values.T - sums * sums.T / n) / np.sqrt(squares * squares.T)
    varies = squares > 1e-20 * n * means[:, None] ** 2
    r = np.where((n >= 3) & varies & varies.T, np.clip(r, -1, 1), np.nan)
    return CorrelationMatrix(
        measures=list(scores),
        pearson=[[None if np.isnan(value) else value for value in row] for row in r],
        n=n.astype(int).tolist(),
    )
