"""Storing a table that has been read: its items, votes, ratings and scores."""

from dataclasses import dataclass, replace

import numpy as np
from sqlalchemy.orm import Session

from earbench.db.items import ItemUpdate, put_items
from earbench.db.models.studies import StudyRow
from earbench.db.ratings import read_ratings, write_ratings
from earbench.db.replacements import count_replaced_ratings, count_replaced_scores
from earbench.db.score_columns import pack_scores, write_imported_scores
from earbench.db.studies import count_items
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
    updates = [ItemUpdate(item.name, item.condition, item.tags) for item in table.items]
    by_name = put_items(session, study, updates)
    ids = np.array([by_name[item.name] for item in table.items], np.intp)

    ratings_before = (
        read_ratings(session, study) if len(table.votes) or len(table.ratings) else None
    )
    written = removed = ratings_replaced = scores_replaced = 0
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
    for measure, values in table.scores.items():
        scores_replaced += count_replaced_scores(session, study, measure, ids, values)
        write_imported_scores(session, study, measure, ids, values)
    if table.directions:
        study.directions = (study.directions or {}) | table.directions
    pack_scores(session, study, "imported")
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
