"""Making a listening test, giving its links, and closing it."""

import secrets
from collections.abc import Sequence

import numpy as np
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from earbench.db.database import Database
from earbench.db.listening import (
    count_listeners,
    find_test,
    forget_try_outs,
    is_panel_taken,
    lock_studies,
    lock_test,
    reference_names,
    tests_of,
)
from earbench.db.models.base import now
from earbench.db.models.listening import ListeningTestRow
from earbench.db.studies import find_study, id_of, is_large
from earbench.db.study_values import StudyParts
from earbench.documents.listening import Invitation, ListeningSettings, ListeningTest, Plan
from earbench.errors import ConflictError, InputError, NotFoundError
from earbench.gate.counterparts import counterparts
from earbench.listening.design import Design, Material, design_test
from earbench.listening.material import Builds
from earbench.service.comparisons import compare
from earbench.service.context import Service
from earbench.service.listening.status import describe_test, digest_of_builds
from earbench.service.studies import load_study

PAGE = "listen"

_KEY_BYTES = 18


def plan_test(service: Service, name: str, settings: ListeningSettings) -> Plan:
    return _designed(service, name, settings)[1].plan


def create_test(service: Service, name: str, settings: ListeningSettings) -> Invitation:
    """The same name and settings again give the same test."""
    with service.database.reading() as session:
        try:
            return _again(session, find_test(session, name), settings)
        except NotFoundError:
            pass
    names, design, material = _designed(service, name, settings)
    try:
        with service.database.writing() as session:
            study, *baseline = lock_studies(session, names)
            for each in (study, *baseline):
                if is_panel_taken(session, each, design.plan.panel):
                    raise ConflictError(
                        f"{each.name} already has a panel {design.plan.panel!r}, whose ratings "
                        "these votes would mix with. Choose another name or `panel`."
                    )
            test = ListeningTestRow(
                name=name,
                study_id=study.id,
                baseline_id=baseline[0].id if baseline else None,
                link_key=secrets.token_urlsafe(_KEY_BYTES),
                try_key=secrets.token_urlsafe(_KEY_BYTES),
                design=design.model_dump(mode="json"),
                material=material.model_dump(mode="json", exclude_defaults=True),
            )
            session.add(test)
            session.flush()
            return invitation_to(session, test)
    except IntegrityError:
        raise ConflictError(f"A listening test named {name!r} has just been made.") from None


def invitation_to(session: Session, test: ListeningTestRow) -> Invitation:
    """A key follows the `#`, which browsers never send, so it reaches no log."""
    if test.closed_at:
        raise ConflictError(f"The listening test {test.name!r} is closed. Make another.")
    links = {"link": f"{PAGE}#{test.link_key}", "try_link": f"{PAGE}#{test.try_key}"}
    return Invitation(**dict(describe_test(session, test)), **links)


def close_test(service: Service, name: str) -> ListeningTest:
    with service.database.writing() as session:
        test = find_test(session, name)
        lock_test(session, test)
        test.closed_at = test.closed_at or now()
        test.link_key = test.try_key = None
        forget_try_outs(session, test, keep=0)
        return describe_test(session, test)


def _again(session: Session, test: ListeningTestRow, settings: ListeningSettings) -> Invitation:
    design = Design.model_validate(test.design)
    if design.settings != settings:
        raise ConflictError(f"A listening test named {test.name!r} exists, with other settings.")
    invitation = invitation_to(session, test)
    names = list(filter(None, (invitation.study, invitation.baseline)))
    if design.audio_digest != digest_of_builds(session, names):
        raise ConflictError(
            f"The listening test {test.name!r} was made before the study's audio changed. "
            "Give the new test another name."
        )
    return invitation


def _designed(
    service: Service, name: str, settings: ListeningSettings
) -> tuple[list[str], Design, Material]:
    """Also gives the names of the study and of any baseline."""
    names = [settings.study, *_baseline_of(service, settings)]
    with service.database.reading() as session:
        large = any(is_large(session, id_of(each)) for each in names)
    return names, *service.run(_design, name, names, settings, is_large=large)


def _baseline_of(service: Service, settings: ListeningSettings) -> list[str]:
    """The study that `compare` takes for the same words, which may name a series."""
    if settings.baseline is None:
        return []
    baseline = compare(service, settings.study, settings.baseline, None).baseline
    if baseline is None:
        raise InputError(f"{settings.baseline} has no earlier study to compare with.")
    return [baseline.name]


def _design(
    database: Database, name: str, names: Sequence[str], settings: ListeningSettings
) -> tuple[Design, Material]:
    # Taken first, so that audio that is replaced meanwhile leaves the test outdated.
    with database.reading() as session:
        file_names = reference_names(session, find_study(session, settings.study))
        digest = digest_of_builds(session, names)
        earlier = _count_tests(session, names, digest) if settings.baseline else 0
    study, *old = (load_study(database, each, StudyParts(pairs=True)) for each in names)
    builds = Builds(study, old[0], counterparts(study, old[0])) if old else Builds(study)
    design, material = design_test(
        name, builds, settings, file_names, np.random.default_rng(), earlier
    )
    return design.model_copy(update={"audio_digest": digest}), material


def _count_tests(session: Session, names: Sequence[str], audio_digest: str) -> int:
    """Of these builds with this audio. One that was closed before anyone came does not count."""
    return sum(
        Design.model_validate(test.design).audio_digest == audio_digest
        and bool(test.closed_at is None or count_listeners(session, test))
        for test in tests_of(session, *(find_study(session, name).id for name in names))
    )
