"""The gate on stored studies: comparing one with a study or a series."""

import hashlib
from collections.abc import Sequence
from typing import Any

from sqlalchemy.orm import Session

from earbench.db.cached_verdicts import (
    KeptVerdict,
    recall_outlines,
    recall_verdicts,
    remember_verdicts,
)
from earbench.db.database import Database
from earbench.db.models.studies import StudyRow
from earbench.db.series import (
    as_member,
    find_series,
    ids_in,
    members_of,
    pins_of,
    policy_of,
    trunk_of,
)
from earbench.db.studies import find_study, id_of, is_large
from earbench.db.study_values import Parts
from earbench.errors import InputError, NotFoundError, UnavailableError
from earbench.gate import verdict
from earbench.gate.history import History, Judged, Member
from earbench.gate.outline import Outline, outline_of
from earbench.gate.policy import Policy
from earbench.gate.records import Comparison, Finding
from earbench.service import caches
from earbench.service.context import Service
from earbench.service.studies import load_study
from earbench.study.study import Study


def compare(service: Service, name: str, against: str | None, toml: str | None) -> Comparison:
    """`against` names a study, else a series; by default the study's own series."""
    with service.database.reading() as session:
        baseline = _resolve(session, find_study(session, name), against)
        others = ids_in(baseline) if isinstance(baseline, str) else [baseline.id]
        large = is_large(session, id_of(name)) or is_large(session, others)
    return service.run(compare_stored, name, against, toml, is_large=large)


def compare_stored(
    database: Database, name: str, against: str | None, toml: str | None
) -> Comparison:
    with database.reading() as session:
        row = find_study(session, name)
        study, baseline = as_member(row), _resolve(session, row, against)
        series = baseline if isinstance(baseline, str) else row.series
        policy = Policy.parse(policy_of(session, series) if toml is None else toml)
        chosen = (
            StoredSeries(database, session, baseline, policy)
            if isinstance(baseline, str)
            else baseline
        )
    if isinstance(chosen, Member):
        return compare_members(database, study, chosen, policy)
    history = chosen.history
    found = history.baseline_of(study)
    comparison = compare_members(database, study, found, policy, history.findings_about(found))
    chosen.remember()
    notes = history.explain_choice(study, found, verdict.is_complete(comparison))
    return comparison.model_copy(update={"notes": notes + comparison.notes})


def compare_members(
    database: Database,
    study: Member,
    baseline: Member | None,
    policy: Policy,
    known: Sequence[Finding] = (),
) -> Comparison:
    def work_out() -> bytes:
        before = baseline and load_for_gate(database, baseline)
        comparison = verdict.compare(load_for_gate(database, study), before, policy, known=known)
        return comparison.model_dump_json().encode()

    key = compare_members, _revisions(study, baseline, known), policy.model_dump_json()
    return Comparison.model_validate_json(caches.answer(key, work_out))


def load_for_gate(database: Database, study: Member) -> Study:
    try:
        return load_study(database, study.name, Parts(pairs=True))
    except NotFoundError:
        message = f"{study.name} was deleted during the comparison."
        raise UnavailableError(message, code="changed") from None


class StoredSeries:
    """A series' history as one session saw it. Its studies are read later, one at a time."""

    def __init__(self, database: Database, session: Session, name: str, policy: Policy) -> None:
        members, pins = members_of(session, name), pins_of(session, name)
        trunk = policy.trunk or trunk_of(session, name)
        self.history = History(name, members, pins, trunk, self._judge)
        self._database = database
        self._policy = policy
        decided_by = caches.code_digest() + policy.model_dump_json()
        self._digest = hashlib.sha256(decided_by.encode()).hexdigest()[:32]
        self._kept = recall_verdicts(session, name, self._digest)
        self._new: dict[int, tuple[KeptVerdict, dict[str, Any]]] = {}

    def outlines(self, studies: Sequence[Member]) -> dict[int, Outline]:
        """By id, for studies that have been judged."""
        with self._database.reading() as session:
            found = recall_outlines(session, [study.id for study in studies], self._digest)
        found |= {study_id: outline for study_id, (_, outline) in self._new.items()}
        return {study_id: Outline(**outline) for study_id, outline in found.items()}

    def remember(self) -> None:
        if self._new:
            with self._database.writing() as session:
                remember_verdicts(session, self.history.series, self._digest, self._new)

    def _judge(self, study: Member, baseline: Member | None, known: list[Finding]) -> Judged:
        revisions, kept = _revisions(study, baseline, known), self._kept.get(study.id)
        if kept is None or kept.revisions != revisions:
            before = baseline and load_for_gate(self._database, baseline)
            candidate = load_for_gate(self._database, study)
            comparison = verdict.judge(candidate, before, self._policy, known=known)
            kept = KeptVerdict(revisions, comparison.verdict, verdict.is_complete(comparison))
            self._kept[study.id] = kept
            self._new[study.id] = kept, outline_of(candidate, comparison).model_dump()
        return Judged(kept.verdict, kept.is_complete)


def _revisions(study: Member, baseline: Member | None, known: Sequence[Finding]) -> str:
    return f"{study.revision} {baseline and baseline.revision} {len(known)}"


def _resolve(session: Session, study: StudyRow, against: str | None) -> Member | str:
    """The baseline study, or the name of the series that has it."""
    if against is None:
        if study.series is None:
            raise InputError(f"{study.name} is in no series, so name a baseline to compare with.")
        return study.series
    if against == study.name != study.series:
        raise InputError(f"{study.name} cannot be its own baseline.")
    try:
        return against if against == study.name else as_member(find_study(session, against))
    except NotFoundError:
        pass
    try:
        find_series(session, against)
    except NotFoundError:
        raise NotFoundError(f"There is no study or series named {against!r}.") from None
    return against
