"""How well one measure agrees with listeners, in the terms of ITU-T P.1401.

`pearson`, `spearman` and `kendall` are signed and taken before mapping; `r` is the one to report.
`rmse` is after mapping, over n - d. P.1401's intervals assume independent items and are kept under
`p1401`; the others allow for items sharing the errors of their condition and of their talker.
"""

import math
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, computed_field

from earbench.stats import correlation
from earbench.stats.inference import fisher_z, t_critical, variance_factors
from earbench.stats.labels import Floats, Names
from earbench.stats.mapping import FITTED_PARAMETERS, Mapping, map_scores, writable_mapping
from earbench.stats.options import Level, MappingKind
from earbench.stats.pairs import Ranking, rank_items, smallest_backed_change
from earbench.stats.points import MIN_POINTS, Points
from earbench.stats.prediction_error import ClusteredErrors, beyond, has_enough_intervals, rmse
from earbench.stats.ratings import NORMAL_CRITICAL, Ratings
from earbench.stats.records import Interval, Record

Turned = tuple[float | None, Interval | None]

_STRONG = 0.7
_MISLEADING_SHARE = 1 / 3
_ENOUGH_PAIRS = 3

Reading = Literal["agrees", "partly", "unproven", "misleads"]
READING_RULES: dict[Reading, str] = {
    "agrees": f"r is {_STRONG} or more, and surely above 0.",
    "partly": f"r is surely above 0, but under {_STRONG}.",
    "unproven": "The interval of r includes 0, or the measure's direction is unknown.",
    "misleads": f"It points the wrong way and r is surely under {_STRONG}, or it misranks a third "
    "of the pairs that listeners tell apart.",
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
    pearson_p_clustered: float | None = Field(
        None, description="Allowing for conditions and talkers."
    )
    pearson_ci: Interval | None = None
    spearman: float | None = None
    spearman_ci: Interval | None = None
    kendall: float | None = None
    kendall_ci: Interval | None = None
    mapping: Mapping | None = None
    pearson_mapped: float | None = None
    r: float | None = Field(
        None, description="Pearson's, after any cubic mapping, turned so that positive is right."
    )
    r_ci: Interval | None = None
    rmse: float | None = None
    rmse_ci: Interval | None = None
    rmse_raw: float | None = Field(None, description="Unmapped, for a measure on the MOS's scale.")
    without_ci95: int = Field(0, description="Points that rmse* and the outliers leave out.")
    rmse_star: float | None = None
    rmse_star_ci: Interval | None = None
    outlier_ratio: float | None = None
    outlier_ratio_ci: Interval | None = None
    smallest_backed_change: float | None = Field(None, description="In the measure's own unit.")
    ranking: Ranking | None = None
    p1401: TextbookIntervals | None = None

    @property
    def merit(self) -> float:
        """For sorting."""
        if self.r is None:
            return -np.inf
        return abs(self.r) if self.higher_is_better is None else self.r

    def without_direction(self) -> "Agreement":
        """For a measure whose direction only these data suggest, which proves nothing."""
        r, r_ci = self.turned(self.r, self.r_ci)
        unjudged = {"higher_is_better": None, "ranking": None}
        return self.model_copy(update=unjudged | {"r": r, "r_ci": r_ci})

    def turned(self, value: float | None, interval: Interval | None) -> Turned:
        """A correlation and its interval, with the other sign if lower is better."""
        return _turned(value, interval, self.higher_is_better is not False)

    @computed_field(description="Spearman's, turned as `r` is.")  # type: ignore[prop-decorator]
    @property
    def rho(self) -> float | None:
        return self.turned(self.spearman, None)[0]

    @computed_field(description=" ".join(f"`{k}`: {rule}" for k, rule in READING_RULES.items()))  # type: ignore[prop-decorator]
    @property
    def reading(self) -> Reading:
        if self.r is None:
            return "unproven"
        pairs, wrong = (self.ranking.told_apart, self.ranking.wrong) if self.ranking else (0, 0)
        misranks = pairs >= _ENOUGH_PAIRS and wrong >= _MISLEADING_SHARE * pairs
        if misranks or (self.r_ci and self.merit <= 0 and self.r_ci[1] < _STRONG):
            return "misleads"
        if not self.r_ci or self.r_ci[0] <= 0 or self.higher_is_better is None:
            return "unproven"
        return "agrees" if self.merit >= _STRONG else "partly"


def agreement(
    scores: ArrayLike,
    mos: ArrayLike | Ratings,
    conditions: Names | None = None,
    *,
    talkers: Names | None = None,
    level: Level = "item",
    mapping: MappingKind = "linear",
    higher_is_better: bool | None = None,
    same_scale: bool | None = None,
) -> Agreement:
    """Judge a measure by its scores and the MOS of the same items; NaN leaves an item out.

    rmse*, outliers and the smallest backed change need each MOS's precision: pass `Ratings`.
    `same_scale` says whether the measure predicts MOS on the listeners' scale as it stands.

    >>> agreement([1.2, 2.1, 2.9, 4.2], [1.0, 2.0, 3.0, 4.0]).spearman
    1.0
    """
    items = Points.of([scores], mos, conditions, talkers)
    points = items.at(level)
    figures: dict[str, Any] = {"n": len(points.rows), "left_out": points.left_out}
    (x,), y = points.scores, points.ratings.mos
    if same_scale and len(x):
        figures["rmse_raw"] = rmse(y - x)
    if reason := points.obstacle(level):
        ranking = rank_items(items, higher_is_better)
        return Agreement(
            **figures, reason=reason, higher_is_better=higher_is_better, ranking=ranking
        )

    standard = correlation.standardised(x)
    figures |= _correlations(standard, points)
    rising = figures["pearson"] >= 0 if higher_is_better is None else higher_is_better
    r = figures["pearson"], figures.get("pearson_ci")
    if reason := points.obstacle_to_mapping(level, mapping, same_scale):
        figures["reason"] = reason
    else:
        mapped = map_scores(x, standard, y, mapping)
        figures |= _errors(mapped, standard, points, mapping)
        figures["mapping"] = writable_mapping(x, y, mapping)
        if mapping != "cubic":
            figures["pearson_mapped"] = r[0] if mapping == "none" else abs(r[0])
        elif not correlation.is_constant(mapped):
            r = _after_cubic(mapped, standard, points, r[1])
            figures["pearson_mapped"] = abs(r[0])
    figures["r"], figures["r_ci"] = _turned(*r, rising)
    return Agreement(
        **figures,
        clusters=points.clusters.count,
        higher_is_better=rising,
        smallest_backed_change=smallest_backed_change(x, points.ratings),
        ranking=rank_items(items, rising),
        p1401=_textbook_intervals(figures, FITTED_PARAMETERS[mapping]),
    )


def _turned(value: float | None, interval: Interval | None, rising: bool) -> Turned:
    if rising or value is None:
        return value, interval
    return -value, interval and (-interval[1], -interval[0])


def _correlations(x: Floats, points: Points) -> dict[str, Any]:
    """`x` is standardised."""
    y, talkers = points.ratings.standard, points.talker_effects
    r = correlation.of_standardised(x, y)
    ranks = correlation.RankCorrelations(correlation.Ranks(points.scores[0]), points.ratings.ranks)
    p = correlation.pearson_p(r, len(x))
    figures = {"pearson": r, "pearson_p": p, "spearman": ranks.spearman, "kendall": ranks.kendall}
    if len(x) == MIN_POINTS:
        return figures
    z = correlation.pearson_z(x, y, points.folds)
    further = talkers.z_margins(x, y) if talkers else (0, 0)
    spearman_ci, kendall_ci = ranks.intervals(points.folds, further)
    # The talkers' margin towards zero counts as a standard error, so p agrees with the interval.
    error = math.hypot(z.standard_error, further[r < 0] / float(t_critical(z.df)))
    is_clustered = points.clusters.count < len(x) or any(further)
    return figures | {
        "pearson_ci": z.correlation_interval(further),
        "pearson_p_clustered": replace(z, standard_error=error).p if is_clustered else p,
        "spearman_ci": spearman_ci,
        "kendall_ci": kendall_ci,
    }


def _after_cubic(
    mapped: Floats, standard: Floats, points: Points, unmapped: Interval | None
) -> tuple[float, Interval | None]:
    """Pearson's r of the mapped scores, negative if the mapping falls, and its interval."""
    x, y, talkers = correlation.standardised(mapped), points.ratings.standard, points.talker_effects
    rises = bool(x @ standard >= 0)
    r, z = correlation.of_standardised(x, y), correlation.pearson_z(x, y, points.folds)
    further = talkers.z_margins(x, y) if talkers else (0, 0)
    # The cubic's two further terms fit some of the conditions' errors, which raises r by chance.
    units = points.clusters.count
    earned = np.sqrt(max(1 - (1 - r * r) * (units - 2) / max(units - 4, 0.5), 0))
    low = replace(z, value=float(fisher_z(min(earned, r)))).correlation_interval(further)[0]
    high = z.correlation_interval(further)[1]
    # Only the unmapped r can show that there is any relation, and the true mapped r is no less.
    if straight := _turned(r, unmapped, rises)[1]:
        low = straight[0] if straight[0] <= 0 else max(low, straight[0])
    return (r, (low, high)) if rises else (-r, (-high, -low))


def _errors(mapped: Floats, standard: Floats, points: Points, kind: MappingKind) -> dict[str, Any]:
    errors, fitted = points.ratings.mos - mapped, FITTED_PARAMETERS[kind]
    clustered = ClusteredErrors.after_fit(errors, points.clusters, standard, fitted)
    clustered = clustered.with_talkers(points.talker_effects)
    figures: dict[str, Any] = {"rmse": rmse(errors, fitted), "rmse_ci": clustered.rmse_interval}

    known = ~np.isnan(points.ratings.ci95)
    unknown = figures["without_ci95"] = len(known) - int(known.sum())
    if not has_enough_intervals(known, fitted):
        lack = f"which {unknown} of {len(known)} lack"
        return figures | {"reason": f"rmse* and outliers need each MOS's interval, {lack}"}
    ci95, clustered = points.ratings.ci95, clustered.take(known)
    if unknown:
        errors, ci95 = errors[known], ci95[known]
    outliers = np.abs(errors) > ci95
    return figures | {
        "rmse_star": rmse(beyond(errors, ci95), fitted),
        "rmse_star_ci": clustered.rmse_star_interval(ci95),
        "outlier_ratio": np.count_nonzero(outliers) / len(outliers),
        "outlier_ratio_ci": clustered.outlier_interval(outliers, ci95),
    }


def _textbook_intervals(figures: dict[str, Any], fitted: int) -> TextbookIntervals:
    n, sides = figures["n"], np.array([-NORMAL_CRITICAL, NORMAL_CRITICAL])
    error, outliers = figures.get("rmse", np.nan), figures.get("outlier_ratio", np.nan)
    z_error = 1 / np.sqrt(n - 3) if n > 3 else np.nan
    factors = variance_factors(max(n - fitted, 1))
    outlier_error = np.sqrt(outliers * (1 - outliers) / max(n - figures.get("without_ci95", 0), 1))
    return TextbookIntervals(
        pearson_ci=tuple(np.tanh(fisher_z(figures["pearson"]) + sides * z_error)),
        rmse_ci=tuple(error * np.sqrt(factors)),
        outlier_ratio_ci=tuple(np.clip(outliers + sides * outlier_error, 0, 1)),
    )
