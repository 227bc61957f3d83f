"""One measure's scores for a whole study at a time.

Rows load slowly, so an import, and a batch as it ends, leave a packed copy of each column. Whoever
adds or changes rows drops that copy. Deleting rows needs no such care, since their count shows it.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, product, repeat
from typing import Any, get_args

import numpy as np
from sqlalchemy import bindparam, delete, func, insert, select
from sqlalchemy.orm import Session

from earbench.db.bulk import fetch_columns, insert_columns
from earbench.db.database import in_lists
from earbench.db.models.studies import ItemScore, Origin, PackedScores, StudyRow
from earbench.stats.labels import Floats, Indices, Labels

_PACKED = np.dtype("<f8")
# Below this many rows, a query for each column costs more than the rows do.
_FEW_ROWS = 10_000
_KEY: dict[str, object] = {name: bindparam(name) for name in ("study_id", "measure", "origin")}
_ROWS = select(ItemScore.item_id, ItemScore.value, ItemScore.version).filter_by(**_KEY)
_COUNT = select(func.count()).select_from(ItemScore).filter_by(**_KEY)
_COPY = select(PackedScores.content, PackedScores.versions).filter_by(**_KEY)


@dataclass(frozen=True)
class StoredScores:
    """An entry for each item that was tried. A failure is NaN, and an import has no version."""

    item_ids: Indices
    values: Floats
    versions: Labels

    @classmethod
    def of(
        cls, ids: Sequence[int], values: Sequence[float | None], versions: Sequence[Any]
    ) -> "StoredScores":
        return cls(np.array(ids, np.intp), np.array(values, np.float64), Labels.of(versions))

    def __len__(self) -> int:
        return len(self.values)


def measures_in(session: Session, study: StudyRow) -> Iterator[str]:
    """Hops along the key from one measure to the next, where DISTINCT would read every row."""
    first = select(func.min(ItemScore.measure)).where(ItemScore.study_id == study.id)
    measure = session.scalar(first)
    while measure is not None:
        yield measure
        measure = session.scalar(first.where(ItemScore.measure > measure))


def read_scores(session: Session, study: StudyRow, measure: str, origin: Origin) -> StoredScores:
    key = {"study_id": study.id, "measure": measure, "origin": origin}
    rows = session.scalar(_COUNT, key)
    if rows and (copy := session.execute(_COPY, key).first()):
        item_ids, values, codes = np.frombuffer(copy.content, _PACKED).reshape(3, -1)
        if len(values) == rows:
            versions = Labels(copy.versions, codes.astype(np.intp))
            return StoredScores(item_ids.astype(np.intp), values, versions)
    ids, found, names = fetch_columns(session, _ROWS.params(key)) if rows else ([], [], [])
    return StoredScores.of(ids, found, names)


def read_all_scores(session: Session, study: StudyRow) -> Iterator[tuple[str, StoredScores]]:
    """Each measure's computed scores, and then its imported ones."""
    if _has_many_rows(session, study):
        for measure, origin in product(measures_in(session, study), get_args(Origin)):
            yield measure, read_scores(session, study, measure, origin)
        return
    key = (ItemScore.measure, ItemScore.origin)
    query = select(*key, *_ROWS.selected_columns).filter_by(study_id=study.id).order_by(*key)
    rows = session.connection().execute(query).all()
    for (measure, _), column in groupby(rows, lambda row: row[:2]):
        _, _, ids, values, versions = zip(*column, strict=True)
        yield measure, StoredScores.of(ids, values, versions)


def write_imported_scores(
    session: Session, study: StudyRow, measure: str, item_ids: Indices, values: Floats
) -> None:
    """Store each value that is not NaN, in place of the item's earlier one."""
    known = np.flatnonzero(~np.isnan(values))
    known = known[np.argsort(item_ids[known])]
    item_ids, values = item_ids[known], values[known]

    key = {"study_id": study.id, "measure": measure, "origin": "imported"}
    earlier = read_scores(session, study, measure, "imported").item_ids
    for some in in_lists(earlier[np.isin(earlier, item_ids)].tolist()):
        session.execute(delete(ItemScore).filter_by(**key).where(ItemScore.item_id.in_(some)))
    constants = {column: repeat(value) for column, value in key.items()}
    columns = {"item_id": item_ids.tolist(), "value": values.tolist()}
    insert_columns(session, ItemScore, {**constants, **columns})
    drop_packed(session, study, [measure], "imported")


def drop_packed(
    session: Session, study: StudyRow, measures: Collection[str], origin: Origin
) -> None:
    copies = delete(PackedScores).filter_by(study_id=study.id, origin=origin)
    session.connection().execute(copies.where(PackedScores.measure.in_(measures)))


def pack_scores(session: Session, study: StudyRow, origin: Origin) -> None:
    """Copy each of the study's columns that has no copy, unless the study is small."""
    if not _has_many_rows(session, study):
        return
    same = {"study_id": study.id, "origin": origin}
    packed = set(session.scalars(select(PackedScores.measure).filter_by(**same)))
    for measure in set(measures_in(session, study)) - packed:
        if scores := read_scores(session, study, measure, origin):
            arrays = np.array([scores.item_ids, scores.values, scores.versions.codes], _PACKED)
            copy = {"content": arrays.tobytes(), "versions": scores.versions.names}
            session.execute(insert(PackedScores).values(**same, **copy, measure=measure))


def _has_many_rows(session: Session, study: StudyRow) -> bool:
    beyond_few = select(ItemScore.item_id).filter_by(study_id=study.id).offset(_FEW_ROWS)
    return session.scalar(beyond_few.limit(1)) is not None
