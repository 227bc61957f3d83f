"""Finding, listing and changing studies."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Select, bindparam, func, select, update
from sqlalchemy.orm import Session

from earbench.db.database import any_contains, upsert
from earbench.db.models.batches import BatchRow, Task
from earbench.db.models.ratings import Vote
from earbench.db.models.studies import EvaluationRow, ItemRow, StudyRow, new_id
from earbench.errors import NotFoundError

_FEW_ITEMS, _FEW_VOTES = 2_000, 20_000

_NAMED = select(StudyRow).where(StudyRow.name == bindparam("name"))
_COUNTS = select(
    StudyRow.id,
    select(func.count()).where(ItemRow.study_id == StudyRow.id).scalar_subquery(),
    select(func.count(Task.item_id.distinct()))
    .where(
        Task.state == "pending",
        Task.batch_id.in_(
            select(BatchRow.id).where(BatchRow.study_id == StudyRow.id).correlate(StudyRow)
        ),
    )
    .scalar_subquery(),
).where(StudyRow.id.in_(bindparam("ids")))
_ITEMS_IN = select(ItemRow.id).where(ItemRow.study_id.in_(bindparam("ids")))
_BEYOND_FEW = (
    _ITEMS_IN.offset(_FEW_ITEMS).limit(1),
    select(Vote.id).where(Vote.item_id.in_(_ITEMS_IN)).offset(_FEW_VOTES).limit(1),
)
_REVISION = select(StudyRow.revision).where(StudyRow.name == bindparam("name"))


class ItemCounts(NamedTuple):
    items: int
    pending: int


def find_study(session: Session, name: str) -> StudyRow:
    study = session.scalar(_NAMED, {"name": name})
    if study is None:
        raise _no_study(name)
    return study


def revision_of(session: Session, name: str) -> str:
    if (revision := session.connection().scalar(_REVISION, {"name": name})) is None:
        raise _no_study(name)
    return revision


def lock_study(session: Session, name: str) -> StudyRow:
    """Keep it from being deleted until the transaction ends."""
    session.execute(id_of(name).with_for_update(read=True, key_share=True))
    return find_study(session, name)


def study_for_writing(session: Session, name: str, *, create: bool = False) -> StudyRow:
    """Lock the study until the transaction ends, and give it a new revision.

    Every change to a study's rows starts here, so its writers take turns.
    """
    revise = update(StudyRow).where(StudyRow.name == name).values(revision=new_id())
    # The session may hold the row as it was before another writer had its turn.
    revise = revise.returning(StudyRow).execution_options(populate_existing=True)
    study: StudyRow | None
    # A loop, since another's new study may be deleted again before it is locked here.
    while (study := session.scalar(revise)) is None:
        if not create:
            raise _no_study(name)
        new = upsert(session, StudyRow).values(name=name)
        session.execute(new.on_conflict_do_nothing(index_elements=["name"]))
    return study


def search_studies(
    session: Session, *, text: str | None, series: str | None, offset: int, limit: int
) -> tuple[Sequence[StudyRow], int]:
    """A page of studies, newest first, and how many match in all."""
    matching = select(StudyRow)
    if text:
        columns = (StudyRow.name, StudyRow.series, StudyRow.commit, StudyRow.branch)
        matching = matching.where(any_contains(columns, text))
    if series is not None:
        matching = matching.where(StudyRow.series == series)
    newest_first = matching.order_by(StudyRow.created_at.desc(), StudyRow.id.desc())
    found = session.scalars(newest_first.offset(offset).limit(limit)).all()
    if 0 < len(found) < limit:
        return found, offset + len(found)
    return found, session.scalar(select(func.count()).select_from(matching.subquery())) or 0


def count_items(session: Session, studies: Sequence[StudyRow]) -> list[ItemCounts]:
    rows = session.connection().execute(_COUNTS, {"ids": [study.id for study in studies]})
    counts = {study_id: ItemCounts(items, pending) for study_id, items, pending in rows}
    return [counts[study.id] for study in studies]


def find_evaluation(session: Session, evaluation_id: str) -> EvaluationRow:
    evaluation = session.get(EvaluationRow, evaluation_id)
    if evaluation is None:
        raise NotFoundError(f"There is no evaluation {evaluation_id!r}.")
    return evaluation


def _no_study(name: str) -> NotFoundError:
    return NotFoundError(f"There is no study named {name!r}.")


def id_of(name: str) -> Select[int]:
    return select(StudyRow.id).filter_by(name=name)


def is_large(session: Session, studies: Collection[int] | Select[int]) -> bool:
    """Whether these studies, by id, hold so much that working on them would hold up a server."""
    if isinstance(studies, Select):
        # So many studies could not be bound in one statement, and are large work in any case.
        studies = session.scalars(studies.limit(_FEW_ITEMS + 1)).all()
    if len(studies) > _FEW_ITEMS:
        return True
    return any(
        session.connection().scalar(query, {"ids": list(studies)}) is not None
        for query in _BEYOND_FEW
    )
