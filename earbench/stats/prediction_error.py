"""P.1401's rmse, rmse* and outlier ratio, with intervals that allow for clustered items.

`errors` are MOS less mapped score; `fitted` is the number of the mapping's parameters.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.polynomial.polynomial import polyvander

from earbench.stats.groups import Groups
from earbench.stats.inference import t_critical, variance_factors
from earbench.stats.labels import Floats, Indices, Mask, renumber
from earbench.stats.records import Interval
from earbench.stats.talker_effects import TalkerEffects

# A study may well miss the rare condition that a measure gets far wrong, and then shows no sign of
# heavy tails. So upper limits take this share of the degrees of freedom that it seems to have.
_FOR_HEAVY_TAILS = 0.5


def rmse(errors: Floats, fitted: int = 0) -> float:
    return float(np.sqrt(errors @ errors / (len(errors) - fitted)))


def beyond(errors: Floats, ci95: Floats) -> Floats:
    """The part of each error that lies outside its MOS's own interval; its rmse is rmse*."""
    return np.maximum(np.abs(errors) - ci95, 0)


def has_enough_intervals(is_known: Mask, fitted: int) -> bool:
    """Whether rmse* and the outliers of the points with a known interval can stand for all."""
    return bool(is_known.sum() > max(len(is_known) / 2, fitted + 1)) or bool(is_known.all())


@dataclass(frozen=True)
class ClusteredErrors:
    """Errors in two parts: the mean of each cluster, and what is left within clusters.

    A mapping bends to the clusters' means and so hides part of their error. `errors` has that
    part put back, and `between_df` is what remains of the clusters' degrees of freedom.
    """

    errors: Floats
    clusters: Groups
    between_df: float
    talker_factors: Interval = (1, 1)
    """The limits of the factor by which other talkers might change the mean square."""

    @classmethod
    def held_out(cls, errors: Floats, clusters: Indices) -> "ClusteredErrors":
        return cls(errors, Groups.of(clusters), clusters.max() + 1)

    @classmethod
    def after_fit(
        cls, errors: Floats, clusters: Groups, scores: Floats, fitted: int
    ) -> "ClusteredErrors":
        """`scores` are standardised."""
        if not fitted:
            return cls(errors, clusters, clusters.count)
        sizes = clusters.sizes
        terms = polyvander(scores, fitted - 1).T
        sums = np.array([sizes, *map(clusters.sum, terms[1:])])
        # The share of each of the fit's directions that lies between clusters.
        shares = np.linalg.pinv(terms @ terms.T) @ (sums / sizes) @ sums.T
        df = max(len(sizes) - np.trace(2 * shares - shares @ shares), 1)
        hidden = clusters.sum(errors) / sizes * (np.sqrt(len(sizes) / df) - 1)
        return cls(errors + hidden[clusters.codes], clusters, df)

    def with_talkers(self, talkers: TalkerEffects | None) -> "ClusteredErrors":
        return replace(self, talker_factors=talkers.factors(self.errors)) if talkers else self

    def take(self, rows: Mask) -> "ClusteredErrors":
        if rows.all():
            return self
        clusters = Groups.of(renumber(self.clusters.codes[rows]))
        df = max(self.between_df - (self.clusters.count - clusters.count), 1)
        return replace(self, errors=self.errors[rows], clusters=clusters, between_df=df)

    @cached_property
    def rmse_interval(self) -> Interval:
        """Graybill and Wang's (1980) interval for a sum of mean squares."""
        values, dfs = self._mean_squares()
        total, for_upper = values.sum(), np.maximum(_FOR_HEAVY_TAILS * dfs, np.minimum(dfs, 4))
        factors = np.array([variance_factors(dfs)[0], variance_factors(for_upper)[1]])
        margins = np.linalg.norm(values * (factors - 1), axis=1)
        below, above = np.hypot(margins, total * np.subtract(self.talker_factors, 1))
        return float(np.sqrt(max(total - below, 0))), float(np.sqrt(total + above))

    def rmse_star_interval(self, ci95: Floats) -> Interval:
        """Spans rmse* with the errors scaled to each end of the rmse's interval.

        That holds where few errors leave their intervals. A few huge ones need the interval of
        the excess itself, so it spans that too.
        """
        size = rmse(self.errors) or 1.0
        low, high = (rmse(beyond(self.errors * (end / size), ci95)) for end in self.rmse_interval)
        excess = np.copysign(beyond(self.errors, ci95), self.errors)
        direct = ClusteredErrors(excess, self.clusters, self.between_df).rmse_interval
        return min(low, direct[0]), max(high, direct[1])

    def outlier_interval(self, outliers: Mask, ci95: Floats) -> Interval:
        """From the outliers that the fit leaves, to those that it hides as well."""
        sizes = np.abs(self.errors)
        unhidden = sizes > ci95
        seen, found = (_wilson(hits, self.clusters) for hits in (outliers, unhidden))
        share = _share(unhidden)
        shifts = [_share(sizes * np.sqrt(factor) > ci95) - share for factor in self.talker_factors]
        below, above = np.hypot(np.subtract(found, share), shifts)
        return max(min(seen[0], share - below), 0), min(max(seen[1], share + above), 1)

    def df(self) -> float:
        """Satterthwaite's degrees of freedom for the mean squared error."""
        values, dfs = self._mean_squares()
        return float(values.sum() ** 2 / np.sum(values**2 / dfs)) if values.any() else 1.0

    def _mean_squares(self) -> tuple[Floats, Floats]:
        """The two parts of the mean squared error, and their degrees of freedom."""
        rows, sizes = len(self.errors), self.clusters.sizes
        between = self.clusters.sum(self.errors) ** 2 / sizes
        within = np.maximum(self.clusters.sum(self.errors**2) - between, 0)
        dfs = [_earned_df(between, self.between_df), _earned_df(within, rows - len(sizes))]
        return np.array([between.sum(), within.sum()]) / rows, np.array(dfs)


def _earned_df(squares: Floats, most: float) -> float:
    """Fewer than `most` when clusters add unevenly to a sum, as when one codec is far off."""
    unevenness = (
        len(squares) * squares.var(ddof=min(len(squares) - 1, 1)) / max(squares.sum() ** 2, 1e-300)
    )
    return float(max(min(most, 2 / max(unevenness, 1e-12)), 1))


def _share(hits: Mask) -> float:
    return float(np.count_nonzero(hits) / len(hits))


def _wilson(hits: Mask, clusters: Groups) -> Interval:
    """Wilson's interval on the number of independent items that the clusters are worth."""
    rows, sizes = len(hits), clusters.sizes
    share = _share(hits)
    deviations = clusters.sum(hits) - share * sizes
    variance = np.sum(deviations**2 / (1 - sizes / rows)) / rows**2
    worth = min(share * (1 - share) / variance, rows) if variance > 0 else len(sizes)
    pull = float(t_critical(len(sizes) - 1)) ** 2 / worth
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = (share + pull / 2 + np.array([-margin, margin])) / (1 + pull)
    return float(min(max(low, 0), share)), float(min(max(high, share), 1))
