"""Series of studies: their members, trunks, policies and pins."""

import hashlib
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, Select, delete, func, select, update
from sqlalchemy.orm import Session

from earbench.db.database import any_contains, upsert
from earbench.db.models.series import Pin, SeriesPolicy, Trunk
from earbench.db.models.studies import ItemRow, StudyRow
from earbench.errors import ConflictError, NotFoundError
from earbench.gate.history import Member, Pins
from earbench.gate.trunk import choose_trunk
from earbench.listening.trials import CONTROLS


def search_series(
    session: Session, *, text: str | None, offset: int, limit: int
) -> tuple[Sequence[Row[*tuple[Any, ...]]], int]:
    """A page of series, the most recently extended first, and how many match in all."""
    matching = _all_series()
    if text:
        matching = matching.where(any_contains([StudyRow.series], text))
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
            func.max(Trunk.branch).label("trunk"),
        )
        .outerjoin(Trunk, Trunk.series == StudyRow.series)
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


def label_study(
    session: Session,
    study: StudyRow,
    *,
    series: str | None,
    commit: str | None,
    branch: str | None,
    trunk: str | None = None,
) -> None:
    """Set what is given. If the series has no trunk yet, it gets `trunk` or may now choose one."""
    if series and session.scalar(ids_in(series).limit(1)) is None:
        # An earlier series of this name has been deleted.
        session.execute(delete(Trunk).filter_by(series=series))
    study.series = series or study.series
    study.commit = commit or study.commit
    study.branch = branch or study.branch
    if study.series:
        _settle_trunk(session, study.series, trunk)


def _settle_trunk(session: Session, series: str, trunk: str | None) -> None:
    if trunk_of(session, series):
        return
    choice = choose_trunk(series, [each.branch for each in sorted(members_of(session, series))])
    if trunk := trunk or (choice.branch if choice.is_final else None):
        new = upsert(session, Trunk).values(series=series, branch=trunk)
        session.execute(new.on_conflict_do_nothing())


def trunk_of(session: Session, series: str | None) -> str | None:
    return session.scalar(select(Trunk.branch).filter_by(series=series))


def policy_of(session: Session, series: str | None) -> str | None:
    return session.scalar(select(SeriesPolicy.toml).where(SeriesPolicy.series == series))


def set_policy(session: Session, series: str, toml: str | None) -> None:
    if toml is None:
        session.execute(delete(SeriesPolicy).filter_by(series=series))
    else:
        write = upsert(session, SeriesPolicy).values(series=series, toml=toml)
        session.execute(write.on_conflict_do_update(index_elements=["series"], set_={"toml": toml}))


def set_study_policy(session: Session, study: StudyRow, toml: str | None) -> None:
    """The revision stays, since whatever is derived from a policy has the policy in its key."""
    session.execute(update(StudyRow).filter_by(id=study.id).values(policy=toml))


def pins_of(session: Session, series: str) -> Pins:
    rows = session.execute(select(Pin, StudyRow).join(StudyRow).where(Pin.series == series)).all()
    accepted = [
        as_member(study)
        for pin, study in rows
        if pin.revision == study.revision or pin.audio_digest == audio_digest(session, study)
    ]
    return Pins(accepted, next((as_member(study) for pin, study in rows if pin.held), None))


def series_pinning(session: Session, study: StudyRow) -> str | None:
    """A series in which the study is pinned now."""
    return session.scalar(select(Pin.series).filter_by(study_id=study.id, held=True).limit(1))


def set_pin(session: Session, series: str, study: StudyRow, digest: str, by: str | None) -> None:
    """Pin a study, and withdraw the acceptance of newer ones: that is how a mistake is undone."""
    held_pin(session, series)
    session.execute(update(Pin).filter_by(series=series).values(held=False))
    not_older = select(StudyRow.id).where(StudyRow.created_at >= study.created_at)
    session.execute(delete(Pin).where(Pin.series == series, Pin.study_id.in_(not_older)))
    session.add(
        Pin(
            series=series,
            study_id=study.id,
            held=True,
            revision=study.revision,
            audio_digest=digest,
            pinned_by=by,
        )
    )
    session.flush()


def unpin(session: Session, series: str, only: str | None = None, by: str | None = None) -> None:
    """Release the pin on the study named `only`. With none named, any pin but another token's."""
    if (pin := held_pin(session, series)) is None:
        return
    name = session.get_one(StudyRow, pin.study_id).name
    if only not in (None, name):
        raise ConflictError(f"{series} is now pinned to {name}, not {only}, and stays so.")
    if only is None and by and pin.pinned_by not in (None, by):
        raise ConflictError(f"{name} was pinned by {pin.pinned_by}. To unpin it, name it.")
    pin.held = False


def held_pin(session: Session, series: str) -> Pin | None:
    """The pin that holds now. No other writer changes that until the transaction ends."""
    # A series has no row of its own to lock, so writers of its pins take turns on its first study.
    first = select(StudyRow.id).filter_by(series=series).order_by(StudyRow.id).limit(1)
    session.execute(first.with_for_update(key_share=True))
    return session.scalar(select(Pin).filter_by(series=series, held=True))


def audio_digest(session: Session, study: StudyRow) -> str:
    """Changes when an item is added, removed or given other audio, but not for MUSHRA's own."""
    is_control = ItemRow.degraded.is_(None) & ItemRow.condition.in_(CONTROLS.values())
    pairs = select(ItemRow.name, ItemRow.reference, ItemRow.degraded).filter_by(study_id=study.id)
    pairs = pairs.where(is_control.is_not(True))
    digest = hashlib.sha256()
    for name, reference, degraded in session.execute(pairs.order_by(ItemRow.id)):
        digest.update(f"{name} {reference} {degraded}\n".encode())
    return digest.hexdigest()
