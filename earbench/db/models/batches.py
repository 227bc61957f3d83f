"""Batches, the state of each of their items, and the processes that work on them."""

from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey, Index, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from earbench.db.models.base import Base, now
from earbench.db.models.studies import ItemRow, StudyRow, new_id

TaskState = Literal["pending", "done", "failed", "cancelled"]


class BatchRow(Base):
    __tablename__ = "batches"
    __table_args__ = (UniqueConstraint("study_id", "digest"),)

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    study_id: Mapped[int] = mapped_column(ForeignKey(StudyRow.id, ondelete="CASCADE"))
    # Of the submission, so that the same one again finds this batch.
    digest: Mapped[str]
    measures: Mapped[list[str] | None]
    created_at: Mapped[datetime] = mapped_column(default=now)


class Task(Base):
    """One item of one batch."""

    __tablename__ = "tasks"
    __table_args__ = (Index(None, "state", "batch_id"),)

    batch_id: Mapped[str] = mapped_column(
        ForeignKey(BatchRow.id, ondelete="CASCADE"), primary_key=True
    )
    item_id: Mapped[int] = mapped_column(
        ForeignKey(ItemRow.id, ondelete="CASCADE"), primary_key=True, index=True
    )
    state: Mapped[TaskState] = mapped_column(Text)
    # The queued job that may finish this task. Any other job's result for it is dropped.
    job: Mapped[str | None] = mapped_column(index=True)


class Worker(Base):
    """The heartbeat of a process that takes jobs."""

    __tablename__ = "workers"

    id: Mapped[str] = mapped_column(primary_key=True)
    # The optional packages and programs that it has, such as "pesq" and "polqa".
    provides: Mapped[list[str]]
    processes: Mapped[int]
    seen_at: Mapped[datetime]
