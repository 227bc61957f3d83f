"""One measure's scores against the MOS, with the mapping between them."""

import numpy as np
from pydantic import Field

from earbench.stats.mapping import Mapping, writable_mapping
from earbench.stats.options import Level
from earbench.stats.points import Points
from earbench.stats.records import Record
from earbench.study.analyses.base import Analysis, MappedQuery, heading, mapping_words
from earbench.study.view import View
from earbench.tables.results import row_of
from earbench.tables.writers import ResultTable, Row

CURVE_POINTS = 50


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
    n: int = Field(description="All the points. If `points` has fewer, it is an even sample.")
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
    shown = np.sort(np.random.default_rng(0).choice(len(x), min(limit, len(x)), replace=False))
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
        left_out=points.left_out,
        points=drawn,
        mapping=fitted,
        curve=curve,
    )
