"""Measures against each other: which agrees better with listeners, and how they correlate."""

from earbench.stats.measure_tests import (
    CorrelationMatrix,
    MeasurePair,
    compare_measures,
    intercorrelations,
)
from earbench.stats.options import Level, MappingKind
from earbench.study.analyses.base import (
    Analysis,
    LevelQuery,
    MappedQuery,
    MeasuresQuery,
    chosen_measures,
    heading,
)
from earbench.study.view import View
from earbench.tables.results import row_of
from earbench.tables.writers import ResultTable, Row

MAX_TESTED = 100


class MeasureTestQuery(MappedQuery, MeasuresQuery):
    pass


class IntercorrelationQuery(LevelQuery, MeasuresQuery):
    pass


class MeasureTests(Analysis):
    level: Level
    mapping: MappingKind
    pairs: list[MeasurePair]

    def tables(self) -> list[ResultTable]:
        note = "A correlation is positive here when the measure points the right way."
        return [self.table("which measure agrees better", list(map(row_of, self.pairs)), note)]


class Intercorrelations(Analysis, CorrelationMatrix):
    level: Level

    def tables(self) -> list[ResultTable]:
        columns = [f"score:{name}" for name in self.measures]
        rows: list[Row] = [
            {"measure": name, **dict(zip(columns, row, strict=True))}
            for name, row in zip(self.measures, self.pearson, strict=True)
        ]
        return [self.table(f"Pearson's r between measures, by {self.level}", rows)]


def measure_tests(view: View, query: MeasureTestQuery) -> MeasureTests:
    view, level, mapping = view.without_controls(), query.level, query.mapping
    names = chosen_measures(view, query.measures, MAX_TESTED)
    pairs = compare_measures(
        {name: view.scores(name) for name in names},
        view.ratings,
        view.conditions,
        level=level,
        mapping=mapping,
        higher_is_better={name: view.study.score(name).higher_is_better for name in names},
    )
    return MeasureTests(**heading(view), level=level, mapping=mapping, pairs=pairs)


def intercorrelate(view: View, query: IntercorrelationQuery) -> Intercorrelations:
    """Correlations between the measures themselves, which need no ratings."""
    view, level = view.without_controls(), query.level
    scores = {name: view.scores(name) for name in chosen_measures(view, query.measures)}
    if level == "condition":
        groups = view.conditions.fill(view.labels("item"))
        scores = {name: groups.mean(values) for name, values in scores.items()}
    found = dict(intercorrelations(scores))
    return Intercorrelations(**heading(view) | {"notes": view.notes_on_items}, level=level, **found)
