"""Writing and reading ratings. A rating that follows from stored votes changes only with them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import repeat
from typing import Any

from sqlalchemy import Text, bindparam, delete, func, select, update
from sqlalchemy.orm import Session

from earbench.db.bulk import insert_columns, nullable
from earbench.db.database import in_lists
from earbench.db.models.ratings import Rating
from earbench.db.models.studies import StudyRow
from earbench.db.packed import note_changes
from earbench.errors import ConflictError, NotFoundError
from earbench.stats.scales import Scale, scale_of_mos
from earbench.stats.votes import RatingRows

_RATINGS_OF = (
    select(Rating.__table__)
    .where(Rating.item_id.in_(bindparam("ids")))
    .order_by(Rating.scale, Rating.panel)
)


def scales_in(session: Session, study_name: str) -> list[Scale]:
    query = select(Rating.scale).join(StudyRow).where(StudyRow.name == study_name).distinct()
    return [Scale(name) for name in session.scalars(query)]


def ratings_of(session: Session, item_ids: Collection[int]) -> dict[int, list[dict[str, Any]]]:
    found = defaultdict(list)
    for rating in session.connection().execute(_RATINGS_OF, {"ids": list(item_ids)}):
        found[rating.item_id].append(rating._asdict())
    return found


def set_rating(
    session: Session,
    study: StudyRow,
    item_id: int,
    mos: float,
    scale: Scale | None = None,
    *,
    panel: str | None = None,
    std: float | None = None,
    votes: int | None = None,
    ci95: float | None = None,
) -> None:
    """Give or correct one item's MOS. With no scale, it is on the study's own."""
    # A few rows stand for the study, since this runs for every posted pair.
    of_study = select(Rating.scale).where(Rating.study_id == study.id)
    known = session.scalars(of_study.where(Rating.item_id == item_id)).all()
    scale = scale_of_mos(mos, scale, known or session.scalars(of_study.limit(len(Scale))).all())
    key = {"study_id": study.id, "item_id": item_id, "scale": scale.value, "panel": panel or ""}
    _refuse_if_from_votes(session.get(Rating, key))
    figures = {"mos": mos, "std": std, "votes": votes, "ci95": ci95}
    session.merge(Rating(**key, **figures, from_votes=False, rated_audio=None))
    note_changes(session, study, [item_id])


def remove_rating(
    session: Session, study: StudyRow, item_id: int, scale: Scale, panel: str | None
) -> None:
    rating = session.get(Rating, (study.id, item_id, scale.value, panel or ""))
    if rating is None:
        raise NotFoundError(f"The item has no such rating on the {scale} scale.")
    _refuse_if_from_votes(rating)
    session.delete(rating)
    note_changes(session, study, [item_id])


def _refuse_if_from_votes(rating: Rating | None) -> None:
    if rating is not None and rating.from_votes:
        raise ConflictError(
            "This item's MOS is the mean of its stored votes. Replace or delete those instead."
        )


def note_other_audio(session: Session, changes: Mapping[int, tuple[str, str]]) -> None:
    """Mark the ratings of items, by id, whose degraded audio goes from one hash to another."""
    if changes:
        rated = func.coalesce(Rating.rated_audio, bindparam("old"))
        mark = update(Rating).where(Rating.item_id == bindparam("item"))
        session.connection().execute(
            mark.values(rated_audio=func.nullif(rated, bindparam("new", type_=Text))),
            [{"item": id_, "old": old, "new": new} for id_, (old, new) in changes.items()],
        )


def rated_audio_of(
    session: Session, study: StudyRow, item_ids: Sequence[int]
) -> dict[tuple[int, str, str], str]:
    """By item, scale and panel, for the ratings that are of earlier audio."""
    query = select(Rating.item_id, Rating.scale, Rating.panel, Rating.rated_audio)
    query = query.where(Rating.study_id == study.id, Rating.rated_audio.is_not(None))
    return {
        (item_id, scale, panel): audio
        for some in in_lists(item_ids)
        for item_id, scale, panel, audio in session.execute(query.where(Rating.item_id.in_(some)))
        if audio
    }


def write_ratings(
    session: Session, study: StudyRow, rows: RatingRows, rated_audio: Sequence[str | None] = ()
) -> None:
    """Store ratings, whose `item` holds ids, in place of any on the same item, scale and panel."""
    note_changes(session, study, set(rows.item.tolist()))
    questions = rows.scale.join(rows.panel)
    for question, row in zip(questions.names, questions.first_rows(), strict=True):
        same = {"study_id": study.id, "scale": rows.scale[row], "panel": rows.panel[row]}
        for ids in in_lists(rows.item[questions.equals(question)].tolist()):
            among = Rating.item_id.between(min(ids), max(ids))
            if session.scalar(select(Rating.item_id).filter_by(**same).where(among).limit(1)):
                session.execute(delete(Rating).filter_by(**same).where(Rating.item_id.in_(ids)))
    insert_columns(
        session,
        Rating,
        {
            "study_id": repeat(study.id),
            "item_id": rows.item.tolist(),
            "scale": rows.scale.tolist(),
            "panel": rows.panel.tolist(),
            "mos": rows.values.mos.tolist(),
            "std": nullable(rows.values.std),
            "votes": nullable(rows.values.votes, int),
            "ci95": nullable(rows.values.ci95),
            "from_votes": rows.from_votes.tolist(),
            "rated_audio": rated_audio or repeat(None),
        },
    )
