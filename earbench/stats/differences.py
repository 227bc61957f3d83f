"""The difference between two conditions' ratings, taken like for like, and its precision.

Both are first cut to the sentences that they share. Then, with votes, the first of these that the
design allows is taken:

1. paired: each listener's mean on one less that on the other, as in ITU-T's codec tests;
2. linked: listeners' biases are fitted on all that they heard, as in a sparse crowd test;
3. unpaired: Welch's test on listeners' means, within each panel that heard both.

Without votes the items' MOS are paired over sentences, or else go to Welch's test. Only who heard
what decides the method; the votes' values never do.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from earbench.errors import InputError
from earbench.stats.inference import Estimate, Part, p_above, t_critical
from earbench.stats.labels import Floats, Labels, combine
from earbench.stats.listener_effects import MOST_CONDITIONS, ListenerEffects
from earbench.stats.observations import Observations
from earbench.stats.options import Over
from earbench.stats.records import Interval
from earbench.stats.samples import Sample, Table, shared
from earbench.stats.variance import Variance, WeightedSums

Pairing = Literal["paired", "linked", "unpaired", "one sample"]

# Shares of the smaller side that must have a partner, for the rest to be left out.
_MOST = 0.5
_NEARLY_ALL = 0.9
_NO_ERROR = 1e-9


@dataclass(frozen=True)
class Difference:
    """`n` counts the units, on the smaller side. An `obstacle` forbids any verdict."""

    value: float
    standard_error: float
    df: float
    pairing: Pairing
    unit: Literal["listeners", "items"]
    n: int
    left_out: int
    obstacle: str | None

    @property
    def is_constant(self) -> bool:
        """Whether every unit shows the same difference. The sign test then stands in for t."""
        return self.standard_error < _NO_ERROR

    @property
    def t(self) -> float:
        return math.nan if self.is_constant else self.value / self.standard_error

    def p(self, sign: Literal[1, -1]) -> float:
        """One-sided: for a gain, or with -1 for a loss."""
        if self.is_constant:
            return 0.5**self.n if sign * self.value > _NO_ERROR else 1.0
        return float(p_above(sign * self.t, self.df))

    def interval(self, alpha: float) -> Interval:
        if self.is_constant:
            margin = 0.0 if 2 * 0.5**self.n < alpha else math.nan
        else:
            margin = float(t_critical(self.df, alpha)) * self.standard_error
        return self.value - margin, self.value + margin


class _Fit(NamedTuple):
    """The difference is the sum of each sample's mean times its weight."""

    pairing: Pairing
    terms: list[tuple[float, Sample]]
    variance: list[Part]
    n: int
    obstacle: str | None = None


class Contrasts:
    """The differences between any of a test's conditions.

    `ratings` has a row for each rated item and panel, where `observations` are the votes on only
    some of them. Two conditions are compared on their votes if those cover most of each.
    """

    def __init__(
        self,
        observations: Observations,
        ratings: Observations | None = None,
        *,
        over: Over = "listeners",
    ) -> None:
        self._observations, self._over = observations, over
        self._rated = observations.as_ratings() if ratings is None else ratings
        conditions = self._rated.conditions
        self.conditions = [name for name in conditions.names if name]
        self._ratings_of = dict(zip(conditions.names, conditions.count().tolist(), strict=True))

    def check(self, condition: str) -> None:
        if condition not in self.conditions:
            known = ", ".join(self.conditions[:20]) or "none"
            raise InputError(f"no rated condition is called {condition!r}; there are: {known}")

    def mos(self, condition: str) -> float:
        """Over all that was said of it, paired or not."""
        if self._voted.get(condition) == self._ratings_of[condition]:
            return float(self._votes.samples[condition].values.mean())
        return self._mos_of_items[condition]

    def between(self, condition: str, reference: str | None) -> Difference:
        """The condition less the reference. With no reference, it is compared with zero."""
        names = [condition] if reference is None else [condition, reference]
        has_votes = all(self._voted.get(n, 0) > _MOST * self._ratings_of[n] for n in names)
        samples = [(self._votes if has_votes else self._ratings).samples[name] for name in names]
        if reference is None:
            fit = _paired([(1, samples[0])], "one sample")
        else:
            fit = self._fit_votes(*samples) if has_votes else _fit_ratings(*samples)
        if has_votes and self._over == "talkers":
            fit = _over_talkers(fit)

        value = sum(weight * sample.means.mean() for weight, sample in fit.terms)
        estimate = Estimate.of_parts(float(value), fit.variance)
        unused = sum(len(s.rows) for s in samples) - sum(len(s.rows) for _, s in fit.terms)
        if has_votes:
            unused += sum(self._ratings_of[name] - self._voted[name] for name in names)
        obstacle = fit.obstacle
        if math.isnan(estimate.standard_error):
            lacking = "listeners" if has_votes else "votes or items, or an interval"
            obstacle = obstacle or f"needs several {lacking}"
        unit: Literal["listeners", "items"] = "listeners" if has_votes else "items"
        error, df = estimate.standard_error, estimate.df
        return Difference(estimate.value, error, df, fit.pairing, unit, fit.n, unused, obstacle)

    def _fit_votes(self, first: Sample, second: Sample) -> _Fit:
        first, second = shared(first, second, "sentences", _MOST) or (first, second)
        if both := shared(first, second, "listeners", _MOST):
            return _matched(*both)
        return self._linked(first, second) or _unpaired(first, second)

    def _linked(self, first: Sample, second: Sample) -> _Fit | None:
        conditions = self._observations.conditions
        if len(conditions.names) > MOST_CONDITIONS:
            return None
        effects = self._effects
        inflation = effects.inflation(*conditions.codes[[first.rows[0], second.rows[0]]])
        kept = [sample.within("listeners", effects.heard_several) for sample in (first, second)]
        n = min(len(sample.sizes) for sample in kept)
        if inflation is None or n < 2:
            return None
        first, second = (
            Sample(each.table, each.rows, each.values - effects.bias[each.codes("listeners")])
            for each in kept
        )
        variance = sum(each.means.var(ddof=1) / len(each.means) for each in (first, second))
        return _Fit("linked", [(1, first), (-1, second)], [(inflation * variance, n - 1)], n)

    @cached_property
    def _votes(self) -> Table:
        return Table(self._observations, "listeners")

    @cached_property
    def _ratings(self) -> Table:
        return Table(self._rated, "talkers" if self._over == "talkers" else "sentences")

    @cached_property
    def _effects(self) -> ListenerEffects:
        votes = self._observations
        return ListenerEffects(votes.values, self._votes.codes["listeners"], votes.conditions)

    @cached_property
    def _voted(self) -> dict[str, int]:
        """How many of each condition's ratings have votes that name their listeners."""
        votes = self._observations
        if not votes.listeners:
            return {}
        named = ~votes.listeners.equals("")
        stimuli = combine(votes.items.codes[named], votes.panels.codes[named])
        conditions = votes.conditions.take(np.flatnonzero(named))
        counts = conditions.sum(1 / np.bincount(stimuli)[stimuli]).round().astype(int)
        return dict(zip(conditions.names, counts.tolist(), strict=True))

    @cached_property
    def _mos_of_items(self) -> dict[str, float]:
        rated = self._rated
        assert rated.ratings is not None
        items = Labels.numbered(rated.items.codes)
        conditions = rated.conditions.take(items.first_rows())
        means = conditions.mean(rated.ratings.pool(items, by_votes=True).mos)
        return dict(zip(conditions.names, means.tolist(), strict=True))


def _fit_ratings(first: Sample, second: Sample) -> _Fit:
    if not (of_same_panels := shared(first, second, "panels", 0)):
        return _unpaired(first, second)
    first, second = shared(*of_same_panels, "sentences", _MOST) or of_same_panels
    both = shared(first, second, first.table.unit, _MOST)
    return _matched(*both) if both else _unpaired(first, second)


def _matched(first: Sample, second: Sample) -> _Fit:
    """Two samples of the same units. Where some lack sentences of one, the other loses them too."""
    first, second = shared(first, second, "cells", _NEARLY_ALL) or (first, second)
    return _paired([(1, first), (-1, second)], "paired")


def _paired(terms: list[tuple[float, Sample]], pairing: Pairing) -> _Fit:
    return _Fit(pairing, terms, _variance(terms), len(terms[0][1].sizes))


def _unpaired(first: Sample, second: Sample) -> _Fit:
    obstacle, strata = None, [(first, second)]
    if both := shared(first, second, "panels", 0):
        first, second = both
        panels = first.distinct("panels")[:, None]
        strata = [(first.within("panels", one), second.within("panels", one)) for one in panels]
        units = [len(sample.sizes) for stratum in strata for sample in stratum]
        # Panels of one listener show no scatter, and panels that share items are not independent.
        if min(units) < 2 or sum(units) > len(first.sizes) + len(second.sizes):
            strata = [(first, second)]
    else:
        obstacle = "no panel rated both, and a panel may be stricter than another"
    precisions = [1 / (1 / len(ours.sizes) + 1 / len(theirs.sizes)) for ours, theirs in strata]
    terms = [
        (sign * precision / sum(precisions), sample)
        for precision, stratum in zip(precisions, strata, strict=True)
        for sign, sample in zip((1, -1), stratum, strict=True)
    ]
    variance = [part for term in terms for part in _variance([term])]
    return _Fit("unpaired", terms, variance, min(len(first.sizes), len(second.sizes)), obstacle)


def _variance(terms: Sequence[tuple[float, Sample]]) -> list[Part]:
    """Of a weighted sum of samples that have the same units, from the scatter of those.

    For ratings it is never less than their own standard errors give.
    """
    values = np.sum([weight * sample.means for weight, sample in terms], axis=0)
    n = len(values)
    scatter = float(values.var(ddof=1)) / n if n > 1 else math.nan
    if (ratings := terms[0][1].table.observations.ratings) is not None:
        rows = np.concatenate([sample.rows for _, sample in terms])
        own = (_weights(terms) * ratings.standard_error[rows]) ** 2
        if n == 1 or own.sum() > scatter:
            total, spread = float(own.sum()), float(np.sum(own**2 / ratings.df[rows]))
            return [(total, total**2 / spread if spread else math.inf)]
    return [(scatter, n - 1)]


def _over_talkers(fit: _Fit) -> _Fit:
    """Adds the variance that talkers cause, beyond the votes' own noise."""
    samples = [sample for _, sample in fit.terms]
    if any(len(sample.distinct("talkers")) < 2 for sample in samples):
        return fit._replace(obstacle=fit.obstacle or "needs several talkers in each condition")
    strata = np.repeat(np.arange(len(samples)), [len(sample.rows) for sample in samples])
    values = np.concatenate([sample.values for sample in samples])
    sums = WeightedSums(values, _weights(fit.terms), np.zeros_like(strata), strata)
    known = Estimate.of_parts(0, fit.variance)
    both = sums.variance_of_votes(
        np.concatenate([sample.codes("listeners") for sample in samples]),
        np.concatenate([sample.codes("talkers") for sample in samples]),
        by_listener=Variance(np.array([known.standard_error**2]), np.array([known.df])),
    )
    return fit._replace(variance=[(both.value[0], both.df[0])])


def _weights(terms: Sequence[tuple[float, Sample]]) -> Floats:
    return np.concatenate([weight * sample.weights for weight, sample in terms])
