"""Storing a table that has been read: its items, votes, ratings and scores."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from sqlalchemy.orm import Session

from earbench.db.items import ItemUpdate, put_items
from earbench.db.models.studies import StudyRow
from earbench.db.packed import pack
from earbench.db.ratings import write_ratings
from earbench.db.replacements import count_replaced_ratings, count_replaced_scores
from earbench.db.studies import count_items
from earbench.db.study_values import read_ratings
from earbench.db.votes import add_votes
from earbench.stats.options import Existing
from earbench.tables import Table


@dataclass(frozen=True)
class Stored:
    """`outranked` counts the table's ratings that were passed over for the mean of votes."""

    new_items: int
    items_before: int
    votes: int
    votes_removed: int
    ratings: int
    outranked: int
    ratings_replaced: int
    scores_replaced: int


def store_table(session: Session, study: StudyRow, table: Table, existing: Existing) -> Stored:
    """Items join on their names. An empty cell leaves what is stored as it is."""
    before = count_items(session, [study])[0].items
    scores_replaced = count_replaced_scores(session, study, table) if table.scores else 0
    updates = [
        ItemUpdate(item.name, item.condition, item.tags, imported_scores=scores)
        for item, scores in zip(table.items, _scores_by_item(table), strict=True)
    ]
    by_name = put_items(session, study, updates)
    ids = np.array([by_name[item.name] for item in table.items], np.intp)

    ratings_before = (
        read_ratings(session, study) if len(table.votes) or len(table.ratings) else None
    )
    written = removed = ratings_replaced = 0
    if len(table.votes):
        votes = replace(table.votes, item=ids[table.votes.item])
        written, removed = add_votes(session, study, votes, existing)
    ratings = replace(table.ratings, item=ids[table.ratings.item])
    if len(ratings):
        stored = read_ratings(session, study)
        ratings = ratings.without(stored.take(stored.from_votes))
        write_ratings(session, study, ratings)
    if ratings_before and not ratings_before.from_votes.all():
        ratings_replaced = count_replaced_ratings(ratings_before, read_ratings(session, study))
    if table.directions:
        study.directions = (study.directions or {}) | table.directions
    pack(session, study)
    return Stored(
        new_items=count_items(session, [study])[0].items - before,
        items_before=before,
        votes=written,
        votes_removed=removed,
        ratings=len(ratings),
        outranked=len(table.ratings) - len(ratings),
        ratings_replaced=ratings_replaced,
        scores_replaced=scores_replaced,
    )


def _scores_by_item(table: Table) -> Iterator[dict[str, float]]:
    values = np.array(list(table.scores.values())).reshape(-1, len(table.items)).T
    for row in values.tolist():
        # Only NaN differs from itself.
        yield {name: value for name, value in zip(table.scores, row, strict=True) if value == value}
