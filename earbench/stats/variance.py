"""The precision of a MOS, or of a difference of two, when the test could have been run with
other listeners and other sentences.

Votes share their listener's bias and their sentence's difficulty, so they are clustered in two
ways (Cameron, Gelbach and Miller, 2011). The conditions are the test's design and stay fixed:
each is a stratum, and only the scatter about its own mean counts.
"""

from dataclasses import dataclass

import numpy as np

from earbench.stats.labels import Floats, Indices, Mask, combine


@dataclass(frozen=True)
class Variance:
    """One entry a group."""

    value: Floats
    df: Floats


@dataclass(frozen=True)
class WeightedSums:
    """Each group's sum of weight times value. A stratum lies within one group."""

    values: Floats
    weights: Floats
    groups: Indices
    strata: Indices

    def variance_of_votes(
        self, listeners: Indices, sentences: Indices, by_listener: Variance | None = None
    ) -> Variance:
        """The listeners' variance, plus whatever the sentences add to the votes' own noise."""
        by_listener = by_listener or self._clustered(listeners)
        by_sentence = self._clustered(sentences)
        noise = self._clustered(combine(listeners, sentences), ~self.is_alone(sentences))
        shared = np.minimum(noise.value, np.minimum(by_listener.value, by_sentence.value))
        # Where the sentences add nothing, their few degrees of freedom do not matter.
        adds = by_sentence.value > shared
        return _add(
            Variance(by_listener.value - shared * adds, by_listener.df),
            Variance(by_sentence.value * adds, by_sentence.df),
        )

    def variance_of_ratings(self, sentences: Indices, errors: Floats, df: Floats) -> Variance:
        """From the scatter of items' MOS, and never less than their own standard errors give.

        An item that is alone in its stratum has only its own.
        """
        own, is_alone = (self.weights * errors) ** 2, self.is_alone(sentences)
        scatter = self._clustered(sentences)
        floor = self._independent(np.where(is_alone, 0, own), df)
        is_less = scatter.value < floor.value
        larger = Variance(
            np.where(is_less, floor.value, scatter.value), np.where(is_less, floor.df, scatter.df)
        )
        return _add(larger, self._independent(np.where(is_alone, own, 0), df))

    def _independent(self, variances: Floats, df: Floats) -> Variance:
        total = np.bincount(self.groups, variances).astype(np.float64)
        spread = np.bincount(self.groups, variances**2 / df).astype(np.float64)
        return Variance(total, _satterthwaite(total, spread))

    def is_alone(self, units: Indices) -> Mask:
        """For each row, whether its stratum has no other unit."""
        one_of_them = np.empty(self.strata.max() + 1, np.intp)
        one_of_them[self.strata] = units
        others = np.bincount(self.strata, units != one_of_them[self.strata])
        return np.asarray(others == 0)[self.strata]

    def _clustered(self, units: Indices, counted: Mask | bool = True) -> Variance:
        """Bell and McCaffrey's (2002) variance, clustered by one kind of unit.

        Units that two strata share pair them, which gives the paired t-test; units that they do
        not share give Welch's.
        """
        sizes = np.bincount(self.strata)
        residuals = self.values - (np.bincount(self.strata, self.values) / sizes)[self.strata]
        cells = combine(self.strata, units)
        stratum, unit = _of_each(cells, self.strata), _of_each(cells, units)
        share = np.bincount(cells) / sizes[stratum]
        sums = np.bincount(cells, self.weights * residuals * counted)
        sums = np.where(share < 1, sums / np.sqrt(np.maximum(1 - share, 1e-12)), 0)

        group_of_stratum = _of_each(self.strata, self.groups)
        group = group_of_stratum[stratum]
        clusters = combine(group, unit)
        group_of_cluster = _of_each(clusters, group)
        variance = np.bincount(group_of_cluster, np.bincount(clusters, sums) ** 2)

        of_stratum = np.bincount(stratum, sums**2)
        # Units of uneven size are worth fewer than their number.
        stratum_df = np.maximum(1 / np.bincount(stratum, share**2) - 1, 1)
        welch = _satterthwaite(
            np.bincount(group_of_stratum, of_stratum).astype(np.float64),
            np.bincount(group_of_stratum, of_stratum**2 / stratum_df).astype(np.float64),
        )
        most = np.maximum(np.bincount(group_of_cluster) - 1, 1)
        return Variance(variance.astype(np.float64), np.minimum(welch, most))


def _of_each(parts: Indices, wholes: Indices) -> Indices:
    """For each inner group, the outer group that contains it."""
    found = np.empty(parts.max() + 1, np.intp)
    found[parts] = wholes
    return found


def _add(first: Variance, second: Variance) -> Variance:
    total = first.value + second.value
    spread = first.value**2 / first.df + second.value**2 / second.df
    return Variance(total, _satterthwaite(total, spread))


def _satterthwaite(total: Floats, spread: Floats) -> Floats:
    return np.where(spread > 0, total**2 / np.where(spread > 0, spread, 1), np.inf)
