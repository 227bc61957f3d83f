"""Whether one measure agrees better with listeners than another: by r, rmse, rmse* and outliers.

P.1401's tests take the two measures, and all the items, as independent. They are reported, but
verdicts come from tests that pair the measures item by item, and allow for conditions and talkers.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any, Literal

import numpy as np
import scipy
from numpy.typing import ArrayLike
from pydantic import Field

from earbench.stats import correlation
from earbench.stats.inference import ALPHA, Estimate, as_labels, fisher_z, holm, p_two_sided
from earbench.stats.labels import Floats, Names
from earbench.stats.mapping import FITTED_PARAMETERS, map_scores
from earbench.stats.options import Level, MappingKind
from earbench.stats.points import Points
from earbench.stats.prediction_error import beyond, has_enough_intervals
from earbench.stats.ratings import Ratings
from earbench.stats.records import Record, as_column

MIN_POINTS = 4
ERRORS = ("rmse", "rmse_star", "outlier_ratio")
_MEASURES_KEPT = 32


class ErrorTest(Record):
    """One of P.1401's figures of error for two measures, each after its own mapping."""

    first: float
    second: float
    p: float | None = Field(description="Two-sided, for this pair alone.")
    p_adjusted: float | None = Field(None, description="Holm's, over all the pairs.")
    better: str | None = Field(None, description="Null unless the adjusted p is under 0.05.")
    p1401_p: float | None = Field(
        description="Of the larger mean square over the smaller, by F; of outliers, by z."
    )


class MeasurePair(Record):
    """Two measures on the items that both scored. A correlation is positive when it is right."""

    first: str
    second: str
    n: int
    reason: str | None = None
    first_pearson: float | None = None
    second_pearson: float | None = None
    test: Literal["williams", "jackknife"] | None = None
    p: float | None = Field(None, description="Two-sided, for this pair alone.")
    p_adjusted: float | None = Field(None, description="Holm's, over all the pairs.")
    better: str | None = Field(None, description="Null unless the adjusted p is under 0.05.")
    p1401_p: float | None = Field(None, description="Fisher's test for independent samples.")
    rmse: ErrorTest | None = None
    rmse_star: ErrorTest | None = None
    outlier_ratio: ErrorTest | None = None


def compare_measures(
    scores: Mapping[str, ArrayLike],
    mos: ArrayLike | Ratings,
    conditions: Names | None = None,
    *,
    talkers: Names | None = None,
    level: Level = "item",
    mapping: MappingKind = "linear",
    higher_is_better: Mapping[str, bool | None] | None = None,
    same_scale: Mapping[str, bool | None] | None = None,
) -> list[MeasurePair]:
    """Test every pair of measures, on the items that both scored.

    With the cubic mapping, the correlations are those of the mapped scores.
    """
    ratings, directions, scales = Ratings.of(mos), higher_is_better or {}, same_scale or {}
    labels = as_labels(conditions, "conditions", len(ratings))
    voices = as_labels(talkers, "talkers", len(ratings))
    columns = {name: as_column(column, "scores", len(ratings)) for name, column in scores.items()}

    # Most measures score the same items, so each is fitted once for all of its pairs.
    @lru_cache(_MEASURES_KEPT)
    def fit(name: str, unscored: bytes) -> _Fit:
        column = np.where(np.frombuffer(unscored, np.bool_), np.nan, columns[name])
        points = Points.of([column], ratings, labels, voices).at(level)
        return _Fit(points, level, mapping, directions.get(name), scales.get(name))

    pairs = []
    for first, second in combinations(columns, 2):
        unscored = (np.isnan(columns[first]) | np.isnan(columns[second])).tobytes()
        figures = _test(fit(first, unscored), fit(second, unscored))
        pairs.append(MeasurePair(first=first, second=second, **figures))
    return _with_verdicts(pairs)


def williams_p(r_first: float, r_second: float, r_between: float, n: int) -> float:
    """Williams' test of two correlations that share a variable, as in Steiger (1980)."""
    determinant = 1 - r_first**2 - r_second**2 - r_between**2 + 2 * r_first * r_second * r_between
    mean = (r_first + r_second) / 2
    spread = 2 * determinant * (n - 1) / (n - 3) + mean**2 * (1 - r_between) ** 3
    t = (r_first - r_second) * np.sqrt((n - 1) * (1 + r_between) / max(spread, 1e-300))
    return p_two_sided(t, n - 3)


@dataclass(frozen=True)
class _Fit:
    """One measure on the points of a pair."""

    points: Points
    level: Level
    mapping: MappingKind
    rising: bool | None
    same_scale: bool | None

    @property
    def bends(self) -> int:
        """A cubic's parameters beyond a line's, which the tests pay for in degrees of freedom."""
        return 2 if self.mapping == "cubic" else 0

    @cached_property
    def obstacle(self) -> str | None:
        return self.points.obstacle(self.level, MIN_POINTS + self.bends)

    @cached_property
    def upwards(self) -> Floats:
        """Standardised, and turned so that higher claims to be better, whatever listeners say."""
        x = self._standard
        rising = x @ self.points.ratings.standard >= 0 if self.rising is None else self.rising
        x = x if rising else -x
        if self.mapping != "cubic" or correlation.is_constant(mapped := self._mapped()):
            return x
        mapped = correlation.standardised(mapped)
        return np.asarray(mapped if mapped @ x >= 0 else -mapped)

    @cached_property
    def r(self) -> float:
        return correlation.of_standardised(self.upwards, self.points.ratings.standard)

    @cached_property
    def z_replicates(self) -> Floats:
        y = self.points.ratings.standard
        return fisher_z(correlation.pearson_replicates(self.upwards, y, self.points.folds))

    @cached_property
    def influence(self) -> Floats:
        """How far each point moves Fisher's z, times the number of points."""
        x, y, r = self.upwards, self.points.ratings.standard, self.r
        return np.asarray((x * y - r * (x * x + y * y) / 2) / max(1 - r * r, 1e-12))

    @cached_property
    def losses(self) -> dict[str, Floats]:
        """For each figure of error that there is, each point's term; 0 if that is unknown."""
        if self.points.obstacle_to_mapping(self.level, self.mapping, self.same_scale):
            return {}
        ci95, errors = self.points.ratings.ci95, self.points.ratings.mos - self._mapped()
        if not has_enough_intervals(~np.isnan(ci95), FITTED_PARAMETERS[self.mapping]):
            return {"rmse": errors**2}
        excess = np.nan_to_num(beyond(errors, ci95))
        return {"rmse": errors**2, "rmse_star": excess**2, "outlier_ratio": np.sign(excess)}

    @cached_property
    def _standard(self) -> Floats:
        return correlation.standardised(self.points.scores[0])

    def _mapped(self) -> Floats:
        points = self.points
        return map_scores(points.scores[0], self._standard, points.ratings.mos, self.mapping)


def _test(first: _Fit, second: _Fit) -> dict[str, Any]:
    points, n = first.points, len(first.points.rows)
    if reason := first.obstacle or second.obstacle:
        return {"n": n, "reason": reason}
    gap = float(fisher_z(first.r) - fisher_z(second.r))
    is_few = correlation.are_few_and_independent(points.folds)
    if abs(first.r - second.r) < 1e-12:
        p = 1.0
    elif is_few:
        between = correlation.of_standardised(first.upwards, second.upwards)
        p = williams_p(first.r, second.r, between, n - first.bends)
    else:
        estimate = Estimate.jackknife(gap, first.z_replicates - second.z_replicates)
        p = _p(estimate, first.influence - second.influence, first)
    return {
        "n": n,
        "first_pearson": first.r,
        "second_pearson": second.r,
        "test": "williams" if is_few else "jackknife",
        "p": p,
        "p1401_p": p_two_sided(gap / np.sqrt(2 / (n - 3)), np.inf),
    } | {name: _test_error(name, first, second) for name in first.losses if name in second.losses}


def _test_error(name: str, first: _Fit, second: _Fit) -> ErrorTest:
    points, gaps = first.points, first.losses[name] - second.losses[name]
    folds = points.folds
    estimate = Estimate.jackknife(
        gaps.mean(), folds.sums_without_each(gaps) / folds.sizes_without_each
    )
    totals = np.array([first.losses[name].sum(), second.losses[name].sum()])
    n = len(gaps) if name == "rmse" else np.count_nonzero(~np.isnan(points.ratings.ci95))
    if are_equal := abs(totals[0] - totals[1]) <= 1e-9 * totals.max() + 1e-18:
        totals[1] = totals[0]
    if name == "outlier_ratio":
        figures, pooled = totals / n, totals.mean() / n
        error = np.sqrt(pooled * (1 - pooled) * 2 / n)
        textbook = 1.0 if are_equal else p_two_sided(np.ptp(figures) / error, np.inf)
    else:
        df = n - FITTED_PARAMETERS[first.mapping]
        figures = np.sqrt(totals / df)
        textbook = 0.5 if are_equal else scipy.special.fdtr(df, df, totals.min() / totals.max())
    p = 1.0 if are_equal else _p(estimate, gaps, first)
    return ErrorTest(first=figures[0], second=figures[1], p=p, p1401_p=textbook)


def _p(over_conditions: Estimate, terms: Floats, fit: _Fit) -> float:
    """Two-sided, for a figure that moves as the mean of `terms` does."""
    estimate = replace(over_conditions, df=max(over_conditions.df - fit.bends, 1))
    if not (talkers := fit.points.talker_effects):
        return estimate.p
    variances, dfs = np.transpose([estimate.part, talkers.of_mean(terms)])
    if not variances.any():
        return estimate.p
    # Satterthwaite's degrees of freedom are too many when the talkers' part is underestimated.
    df = 1 / np.average(1 / dfs, weights=variances)
    return Estimate(estimate.value, np.sqrt(variances.sum()), df).p


def _with_verdicts(pairs: list[MeasurePair]) -> list[MeasurePair]:
    """Each figure's tests are a family of their own."""
    updates: list[dict[str, Any]] = [{} for _ in pairs]
    adjusted = holm([np.nan if pair.p is None else pair.p for pair in pairs]).tolist()
    for pair, update, p in zip(pairs, updates, adjusted, strict=True):
        if pair.first_pearson is not None and pair.second_pearson is not None:
            update |= _verdict(pair, pair.first_pearson > pair.second_pearson, p)
    for name in ERRORS:
        tests: list[ErrorTest | None] = [getattr(pair, name) for pair in pairs]
        adjusted = holm([np.nan if not t or t.p is None else t.p for t in tests]).tolist()
        for pair, update, test, p in zip(pairs, updates, tests, adjusted, strict=True):
            if test:
                update[name] = test.model_copy(update=_verdict(pair, test.first < test.second, p))
    return [pair.model_copy(update=update) for pair, update in zip(pairs, updates, strict=True)]


def _verdict(pair: MeasurePair, first_leads: bool, p_adjusted: float) -> dict[str, Any]:
    leader = pair.first if first_leads else pair.second
    return {"p_adjusted": p_adjusted, "better": leader if p_adjusted < ALPHA else None}
