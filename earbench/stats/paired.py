"""Changes between two systems that were scored on the same items, group by group.

Items that share a talker or a sentence share their errors, so the standard error of a mean change
comes from a jackknife over such units. Where each item is its own unit, that is the paired t-test.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from earbench.stats.inference import p_above, t_critical
from earbench.stats.labels import Floats, Indices, Labels

# With fewer independent units than this, a test has too little power for its silence to count.
ENOUGH_UNITS = 8


@dataclass(frozen=True)
class MeanChanges:
    """One value for each group; NaN where it has too few items to give one."""

    items: Indices
    units: Indices
    mean: Floats
    low: Floats
    high: Floats
    p: Floats
    """Two-sided, against a true change of zero."""


@dataclass(frozen=True)
class Design:
    """Items in groups, and in independent units within each group."""

    groups: Labels
    unit_of_item: Indices
    group_of_unit: Indices

    @classmethod
    def of(cls, groups: Labels, *sharing: Labels) -> Self:
        """`sharing` names what items have in common, coarsest first: the talker, the sentence.

        Each group takes the first that gives it `ENOUGH_UNITS`, and failing that single items.
        """
        units = np.arange(len(groups))
        for shared in reversed(sharing):
            codes = shared.or_own_row()
            _, owners = _within(groups, codes)
            has_enough = np.bincount(owners, minlength=len(groups.names)) >= ENOUGH_UNITS
            units = np.where(has_enough[groups.codes], codes, units)
        return cls(groups, *_within(groups, units))

    def mean_changes(self, changes: Floats) -> MeanChanges:
        """The mean of each group's changes with its 95% interval. NaNs are left out."""
        known = ~np.isnan(changes)
        count = len(self.groups.names)
        mean = self.groups.mean(changes)
        items = np.bincount(self.groups.codes[known], minlength=count)
        deviations = (changes - mean[self.groups.codes])[known]
        sizes = np.bincount(self.unit_of_item[known], minlength=len(self.group_of_unit))
        sums = np.bincount(self.unit_of_item[known], deviations, len(self.group_of_unit))
        units = np.bincount(self.group_of_unit[sizes > 0], minlength=count)

        df = np.where(units > 1, units - 1, np.nan)
        with np.errstate(divide="ignore", invalid="ignore"):
            shift_without_unit = sums / (items[self.group_of_unit] - sizes)
            squares = np.bincount(self.group_of_unit, shift_without_unit**2, count)
            error = np.sqrt(squares * df / units)
            t = np.where(mean == 0, 0.0, np.abs(mean) / error)
        half_width = t_critical(df) * error
        return MeanChanges(
            items, units, mean, mean - half_width, mean + half_width, 2 * p_above(t, df)
        )


@dataclass(frozen=True)
class SortedGains:
    """The items of each group, from the greatest loss to the greatest gain."""

    groups: Labels
    gains: Floats
    order: Indices
    starts: Indices
    sizes: Indices

    @classmethod
    def of(cls, gains: Floats, groups: Labels) -> Self:
        """`gains` are changes signed so that positive is good. NaNs are left out."""
        everyone = groups.count()
        sizes = np.bincount(groups.codes[~np.isnan(gains)], minlength=len(groups.names))
        # NaNs sort to the end of their group.
        order = np.lexsort((gains, groups.codes))
        return cls(groups, gains, order, np.cumsum(everyone) - everyone, sizes)

    def worst(self, group: int, most: int) -> Indices:
        """The items of a group that lost most, among those that lost anything."""
        start = self.starts[group]
        first = self.order[start : start + min(most, self.sizes[group])]
        return first[self.gains[first] < 0]

    def quantile(self, share: float) -> Floats:
        """For each group, the gain at this share of its ranks, rounded down."""
        return self._at((share * (self.sizes - 1)).astype(np.intp))

    def scatter(self, share: float = 0) -> Floats:
        """For each group, the gain that this share of its items reach, and at least its best one.

        Chance goes both ways, so gains show its size. One that most items share is taken out.
        """
        best = np.maximum((share * self.sizes).astype(np.intp), 1)
        return np.maximum(self._at(self.sizes - best) - np.maximum(self.quantile(0.5), 0), 0)

    def _at(self, ranks: Indices) -> Floats:
        return np.asarray(self.gains[self.order[self.starts + np.maximum(ranks, 0)]])


def _within(groups: Labels, codes: Indices) -> tuple[Indices, Indices]:
    """Number the combinations of a group and a code. Gives each item's, and the group of each."""
    width = codes.max(initial=0) + 1
    combinations, of_item = np.unique(groups.codes * width + codes, return_inverse=True)
    return of_item, combinations // width
