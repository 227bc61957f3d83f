"""Student's t, Holm's correction, and the jackknife over conditions.

Items of one condition share its errors, so they are worth fewer than their number. The jackknife
recomputes a statistic with one condition left out at a time, and takes Student's t on the number
of conditions. It is centred on the whole sample's estimate, as is the CV3 of MacKinnon, Nielsen and
Webb, and it needs no random numbers.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from earbench.errors import InputError
from earbench.stats.groups import Groups
from earbench.stats.labels import Floats, Indices, Labels, Names, renumber
from earbench.stats.records import Interval

CONFIDENCE = 0.95
ALPHA = 1 - CONFIDENCE
# Beyond this, conditions are left out several at a time. It widens an interval by 1%.
MAX_FOLDS = 100
_FEW_VALUES = 32

Part = tuple[float, float]
"""A variance, and its degrees of freedom."""


def t_critical(df: ArrayLike, alpha: float = ALPHA) -> Floats:
    """The multiple of a standard error that gives a two-sided interval, by default of 95%."""
    if np.size(df) < _FEW_VALUES:
        return np.asarray(scipy.special.stdtrit(df, 1 - alpha / 2))
    # The inverse is slow, and a million items have only a few distinct numbers of votes.
    distinct, index = np.unique(np.asarray(df, np.float64), return_inverse=True)
    return np.asarray(scipy.special.stdtrit(distinct, 1 - alpha / 2)[index])


def variance_factors(df: Any) -> tuple[Any, Any]:
    """What a mean square on `df` degrees of freedom is multiplied by for its 95% limits."""
    return df / scipy.special.chdtri(df, ALPHA / 2), df / scipy.special.chdtri(df, 1 - ALPHA / 2)


def p_above(t: ArrayLike, df: ArrayLike) -> Floats:
    return np.asarray(scipy.special.stdtr(df, np.negative(t)))


def p_two_sided(t: float, df: float) -> float:
    return float(2 * p_above(abs(t), df))


def holm(p_values: ArrayLike) -> Floats:
    """Holm's step-down adjustment. A NaN is no test, and stays NaN."""
    p = np.array(p_values, np.float64)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    p[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return p


def fisher_z(r: ArrayLike) -> Floats:
    return np.asarray(np.arctanh(np.minimum(np.maximum(r, -1 + 1e-12), 1 - 1e-12)))


def as_labels(names: Names | None, name: str, rows: int) -> Labels:
    labels = Labels.repeat("", rows) if names is None else Labels.of(names)
    if len(labels) != rows:
        raise InputError(f"{name} has {len(labels)} values, but needs {rows}")
    return labels


def clusters_of(conditions: Labels) -> Indices:
    """Number the independent units. An item with no condition is one by itself.

    So is each item when all share one condition: the result is then about that condition alone.
    """
    if np.count_nonzero(conditions.count()) < 2:
        return np.arange(len(conditions))
    return renumber(conditions.or_own_row())


@dataclass(frozen=True)
class Folds:
    """Whole clusters, dealt into the parts that are left out in turn."""

    of_row: Indices
    count: int

    @classmethod
    def deal(cls, clusters: Indices, most: int = MAX_FOLDS) -> "Folds":
        count = int(clusters.max()) + 1
        if count <= most:
            return cls(clusters, count)
        # Shuffled, or a regular test design would put like conditions in one fold.
        return cls((np.random.default_rng(0).permutation(count) % most)[clusters], most)

    @cached_property
    def _groups(self) -> Groups:
        return Groups(self.of_row, self.count)

    @cached_property
    def sizes_without_each(self) -> Floats:
        return len(self.of_row) - self._groups.sizes.astype(np.float64)

    def sums_without_each(self, values: Floats) -> Floats:
        sums = self._groups.sum(values)
        return np.asarray(sums.sum() - sums)


@dataclass(frozen=True)
class Estimate:
    value: float
    standard_error: float
    df: float

    @classmethod
    def jackknife(cls, value: ArrayLike, replicates: Floats) -> "Estimate":
        folds = len(replicates)
        variance = (folds - 1) * ((replicates - np.asarray(value)) ** 2).sum() / folds
        return cls(float(np.asarray(value)), float(np.sqrt(variance)), folds - 1)

    @classmethod
    def of_parts(cls, value: float, parts: Sequence[Part]) -> "Estimate":
        """From independent parts of the variance, with Satterthwaite's degrees of freedom."""
        total = sum(variance for variance, _ in parts)
        spread = sum(variance**2 / df for variance, df in parts if variance > 0)
        return cls(value, math.sqrt(total), total**2 / spread if spread else math.inf)

    @property
    def part(self) -> Part:
        return self.standard_error**2, self.df

    @property
    def interval(self) -> Interval:
        margin = float(t_critical(self.df)) * self.standard_error
        return self.value - margin, self.value + margin

    def correlation_interval(self, further: Interval = (0, 0)) -> Interval:
        """The interval of r, for an estimate of Fisher's z.

        `further` are the margins below and above that an independent cause would give alone.
        """
        below, above = np.hypot(float(t_critical(self.df)) * self.standard_error, further)
        return math.tanh(self.value - below), math.tanh(self.value + above)

    @property
    def p(self) -> float:
        """Two-sided, against a true value of zero."""
        if self.standard_error == 0:
            return float(self.value == 0)
        return p_two_sided(self.value / self.standard_error, self.df)
