"""Writing and reading ratings. A rating that follows from stored votes changes only with them."""

from collections import defaultdict
from collections.abc import Collection
from itertools import repeat

import numpy as np
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from earbench.db.bulk import fetch_columns, insert_columns, nullable
from earbench.db.database import in_lists
from earbench.db.models.ratings import Rating
from earbench.db.models.studies import StudyRow
from earbench.errors import ConflictError, NotFoundError
from earbench.stats.labels import Labels
from earbench.stats.ratings import Ratings
from earbench.stats.scales import Scale, scale_of_mos
from earbench.stats.votes import RatingRows


def scales_in(session: Session, study_name: str) -> list[Scale]:
    query = select(Rating.scale).join(StudyRow).where(StudyRow.name == study_name).distinct()
    return [Scale(name) for name in session.scalars(query)]


def ratings_of(session: Session, item_ids: Collection[int]) -> dict[int, list[Rating]]:
    query = select(Rating).where(Rating.item_id.in_(item_ids)).order_by(Rating.scale, Rating.panel)
    found = defaultdict(list)
    for rating in session.scalars(query):
        found[rating.item_id].append(rating)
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
    session.merge(Rating(**key, mos=mos, std=std, votes=votes, ci95=ci95, from_votes=False))


def remove_rating(
    session: Session, study: StudyRow, item_id: int, scale: Scale, panel: str | None
) -> None:
    rating = session.get(Rating, (study.id, item_id, scale.value, panel or ""))
    if rating is None:
        raise NotFoundError(f"The item has no such rating on the {scale} scale.")
    _refuse_if_from_votes(rating)
    session.delete(rating)


def _refuse_if_from_votes(rating: Rating | None) -> None:
    if rating is not None and rating.from_votes:
        raise ConflictError(
            "This item's MOS is the mean of its stored votes. Replace or delete those instead."
        )


def read_ratings(session: Session, study: StudyRow) -> RatingRows:
    """All of a study's ratings, with `item` holding the items' ids."""
    keys = (Rating.item_id, Rating.scale, Rating.panel, Rating.from_votes)
    query = select(*keys, Rating.mos, Rating.std, Rating.votes, Rating.ci95)
    query = query.where(Rating.study_id == study.id).order_by(*keys[:3])
    item, scale, panel, from_votes, mos, std, votes, ci95 = fetch_columns(session, query)
    return RatingRows(
        np.array(item, np.intp),
        Labels.of(scale),
        Labels.of(panel),
        Ratings.of(mos, std=std, votes=votes, ci95=ci95),
        np.array(from_votes, bool),
    )


def write_ratings(session: Session, study: StudyRow, rows: RatingRows) -> None:
    """Store ratings, whose `item` holds ids, in place of any on the same item, scale and panel."""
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
        },
    )
