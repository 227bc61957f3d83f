"""Finding listening tests, their listeners and their trials."""

import hashlib
from collections.abc import Sequence
from datetime import datetime

import numpy as np
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from earbench.db.models.listening import ListenerRow, ListeningTestRow, TrialRow
from earbench.db.models.ratings import Rating
from earbench.db.models.studies import ItemRow, StudyRow
from earbench.db.studies import study_for_writing
from earbench.errors import AccessError, NotFoundError
from earbench.stats.labels import Indices


def find_test(session: Session, name: str) -> ListeningTestRow:
    test = session.scalar(select(ListeningTestRow).filter_by(name=name))
    if test is None:
        raise NotFoundError(f"There is no listening test named {name!r}.")
    return test


def opened_by(session: Session, key: str) -> ListeningTestRow:
    has_it = (ListeningTestRow.link_key == key) | (ListeningTestRow.try_key == key)
    test = session.scalar(select(ListeningTestRow).where(has_it))
    if test is None:
        raise AccessError("This test is closed, or the link is incomplete.", code="test_closed")
    return test


def tests_of(
    session: Session, study_id: int | None, baseline_id: int | None = None
) -> Sequence[ListeningTestRow]:
    """Newest first."""
    given = {"study_id": study_id, "baseline_id": baseline_id}
    matching = select(ListeningTestRow).filter_by(**{k: v for k, v in given.items() if v})
    return session.scalars(matching.order_by(ListeningTestRow.id.desc())).all()


def studies_of(session: Session, test: ListeningTestRow) -> list[StudyRow]:
    """Its study, and then any baseline."""
    found = [session.get(StudyRow, id_) for id_ in (test.study_id, test.baseline_id) if id_]
    if None in found:
        raise NotFoundError("The test's study has been deleted.")
    return [study for study in found if study]


def lock_studies(session: Session, names: Sequence[str]) -> list[StudyRow]:
    """Every write to a test starts here. In the order of their names, so that none deadlock."""
    locked = {name: study_for_writing(session, name) for name in sorted(names)}
    # What was read while waiting may have changed.
    session.expire_all()
    return [locked[name] for name in names]


def lock_test(session: Session, test: ListeningTestRow) -> list[StudyRow]:
    return lock_studies(session, [study.name for study in studies_of(session, test)])


def is_panel_taken(session: Session, study: StudyRow, panel: str) -> bool:
    has_ratings = select(Rating.item_id).filter_by(study_id=study.id, panel=panel).limit(1)
    tests = select(ListeningTestRow.id).where(
        (ListeningTestRow.study_id == study.id) | (ListeningTestRow.baseline_id == study.id),
        ListeningTestRow.design["plan"]["panel"].as_string() == panel,
    )
    return bool(session.scalar(has_ratings) or session.scalar(tests.limit(1)))


def reference_names(session: Session, study: StudyRow) -> dict[str, str]:
    """A file name for the hash of each reference."""
    named = select(ItemRow.reference, func.min(ItemRow.reference_name)).filter_by(study_id=study.id)
    rows = session.execute(named.group_by(ItemRow.reference))
    return {sha256: name for sha256, name in rows if sha256 and name}


def hash_secret(key: str, secret: str) -> str:
    """With the key, so that one browser is two listeners to the link and to the try-out's."""
    return hashlib.sha256(f"{key} {secret}".encode()).hexdigest()


def listener_with(session: Session, test: ListeningTestRow, **fields: str) -> ListenerRow | None:
    return session.scalar(select(ListenerRow).filter_by(test_id=test.id, **fields))


def listeners_of(session: Session, test: ListeningTestRow) -> Sequence[ListenerRow]:
    """In the order that they came, without those who only tried it out."""
    named = select(ListenerRow).filter_by(test_id=test.id).where(ListenerRow.name.is_not(None))
    return session.scalars(named.order_by(ListenerRow.id)).all()


def count_listeners(session: Session, test: ListeningTestRow) -> int:
    return session.scalar(select(func.count(ListenerRow.name)).filter_by(test_id=test.id)) or 0


def forget_try_outs(session: Session, test: ListeningTestRow, *, keep: int) -> None:
    unnamed = select(ListenerRow.id).filter_by(test_id=test.id, name=None)
    older = unnamed.order_by(ListenerRow.id.desc()).offset(keep)
    session.execute(delete(ListenerRow).where(ListenerRow.id.in_(older)))


def votes_by_unit(session: Session, test: ListeningTestRow, units: int, since: datetime) -> Indices:
    """The trials that were answered, and those awaiting a listener who has been seen `since`."""
    counted = (
        select(TrialRow.unit, func.count())
        .join(ListenerRow)
        .where(ListenerRow.test_id == test.id, ListenerRow.name.is_not(None))
        .where(~ListenerRow.is_screened_out, TrialRow.unit.is_not(None))
        .where(TrialRow.answer.is_not(None) | (ListenerRow.seen_at >= since))
    )
    votes = np.zeros(units, np.intp)
    for unit, count in session.execute(counted.group_by(TrialRow.unit)):
        votes[unit] = count
    return votes


def voted_trials(
    session: Session, test: ListeningTestRow, listener: ListenerRow | None = None
) -> Sequence[TrialRow]:
    """The answered trials that give votes: of one listener, or of all who are not screened out."""
    voted = select(TrialRow).where(TrialRow.unit.is_not(None), TrialRow.answer.is_not(None))
    if listener is not None:
        return session.scalars(voted.filter_by(listener_id=listener.id)).all()
    accepted = voted.join(ListenerRow).filter_by(test_id=test.id, is_screened_out=False)
    return session.scalars(accepted).all()
