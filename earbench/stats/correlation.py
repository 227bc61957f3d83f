"""Pearson's, Spearman's and Kendall's (tau-b) correlations, and their 95% intervals.

Inputs are finite and not constant. Intervals are built on Fisher's z and need four points.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from earbench.stats.inference import Estimate, Folds, fisher_z, p_two_sided
from earbench.stats.inversions import count_inversions
from earbench.stats.labels import Floats, Indices
from earbench.stats.records import Interval

# Below this many independent points the jackknife is needlessly wide, and normal theory serves.
FEW_POINTS = 30
# The jackknife of a rank correlation works on a table of this many ranks a side, which makes it
# as cheap for 100,000 items as for 100. The correlation itself is always exact.
RANK_BINS = 48
# With this many items the interval is so narrow that a coarser, faster table serves.
MANY_POINTS = 10_000
COARSE_RANK_BINS = 24


def is_constant(values: Floats) -> bool:
    """Also true of values that differ only by rounding, as means of equal scores may."""
    low, high = float(values.min()), float(values.max())
    return high - low <= 1e-12 * max(high, -low)


def standardised(values: Floats) -> Floats:
    """With mean 0 and variance 1. It squares nothing large or small enough to overflow."""
    scaled = values / max(values.max(), -values.min())
    scaled -= scaled.mean()
    return np.asarray(scaled / np.sqrt(scaled @ scaled / len(scaled)))


def pearson(x: Floats, y: Floats) -> float:
    return of_standardised(standardised(x), standardised(y))


def of_standardised(x: Floats, y: Floats) -> float:
    """Pearson's r."""
    r = float(x @ y) / len(x)
    return r if abs(r) < 1 - 1e-15 else math.copysign(1, r)


def pearson_p(r: float, n: int) -> float:
    """Two-sided, for independent points."""
    return p_two_sided(r * np.sqrt((n - 2) / (1 - r * r)), n - 2) if abs(r) < 1 else 0.0


def pearson_replicates(x: Floats, y: Floats, folds: Folds) -> Floats:
    """Pearson's r of standardised values without each fold; 0 where the rest is constant."""
    n = folds.sizes_without_each
    mean_x, mean_y, xx, yy, xy = (
        folds.sums_without_each(term) / n for term in (x, y, x * x, y * y, x * y)
    )
    return _ratio(xy - mean_x * mean_y, (xx - mean_x**2) * (yy - mean_y**2))


def are_few_and_independent(folds: Folds) -> bool:
    return folds.count == len(folds.of_row) < FEW_POINTS


def pearson_z(x: Floats, y: Floats, folds: Folds) -> Estimate:
    """Fisher's z of standardised values."""
    z = float(fisher_z(of_standardised(x, y)))
    if are_few_and_independent(folds):
        return Estimate(z, 1 / np.sqrt(len(x) - 3), np.inf)
    return Estimate.jackknife(z, fisher_z(pearson_replicates(x, y, folds)))


class RankCorrelations:
    def __init__(self, x: "Ranks", y: "Ranks") -> None:
        self._x, self._y = x, y
        self.spearman = of_standardised(x.standard, y.standard)
        self.kendall = _kendall(x, y)

    def intervals(self, folds: Folds, further: Interval) -> tuple[Interval, Interval]:
        """Spearman's and Kendall's. `further` are margins that the z of Pearson's r has besides."""
        n = len(folds.of_row)
        # A perfect order has no finite z, so it is taken as half a swapped pair short of that.
        limits = 1 - 6 / (n**3 - n), 1 - 2 / (n * n - n)
        errors, df = self._jackknife_errors(folds, limits), folds.count - 1.0
        if are_few_and_independent(folds):
            # Bonett and Wright's, and Fieller, Hartley and Pearson's. Both are too small near 1.
            variances = (1 + self.spearman**2 / 2) / (n - 3), 0.437 / max(n - 4, 0.5)
            errors, df = np.maximum(errors, np.sqrt(variances)), np.inf
        # For normal values, tau is 2 / pi times the arcsine of r. This is the slope of that, in z.
        angle = np.pi / 2 * min(abs(self.kendall), limits[1])
        slope = 2 / np.pi * np.cos(angle) / (1 - (2 / np.pi * angle) ** 2)
        of_kendall = slope * further[0], slope * further[1]
        return (
            _interval(self.spearman, limits[0], errors[0], df, further),
            _interval(self.kendall, limits[1], errors[1], df, of_kendall),
        )

    def _jackknife_errors(self, folds: Folds, limits: tuple[float, float]) -> Floats:
        x, y = self._x, self._y
        cells = (folds.of_row * x.bins + x.bin) * y.bins + y.bin
        by_fold = np.bincount(cells, minlength=folds.count * x.bins * y.bins).astype(np.float64)
        by_fold = by_fold.reshape(folds.count, x.bins, y.bins)
        whole = by_fold.sum(axis=0, keepdims=True)
        correlations = _table_correlations(np.concatenate([whole, whole - by_fold]))
        z_values = [
            fisher_z(np.clip(values, -limit, limit))
            for values, limit in zip(correlations, limits, strict=True)
        ]
        return np.array([Estimate.jackknife(z[0], z[1:]).standard_error for z in z_values])


class Ranks:
    """`dense` numbers the distinct values in order; in `standard`, ties share their mean rank."""

    def __init__(self, values: Floats) -> None:
        self.order = np.argsort(values)
        starts = np.flatnonzero(np.diff(values[self.order], prepend=-np.inf))
        counts = np.diff(starts, append=len(values))
        self.tied_pairs = _pairs_within(counts)
        self.dense = np.empty(len(values), np.intp)
        self.dense[self.order] = np.repeat(np.arange(len(counts)), counts)
        average = (starts + counts / 2).take(self.dense)
        self.standard = standardised(average)
        most = RANK_BINS if len(values) < MANY_POINTS else COARSE_RANK_BINS
        self.bins = min(len(counts), most)
        binned = average * (most / len(values)) if len(counts) > most else self.dense
        self.bin: Indices = binned.astype(np.intp)


def _kendall(x: Ranks, y: Ranks) -> float:
    """Knight's method: once sorted by x, and by y within ties, discordant pairs are inversions."""
    n, tied_in_both = len(x.dense), 0
    in_order = y.dense[x.order]
    if x.tied_pairs:
        both = np.sort(x.dense * n + y.dense)
        starts = np.flatnonzero(np.diff(both, prepend=-1))
        in_order, tied_in_both = both % n, _pairs_within(np.diff(starts, append=n))
    pairs = n * (n - 1) // 2
    untied = pairs - x.tied_pairs - y.tied_pairs + tied_in_both
    most = math.sqrt((pairs - x.tied_pairs) * (pairs - y.tied_pairs))
    return min(max((untied - 2 * count_inversions(in_order)) / most, -1.0), 1.0)


def _pairs_within(sizes: Indices) -> int:
    return int(sizes @ (sizes - 1)) // 2


def _interval(r: float, limit: float, error: float, df: float, further: Interval) -> Interval:
    z = Estimate(float(fisher_z(min(max(r, -limit), limit))), error, df)
    low, high = z.correlation_interval(further)
    return min(low, r), max(high, r)


def _table_correlations(tables: NDArray[np.float64]) -> tuple[Floats, Floats]:
    """Spearman's and Kendall's correlation for each of a stack of contingency tables."""
    rows, columns = tables.sum(axis=2), tables.sum(axis=1)
    n = rows.sum(axis=1)
    row_signs, column_signs = _signs(tables.shape[1]), _signs(tables.shape[2])

    # Twice a centred rank is the number of values below, less the number above.
    row_ranks, column_ranks = rows @ row_signs.T, columns @ column_signs.T
    covariance = ((tables @ column_ranks[:, :, None])[:, :, 0] * row_ranks).sum(axis=1)
    variances = (rows * row_ranks**2).sum(axis=1) * (columns * column_ranks**2).sum(axis=1)

    by_column = (tables.reshape(-1, tables.shape[2]) @ column_signs.T).reshape(tables.shape)
    concordance = np.einsum("fij,fij->f", tables, row_signs @ by_column)
    untied = (n**2 - (rows**2).sum(axis=1)) * (n**2 - (columns**2).sum(axis=1))
    return _ratio(covariance, variances), _ratio(concordance, untied)


@cache
def _signs(size: int) -> NDArray[np.float64]:
    return np.sign(np.subtract.outer(np.arange(size), np.arange(size))).astype(np.float64)


def _ratio(covariance: Floats, variances: Floats) -> Floats:
    return np.where(variances > 1e-13, covariance / np.sqrt(np.maximum(variances, 1e-13)), 0.0)
