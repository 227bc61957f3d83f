"""Reads a stored study into a `Study`."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple, TypeVar

import msgspec
import numpy as np
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from earbench.db.bulk import fetch_columns
from earbench.db.item_columns import ItemColumns, Rows, read_details, spread
from earbench.db.models.batches import BatchRow, Task
from earbench.db.models.studies import StudyRow
from earbench.db.packed import read_part
from earbench.db.predictors import predicted_scale
from earbench.db.votes import read_votes
from earbench.scoring.records import Failure
from earbench.stats.labels import Indices, Labels
from earbench.stats.ratings import Ratings
from earbench.stats.votes import RatingRows, Votes
from earbench.study.pairs import Pairs
from earbench.study.scores import ScoreColumn, name_columns, split_by_version
from earbench.study.study import Study

T = TypeVar("T")

_PENDING = select(Task.item_id).where(
    Task.state == "pending",
    Task.batch_id.in_(select(BatchRow.id).filter_by(study_id=bindparam("study"))),
)


class StudyParts(NamedTuple):
    """What is slow to read, and so is left out of a `Study` unless it is asked for."""

    votes: bool = False
    pairs: bool = False

    events: bool = False
    """With the sub-scores."""

    details_of: tuple[str, ...] = ()

    few_votes: bool = False
    """The votes if they are quick to read, so that a result can count its listeners."""


class StoredStudy(NamedTuple):
    study: Study
    item_ids: Indices


def read_study(session: Session, row: StudyRow) -> StoredStudy:
    """Items in the order that they were added, with their tags, scores and ratings."""
    items, stored_ratings = read_part(session, row, "items"), read_part(session, row, "ratings")
    ratings = _as_ratings(stored_ratings)
    ratings = replace(ratings, item=np.searchsorted(items.ids, ratings.item))
    tags = (tag for listed in items.columns["tag_names"].names for tag in json.loads(listed))
    study = Study(
        name=row.name,
        items=items.columns["name"].names,
        conditions=items.columns["condition"],
        tags={tag: items.columns[f"tag:{tag}"] for tag in tags},
        scores=name_columns(list(_scores(session, row, items))),
        ratings=ratings,
        outdated_ratings=ratings.take(stored_ratings.columns["is_outdated"] == 1),
        votes=Votes.none(),
        pairs=Pairs.none(len(items.ids)),
        commit=row.commit,
        branch=row.branch,
        created_at=row.created_at,
    )
    return StoredStudy(study, items.ids)


def read_parts(
    session: Session, row: StudyRow, stored: StoredStudy, parts: StudyParts
) -> StoredStudy:
    """`stored`, which was read at the same revision, with these parts too."""
    study, ids = stored
    if parts.votes:
        found = read_votes(session, row)
        # Sums then round alike on every database.
        votes = found.votes.take(np.lexsort((found.ids, found.votes.item)))
        study = replace(study, votes=replace(votes, item=np.searchsorted(ids, votes.item)))
    if parts.pairs:
        study = replace(study, pairs=_read_pairs(session, row))
    scores = dict(study.scores)
    events = read_part(session, row, "events") if parts.events else None
    for name, column in study.scores.items():
        if events and not column.is_imported:
            scores[name] = _with_events(column, events, ids)
        if column.measure in parts.details_of and not column.is_imported:
            by_id = read_details(Rows(session, row.id, only_changed=False), column.measure)
            places = np.searchsorted(ids, list(by_id)).tolist()
            details = dict(zip(places, by_id.values(), strict=True))
            scores[name] = replace(scores[name], details=details)
    return StoredStudy(replace(study, scores=scores), ids)


def read_ratings(session: Session, study: StudyRow) -> RatingRows:
    """All of a study's ratings, with `item` holding the items' ids."""
    return _as_ratings(read_part(session, study, "ratings"))


def _as_ratings(stored: ItemColumns) -> RatingRows:
    found = stored.columns
    values = Ratings.of(found["mos"], std=found["std"], votes=found["votes"], ci95=found["ci95"])
    return RatingRows(stored.ids, found["scale"], found["panel"], values, found["from_votes"] == 1)


def _scores(session: Session, row: StudyRow, items: ItemColumns) -> Iterator[ScoreColumn]:
    directions = row.directions or {}
    for measure, values in items.of_kind("imported").items():
        if not np.isnan(values).all():
            yield ScoreColumn(values, measure, stated_direction=directions.get(measure))
    for measure, values in items.of_kind("score").items():
        failed = items.columns.get(f"failure:{measure}")
        failures = _parsed(failed, Failure.model_validate_json) if failed else {}
        direction = directions.get(measure)
        mixed = ScoreColumn(values, measure, failures=failures, stated_direction=direction)
        for column in split_by_version(mixed, items.columns[f"version:{measure}"]):
            if column.is_prediction:
                scale = predicted_scale(session, measure, int(column.version or 0))
                column = replace(column, declared_scale=scale)
            yield column


def _with_events(column: ScoreColumn, stored: ItemColumns, ids: Indices) -> ScoreColumn:
    if (events := stored.columns.get(f"events:{column.measure}")) is None:
        return column
    places = np.searchsorted(ids, stored.ids)
    parts = stored.of_kind(f"part of {column.measure}")
    return replace(
        column,
        details=_parsed(events.scatter(places, len(ids)), msgspec.json.decode),
        sub_scores={name: spread(values, places, len(ids)) for name, values in parts.items()},
    )


def _parsed(texts: Labels, parse: Callable[[str], T]) -> dict[int, T]:
    """By row, for those that are not blank."""
    found = {code: parse(text) for code, text in enumerate(texts.names) if text}
    rows = np.flatnonzero(~texts.equals(""))
    return dict(zip(rows.tolist(), map(found.__getitem__, texts.codes[rows].tolist()), strict=True))


def _read_pairs(session: Session, row: StudyRow) -> Pairs:
    stored = read_part(session, row, "pairs")
    [pending] = fetch_columns(session, _PENDING, study=row.id)
    return Pairs(
        references=stored.columns["reference"],
        degraded=stored.columns["degraded"],
        options=stored.columns["options"],
        diagnostic_numbers=stored.of_kind("number"),
        diagnostic_words=stored.of_kind("word"),
        warnings=stored.columns["warnings"],
        errors=stored.columns["error"],
        pending=np.isin(stored.ids, pending),
        left_behind=stored.columns["left_behind"] == 1,
    )
