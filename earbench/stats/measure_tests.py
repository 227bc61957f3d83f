"""Measures against each other: which agrees better with listeners, and how they correlate."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from earbench.stats import correlation
from earbench.stats.inference import ALPHA, Estimate, Folds, as_labels, fisher_z, holm, p_two_sided
from earbench.stats.labels import Floats, Names
from earbench.stats.mapping import fit_mapping
from earbench.stats.options import Level, MappingKind
from earbench.stats.points import Points
from earbench.stats.ratings import Ratings
from earbench.stats.records import Record

MIN_POINTS = 4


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


class CorrelationMatrix(Record):
    """`pearson[i][j]` is over the `n[i][j]` items that measures i and j both scored."""

    measures: list[str]
    pearson: list[list[float | None]]
    n: list[list[int]]


def compare_measures(
    scores: Mapping[str, ArrayLike],
    mos: ArrayLike | Ratings,
    conditions: Names | None = None,
    *,
    level: Level = "item",
    mapping: MappingKind = "linear",
    higher_is_better: Mapping[str, bool | None] | None = None,
) -> list[MeasurePair]:
    """Test every pair of measures for a difference in their correlation with the same MOS.

    With the cubic mapping, the correlations are those of the mapped scores.
    """
    directions = higher_is_better or {}
    ratings = Ratings.of(mos)
    labels = as_labels(conditions, "conditions", len(ratings))
    # A cubic has two more parameters than a line, which the tests pay for in degrees of freedom.
    bends = 2 if mapping == "cubic" else 0
    pairs = []
    for names in combinations(scores, 2):
        points = Points.of([scores[name] for name in names], ratings, labels).at(level)
        pair = MeasurePair(first=names[0], second=names[1], n=len(points.rows))
        if reason := points.obstacle(level, MIN_POINTS + bends):
            pairs.append(pair.model_copy(update={"reason": reason}))
            continue
        first, second = (
            _point_upwards(column, points.ratings.mos, mapping, directions.get(name))
            for column, name in zip(points.scores, names, strict=True)
        )
        pairs.append(pair.model_copy(update=_test(first, second, points, bends)))
    adjusted = holm([np.nan if pair.p is None else pair.p for pair in pairs])
    return [_with_verdict(pair, p) for pair, p in zip(pairs, adjusted.tolist(), strict=True)]


def williams_p(r_first: float, r_second: float, r_between: float, n: int) -> float:
    """Williams' test of two correlations that share a variable, as in Steiger (1980)."""
    determinant = 1 - r_first**2 - r_second**2 - r_between**2 + 2 * r_first * r_second * r_between
    mean = (r_first + r_second) / 2
    spread = 2 * determinant * (n - 1) / (n - 3) + mean**2 * (1 - r_between) ** 3
    t = (r_first - r_second) * np.sqrt((n - 1) * (1 + r_between) / max(spread, 1e-300))
    return p_two_sided(t, n - 3)


def intercorrelations(scores: Mapping[str, ArrayLike]) -> CorrelationMatrix:
    if not scores:
        return CorrelationMatrix(measures=[], pearson=[], n=[])
    values = np.array([np.asarray(column, np.float64) for column in scores.values()])
    known = np.isfinite(values).astype(np.float64)
    values = np.where(known, values, 0)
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


def _point_upwards(x: Floats, y: Floats, mapping: MappingKind, rising: bool | None) -> Floats:
    """The scores turned so that higher claims to be better, whatever the listeners say."""
    if rising is None:
        rising = correlation.pearson(x, y) >= 0
    x = x if rising else -x
    if mapping != "cubic":
        return x
    mapped = fit_mapping(x, y, mapping)(x)
    if correlation.is_constant(mapped):
        return x
    return mapped if correlation.pearson(mapped, x) >= 0 else -mapped


def _test(first: Floats, second: Floats, points: Points, bends: int) -> dict[str, object]:
    y, n, folds = points.ratings.mos, len(first), Folds.deal(points.clusters)
    r_first, r_second = correlation.pearson(first, y), correlation.pearson(second, y)
    gap = float(fisher_z(r_first) - fisher_z(r_second))
    is_few = correlation.are_few_and_independent(folds)
    if abs(r_first - r_second) < 1e-12:
        p = 1.0
    elif is_few:
        p = williams_p(r_first, r_second, correlation.pearson(first, second), n - bends)
    else:
        z_values = [fisher_z(correlation.pearson_replicates(x, y, folds)) for x in (first, second)]
        estimate = Estimate.jackknife(gap, z_values[0] - z_values[1])
        p = replace(estimate, df=max(estimate.df - bends, 1)).p
    return {
        "first_pearson": r_first,
        "second_pearson": r_second,
        "test": "williams" if is_few else "jackknife",
        "p": p,
        "p1401_p": p_two_sided(gap / np.sqrt(2 / (n - 3)), np.inf),
    }


def _with_verdict(pair: MeasurePair, p_adjusted: float) -> MeasurePair:
    if pair.first_pearson is None or pair.second_pearson is None:
        return pair
    leader = pair.first if pair.first_pearson > pair.second_pearson else pair.second
    better = leader if p_adjusted < ALPHA else None
    return pair.model_copy(update={"p_adjusted": p_adjusted, "better": better})
