"""How far each measure agrees with the listeners."""

from pydantic import Field

from earbench.errors import InputError
from earbench.stats.accuracy import Agreement, agreement
from earbench.stats.labels import Mask
from earbench.stats.options import Level, MappingKind
from earbench.study.analyses.agreement_tables import (
    Judged,
    agreement_notes,
    agreement_parts,
    agreement_rows,
)
from earbench.study.analyses.base import (
    Analysis,
    MappedQuery,
    MeasuresQuery,
    chosen_measures,
    heading,
    mapping_words,
    method_of_agreement,
)
from earbench.study.analyses.wrong_pairs import wrong_counts, wrong_pair_rows
from earbench.study.view import View
from earbench.tables.directions import unknown_direction_note
from earbench.tables.writers import ResultTable

MAX_SPLITS = 100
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
        judged = self._judged()
        what = f"agreement with listeners by {self.level}, {mapping_words(self.mapping)}"
        rows, notes = agreement_rows(judged), agreement_notes(judged, self.mapping)
        tables = [self.table(what, rows, *notes, parts=agreement_parts(judged))]
        rankings = {name: each.ranking for name, each in self.measures.items()}
        if pairs := list(wrong_pair_rows(rankings, PAIRS_PER_MEASURE)):
            title = "Conditions that listeners tell apart and a measure ranks the wrong way"
            tables.append(ResultTable(title, pairs, notes=list(wrong_counts(rankings))))
        return tables

    def _judged(self) -> Judged:
        if not self.by:
            return [({"measure": name}, each) for name, each in self.measures.items()]
        # A tag may be called anything, even `n`, so its column has a fixed name.
        splits = {f"{self.by}={value}": split for value, split in self.splits.items()}
        return [
            ({"split": label, "measure": name}, each)
            for label, split in ({"all": self.measures} | splits).items()
            for name, each in split.items()
        ]


def correlate(view: View, query: CorrelationQuery) -> Correlations:
    view = view.without_controls()
    level, mapping, by = query.level, query.mapping, query.by
    names = chosen_measures(view, query.measures)
    whole = _agreements(view, names, level, mapping)
    whole = dict(sorted(whole.items(), key=lambda entry: -entry[1].merit))
    splits = {
        value: _agreements(part, list(whole), level, mapping, rows)
        for value, (part, rows) in _split(view, by).items()
    }
    notes = [] if names else ["The study has no scores."]
    notes += unknown_direction_note([n for n in whole if whole[n].higher_is_better is None])
    if any(view.study.score(name).is_prediction for name in names):
        notes.append("A predictor is flattered by any item that it was fitted on.")
    head = heading(view, *notes, method=method_of_agreement(view, level, mapping))
    return Correlations(**head, level=level, mapping=mapping, measures=whole, by=by, splits=splits)


def _split(view: View, by: str | None) -> dict[str, tuple[View, Mask | None]]:
    if by is None:
        return {}
    if by == "panel" and by not in view.study.tags:
        return {panel: (view.but(panel=panel), None) for panel in view.panels}
    labels = view.labels(by)
    if len(labels.names) > MAX_SPLITS:
        raise InputError(f"{by} has {len(labels.names):,} values; a split takes {MAX_SPLITS}.")
    return {value: (view, labels.equals(value)) for value in labels.names}


def agreement_in(view: View, name: str, level: Level, mapping: MappingKind) -> Agreement:
    return _agreements(view, [name], level, mapping)[name]


def _agreements(
    view: View, names: list[str], level: Level, mapping: MappingKind, rows: Mask | None = None
) -> dict[str, Agreement]:
    if not names:
        return {}
    ratings, conditions, talkers = view.ratings, view.conditions, view.talkers
    if rows is not None:
        ratings, conditions, talkers = ratings.take(rows), conditions.take(rows), talkers.take(rows)

    def of_measure(name: str) -> Agreement:
        direction = view.study.score(name).higher_is_better
        found = agreement(
            view.scores(name) if rows is None else view.scores(name)[rows],
            ratings,
            conditions,
            talkers=talkers,
            level=level,
            mapping=mapping,
            higher_is_better=direction,
            same_scale=view.is_on_scale(name),
        )
        return found.without_direction() if direction is None else found

    return {name: of_measure(name) for name in names}
