"""Changes between two systems that were scored on the same items, group by group.

Items that share a talker or a sentence share their errors, so the standard error of a mean change
comes from a jackknife over such units. Where each item is its own unit, that is the paired t-test.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from earbench.stats.groups import Groups
from earbench.stats.inference import p_above, t_critical
from earbench.stats.labels import Floats, Indices, Labels, combine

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
class PairedDesign:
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
            if shared.names == [""]:
                continue
            codes = shared.or_own_row()
            _, owners = _within(groups, codes)
            has_enough = np.bincount(owners, minlength=len(groups.names)) >= ENOUGH_UNITS
            units = np.where(has_enough[groups.codes], codes, units)
        return cls(groups, *_within(groups, units))

    @cached_property
    def _units(self) -> Groups:
        return Groups(self.unit_of_item, len(self.group_of_unit))

    @cached_property
    def _groups_of_units(self) -> Groups:
        return Groups(self.group_of_unit, len(self.groups.names))

    def mean_changes(self, changes: Floats) -> MeanChanges:
        """The mean of each group's changes with its 95% interval. NaNs are left out."""
        mean, is_missing = self.groups.mean(changes), np.isnan(changes)
        of_units, of_groups = self._units, self._groups_of_units
        items, sizes, units = self.groups.count(), of_units.sizes, of_groups.sizes
        if is_missing.any():
            sizes = sizes - np.bincount(self.unit_of_item[is_missing], minlength=of_units.count)
            items, units = (of_groups.sum(each).astype(np.intp) for each in (sizes, sizes > 0))

        df = np.where(units > 1, units - 1, np.nan)
        squares = np.zeros(len(mean))
        with np.errstate(divide="ignore", invalid="ignore"):
            # Most of what a gate watches does not change at all.
            if (np.abs(changes) > 0).any():
                deviations = changes - mean[self.groups.codes]
                deviations[is_missing] = 0
                shift_without_unit = of_units.sum(deviations) / (items[self.group_of_unit] - sizes)
                squares = of_groups.sum(shift_without_unit**2)
            error = np.sqrt(squares * df / units)
            t = np.where(mean == 0, 0.0, np.abs(mean) / error)
        half_width = t_critical(df) * error
        return MeanChanges(
            items, units, mean, mean - half_width, mean + half_width, 2 * p_above(t, df)
        )


@dataclass(frozen=True)
class SortedGains:
    """Each group's gains, from the greatest loss to the greatest gain."""

    gains: Floats
    """In that order, with NaNs at the end of their group."""

    starts: Indices
    sizes: Indices

    @classmethod
    def of(cls, gains: Floats, groups: Labels) -> Self:
        """`gains` are changes signed so that positive is good. NaNs are left out."""
        everyone = groups.count()
        starts = np.cumsum(everyone) - everyone
        in_order = gains[groups.groups.order]
        for start, size in zip(starts.tolist(), everyone.tolist(), strict=True):
            in_order[start : start + size].sort()
        return cls(in_order, starts, everyone - groups.sum(np.isnan(gains)).astype(np.intp))

    def quantile(self, share: float) -> Floats:
        """For each group, this quantile of its gains, at the rank below."""
        return self._at((share * (self.sizes - 1)).astype(np.intp))

    def scatter(self, share: float = 0) -> Floats:
        """For each group, the gain that this share of its items reach, and at least its best one.

        Gains show how large chance changes are. A gain that most items share is subtracted first.
        """
        best = np.maximum((share * self.sizes).astype(np.intp), 1)
        return np.maximum(self._at(self.sizes - best) - np.maximum(self.quantile(0.5), 0), 0)

    def _at(self, ranks: Indices) -> Floats:
        return np.asarray(self.gains[self.starts + np.maximum(ranks, 0)])


def worst_losses(gains: Floats, rows: Indices, most: int) -> Indices:
    """Those of the rows that lost most, worst first, among those that lost anything."""
    own = gains[rows]
    limit = np.partition(own, most)[most] if len(rows) > most else 0
    lost = np.flatnonzero((own < 0) & ~(own > limit))
    return rows[lost[np.argsort(own[lost], kind="stable")[:most]]]


def _within(groups: Labels, codes: Indices) -> tuple[Indices, Indices]:
    """Number the combinations of a group and a code. Gives each item's, and the group of each."""
    of_item = combine(groups.codes, codes)
    owners = np.empty(of_item.max(initial=-1) + 1, np.intp)
    owners[of_item] = groups.codes
    return of_item, owners
