"""Storing votes so that every one counts, and counts once.

A write reads and rates only the items that it touches, so its cost does not grow with the study.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Select, delete, func, select
from sqlalchemy.orm import Session

from earbench.db.bulk import fetch_columns, insert_columns, nullable
from earbench.db.database import in_lists
from earbench.db.models.ratings import Rating, Vote
from earbench.db.models.studies import ItemRow, StudyRow
from earbench.db.packed import note_changes
from earbench.db.ratings import rated_audio_of, write_ratings
from earbench.stats.labels import Indices, Labels, Mask, combine
from earbench.stats.options import Existing
from earbench.stats.repeated_votes import superseded_votes
from earbench.stats.votes import OCCASION, RatingRows, Votes

_NOT_IMPORTED = 0
_COLUMNS = select(
    *(Vote.id, Vote.delivery, Vote.item_id, Vote.scale, Vote.panel, Vote.listener, Vote.value),
    *(Vote.vote_trial, Vote.vote_order, Vote.vote_time),
)


@dataclass(frozen=True)
class StoredVotes:
    """`votes.item` holds the items' ids."""

    votes: Votes
    ids: Indices
    deliveries: Indices


def read_votes(session: Session, study: StudyRow) -> StoredVotes:
    of_study = _COLUMNS.join(ItemRow).where(ItemRow.study_id == study.id)
    return _read(session, [of_study.order_by(ItemRow.id, Vote.id)])


def add_votes(session: Session, study: StudyRow, new: Votes, existing: Existing) -> tuple[int, int]:
    """Import votes whose `item` holds ids. Returns how many were written and how many removed."""
    stored = _read_on_items(session, new.item)
    removed = np.zeros(len(stored.ids), bool)
    both = stored.votes.followed_by(new)
    if existing == "replace":
        removed = _recur(both.stimuli.codes, len(stored.ids))
    elif existing == "check":
        by_listener = combine(both.stimuli.codes, both.listener.codes)
        if _recur(by_listener, len(stored.ids)).any():
            # Only whole imports show whether this is one of them again.
            stored = read_votes(session, study)
            superseded = superseded_votes(stored.votes.followed_by(new), stored.deliveries)
            if superseded is None:
                return 0, 0
            removed = superseded

    last = select(func.max(Vote.delivery)).join(ItemRow).where(ItemRow.study_id == study.id)
    _write(session, study, stored, removed, new, (session.scalar(last) or 0) + 1)
    return len(new), int(removed.sum())


def cast_votes(session: Session, study: StudyRow, new: Votes) -> None:
    """Store what a listener has just said. `new.item` holds ids."""
    stored = _read_on_items(session, new.item, Vote.panel.in_(new.panel.names))
    _write(session, study, stored, np.zeros(len(stored.ids), bool), new, _NOT_IMPORTED)


def remove_votes(
    session: Session,
    study: StudyRow,
    item_ids: Iterable[int] | None,
    listener: str | None,
    panel: str | None,
    scale: str | None,
) -> int:
    """Delete the votes that match all that is given. Returns how many."""
    if item_ids is None:
        stored = read_votes(session, study)
    else:
        stored = _read_on_items(session, np.fromiter(item_ids, np.intp))
    votes = stored.votes
    removed = np.ones(len(votes), bool)
    for labels, wanted in ((votes.listener, listener), (votes.panel, panel), (votes.scale, scale)):
        if wanted:
            removed &= labels.equals(wanted)
    _write(session, study, stored, removed, Votes.none(), _NOT_IMPORTED)
    return int(removed.sum())


def _recur(codes: Indices, stored: int) -> Mask:
    """Which of the first `stored` codes are among the rest too."""
    return np.isin(codes[:stored], codes[stored:])


def _read_on_items(session: Session, ids: Indices, *where: ColumnElement[bool]) -> StoredVotes:
    pieces = in_lists(np.unique(ids).tolist())
    return _read(session, [_COLUMNS.where(Vote.item_id.in_(some), *where) for some in pieces])


def _read(session: Session, queries: Iterable[Select[*tuple[Any, ...]]]) -> StoredVotes:
    columns: list[list[Any]] = [[] for _ in _COLUMNS.selected_columns]
    for query in queries:
        for column, more in zip(columns, fetch_columns(session, query), strict=True):
            column += more
    ids, deliveries, items, scale, panel, listener, value, *when = columns
    labels = Labels.of(scale), Labels.of(panel), Labels.of(listener)
    occasions = np.array(when, np.float64).T if any(map(any, when)) else None
    votes = Votes(np.array(items, np.intp), *labels, np.array(value, np.float64), occasions)
    return StoredVotes(votes, np.array(ids, np.intp), np.array(deliveries, np.intp))


def _write(
    session: Session, study: StudyRow, stored: StoredVotes, removed: Mask, new: Votes, delivery: int
) -> None:
    """`stored` has every vote on the items and panels of those that are new or removed."""
    _insert(session, new, delivery)
    for some in in_lists(stored.ids[removed].tolist()):
        session.connection().execute(delete(Vote).where(Vote.id.in_(some)))

    both = stored.votes.followed_by(new)
    is_removed = np.append(removed, np.zeros(len(new), bool))
    is_changed = np.append(removed, np.ones(len(new), bool))
    is_affected = np.isin(both.stimuli.codes, both.stimuli.codes[is_changed])
    ratings = both.take(is_affected & ~is_removed).ratings()
    kept = stored.votes.take(~removed)
    write_ratings(session, study, ratings, _rated_audio(session, study, ratings, kept))
    unrated = both.take(is_removed).ratings().without(ratings)
    note_changes(session, study, set(unrated.item.tolist()))
    for scale, panel in set(zip(unrated.scale.tolist(), unrated.panel.tolist(), strict=True)):
        same = delete(Rating).filter_by(study_id=study.id, scale=scale, panel=panel)
        items = unrated.item[unrated.scale.equals(scale) & unrated.panel.equals(panel)]
        for some in in_lists(items.tolist()):
            session.execute(same.where(Rating.item_id.in_(some)))


def _rated_audio(
    session: Session, study: StudyRow, ratings: RatingRows, kept: Votes
) -> list[str | None]:
    """A rating stays one of earlier audio while any of its earlier votes is kept."""
    if not (earlier := rated_audio_of(session, study, np.unique(kept.item).tolist())):
        return []
    with_votes = set(_keys(kept))
    return [earlier.get(key) if key in with_votes else None for key in _keys(ratings)]


def _keys(rows: Votes | RatingRows) -> Iterable[tuple[int, str, str]]:
    return zip(rows.item.tolist(), rows.scale.tolist(), rows.panel.tolist(), strict=True)


def _insert(session: Session, votes: Votes, delivery: int) -> None:
    # In the order of the index on items, which then only grows at its end.
    votes = votes.take(np.argsort(votes.item, kind="stable"))
    columns: dict[str, Iterable[Any]] = {
        "item_id": votes.item.tolist(),
        "scale": votes.scale.tolist(),
        "panel": votes.panel.tolist(),
        "listener": votes.listener.tolist(),
        "value": votes.value.tolist(),
        "delivery": repeat(delivery),
    }
    if votes.occasions is not None:
        for name, kind, values in zip(OCCASION, (int, int, float), votes.occasions.T, strict=True):
            columns[name] = nullable(values, kind)
    insert_columns(session, Vote, columns)
