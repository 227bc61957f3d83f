"""Series of studies: their members, policies and pins."""

import hashlib
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, Select, delete, func, select, update
from sqlalchemy.orm import Session

from earbench.db.database import upsert
from earbench.db.models.series import Pin, SeriesPolicy
from earbench.db.models.studies import Item, StudyRow
from earbench.errors import NotFoundError
from earbench.gate.history import Member, Pins


def search_series(
    session: Session, *, text: str | None, offset: int, limit: int
) -> tuple[Sequence[Row[*tuple[Any, ...]]], int]:
    """A page of series, the most recently extended first, and how many match in all."""
    matching = _all_series()
    if text:
        matching = matching.where(StudyRow.series.icontains(text, autoescape=True))
    total = session.scalar(select(func.count()).select_from(matching.subquery())) or 0
    page = matching.order_by(func.max(StudyRow.created_at).desc(), StudyRow.series)
    return session.execute(page.offset(offset).limit(limit)).all(), total


def find_series(session: Session, name: str) -> Row[*tuple[Any, ...]]:
    found = session.execute(_all_series().where(StudyRow.series == name)).first()
    if found is None:
        raise NotFoundError(f"There is no series named {name!r}.")
    return found


def _all_series() -> Select[*tuple[Any, ...]]:
    pins = select(Pin.series, StudyRow.name).join(StudyRow).where(Pin.held).subquery()
    return (
        select(
            StudyRow.series.label("name"),
            func.count().label("studies"),
            func.max(StudyRow.created_at).label("latest_at"),
            func.max(pins.c.name).label("pinned"),
            func.max(SeriesPolicy.toml).label("policy"),
        )
        .outerjoin(pins, pins.c.series == StudyRow.series)
        .outerjoin(SeriesPolicy, SeriesPolicy.series == StudyRow.series)
        .where(StudyRow.series.is_not(None))
        .group_by(StudyRow.series)
    )


def as_member(study: StudyRow) -> Member:
    return Member(*(getattr(study, field) for field in Member._fields))


def ids_in(series: str | None) -> Select[int]:
    return select(StudyRow.id).where(StudyRow.series == series)


def members_of(session: Session, series: str) -> list[Member]:
    return list(map(as_member, session.scalars(select(StudyRow).filter_by(series=series))))


def policy_of(session: Session, series: str | None) -> str | None:
    return session.scalar(select(SeriesPolicy.toml).where(SeriesPolicy.series == series))


def set_policy(session: Session, series: str, toml: str | None) -> None:
    if toml is None:
        session.execute(delete(SeriesPolicy).filter_by(series=series))
    else:
        write = upsert(session, SeriesPolicy).values(series=series, toml=toml)
        session.execute(write.on_conflict_do_update(index_elements=["series"], set_={"toml": toml}))


def pins_of(session: Session, series: str) -> Pins:
    rows = session.execute(select(Pin, StudyRow).join(StudyRow).where(Pin.series == series)).all()
    accepted = [
        as_member(study)
        for pin, study in rows
        if pin.revision == study.revision or pin.audio_digest == audio_digest(session, study)
    ]
    return Pins(accepted, next((as_member(study) for pin, study in rows if pin.held), None))


def set_pin(session: Session, series: str, study: StudyRow, digest: str) -> None:
    """Pin a study, and withdraw the acceptance of newer ones: that is how a mistake is undone."""
    unpin(session, series)
    not_older = select(StudyRow.id).where(StudyRow.created_at >= study.created_at)
    session.execute(delete(Pin).where(Pin.series == series, Pin.study_id.in_(not_older)))
    session.add(
        Pin(
            series=series,
            study_id=study.id,
            held=True,
            revision=study.revision,
            audio_digest=digest,
        )
    )
    session.flush()


def unpin(session: Session, series: str) -> None:
    # A series has no row of its own to lock, so writers of its pins take turns on its first study.
    first = select(StudyRow.id).filter_by(series=series).order_by(StudyRow.id).limit(1)
    session.execute(first.with_for_update(key_share=True))
    session.execute(update(Pin).filter_by(series=series).values(held=False))


def audio_digest(session: Session, study: StudyRow) -> str:
    """Changes when an item is added, removed or given other audio."""
    pairs = select(Item.name, Item.reference, Item.degraded).filter_by(study_id=study.id)
    digest = hashlib.sha256()
    for name, reference, degraded in session.execute(pairs.order_by(Item.id)):
        digest.update(f"{name} {reference} {degraded}\n".encode())
    return digest.hexdigest()
