"""Finding, listing and changing studies."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import func, or_, select, update
from sqlalchemy.orm import Session

from earbench.db.database import upsert
from earbench.db.models.batches import Batch, Task
from earbench.db.models.studies import Evaluation, Item, Study, new_id
from earbench.errors import NotFoundError

_COUNTS = select(
    Study.id,
    select(func.count()).where(Item.study_id == Study.id).scalar_subquery(),
    select(func.count(Task.item_id.distinct()))
    .where(
        Task.state == "pending",
        Task.batch_id.in_(select(Batch.id).where(Batch.study_id == Study.id).correlate(Study)),
    )
    .scalar_subquery(),
)


class StudyCounts(NamedTuple):
    items: int
    pending: int


def find_study(session: Session, name: str) -> Study:
    study = session.scalar(select(Study).where(Study.name == name))
    if study is None:
        raise _no_study(name)
    return study


def study_for_writing(session: Session, name: str, *, create: bool = False) -> Study:
    """Lock the study until the transaction ends, and give it a new revision.

    Every change to a study's rows starts here, so its writers take turns.
    """
    revise = update(Study).where(Study.name == name).values(revision=new_id()).returning(Study)
    study: Study | None
    # A loop, since another's new study may be deleted again before it is locked here.
    while (study := session.scalar(revise)) is None:
        if not create:
            raise _no_study(name)
        new = upsert(session, Study).values(name=name)
        session.execute(new.on_conflict_do_nothing(index_elements=["name"]))
    return study


def label_study(
    study: Study, *, series: str | None, commit: str | None, branch: str | None
) -> None:
    study.series = series or study.series
    study.commit = commit or study.commit
    study.branch = branch or study.branch


def search_studies(
    session: Session, *, text: str | None, series: str | None, offset: int, limit: int
) -> tuple[Sequence[Study], int]:
    """A page of studies, newest first, and how many match in all."""
    matching = select(Study)
    if text:
        columns = (Study.name, Study.series, Study.commit, Study.branch)
        matching = matching.where(or_(*(c.icontains(text, autoescape=True) for c in columns)))
    if series is not None:
        matching = matching.where(Study.series == series)
    total = session.scalar(select(func.count()).select_from(matching.subquery())) or 0
    newest_first = matching.order_by(Study.created_at.desc(), Study.id.desc())
    return session.scalars(newest_first.offset(offset).limit(limit)).all(), total


def count_items(session: Session, studies: Sequence[Study]) -> list[StudyCounts]:
    rows = session.execute(_COUNTS.where(Study.id.in_([study.id for study in studies])))
    counts = {study_id: StudyCounts(items, pending) for study_id, items, pending in rows}
    return [counts[study.id] for study in studies]


def find_evaluation(session: Session, evaluation_id: str) -> Evaluation:
    evaluation = session.get(Evaluation, evaluation_id)
    if evaluation is None:
        raise NotFoundError(f"There is no evaluation {evaluation_id!r}.")
    return evaluation


def _no_study(name: str) -> NotFoundError:
    return NotFoundError(f"There is no study named {name!r}.")
