"""A copy of a large study as packed columns, which load far faster than its rows.

Whoever changes an item, its scores or its ratings calls `note_changes`. A reader takes those items
from their rows and the rest from the copy. `pack` renews the copy once many have changed, so
leaving it out costs only time. So does a copy that other code laid out, which is not read.
"""

from collections.abc import Collection
from typing import get_args

import msgspec
import numpy as np
from sqlalchemy import bindparam, delete, func, insert, select
from sqlalchemy.orm import Session

from earbench.db.bulk import fetch_columns
from earbench.db.database import Database, upsert
from earbench.db.item_columns import Column, ItemColumns, ItemPart, Rows, layout_of, spread
from earbench.db.models.studies import ChangedItem, ItemRow, PackedColumn, StudyRow
from earbench.stats.labels import Indices, Labels

# Rows serve for this many items, or for this share of a larger study.
_FEW_ITEMS, _SMALL_SHARE = 250, 0.01
# The column of the items' ids. It holds the part's layout in place of labels.
_ID = "id"
_NUMBER, _CODE = np.dtype("<f8"), np.dtype("<u4")

_OF_STUDY: dict[str, object] = {"study_id": bindparam("study")}
_ITEM_COUNT = select(func.count()).select_from(ItemRow).filter_by(**_OF_STUDY)
_CHANGED_COUNT = select(func.count()).select_from(ChangedItem).filter_by(**_OF_STUDY)
_CHANGED = select(ChangedItem.item_id).filter_by(**_OF_STUDY)
_COPY = select(PackedColumn.name, PackedColumn.labels, PackedColumn.content).filter_by(
    **_OF_STUDY, part=bindparam("part")
)


def read_part(session: Session, study: StudyRow, part: ItemPart) -> ItemColumns:
    copy = _read_copy(session, study, part) if study.packed_items else None
    if copy is None:
        return Rows(session, study.id, only_changed=False).read(part)
    [changed] = fetch_columns(session, _CHANGED, study=study.id)
    if not changed:
        return copy
    return _updated(copy, changed, Rows(session, study.id, only_changed=True).read(part))


def note_changes(session: Session, study: StudyRow, item_ids: Collection[int]) -> None:
    """For items that are new, changed or deleted."""
    if not (study.packed_items and item_ids):
        return
    if len(item_ids) > study.packed_items / 2:
        _drop(session, study)
    else:
        rows = [{"study_id": study.id, "item_id": id_} for id_ in item_ids]
        session.connection().execute(upsert(session, ChangedItem).on_conflict_do_nothing(), rows)


def pack(session: Session, study: StudyRow) -> None:
    """Make or renew the copy, if many items are not in it. The study must be locked."""
    unpacked = _CHANGED_COUNT if study.packed_items else _ITEM_COUNT
    if (session.scalar(unpacked, {"study": study.id}) or 0) <= most_unpacked(study):
        return
    session.flush()
    parts = {part: read_part(session, study, part) for part in get_args(ItemPart)}
    _drop(session, study)
    for part, found in parts.items():
        encoded = {name: _encode(column) for name, column in found.columns.items()}
        encoded[_ID] = {"labels": layout_of(part), "content": found.ids.astype(_NUMBER).tobytes()}
        rows = [{"study_id": study.id, "part": part, "name": n, **e} for n, e in encoded.items()]
        session.connection().execute(insert(PackedColumn), rows)
    study.packed_items = len(parts["items"].ids)


def most_unpacked(study: StudyRow) -> int:
    return max(_FEW_ITEMS, int(_SMALL_SHARE * (study.packed_items or 0)))


def pack_all(database: Database) -> None:
    """For a store that an earlier release wrote."""
    large = select(ItemRow.study_id).group_by(ItemRow.study_id).having(func.count() > _FEW_ITEMS)
    with database.reading() as session:
        ids = session.scalars(large).all()
    for study_id in ids:
        with database.writing() as session:
            if study := session.get(StudyRow, study_id, with_for_update=True):
                pack(session, study)


def _read_copy(session: Session, study: StudyRow, part: ItemPart) -> ItemColumns | None:
    stored = fetch_columns(session, _COPY, study=study.id, part=part)
    found = {name: encoded for name, *encoded in zip(*stored, strict=True)}
    layout, encoded_ids = found.pop(_ID)
    if layout != layout_of(part):
        return None
    ids = np.frombuffer(encoded_ids, _NUMBER).astype(np.intp)
    return ItemColumns(ids, {name: _decode(len(ids), *each) for name, each in found.items()})


def _drop(session: Session, study: StudyRow) -> None:
    for model in (PackedColumn, ChangedItem):
        session.connection().execute(delete(model).filter_by(study_id=study.id))
    study.packed_items = None


def _updated(copy: ItemColumns, changed: list[int], fresh: ItemColumns) -> ItemColumns:
    kept = np.flatnonzero(~np.isin(copy.ids, changed))
    ids = np.concatenate([copy.ids, fresh.ids])
    rows = np.concatenate([kept, np.arange(len(copy.ids), len(ids))])
    rows = rows[np.argsort(ids[rows], kind="stable")]
    columns: dict[str, Column] = {}
    for name, either in (copy.columns | fresh.columns).items():
        old, new = (_column_or_blank(side, name, either) for side in (copy, fresh))
        if isinstance(old, Labels) and isinstance(new, Labels):
            columns[name] = Labels.concatenate([old, new]).take_in_order(rows)
        else:
            columns[name] = np.concatenate([old, new])[rows]
    return ItemColumns(ids[rows], columns)


def _column_or_blank(side: ItemColumns, name: str, like: Column) -> Column:
    if name in side.columns:
        return side.columns[name]  # type: ignore[no-any-return]
    none: Indices = np.empty(0, np.intp)
    return spread(like.take(none), none, len(side.ids))  # type: ignore[no-any-return]


def _encode(column: Column) -> dict[str, bytes | None]:
    if isinstance(column, Labels):
        labels, values = msgspec.msgpack.encode(column.names), column.codes.astype(_CODE)
    else:
        labels, values = None, column.astype(_NUMBER)
    first, content = values[:1].tobytes(), values.tobytes()
    return {"labels": labels, "content": first if content == first * len(values) else content}


def _decode(size: int, labels: bytes | None, content: bytes) -> Column:
    if labels is None:
        return np.broadcast_to(np.frombuffer(content, _NUMBER), size)
    codes = np.frombuffer(content, _CODE).astype(np.intp)
    return Labels(msgspec.msgpack.decode(labels), np.broadcast_to(codes, size))
