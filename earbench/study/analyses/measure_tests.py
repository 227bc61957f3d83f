"""Measures against each other: which agrees better with listeners, and how they correlate."""

from pydantic import Field

from earbench.stats.correlation_matrix import CorrelationMatrix, intercorrelations
from earbench.stats.measure_tests import ERRORS, ErrorTest, MeasurePair, compare_measures
from earbench.stats.options import Level, MappingKind
from earbench.study.analyses.base import (
    Analysis,
    LevelQuery,
    MappedQuery,
    MeasuresQuery,
    chosen_measures,
    heading,
    mapping_words,
    method_of_agreement,
)
from earbench.study.analyses.basis import with_columns
from earbench.study.view import View
from earbench.tables.directions import unknown_direction_note
from earbench.tables.results import row_of
from earbench.tables.writers import ResultTable, Row

MAX_TESTED = 100
_FIGURES = {"rmse": "rmse", "rmse_star": "rmse*", "outlier_ratio": "outlier ratio"}


class MeasureTestQuery(MappedQuery, MeasuresQuery):
    pass


class IntercorrelationQuery(LevelQuery, MeasuresQuery):
    turn_signs: bool = Field(
        default=False, description="Where lower is better, so that positive means agreement."
    )


class MeasureTests(Analysis):
    level: Level
    mapping: MappingKind
    pairs: list[MeasurePair]

    def tables(self) -> list[ResultTable]:
        what = f"which measure agrees better, by {self.level}, {mapping_words(self.mapping)}"
        notes = (
            "A correlation is positive here when the measure points the right way.",
            "Verdicts follow p adjusted. P.1401's tests take measures and items as independent.",
        )
        tables = [self.table(what, list(map(_of_correlation, self.pairs)), *notes)]
        errors = [
            {"first": pair.first, "second": pair.second, "figure": _FIGURES[name]} | _of_error(test)
            for name in ERRORS
            for pair in self.pairs
            if (test := getattr(pair, name))
        ]
        return [*tables, self.table("which measure errs less", errors)] if errors else tables

    def plain_table(self) -> ResultTable:
        rows = list(map(_of_correlation, self.pairs))
        for row, pair in zip(rows, self.pairs, strict=True):
            for name in ERRORS:
                test = getattr(pair, name)
                row |= {f"{name}_{key}": getattr(test, key, None) for key in ErrorTest.model_fields}
        return with_columns(ResultTable(self.study, rows), self.context())


def _of_correlation(pair: MeasurePair) -> Row:
    return {name: cell for name, cell in row_of(pair).items() if name not in ERRORS}


def _of_error(test: ErrorTest) -> Row:
    names = {"first": "of_first", "second": "of_second"}
    return {names.get(name, name): cell for name, cell in row_of(test).items()}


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
    directions = {name: view.study.score(name).higher_is_better for name in names}
    pairs = compare_measures(
        {name: view.scores(name) for name in names},
        view.ratings,
        view.conditions,
        talkers=view.talkers,
        level=level,
        mapping=mapping,
        higher_is_better=directions,
        same_scale={name: view.is_on_scale(name) for name in names},
    )
    notes = unknown_direction_note([name for name in names if directions[name] is None])
    method = f"{method_of_agreement(view, level, mapping)}; paired, with Holm's correction"
    head = heading(view, *notes, method=method)
    return MeasureTests(**head, level=level, mapping=mapping, pairs=pairs)


def intercorrelate(view: View, query: IntercorrelationQuery) -> Intercorrelations:
    """Correlations between the measures themselves, which need no ratings."""
    view, level = view.without_controls(), query.level
    scores = {name: view.scores(name) for name in chosen_measures(view, query.measures)}
    if level == "condition":
        groups = view.conditions.fill(view.labels("item"))
        scores = {name: groups.mean(values) for name, values in scores.items()}
    turned = [
        n for n in scores if query.turn_signs and view.study.score(n).higher_is_better is False
    ]
    found = dict(intercorrelations(scores | {name: -scores[name] for name in turned}))
    signs = f"the sign turned for {', '.join(turned)}" if turned else "no sign turned"
    head = heading(view, method=f"Pearson's r by {level}, with {signs}")
    return Intercorrelations(**head | {"notes": view.notes_on_items}, level=level, **found)
