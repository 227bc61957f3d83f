"""Studies, their items and the items' scores."""

from datetime import datetime
from typing import Any, Literal
from uuid import uuid4

from sqlalchemy import ForeignKey, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from earbench.db.models.audio import Audio
from earbench.db.models.base import Base, now

Origin = Literal["computed", "imported"]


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


class Item(Base):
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


class ItemScore(Base):
    __tablename__ = "item_scores"
    # The key keeps one measure of one study together, which is how statistics read it.
    __table_args__ = ({"sqlite_with_rowid": False},)

    study_id: Mapped[int] = mapped_column(
        ForeignKey(StudyRow.id, ondelete="CASCADE"), primary_key=True
    )
    measure: Mapped[str] = mapped_column(primary_key=True)
    origin: Mapped[Origin] = mapped_column(Text, primary_key=True)
    item_id: Mapped[int] = mapped_column(
        ForeignKey(Item.id, ondelete="CASCADE"), primary_key=True, index=True
    )
    value: Mapped[float | None]
    version: Mapped[str | None]
    # The other fields of a computed `Score` (error, details, warnings), when it has any.
    rest: Mapped[dict[str, Any] | None]


class PackedScores(Base):
    """A copy of one column of `item_scores` as arrays, which load far faster. Safe to drop."""

    __tablename__ = "packed_scores"

    study_id: Mapped[int] = mapped_column(
        ForeignKey(StudyRow.id, ondelete="CASCADE"), primary_key=True
    )
    measure: Mapped[str] = mapped_column(primary_key=True)
    origin: Mapped[Origin] = mapped_column(Text, primary_key=True)
    versions: Mapped[list[str]]
    # Little-endian doubles: the items' ids, then their values, then their indices in `versions`.
    content: Mapped[bytes]


class Evaluation(Base):
    """The answer to one POST, as it was given."""

    __tablename__ = "evaluations"

    id: Mapped[str] = mapped_column(primary_key=True)
    item_id: Mapped[int | None] = mapped_column(ForeignKey(Item.id, ondelete="CASCADE"), index=True)
    reference: Mapped[str | None] = mapped_column(ForeignKey(Audio.sha256), index=True)
    degraded: Mapped[str] = mapped_column(ForeignKey(Audio.sha256), index=True)
    document: Mapped[dict[str, Any]]
