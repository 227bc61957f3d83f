"""Counts the stored values that a submission or an import would replace."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from earbench.db.database import in_lists
from earbench.db.items import outdated_scores, pair_of
from earbench.db.models.ratings import Rating
from earbench.db.models.studies import ItemRow, ItemScore, StudyRow
from earbench.db.packed import read_part
from earbench.execution.pairs import PairInput, measures_changed
from earbench.stats.labels import combine
from earbench.stats.votes import RatingRows
from earbench.tables import Table


class ReplacedPairs(NamedTuple):
    items: int
    scores: int
    rated_items: int


def count_replaced_pairs(
    session: Session, study_name: str, pairs: Mapping[str, PairInput]
) -> ReplacedPairs:
    """`pairs` is by item name."""
    columns = (
        ItemRow.reference,
        ItemRow.degraded,
        ItemRow.reference_name,
        ItemRow.degraded_name,
        ItemRow.options,
    )
    stored = (
        select(ItemRow.id, ItemRow.name, *columns).join(StudyRow).where(StudyRow.name == study_name)
    )
    outdated: dict[tuple[str, ...] | None, list[int]] = defaultdict(list)
    with_other_audio = []
    for names in in_lists(list(pairs)):
        for item in session.execute(stored.where(ItemRow.name.in_(names))):
            if (old := pair_of(item)) and old != (new := pairs[item.name]):
                outdated[measures_changed(old, new)].append(item.id)
                if old.degraded != new.degraded:
                    with_other_audio.append(item.id)
    scores = sum(
        session.scalar(select(func.count(ItemScore.value)).where(outdated_scores(ids, measures)))
        or 0
        for measures, item_ids in outdated.items()
        for ids in in_lists(item_ids)
    )
    rated = select(func.count(Rating.item_id.distinct()))
    rated_items = sum(
        session.scalar(rated.where(Rating.item_id.in_(ids))) or 0
        for ids in in_lists(with_other_audio)
    )
    return ReplacedPairs(sum(map(len, outdated.values())), scores, rated_items)


def count_replaced_scores(session: Session, study: StudyRow, table: Table) -> int:
    """How many imported scores would get another value."""
    stored = read_part(session, study, "items")
    row_of = {name: row for row, name in enumerate(stored.columns["name"].names)}
    rows = np.array([row_of.get(item.name, -1) for item in table.items], np.intp)
    return sum(
        int(np.count_nonzero(np.abs(np.append(old, np.nan)[rows] - table.scores[measure]) > 0))
        for measure, old in stored.of_kind("imported").items()
        if measure in table.scores
    )


def count_replaced_ratings(before: RatingRows, after: RatingRows) -> int:
    """How many ratings that were given as means now have another value, or none."""
    given = before.take(~before.from_votes)
    both = given.followed_by(after)
    keys = combine(both.item, combine(both.scale.codes, both.panel.codes))
    keys = combine(keys, np.unique(both.values.mos, return_inverse=True)[1])
    return int(np.count_nonzero(~np.isin(keys[: len(given)], keys[len(given) :])))
