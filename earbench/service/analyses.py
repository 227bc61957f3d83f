"""Analyses, exports and predictors of stored studies."""

from collections.abc import Callable, Sequence
from functools import partial

from earbench.db.items import names_containing
from earbench.db.predictors import save_predictor
from earbench.db.studies import find_study
from earbench.db.study_values import StudyParts
from earbench.documents.ratings import PredictorRequest
from earbench.scoring.catalogue import catalogue
from earbench.service import caches
from earbench.service.context import Service
from earbench.service.studies import answer_from, apply_to, matching_names
from earbench.stats.options import Selection
from earbench.study.analyses.base import AnalysisQuery
from earbench.study.analyses.calibration import Calibration, StoredPredictor, calibrate
from earbench.study.analyses.counts import counted_measures, pool_counts
from earbench.study.exports import EXPORTS, as_csv, as_json, only_rows
from earbench.study.study import Study
from earbench.study.view import View
from earbench.tables.results import Tabular

Analyse = Callable[..., Tabular]


def analyse(
    service: Service, analysis: Analyse, names: Sequence[str], query: AnalysisQuery
) -> bytes:
    """`analysis` gets a view of each named study and the query. Gives it in the query's format."""
    request = (analysis, query.model_dump_json())
    parts = StudyParts(query.reads_votes, query.reads_pairs, few_votes=True)
    return answer_from(service, names, request, partial(_render, analysis, query), parts)


def count_recognitions(service: Service, name: str, where: Sequence[str]) -> bytes:
    request, parts = (pool_counts, tuple(where)), StudyParts(details_of=counted_measures())
    return answer_from(service, [name], request, partial(_count, where), parts)


def export(
    service: Service, name: str, rows: str, format: str, selection: Selection, search: str | None
) -> bytes:
    kept: dict[str, set[str]] = {}
    if selection.where:
        kept["item"] = matching_names(service, name, selection.where)
    if search:
        with service.database.reading() as session:
            found = names_containing(session, find_study(session, name), search)
        kept["item"] = found & kept.get("item", found)
    if rows in ("ratings", "votes"):
        chosen = {"scale": selection.scale, "panel": selection.panel}
        kept |= {column: {value} for column, value in chosen.items() if value}
    parts = StudyParts(votes=rows == "votes", pairs=rows == "scores", events=rows == "events")
    return apply_to(service, [name], partial(_export, rows, format, kept), parts)


def export_whole(service: Service, name: str) -> bytes:
    detailed = tuple(n for n, m in catalogue().items() if m.counts_of or m.finds_events)
    return apply_to(service, [name], Study.to_json, StudyParts(True, True, True, detailed))


def fit_predictor(service: Service, request: PredictorRequest) -> StoredPredictor:
    parts = StudyParts(votes=request.changes_votes)
    fitted = apply_to(service, [request.study], partial(_calibrate, request), parts)
    with service.database.writing() as session:
        return save_predictor(session, request.name, fitted)


def _render(analysis: Analyse, query: AnalysisQuery, *studies: Study) -> bytes:
    def work_out() -> Tabular:
        return analysis(*(_view(study, query) for study in studies), query=query)

    key = analysis, studies, query.model_dump_json(exclude={"format"})
    return caches.result(key, work_out).render(query.format).encode()


def _view(study: Study, query: Selection) -> View:
    """A page asks for many analyses of one selection, and a view keeps what they share."""
    selection = Selection.model_construct(**{k: getattr(query, k) for k in Selection.model_fields})
    return caches.view((study, selection.model_dump_json()), partial(View, study, selection))


def _count(where: Sequence[str], study: Study) -> bytes:
    return pool_counts(study, where).model_dump_json().encode()


def _export(rows: str, format: str, kept: dict[str, set[str]], study: Study) -> bytes:
    return (as_csv if format == "csv" else as_json)(only_rows(EXPORTS[rows](study), kept))


def _calibrate(request: PredictorRequest, study: Study) -> Calibration:
    view = View(study, request)
    return calibrate(view, request.measures, group_by=request.group_by, mapping=request.mapping)
