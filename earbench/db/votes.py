"""Storing votes so that every one counts, and counts once."""

from dataclasses import dataclass
from itertools import repeat

import numpy as np
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from earbench.db.bulk import fetch_columns, insert_columns
from earbench.db.database import in_lists
from earbench.db.models.ratings import Rating, Vote
from earbench.db.models.studies import Item, StudyRow
from earbench.db.ratings import write_ratings
from earbench.stats.labels import Indices, Labels
from earbench.stats.options import Existing
from earbench.stats.repeated_votes import superseded_votes
from earbench.stats.votes import Votes


@dataclass(frozen=True)
class StoredVotes:
    """`votes.item` holds the items' ids."""

    votes: Votes
    ids: Indices
    deliveries: Indices


def read_votes(session: Session, study: StudyRow) -> StoredVotes:
    columns = (Vote.id, Vote.delivery, Vote.item_id, Vote.scale, Vote.panel, Vote.listener)
    query = select(*columns, Vote.value).join(Item).where(Item.study_id == study.id)
    ids, deliveries, items, scale, panel, listener, value = fetch_columns(session, query)
    labels = Labels.of(scale), Labels.of(panel), Labels.of(listener)
    votes = Votes(np.array(items, np.intp), *labels, np.array(value, np.float64))
    return StoredVotes(votes, np.array(ids, np.intp), np.array(deliveries, np.intp))


def add_votes(session: Session, study: StudyRow, new: Votes, existing: Existing) -> tuple[int, int]:
    """Store votes whose `item` holds ids. Returns how many were written and how many removed."""
    stored = read_votes(session, study)
    removed = np.zeros(len(stored.ids), bool)
    if len(stored.ids) and existing != "add":
        both = stored.votes.followed_by(new)
        if existing == "replace":
            of_stored, of_new = np.split(both.stimuli.codes, [len(stored.ids)])
            removed = np.isin(of_stored, of_new)
        elif (superseded := superseded_votes(both, stored.deliveries)) is None:
            return 0, 0
        else:
            removed = superseded

    # In the order of the index on items, which then only grows at its end.
    new = new.take(np.argsort(new.item, kind="stable"))
    insert_columns(
        session,
        Vote,
        {
            "item_id": new.item.tolist(),
            "scale": new.scale.tolist(),
            "panel": new.panel.tolist(),
            "listener": new.listener.tolist(),
            "value": new.value.tolist(),
            "delivery": repeat(int(stored.deliveries.max(initial=0)) + 1),
        },
    )
    _delete(session, stored.ids[removed])
    _derive_ratings(session, study, stored.votes.take(~removed).followed_by(new))
    return len(new), int(removed.sum())


def remove_votes(
    session: Session,
    study: StudyRow,
    item_id: int | None,
    listener: str | None,
    panel: str | None,
    scale: str | None,
) -> int:
    """Delete the votes that match all that is given. Returns how many."""
    stored = read_votes(session, study)
    votes = stored.votes
    removed = np.ones(len(votes), bool) if item_id is None else votes.item == item_id
    for labels, wanted in ((votes.listener, listener), (votes.panel, panel), (votes.scale, scale)):
        if wanted:
            removed &= labels.equals(wanted)
    _delete(session, stored.ids[removed])
    _derive_ratings(session, study, votes.take(~removed))
    return int(removed.sum())


def _delete(session: Session, ids: Indices) -> None:
    for some in in_lists(ids.tolist()):
        session.connection().execute(delete(Vote).where(Vote.id.in_(some)))


def _derive_ratings(session: Session, study: StudyRow, votes: Votes) -> None:
    session.execute(delete(Rating).filter_by(study_id=study.id, from_votes=True))
    write_ratings(session, study, votes.ratings())
