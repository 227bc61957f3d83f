"""Reads a stored study into a `Study`."""

import json
import typing
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple, TypedDict

import msgspec
import numpy as np
from sqlalchemy import ColumnElement, Text, cast, select
from sqlalchemy.orm import Session

from earbench.db.bulk import fetch_columns
from earbench.db.models.batches import Batch, Task
from earbench.db.models.studies import Item, ItemScore, StudyRow
from earbench.db.predictors import predicted_scale
from earbench.db.ratings import read_ratings
from earbench.db.score_columns import read_all_scores
from earbench.db.votes import read_votes
from earbench.scoring.records import Failure
from earbench.stats.labels import Indices, Labels
from earbench.stats.votes import Votes
from earbench.study.pairs import Pairs
from earbench.study.scores import ScoreColumn, name_columns, split_by_version
from earbench.study.study import Study


class Parts(NamedTuple):
    """What is slow to read, and so is left out of a `Study` unless it is asked for."""

    votes: bool = False
    pairs: bool = False
    details_of: tuple[str, ...] = ()
    few_votes: bool = False
    """The votes if they are quick to read, so that a result can count its listeners."""

    detail_keys: tuple[str, ...] = ()
    """If given, only these of the details."""


def read_study(session: Session, row: StudyRow) -> Study:
    """Items in the order that they were added, with their tags, scores and ratings."""
    ids, (names, conditions, tags) = _item_columns(
        session, row, Item.name, Item.condition, cast(Item.tags, Text)
    )
    ratings = read_ratings(session, row)
    return Study(
        name=row.name,
        items=names,
        conditions=Labels.of(conditions),
        tags=_split_tags(Labels.of(tags)),
        scores=name_columns(list(_read_scores(session, row, ids))),
        ratings=replace(ratings, item=np.searchsorted(ids, ratings.item)),
        votes=Votes.none(),
        pairs=Pairs.none(len(ids)),
        commit=row.commit,
        branch=row.branch,
        created_at=row.created_at,
    )


def read_parts(session: Session, row: StudyRow, study: Study, parts: Parts) -> Study:
    """`study`, which was read at the same revision, with these parts too."""
    ids, _ = _item_columns(session, row)
    if parts.votes:
        stored = read_votes(session, row)
        # Sums then round alike on every database.
        votes = stored.votes.take(np.lexsort((stored.ids, stored.votes.item)))
        study = replace(study, votes=replace(votes, item=np.searchsorted(ids, votes.item)))
    if parts.pairs:
        study = replace(study, pairs=_read_pairs(session, row))
    if parts.details_of:
        details = _read_details(session, row, ids, parts)
        scores = {
            name: column if column.is_imported else replace(column, details=details[column.measure])
            for name, column in study.scores.items()
        }
        study = replace(study, scores=scores)
    return study


def _item_columns(
    session: Session, row: StudyRow, *columns: Any
) -> tuple[Indices, list[list[Any]]]:
    query = select(Item.id, *columns).where(Item.study_id == row.id).order_by(Item.id)
    ids, *others = fetch_columns(session, query)
    return np.array(ids, np.intp), others


def _split_tags(documents: Labels) -> dict[str, Labels]:
    """Many items have the same tags, so each distinct JSON text is parsed once."""
    parsed = json.loads(f"[{','.join(documents.names)}]")
    names = dict.fromkeys(name for tags in parsed for name in tags)
    values = {name: Labels.of(tags.get(name, "") for tags in parsed) for name in names}
    return {name: each.take(documents.codes) for name, each in values.items()}


def _read_scores(session: Session, row: StudyRow, ids: Indices) -> Iterator[ScoreColumn]:
    parse = cache(Failure.model_validate_json)
    for measure, stored in read_all_scores(session, row):
        places = np.searchsorted(ids, stored.item_ids)
        values, codes = np.full(len(ids), np.nan), np.zeros(len(ids), np.intp)
        values[places], codes[places] = stored.values, stored.versions.codes
        failures = {}
        if np.isnan(stored.values).any():
            failed = _read_field(session, row, ids, measure, "error", ItemScore.value.is_(None))
            failures = {place: parse(text) for place, text in failed}
        direction = (row.directions or {}).get(measure)
        mixed = ScoreColumn(values, measure, failures=failures, stated_direction=direction)
        for column in split_by_version(mixed, Labels(stored.versions.names, codes)):
            if column.is_prediction:
                scale = predicted_scale(session, measure, int(column.version or 0))
                column = replace(column, declared_scale=scale)
            yield column


def _read_details(
    session: Session, row: StudyRow, ids: Indices, parts: Parts
) -> dict[str, dict[int, dict[str, Any]]]:
    details: dict[str, dict[int, dict[str, Any]]] = defaultdict(dict)
    keys = dict.fromkeys(parts.detail_keys, Any)
    kind = typing.cast(Any, TypedDict)("kind", keys, total=False) if keys else Any
    decode = msgspec.json.Decoder(kind).decode
    for measure in parts.details_of:
        found = _read_field(session, row, ids, measure, "details")
        details[measure] = {place: decode(text) for place, text in found}
    return details


def _read_field(
    session: Session,
    row: StudyRow,
    ids: Indices,
    measure: str,
    field: str,
    *where: ColumnElement[bool],
) -> Iterator[tuple[int, str]]:
    """One field of a measure's computed scores as JSON, with the place of each item that has it."""
    query = select(ItemScore.item_id, ItemScore.rest[field].as_string()).where(*where)
    key = {"study_id": row.id, "measure": measure, "origin": "computed"}
    item_ids, texts = fetch_columns(session, query.filter_by(**key))
    places = np.searchsorted(ids, item_ids).tolist()
    return ((place, text) for place, text in zip(places, texts, strict=True) if text)


def _read_pairs(session: Session, row: StudyRow) -> Pairs:
    as_text = (cast(each, Text) for each in (Item.options, Item.diagnostics, Item.warnings))
    error = Item.error["message"].as_string()
    ids, (references, degraded, left_behind, errors, options, diagnostics, warnings) = (
        _item_columns(
            session, row, Item.reference, Item.degraded, Item.left_behind, error, *as_text
        )
    )
    batches = select(Batch.id).where(Batch.study_id == row.id)
    pending = select(Task.item_id).where(Task.state == "pending", Task.batch_id.in_(batches))
    return Pairs(
        references=Labels.of(references),
        degraded=Labels.of(degraded),
        options=Labels.of(options),
        diagnostics=[each or "" for each in diagnostics],
        warnings=Labels.of(warnings),
        errors=Labels.of(errors),
        pending=np.isin(ids, session.scalars(pending).all()),
        left_behind=np.array(left_behind, np.bool_),
    )
