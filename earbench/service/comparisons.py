"""The gate on stored studies: comparing one with a study or a series."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from sqlalchemy.orm import Session

from earbench.db.cached_verdicts import (
    KeptVerdict,
    recall_outlines,
    recall_verdicts,
    remember_verdicts,
)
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
from earbench.errors import InputError, NotFoundError
from earbench.gate import verdict
from earbench.gate.history import History, Judged, Member, VerdictBasis
from earbench.gate.outline import Outline, outline_of
from earbench.gate.policy import Policy
from earbench.gate.records import Comparison
from earbench.scoring.code_digest import code_digest
from earbench.service import caches
from earbench.service.context import Service
from earbench.service.listening.status import listened_to
from earbench.service.rescoring import GateStudies, run_with_rescoring


def compare(service: Service, name: str, against: str | None, toml: str | None) -> Comparison:
    """`against` names a study, else a series; by default the study's own series."""
    with service.database.reading() as session:
        baseline = _resolve(session, find_study(session, name), against)
        others = ids_in(baseline) if isinstance(baseline, str) else [baseline.id]
        large = is_large(session, id_of(name)) or is_large(session, others)
    found, left = run_with_rescoring(service, compare_stored, name, against, toml, is_large=large)
    return verdict.while_rescoring(found, left) if left else found


def compare_stored(
    studies: GateStudies, name: str, against: str | None, toml: str | None
) -> Comparison:
    with studies.database.reading() as session:
        row = find_study(session, name)
        study, baseline = as_member(row), _resolve(session, row, against)
        series = baseline if isinstance(baseline, str) else row.series
        if toml is None and series == row.series:
            toml = study.policy
        policy = Policy.parse(policy_of(session, series) if toml is None else toml)
        chosen = (
            StoredSeries(studies, session, baseline, policy)
            if isinstance(baseline, str)
            else baseline
        )
    if isinstance(chosen, Member):
        return compare_members(studies, study, VerdictBasis(chosen), policy)
    basis = chosen.history.basis_of(study)
    comparison = compare_members(studies, study, basis, policy)
    chosen.remember()
    notes = chosen.history.explain_choice(study, basis.baseline, verdict.is_complete(comparison))
    return comparison.model_copy(update={"notes": notes + comparison.notes})


def compare_members(
    studies: GateStudies, study: Member, basis: VerdictBasis, policy: Policy
) -> Comparison:
    def work_out() -> bytes:
        misses = studies.misses
        comparison = _apply(verdict.compare, studies, study, basis, policy)
        if studies.misses > misses:
            raise _Provisional(comparison)
        return comparison.model_dump_json().encode()

    key = compare_members, _revisions(study, basis), policy.model_dump_json()
    try:
        return Comparison.model_validate_json(caches.answer(key, work_out))
    except _Provisional as provisional:
        return provisional.comparison


@dataclass
class _Provisional(Exception):
    """Keeps a comparison out of the cache while some of its scores are still missing."""

    comparison: Comparison


def _apply(
    gate: Callable[..., Comparison],
    studies: GateStudies,
    study: Member,
    basis: VerdictBasis,
    policy: Policy,
) -> Comparison:
    if basis.baseline is None:
        return gate(studies.load(study), None, policy)
    known = list(basis.findings)
    if basis.accepted and basis.accepted != basis.baseline:
        known += verdict.creep(*studies.load_alike(study, basis.accepted, policy), policy)
    candidate, baseline = studies.load_alike(study, basis.baseline, policy)
    listened = listened_to(studies.database, study.id, basis.baseline.id)
    return gate(candidate, baseline, policy, known=known, listened=listened)


class StoredSeries:
    """A series' history as one session saw it. Its studies are read later, one at a time."""

    def __init__(self, studies: GateStudies, session: Session, name: str, policy: Policy) -> None:
        members, pins = members_of(session, name), pins_of(session, name)
        trunk = policy.trunk or trunk_of(session, name)
        self.history = History(name, members, pins, trunk, self._judge)
        self.policy = policy
        self._studies = studies
        self._database = studies.database
        decided_by = code_digest() + policy.model_dump_json()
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

    def _judge(self, study: Member, basis: VerdictBasis) -> Judged:
        revisions, kept = _revisions(study, basis), self._kept.get(study.id)
        if kept is None or kept.revisions != revisions:
            misses = self._studies.misses
            judge = partial(verdict.judge, is_brief=True)
            comparison = _apply(judge, self._studies, study, basis, self.policy)
            if self._studies.misses > misses:
                revisions = "provisional"
            kept = KeptVerdict(revisions, comparison.verdict, verdict.is_complete(comparison))
            self._kept[study.id] = kept
            outline = outline_of(self._studies.load(study), comparison)
            self._new[study.id] = kept, outline.model_dump(exclude_defaults=True)
        return Judged(kept.verdict, kept.is_complete)


def _revisions(study: Member, basis: VerdictBasis) -> str:
    members = (study, basis.baseline, basis.accepted)
    return " ".join([*(each.revision for each in members if each), str(len(basis.findings))])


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
