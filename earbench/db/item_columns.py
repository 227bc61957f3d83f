"""Reads the rows of a study's items as columns, one part of the study at a time."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, Literal

import msgspec
import numpy as np
from sqlalchemy import Select, Text, bindparam, case, cast, select
from sqlalchemy.orm import Session

from earbench.db.bulk import fetch_columns, fetch_rows
from earbench.db.models.ratings import Rating
from earbench.db.models.studies import ChangedItem, ItemRow, ItemScore
from earbench.scoring.catalogue import catalogue
from earbench.stats.labels import Floats, Indices, Labels
from earbench.study.pairs import DIAGNOSTIC_KINDS, diagnostic_columns
from earbench.study.scores import sub_scores_in

ItemPart = Literal["items", "ratings", "pairs", "events"]
Column = Floats | Labels

# Raise it when a reader below changes its columns, so that packed copies of the old ones go unread.
_LAYOUT_VERSION = 1


@dataclass(frozen=True)
class ItemColumns:
    """Rows in the order of their items' ids. A column's name is `NAME` or `KIND:NAME`."""

    ids: Indices
    columns: dict[str, Any]
    """Each is a `Column`."""

    def of_kind(self, kind: str) -> dict[str, Any]:
        prefix = kind + ":"
        found = (name for name in self.columns if name.startswith(prefix))
        return {name.removeprefix(prefix): self.columns[name] for name in found}


@dataclass(frozen=True)
class Rows:
    """Those of a whole study, or of the items that have changed since it was packed."""

    session: Session
    study_id: int
    only_changed: bool

    def read(self, part: ItemPart) -> ItemColumns:
        return _READERS[part](self)

    def columns(self, query: Select[*tuple[Any, ...]], **values: Any) -> list[list[Any]]:
        narrowed = _narrowed(query, self.only_changed)
        return fetch_columns(self.session, narrowed, study=self.study_id, **values)

    def each(self, query: Select[*tuple[Any, ...]]) -> Iterator[Sequence[Any]]:
        narrowed = _narrowed(query, self.only_changed)
        return chain.from_iterable(fetch_rows(self.session, narrowed, study=self.study_id))


@cache
def _narrowed(query: Select[*tuple[Any, ...]], only_changed: bool) -> Select[*tuple[Any, ...]]:
    """The query's first column is the item's id."""
    item_id: Any = query.selected_columns[0]
    study_id = item_id.table.c.study_id
    if only_changed:
        changed = select(ChangedItem.item_id).filter_by(study_id=bindparam("study"))
        # SQLite may give a deleted item's id to one of another study. Adding 0 keeps it from
        # reading the whole study through that index.
        query = query.where(item_id.in_(changed))
        study_id = study_id + 0
    return query.where(study_id == bindparam("study"))


_ITEMS = select(
    ItemRow.id,
    ItemRow.name,
    ItemRow.condition,
    cast(ItemRow.tags, Text),
    cast(ItemRow.imported_scores, Text),
).order_by(ItemRow.id)
_SCORES = select(
    *(ItemScore.item_id, ItemScore.measure, ItemScore.value, ItemScore.version),
    case((ItemScore.value.is_(None), ItemScore.rest["error"].as_string())),
).order_by(ItemScore.measure)
_RATINGS = select(
    *(Rating.item_id, Rating.scale, Rating.panel, Rating.rated_audio),
    *(Rating.mos, Rating.std, Rating.votes, Rating.ci95, Rating.from_votes),
).order_by(Rating.item_id, Rating.scale, Rating.panel)
_PAIRS = select(
    ItemRow.id,
    ItemRow.left_behind,
    cast(ItemRow.diagnostics, Text),
    ItemRow.reference,
    ItemRow.degraded,
    cast(ItemRow.options, Text),
    cast(ItemRow.warnings, Text),
    ItemRow.error["message"].as_string(),
).order_by(ItemRow.id)
_DETAILS = (
    select(ItemScore.item_id, cast(ItemScore.rest, Text))
    .where(ItemScore.measure == bindparam("measure"), ItemScore.rest.is_not(None))
    .order_by(ItemScore.item_id)
)


def layout_of(part: ItemPart) -> bytes:
    """What decides a part's columns besides its rows. Releases and plug-ins can change it."""
    declared = {"pairs": DIAGNOSTIC_KINDS, "events": _detailed_measures()}.get(part)
    return repr((_LAYOUT_VERSION, declared)).encode()


def _items(rows: Rows) -> ItemColumns:
    """With their tags and scores."""
    found, names, conditions, tags, imported = rows.columns(_ITEMS)
    ids = np.array(found, np.intp)
    described = {"name": Labels(names, np.arange(len(ids))), "condition": Labels.of(conditions)}
    return ItemColumns(
        ids, described | _tags(Labels.of(tags)) | _imported(imported) | _computed(rows, ids)
    )


def _tags(documents: Labels) -> dict[str, Column]:
    """Many items have the same tags, so each distinct JSON text is parsed once."""
    parsed = json.loads(f"[{','.join(documents.names)}]")
    columns = {"tag_names": Labels.of(map(cache(json.dumps), map(tuple, parsed)))}
    for name in dict.fromkeys(chain.from_iterable(parsed)):
        columns[f"tag:{name}"] = Labels.of([tags.get(name, "") for tags in parsed])
    return {key: Labels(each.names, each.codes[documents.codes]) for key, each in columns.items()}


def _imported(documents: list[str | None]) -> dict[str, Column]:
    """Items that have the same measures make one matrix."""
    columns: dict[str, Any] = {}
    alike: dict[tuple[str, ...], tuple[list[int], list[float]]] = {}
    for place, text in enumerate(documents):
        if text:
            scores = msgspec.json.decode(text)
            places, values = alike.setdefault(tuple(scores), ([], []))
            places.append(place)
            values += scores.values()
    for measures, (places, values) in alike.items():
        rows, matrix = np.array(places), np.array(values).reshape(len(places), len(measures))
        for measure, column in zip(measures, matrix.T, strict=True):
            if (name := f"imported:{measure}") not in columns:
                columns[name] = np.full(len(documents), np.nan)
            columns[name][rows] = column
    return columns


def _computed(rows: Rows, ids: Indices) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for measure, scores in groupby(rows.each(_SCORES), itemgetter(1)):
        item_ids, _, values, versions, errors = zip(*scores, strict=True)
        places = np.searchsorted(ids, item_ids)
        columns[f"score:{measure}"] = spread(np.array(values, np.float64), places, len(ids))
        columns[f"version:{measure}"] = spread(Labels.of(versions), places, len(ids))
        if any(errors):
            columns[f"failure:{measure}"] = spread(Labels.of(errors), places, len(ids))
    return columns


def _ratings(rows: Rows) -> ItemColumns:
    ids, scales, panels, rated_audio, *figures = rows.columns(_RATINGS)
    names = ("mos", "std", "votes", "ci95", "from_votes")
    columns: dict[str, Any] = dict(zip(names, np.array(figures, np.float64), strict=True))
    columns |= {"scale": Labels.of(scales), "panel": Labels.of(panels)}
    columns["is_outdated"] = np.fromiter(map(bool, rated_audio), np.float64, len(ids))
    return ItemColumns(np.array(ids, np.intp), columns)


def _pairs(rows: Rows) -> ItemColumns:
    ids, left_behind, diagnostics, *texts = rows.columns(_PAIRS)
    names = ("reference", "degraded", "options", "warnings", "error")
    columns: dict[str, Any] = dict(zip(names, map(Labels.of, texts), strict=True))
    columns["left_behind"] = np.array(left_behind, np.float64)
    numbers, words = diagnostic_columns(diagnostics)
    columns |= {f"number:{name}": column for name, column in numbers.items()}
    columns |= {f"word:{name}": column for name, column in words.items()}
    return ItemColumns(np.array(ids, np.intp), columns)


def _events(rows: Rows) -> ItemColumns:
    """What the gate needs of scores' details: the events as JSON, and the sub-scores."""
    found = {measure: read_details(rows, measure) for measure in _detailed_measures()}
    ids = np.unique(np.fromiter(chain.from_iterable(found.values()), np.intp))
    columns: dict[str, Column] = {}
    for measure, by_id in found.items():
        details = [by_id.get(id_, {}) for id_ in ids.tolist()]
        columns[f"events:{measure}"] = Labels.of(map(_only_events, details))
        for name, values in sub_scores_in(measure, details).items():
            columns[f"part of {measure}:{name}"] = values
    return ItemColumns(ids, columns)


def _detailed_measures() -> dict[str, tuple[str, ...]]:
    """Those with events or sub-scores, and the names of their sub-scores."""
    return {m.name: m.sub_scores for m in catalogue().values() if m.finds_events or m.sub_scores}


def _only_events(details: dict[str, Any]) -> str:
    if not details.get("events"):
        return ""
    listed = {key: details[key] for key in ("events", "more_events") if key in details}
    return msgspec.json.encode(listed).decode()


def read_details(rows: Rows, measure: str) -> dict[int, dict[str, Any]]:
    """By the item's id."""
    ids, texts = rows.columns(_DETAILS, measure=measure)
    found = zip(ids, map(msgspec.json.decode, texts), strict=True)
    return {id_: rest["details"] for id_, rest in found if "details" in rest}


def spread(column: Column, places: Indices, size: int) -> Any:
    """These entries at `places`, among `size` that are otherwise blank."""
    if isinstance(column, Labels):
        return column.scatter(places, size)
    values = np.full(size, np.nan)
    values[places] = column
    return values


_READERS: dict[ItemPart, Callable[[Rows], ItemColumns]] = {
    "items": _items,
    "ratings": _ratings,
    "pairs": _pairs,
    "events": _events,
}
