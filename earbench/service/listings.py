"""Rows as the documents that the API gives."""

from collections.abc import Sequence
from typing import Any

import msgspec
from sqlalchemy.orm import Session

from earbench.db.batches import count_tasks, find_batch
from earbench.db.database import Database
from earbench.db.items import pair_of, scores_of, search_items
from earbench.db.models.studies import ItemRow, StudyRow
from earbench.db.ratings import ratings_of
from earbench.db.studies import find_study
from earbench.documents.base import Page
from earbench.documents.batches import Batch
from earbench.documents.studies import AudioFile, Item


def items_as_json(session: Session, study: StudyRow, items: Sequence[ItemRow]) -> list[bytes]:
    """Each is an `Item`."""
    ids = [item.id for item in items]
    scores, ratings = scores_of(session, study, items), ratings_of(session, ids)
    return [_item_as_json(item, scores[item.id], ratings.get(item.id, [])) for item in items]


def page_as_json(items: list[bytes], *, offset: int, total: int) -> bytes:
    page = Page[Any].of(list(map(msgspec.Raw, items)), offset=offset, total=total)
    return msgspec.json.encode(dict(page))


def page_of_items(
    database: Database,
    name: str,
    text: str | None,
    condition: str | None,
    only_names: Sequence[str] | None,
    offset: int,
    limit: int,
) -> bytes:
    """A `Page[Item]` as JSON."""
    with database.reading() as session:
        study = find_study(session, name)
        found, total = search_items(
            session,
            study,
            text=text,
            condition=condition,
            only_names=only_names,
            offset=offset,
            limit=limit,
        )
        return page_as_json(items_as_json(session, study, found), offset=offset, total=total)


def describe_batch(session: Session, batch_id: str) -> Batch:
    batch, study = find_batch(session, batch_id)
    counts = count_tasks(session, batch)
    return Batch(
        id=batch.id,
        study=study.name,
        measures=batch.measures,
        created_at=batch.created_at,
        state="running"
        if counts["pending"]
        else "cancelled"
        if counts["cancelled"]
        else "finished",
        total=sum(counts.values()),
        pending=counts["pending"],
        done=counts["done"],
        failed=counts["failed"],
        cancelled=counts["cancelled"],
    )


def _item_as_json(
    item: ItemRow, scores: dict[str, dict[str, Any]], ratings: list[dict[str, Any]]
) -> bytes:
    """Scores were checked when they were stored, so only the one with events is checked again."""
    pair, reference = pair_of(item), None
    if pair and pair.reference:
        reference = AudioFile(sha256=pair.reference, name=pair.reference_name)
    described = Item.model_validate(
        {
            "name": item.name,
            "condition": item.condition,
            "tags": item.tags,
            "reference": reference,
            "degraded": pair and AudioFile(sha256=pair.degraded, name=pair.degraded_name),
            "options": pair and pair.options,
            "scores": {name: scores[name] for name in scores.keys() & {"quality"}},
            "ratings": ratings,
            "diagnostics": item.diagnostics,
            "warnings": item.warnings or [],
            "error": item.error,
        }
    )
    return msgspec.json.encode(described.model_dump(mode="json") | {"scores": scores})
