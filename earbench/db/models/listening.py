"""Listening tests that earbench runs, their listeners, and each listener's trials."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from earbench.db.models.base import Base, now
from earbench.db.models.studies import StudyRow


class ListeningTestRow(Base):
    __tablename__ = "listening_tests"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    study_id: Mapped[int] = mapped_column(ForeignKey(StudyRow.id, ondelete="CASCADE"), index=True)
    baseline_id: Mapped[int | None] = mapped_column(
        ForeignKey(StudyRow.id, ondelete="CASCADE"), index=True
    )
    # The secrets in the listeners' link and in the one for trying it out. Null once it is closed.
    link_key: Mapped[str | None] = mapped_column(unique=True)
    try_key: Mapped[str | None] = mapped_column(unique=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    closed_at: Mapped[datetime | None]
    design: Mapped[dict[str, Any]]
    # All that there is to hear. It grows with the study, so a vote never reads it.
    material: Mapped[dict[str, Any]] = mapped_column(deferred=True)


class ListenerRow(Base):
    """Holds nothing about the person but the id that their link carried, if any."""

    __tablename__ = "listeners"
    __table_args__ = (UniqueConstraint("test_id", "secret_sha256"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    test_id: Mapped[int] = mapped_column(ForeignKey(ListeningTestRow.id, ondelete="CASCADE"))
    # Null for someone who is only trying the test out.
    name: Mapped[str | None]
    secret_sha256: Mapped[str]
    participant: Mapped[str | None]
    trials: Mapped[int]
    answered: Mapped[int] = mapped_column(default=0)
    checks_met: Mapped[int] = mapped_column(default=0)
    checks_missed: Mapped[int] = mapped_column(default=0)
    is_screened_out: Mapped[bool] = mapped_column(default=False)
    has_withdrawn: Mapped[bool] = mapped_column(default=False)
    seen_at: Mapped[datetime] = mapped_column(default=now)


class TrialRow(Base):
    __tablename__ = "trials"

    listener_id: Mapped[int] = mapped_column(
        ForeignKey(ListenerRow.id, ondelete="CASCADE"), primary_key=True
    )
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    # Its place in the test's material. Null for a trial that gives no vote.
    unit: Mapped[int | None]
    content: Mapped[dict[str, Any]]
    answer: Mapped[dict[str, Any] | None]
