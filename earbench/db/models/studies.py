"""Studies, their items and the items' scores."""

from datetime import datetime
from typing import Any
from uuid import uuid4

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from earbench.db.models.audio import Audio
from earbench.db.models.base import Base, now


def new_id() -> str:
    return uuid4().hex


class StudyRow(Base):
    __tablename__ = "studies"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    series: Mapped[str | None] = mapped_column(index=True)
    commit: Mapped[str | None]
    branch: Mapped[str | None]
    # The TOML that `earbench compare` last judged it under. Null for its series' own.
    policy: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)
    # Replaced by every write to the study, so it alone is a key for anything derived from it.
    revision: Mapped[str] = mapped_column(default=new_id)
    # Whether higher is better, for each imported measure of which the user has said so.
    directions: Mapped[dict[str, Any] | None]
    # How many items its packed columns hold. Null if it has none.
    packed_items: Mapped[int | None]


class ItemRow(Base):
    __tablename__ = "items"
    __table_args__ = (UniqueConstraint("study_id", "name"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey(StudyRow.id, ondelete="CASCADE"), index=True)
    name: Mapped[str]
    condition: Mapped[str | None]
    tags: Mapped[dict[str, str]] = mapped_column(default=dict)

    # The pair. All null for an item without audio, and the reference for a lone recording.
    reference: Mapped[str | None] = mapped_column(ForeignKey(Audio.sha256), index=True)
    degraded: Mapped[str | None] = mapped_column(ForeignKey(Audio.sha256), index=True)
    reference_name: Mapped[str | None]
    degraded_name: Mapped[str | None]
    options: Mapped[dict[str, Any] | None]
    # The batch that brought the pair, and whether its set has since come again without it.
    submitted_in: Mapped[str | None]
    left_behind: Mapped[bool] = mapped_column(default=False)

    # Once the pair has been tried: its diagnostics and warnings, or why it could not be read.
    diagnostics: Mapped[dict[str, Any] | None]
    warnings: Mapped[list[str] | None]
    error: Mapped[dict[str, str] | None]

    # By measure. They come many at a time and have no details, so they get no rows of their own.
    imported_scores: Mapped[dict[str, Any] | None]


class ItemScore(Base):
    """A score that earbench computed."""

    __tablename__ = "item_scores"
    # The key keeps one measure of one study together, which is how statistics read it.
    __table_args__ = ({"sqlite_with_rowid": False},)

    study_id: Mapped[int] = mapped_column(
        ForeignKey(StudyRow.id, ondelete="CASCADE"), primary_key=True
    )
    measure: Mapped[str] = mapped_column(primary_key=True)
    item_id: Mapped[int] = mapped_column(
        ForeignKey(ItemRow.id, ondelete="CASCADE"), primary_key=True, index=True
    )
    value: Mapped[float | None]
    version: Mapped[str | None]
    # The other fields of a `Score` (error, details, warnings), when it has any.
    rest: Mapped[dict[str, Any] | None]


class PackedColumn(Base):
    """A copy of one column of a large study. `db/packed.py` keeps it true."""

    __tablename__ = "packed_columns"

    study_id: Mapped[int] = mapped_column(
        ForeignKey(StudyRow.id, ondelete="CASCADE"), primary_key=True
    )
    part: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    # For a column of text, its distinct values in MessagePack. For the ids, the part's layout.
    labels: Mapped[bytes | None]
    # Little-endian doubles or, for text, 32-bit indices in `labels`. Just one if all are equal.
    content: Mapped[bytes]


class ChangedItem(Base):
    """An item that has been added, changed or deleted since its study was packed."""

    __tablename__ = "changed_items"
    __table_args__ = ({"sqlite_with_rowid": False},)

    study_id: Mapped[int] = mapped_column(
        ForeignKey(StudyRow.id, ondelete="CASCADE"), primary_key=True
    )
    item_id: Mapped[int] = mapped_column(primary_key=True)


class EvaluationRow(Base):
    """The answer to one POST, as it was given."""

    __tablename__ = "evaluations"

    id: Mapped[str] = mapped_column(primary_key=True)
    item_id: Mapped[int | None] = mapped_column(
        ForeignKey(ItemRow.id, ondelete="CASCADE"), index=True
    )
    reference: Mapped[str | None] = mapped_column(ForeignKey(Audio.sha256), index=True)
    degraded: Mapped[str] = mapped_column(ForeignKey(Audio.sha256), index=True)
    document: Mapped[dict[str, Any]]
