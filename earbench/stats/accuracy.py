"""How well one measure agrees with listeners, in the terms of ITU-T P.1401.

Correlations are signed and taken before mapping. `rmse` is after mapping, over n - d. P.1401's
intervals assume independent items and are kept under `p1401`; the others allow for the items of
a condition sharing its errors.
"""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, computed_field

from earbench.stats import correlation
from earbench.stats.inference import Folds, fisher_z
from earbench.stats.labels import Floats, Indices, Names
from earbench.stats.mapping import FITTED_PARAMETERS, Mapping, fit_mapping
from earbench.stats.options import Level, MappingKind
from earbench.stats.pairs import Ranking, rank_conditions, smallest_backed_change
from earbench.stats.points import MIN_POINTS, Points
from earbench.stats.prediction_error import ClusteredErrors, beyond, rmse, variance_factors
from earbench.stats.ratings import NORMAL_CRITICAL, Ratings
from earbench.stats.records import Interval, Record

_STRONG = 0.7
_MISLEADING_SHARE = 1 / 3
_ENOUGH_PAIRS = 3

Reading = Literal["agrees", "partly", "unproven", "misleads"]
READING_RULES: dict[Reading, str] = {
    "agrees": f"r is {_STRONG} or more, and surely above 0.",
    "partly": f"r is surely above 0, but under {_STRONG}.",
    "unproven": "r may be 0, for all that this shows, or the measure's direction is unknown.",
    "misleads": "It points the wrong way, or misranks a third of the pairs that listeners tell "
    "apart.",
}


class TextbookIntervals(Record):
    """Fisher's, the chi-squared and the normal interval. Too narrow for clustered items."""

    pearson_ci: Interval | None
    rmse_ci: Interval | None
    outlier_ratio_ci: Interval | None


class Agreement(Record):
    """Every `_ci` is a 95% interval. `reason` explains the figures that are null."""

    n: int = Field(description="Points: items, or conditions at that level.")
    left_out: int = Field(description="Items that lack a score or a rating.")
    reason: str | None = None
    clusters: int | None = Field(None, description="Independent units behind the intervals.")
    higher_is_better: bool | None = Field(None, description="Null if it is unknown.")
    pearson: float | None = None
    pearson_p: float | None = Field(None, description="Two-sided, taking points as independent.")
    pearson_p_clustered: float | None = Field(None, description="Allowing for conditions.")
    pearson_ci: Interval | None = None
    spearman: float | None = None
    spearman_ci: Interval | None = None
    kendall: float | None = None
    kendall_ci: Interval | None = None
    mapping: Mapping | None = None
    pearson_mapped: float | None = None
    rmse: float | None = None
    rmse_ci: Interval | None = None
    rmse_raw: float | None = Field(None, description="Unmapped, for a measure on the MOS's scale.")
    rmse_star: float | None = None
    rmse_star_ci: Interval | None = None
    outlier_ratio: float | None = None
    outlier_ratio_ci: Interval | None = None
    smallest_backed_change: float | None = Field(None, description="In the measure's own unit.")
    ranking: Ranking | None = None
    p1401: TextbookIntervals | None = None

    @property
    def merit(self) -> float:
        """Pearson's r, positive when the measure points the right way; for sorting."""
        if self.pearson is None:
            return -np.inf
        if self.higher_is_better is None:
            return abs(self.pearson)
        return self.pearson if self.higher_is_better else -self.pearson

    @computed_field(description=" ".join(f"`{k}`: {rule}" for k, rule in READING_RULES.items()))  # type: ignore[prop-decorator]
    @property
    def reading(self) -> Reading:
        if self.pearson is None:
            return "unproven"
        pairs, wrong = (self.ranking.told_apart, self.ranking.wrong) if self.ranking else (0, 0)
        misranks = pairs >= _ENOUGH_PAIRS and wrong >= _MISLEADING_SHARE * pairs
        if misranks or (self.pearson_ci and self.merit <= 0):
            return "misleads"
        may_be_zero = not self.pearson_ci or self.pearson_ci[0] <= 0 <= self.pearson_ci[1]
        if may_be_zero or self.higher_is_better is None:
            return "unproven"
        return "agrees" if self.merit >= _STRONG else "partly"


def agreement(
    scores: ArrayLike,
    mos: ArrayLike | Ratings,
    conditions: Names | None = None,
    *,
    level: Level = "item",
    mapping: MappingKind = "linear",
    higher_is_better: bool | None = None,
    same_scale: bool = False,
) -> Agreement:
    """Judge a measure by its scores and the MOS of the same items; NaN leaves an item out.

    rmse*, outliers and the smallest backed change need each MOS's precision: pass `Ratings`.
    `same_scale` says that the measure predicts MOS on the listeners' scale as it stands.

    >>> agreement([1.2, 2.1, 2.9, 4.2], [1.0, 2.0, 3.0, 4.0]).spearman
    1.0
    """
    items = Points.of([scores], mos, conditions)
    points = items.at(level)
    figures: dict[str, Any] = {"n": len(points.rows), "left_out": points.left_out}
    (x,), y = points.scores, points.ratings.mos
    if same_scale and len(x):
        figures["rmse_raw"] = rmse(y - x)
    if reason := points.obstacle(level):
        return Agreement(**figures, reason=reason, higher_is_better=higher_is_better)

    figures |= _correlations(x, points.ratings, points.clusters)
    if higher_is_better is None:
        higher_is_better = figures["pearson"] >= 0
    if len(x) <= FITTED_PARAMETERS[mapping]:
        figures["reason"] = f"a {mapping} mapping needs {FITTED_PARAMETERS[mapping] + 1} {level}s"
    else:
        figures |= _errors(x, points.ratings, points.clusters, mapping)
    return Agreement(
        **figures,
        clusters=int(points.clusters.max()) + 1,
        higher_is_better=higher_is_better,
        smallest_backed_change=smallest_backed_change(x, points.ratings),
        ranking=rank_conditions(
            items.scores[0], items.ratings, items.conditions, higher_is_better=higher_is_better
        ),
        p1401=_textbook_intervals(figures, FITTED_PARAMETERS[mapping]),
    )


def _correlations(x: Floats, ratings: Ratings, clusters: Indices) -> dict[str, Any]:
    y = ratings.mos
    r = correlation.pearson(x, y)
    ranks = correlation.RankCorrelations(correlation.Ranks(x), ratings.ranks)
    p = correlation.pearson_p(r, len(x))
    figures = {"pearson": r, "pearson_p": p, "spearman": ranks.spearman, "kendall": ranks.kendall}
    if len(x) == MIN_POINTS:
        return figures
    folds = Folds.deal(clusters)
    z = correlation.pearson_z(x, y, folds)
    spearman_ci, kendall_ci = ranks.intervals(folds)
    return figures | {
        "pearson_ci": z.correlation_interval,
        "pearson_p_clustered": z.p if clusters.max() + 1 < len(x) else p,
        "spearman_ci": spearman_ci,
        "kendall_ci": kendall_ci,
    }


def _errors(x: Floats, ratings: Ratings, clusters: Indices, kind: MappingKind) -> dict[str, Any]:
    mapping, fitted = fit_mapping(x, ratings.mos, kind), FITTED_PARAMETERS[kind]
    mapped = mapping(x)
    errors = ratings.mos - mapped
    clustered = ClusteredErrors.after_fit(errors, clusters, x, fitted)
    figures: dict[str, Any] = {
        "mapping": mapping,
        "rmse": rmse(errors, fitted),
        "rmse_ci": clustered.rmse_interval,
    }
    if not correlation.is_constant(mapped):
        figures["pearson_mapped"] = correlation.pearson(mapped, ratings.mos)
    if unknown := int(np.isnan(ratings.ci95).sum()):
        reason = f"rmse* and outliers need each MOS's interval, which {unknown} of {len(x)} lack"
        return figures | {"reason": reason}
    outliers = np.abs(errors) > ratings.ci95
    return figures | {
        "rmse_star": rmse(beyond(errors, ratings.ci95), fitted),
        "rmse_star_ci": clustered.rmse_star_interval(ratings.ci95),
        "outlier_ratio": outliers.mean(),
        "outlier_ratio_ci": clustered.outlier_interval(outliers, ratings.ci95),
    }


def _textbook_intervals(figures: dict[str, Any], fitted: int) -> TextbookIntervals:
    n, sides = figures["n"], np.array([-NORMAL_CRITICAL, NORMAL_CRITICAL])
    error, outliers = figures.get("rmse", np.nan), figures.get("outlier_ratio", np.nan)
    z_error = 1 / np.sqrt(n - 3) if n > 3 else np.nan
    factors = variance_factors(max(n - fitted, 1))
    outlier_error = np.sqrt(outliers * (1 - outliers) / n)
    return TextbookIntervals(
        pearson_ci=tuple(np.tanh(fisher_z(figures["pearson"]) + sides * z_error)),
        rmse_ci=tuple(error * np.sqrt(factors)),
        outlier_ratio_ci=tuple(np.clip(outliers + sides * outlier_error, 0, 1)),
    )
