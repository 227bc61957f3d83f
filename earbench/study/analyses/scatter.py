"""One measure's scores against the MOS, with the mapping between them."""

import numpy as np
from pydantic import Field

from earbench.stats.labels import Floats, Indices
from earbench.stats.mapping import Mapping, writable_mapping
from earbench.stats.options import Level
from earbench.stats.points import MIN_POINTS, Points
from earbench.stats.records import Record
from earbench.study.analyses.base import Analysis, MappedQuery, heading, mapping_words
from earbench.study.view import View
from earbench.tables.results import row_of
from earbench.tables.writers import ResultTable, Row

CURVE_POINTS = 50
_OUTLYING_DEVIATIONS = 3
_DEVIATIONS_IN_A_MAD = 1.4826


class ScatterQuery(MappedQuery):
    measure: str
    limit: int = Field(default=2_000, ge=1, le=20_000)


class ScatterPoint(Record):
    name: str
    condition: str | None
    score: float
    mos: float
    ci95: float | None
    tags: dict[str, str] = Field(description="For a condition, those that its items share.")


class Scatter(Analysis):
    measure: str
    level: Level
    n: int = Field(description="All the points. Past `limit`: outliers, then a random sample.")
    outliers: int = Field(description="Points over 3 robust standard deviations from the fit.")
    outliers_given: int = Field(description="In a sample, the furthest, up to half of `limit`.")
    left_out: int
    points: list[ScatterPoint]
    mapping: Mapping | None
    curve: list[tuple[float, float]] = Field(description="The mapping, as (score, MOS) to draw.")

    def tables(self) -> list[ResultTable]:
        rows = [row_of(point, without="tags") for point in self.points]
        return [self.table(f"{self.measure}, {len(rows):,} of {self.n:,} {self.level}s", rows)]

    def context(self) -> Row:
        return {"measure": self.measure, "level": self.level} | super().context()


def scatter(view: View, query: ScatterQuery) -> Scatter:
    view = view.without_controls()
    measure, level, mapping, limit = query.measure, query.level, query.mapping, query.limit
    points = Points.of([view.scores(measure)], view.ratings, view.conditions).at(level)
    (x,), ratings = points.scores, points.ratings
    fitted, curve = None, []
    same_scale = view.is_on_scale(measure)
    if not (points.obstacle(level) or points.obstacle_to_mapping(level, mapping, same_scale)):
        fitted = writable_mapping(x, ratings.mos, mapping)
    if fitted:
        along = np.linspace(*fitted.domain, CURVE_POINTS)
        curve = list(zip(along.tolist(), fitted(along).tolist(), strict=True))

    items, conditions = view.labels("item"), view.conditions
    names = items if level == "item" else conditions.fill(items)
    tags = {name: view.labels(name) for name in view.study.tags}
    varies = {
        name: names.sum(tag.codes != tag.codes[names.first_rows()][names.codes]) > 0
        for name, tag in tags.items()
    }
    outliers = _outliers(x, ratings.mos, fitted if mapping != "none" else None)
    shown = _sample(x, outliers[: limit // 2], limit)
    drawn = [
        ScatterPoint(
            name=names[row],
            condition=conditions[row] or None,
            score=x[point],
            mos=ratings.mos[point],
            ci95=ratings.ci95[point],
            tags={
                name: tag[row]
                for name, tag in tags.items()
                if tag[row] and not varies[name][names.codes[row]]
            },
        )
        for point, row in zip(shown, points.rows[shown], strict=True)
    ]
    return Scatter(
        **heading(view, method=f"{mapping_words(mapping)}; ci95 is P.1401's, over the votes"),
        measure=measure,
        level=level,
        n=len(x),
        outliers=len(outliers),
        outliers_given=np.count_nonzero(np.isin(outliers, shown)),
        left_out=points.left_out,
        points=drawn,
        mapping=fitted,
        curve=curve,
    )


def _outliers(scores: Floats, mos: Floats, fitted: Mapping | None) -> Indices:
    """The furthest first. With no mapping, the distance is from a straight line."""
    if len(scores) < MIN_POINTS:
        return np.zeros(0, np.intp)
    fitted = fitted or writable_mapping(scores, mos, "linear")
    errors = mos - fitted(scores) if fitted else mos
    distances = np.abs(errors - np.median(errors))
    # The floor keeps rounding errors from counting where nearly all points lie on the line.
    deviation = max(_DEVIATIONS_IN_A_MAD * np.median(distances), 1e-9)
    far = np.flatnonzero(distances > _OUTLYING_DEVIATIONS * deviation)
    return far[np.argsort(-distances[far], kind="stable")]


def _sample(scores: Floats, outliers: Indices, limit: int) -> Indices:
    """The extreme scores are kept too: one of them can pull the fit onto itself."""
    if len(scores) <= limit:
        return np.arange(len(scores))
    # Not a seed such as 0: simulated scores from the same stream would give only their lowest.
    turn = np.random.default_rng([len(scores), limit]).random(len(scores))
    turn[[scores.argmin(), scores.argmax()]] = -1
    turn[outliers] = -2
    return np.sort(np.argpartition(turn, limit)[:limit])
