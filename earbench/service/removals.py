"""Deleting a study, or moving it out of its series, without changing what the series accepts."""

from earbench.db.database import Database
from earbench.db.series import as_member, ids_in, label_study, policy_of, series_pinning
from earbench.db.studies import find_study, is_large, study_for_writing
from earbench.documents.studies import StudyLabels
from earbench.errors import ConflictError
from earbench.gate.policy import Policy
from earbench.service.comparisons import StoredSeries
from earbench.service.context import Service
from earbench.service.rescoring import GateStudies


def delete_study(service: Service, name: str) -> None:
    with service.database.making_room():
        _check_can_leave(service, name)
        with service.database.writing() as session:
            study = study_for_writing(session, name)
            session.refresh(study, with_for_update=True)
            if series := series_pinning(session, study):
                raise ConflictError(f"{name} is pinned in {series}. Unpin it, or pin another.")
            session.delete(study)


def relabel_study(service: Service, name: str, labels: StudyLabels) -> None:
    if labels.series:
        _check_can_leave(service, name, joining=labels.series)
    with service.database.writing() as session:
        label_study(session, study_for_writing(session, name), **labels.model_dump())


def _check_can_leave(service: Service, name: str, joining: str | None = None) -> None:
    with service.database.reading() as session:
        series = find_study(session, name).series
        if series is None or series == joining:
            return
        large = is_large(session, ids_in(series))
    service.run(_check_nothing_is_promoted, name, series, is_large=large)


def _check_nothing_is_promoted(database: Database, name: str, series: str) -> None:
    with database.reading() as session:
        leaving = as_member(find_study(session, name))
        policy = Policy.parse(policy_of(session, series))
        stored = StoredSeries(GateStudies(database), session, series, policy)
    if promoted := stored.history.promoted_without(leaving):
        raise ConflictError(
            f"Without {name}, {promoted.name} would become a baseline of {series}, though it did "
            f"not pass. Delete {promoted.name} first, or pin and unpin a newer study."
        )
    stored.remember()
