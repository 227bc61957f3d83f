"""How far each measure agrees with the listeners."""

from collections.abc import Sequence

from pydantic import Field

from earbench.errors import InputError
from earbench.stats.accuracy import Agreement, agreement
from earbench.stats.labels import Mask
from earbench.stats.options import Level, MappingKind
from earbench.study.analyses.base import (
    Analysis,
    MappedQuery,
    MeasuresQuery,
    chosen_measures,
    heading,
    mapping_words,
)
from earbench.study.analyses.wrong_pairs import wrong_counts, wrong_pair_rows
from earbench.study.view import View
from earbench.tables.directions import unknown_direction_note
from earbench.tables.results import INTERVALS, row_of
from earbench.tables.writers import ResultTable

MAX_SPLITS = 100
CORRELATION_COLUMNS = ("n", "left_out", "pearson", "p", "p_clustered", "spearman", "kendall")
ERROR_COLUMNS = ("rmse", "rmse_raw", "rmse_star", "outlier_ratio", "smallest_backed_change")
PAIRS_PER_MEASURE = 3


class CorrelationQuery(MappedQuery, MeasuresQuery):
    by: str | None = Field(default=None, description="Also for each value of this tag, or `panel`.")


class Correlations(Analysis):
    level: Level
    mapping: MappingKind
    measures: dict[str, Agreement] = Field(description="The one that agrees best comes first.")
    by: str | None
    splits: dict[str, dict[str, Agreement]] = Field(description="For each value of the tag `by`.")

    def tables(self) -> list[ResultTable]:
        judged = [({"measure": name}, each) for name, each in self.measures.items()]
        if self.by:
            # A tag may be called anything, even `n`, so its column has a fixed name.
            judged = [({"split": "all"} | key, each) for key, each in judged]
            for value, split in self.splits.items():
                label = f"{self.by}={value}"
                judged += [
                    ({"split": label, "measure": name}, each) for name, each in split.items()
                ]
        what = f"agreement with listeners by {self.level}, {mapping_words(self.mapping)}"
        framed = self.table(what, [])
        tables = [agreement_table(framed.title, judged, framed.notes)]
        rankings = {name: each.ranking for name, each in self.measures.items()}
        if pairs := list(wrong_pair_rows(rankings, PAIRS_PER_MEASURE)):
            title = "Conditions that listeners tell apart and a measure ranks the wrong way"
            tables.append(ResultTable(title, pairs, notes=list(wrong_counts(rankings))))
        return tables


def correlate(view: View, query: CorrelationQuery) -> Correlations:
    view = view.without_controls()
    level, mapping, by = query.level, query.mapping, query.by
    names = chosen_measures(view, query.measures)
    whole = {name: agreement_in(view, name, level, mapping) for name in names}
    whole = dict(sorted(whole.items(), key=lambda entry: -entry[1].merit))
    splits = {
        value: {name: agreement_in(part, name, level, mapping, rows) for name in whole}
        for value, (part, rows) in _split(view, by).items()
    }
    notes = [] if names else ["The study has no scores."]
    notes += unknown_direction_note([n for n in whole if whole[n].higher_is_better is None])
    if any(view.study.score(name).is_prediction for name in names):
        notes.append("A predictor is flattered by any item that it was fitted on.")
    return Correlations(
        **heading(view, *notes), level=level, mapping=mapping, measures=whole, by=by, splits=splits
    )


def _split(view: View, by: str | None) -> dict[str, tuple[View, Mask | None]]:
    if by is None:
        return {}
    if by == "panel" and by not in view.study.tags:
        return {panel: (view.but(panel=panel), None) for panel in view.panels}
    labels = view.labels(by)
    if len(labels.names) > MAX_SPLITS:
        raise InputError(f"{by} has {len(labels.names):,} values; a split takes {MAX_SPLITS}.")
    return {value: (view, labels.equals(value)) for value in labels.names}


def agreement_in(
    view: View,
    name: str,
    level: Level,
    mapping: MappingKind,
    rows: Mask | None = None,
) -> Agreement:
    column = view.study.score(name)
    scores, ratings, conditions = view.scores(name), view.ratings, view.conditions
    if rows is not None:
        scores, ratings, conditions = scores[rows], ratings.take(rows), conditions.take(rows)
    same_scale = bool(
        column.predicts and view.scale and column.predicts.bounds == view.scale.bounds
    )
    found = agreement(
        scores,
        ratings,
        conditions,
        level=level,
        mapping=mapping,
        higher_is_better=column.higher_is_better,
        same_scale=same_scale,
    )
    # Given no direction, `agreement` takes the one that the data suggest, which proves nothing.
    return found.model_copy(update={"higher_is_better": column.higher_is_better})


def agreement_table(
    title: str, judged: list[tuple[dict[str, str], Agreement]], notes: Sequence[str]
) -> ResultTable:
    rows, reasons = [], dict[str, list[str]]()
    for key, each in judged:
        is_clustered = each.clusters != each.n
        figures = row_of(each) | {
            "p": each.pearson_p,
            "p_clustered": each.pearson_p_clustered if is_clustered else None,
        }
        chosen = {name: figures[name] for name in (*CORRELATION_COLUMNS, *ERROR_COLUMNS)}
        rows.append({**key, **chosen, "reading": each.reading, "reason": each.reason})
        if each.reason:
            reasons.setdefault(each.reason, []).append(" ".join(key.values()))
    keys = list(judged[0][0]) if judged else []
    legend = INTERVALS
    if any(row["p_clustered"] is not None for row in rows):
        legend += " They and p clustered allow for items sharing a condition; p does not."
    if any(each.left_out for _, each in judged):
        legend += " Left out are the items that lack a score or a rating."
    explained = [f"{', '.join(names)}: {reason}." for reason, names in reasons.items()]
    parts = [[*keys, "reading", *CORRELATION_COLUMNS], [*keys, *ERROR_COLUMNS]]
    return ResultTable(title, rows, parts, [legend, *explained, *notes])
