"""A listening test's progress and results, for the experimenter and for the gate."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from earbench.db.database import Database
from earbench.db.listening import find_test, listeners_of, studies_of, tests_of, voted_trials
from earbench.db.models.listening import ListenerRow, ListeningTestRow
from earbench.db.series import audio_digest
from earbench.db.studies import find_study, is_large
from earbench.documents.listening import ListeningTest
from earbench.gate.records import Listened
from earbench.listening.design import Design
from earbench.listening.methods import PROCEDURES
from earbench.listening.results import Answered, ListenerStatus, ListeningStatus, status_of
from earbench.listening.trials import Trial
from earbench.service import caches
from earbench.service.context import Service
from earbench.stats.options import Format


def describe_test(session: Session, test: ListeningTestRow) -> ListeningTest:
    study, *baseline = studies_of(session, test)
    design = Design.model_validate(test.design)
    return ListeningTest(
        name=test.name,
        study=study.name,
        baseline=baseline[0].name if baseline else None,
        method=design.settings.method,
        created_at=test.created_at,
        closed_at=test.closed_at,
        plan=design.plan,
    )


def digest_of_builds(session: Session, names: Sequence[str]) -> str:
    return " ".join(audio_digest(session, find_study(session, name)) for name in names)


def status(service: Service, name: str, format: Format) -> bytes:
    with service.database.reading() as session:
        studies = studies_of(session, find_test(session, name))
        key = status, name, format, *(study.revision for study in studies)
        large = is_large(session, [study.id for study in studies])
    return caches.answer(key, lambda: service.run(_render, name, format, is_large=large))


def listened_to(database: Database, study_id: int, baseline_id: int) -> list[Listened]:
    """What the tests of these two builds say, if they were made on the audio that they have now."""
    with database.reading() as session:
        found = [_status(session, test) for test in tests_of(session, study_id, baseline_id)]
    return [row for each in found if not each.is_outdated for row in _for_the_gate(each)]


def _for_the_gate(test: ListeningStatus) -> list[Listened]:
    planned = test.plan.listeners
    if test.overall is None or test.overall.verdict is None:
        waiting = {"change": None, "interval": None, "verdict": None, "condition": None}
        scale = PROCEDURES[test.method].scales[-1]
        row = Listened(
            test=test.name, scale=scale, listeners=test.finished, planned=planned, **waiting
        )
        return [] if test.closed_at else [row]
    by_condition = [opinion for opinion in test.opinions if opinion.condition]
    return [
        Listened(
            test=test.name,
            condition=opinion.condition,
            scale=opinion.scale,
            listeners=opinion.listeners,
            planned=planned,
            change=opinion.mean,
            interval=opinion.mean_ci,
            verdict=opinion.verdict,
        )
        for opinion in (test.overall, *by_condition)
    ]


def _render(database: Database, name: str, format: Format) -> bytes:
    with database.reading() as session:
        return _status(session, find_test(session, name)).render(format).encode()


def _status(session: Session, test: ListeningTestRow) -> ListeningStatus:
    described, design = describe_test(session, test), Design.model_validate(test.design)
    listeners = {
        listener.id: _listener_status(listener) for listener in listeners_of(session, test)
    }
    answered = []
    for row in voted_trials(session, test):
        trial, values = Trial.model_validate(row.content), (row.answer or {})["values"]
        answered.append(Answered(listeners[row.listener_id].name, trial, [*trial.ballots(values)]))
    builds = list(filter(None, (described.study, described.baseline)))
    is_outdated = design.audio_digest != digest_of_builds(session, builds)
    return status_of(described, design, [*listeners.values()], answered, is_outdated=is_outdated)


def _listener_status(listener: ListenerRow) -> ListenerStatus:
    state = "finished" if listener.answered == listener.trials else "started"
    if listener.has_withdrawn or listener.is_screened_out:
        state = "withdrawn" if listener.has_withdrawn else "screened out"
    fields = {
        name: getattr(listener, name) for name in ListenerStatus.model_fields if name != "state"
    }
    return ListenerStatus.model_validate({**fields, "state": state})
