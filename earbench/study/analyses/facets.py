"""What a study has to choose from: its scales, panels, conditions, tags and measures."""

import numpy as np
from pydantic import Field

from earbench.stats.labels import Labels
from earbench.stats.records import Record
from earbench.stats.scales import Scale
from earbench.study.analyses.base import Analysis, AnalysisQuery, heading
from earbench.study.view import View, rates_change
from earbench.tables.results import row_of
from earbench.tables.writers import ResultTable, Row

LISTED_TAG_VALUES = 200


class TagValues(Record):
    distinct: int
    values: list[str] = Field(description=f"The first {LISTED_TAG_VALUES}.")


class StudyMeasure(Record):
    name: str
    measure: str
    version: str | None = Field(description="Null for imported scores.")
    higher_is_better: bool | None
    scored: int


class Facets(Analysis):
    items: int
    rated: int
    can_judge_measures: bool = Field(description="Whether some rating is not against a baseline.")
    has_votes: bool
    scales: list[Scale]
    panels: list[str]
    conditions: TagValues
    controls: list[str] = Field(description="The conditions that judge no measure by default.")
    tags: dict[str, TagValues]
    measures: list[StudyMeasure]

    def tables(self) -> list[ResultTable]:
        tags: list[Row] = [
            {"tag": name, "distinct": found.distinct, "values": ", ".join(found.values)}
            for name, found in {"condition": self.conditions, **self.tags}.items()
        ]
        what = f"{self.items:,} items, {self.rated:,} of them rated"
        scored = self.table(what, list(map(row_of, self.measures)))
        return [scored, ResultTable("Tags", tags)]


def facets(view: View, query: AnalysisQuery) -> Facets:
    def values_of(labels: Labels) -> TagValues:
        names = [name for name in labels.names if name]
        return TagValues(distinct=len(names), values=names[:LISTED_TAG_VALUES])

    study = view.study
    return Facets(
        **heading(view),
        items=len(study.items),
        rated=np.count_nonzero(np.bincount(study.ratings.item)),
        can_judge_measures=not all(map(rates_change, study.ratings.panel.names)),
        has_votes=bool(study.ratings.from_votes.any()),
        scales=[scale for scale in Scale if scale in study.ratings.scale.names],
        panels=[name for name in study.ratings.panel.names if name],
        conditions=values_of(study.conditions),
        controls=list(view.but(panel=None, where=[]).without_controls().controls),
        tags={name: values_of(labels) for name, labels in study.tags.items()},
        measures=[
            StudyMeasure(
                name=name,
                measure=column.measure,
                version=column.version,
                higher_is_better=column.higher_is_better,
                scored=np.count_nonzero(~np.isnan(column.values)),
            )
            for name, column in study.scores.items()
        ],
    )
