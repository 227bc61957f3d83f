"""Stored audio, and what has been computed from it."""

from datetime import datetime
from typing import Any

from sqlalchemy import BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from earbench.db.models.base import Base


class Audio(Base):
    __tablename__ = "audio"

    sha256: Mapped[str] = mapped_column(primary_key=True)
    size: Mapped[int] = mapped_column(BigInteger)
    # The row is written before the file, so that a crash leaves no file without a row.
    stored: Mapped[bool]
    # When a client last sent or asked for it. Reclaiming spares recent audio.
    touched_at: Mapped[datetime]


class CachedPair(Base):
    """Diagnostics of two files under one way of decoding and aligning. Safe to drop."""

    __tablename__ = "cached_pairs"

    id: Mapped[str] = mapped_column(primary_key=True)
    reference: Mapped[str | None] = mapped_column(
        ForeignKey(Audio.sha256, ondelete="CASCADE"), index=True
    )
    degraded: Mapped[str] = mapped_column(ForeignKey(Audio.sha256, ondelete="CASCADE"), index=True)
    reference_rate: Mapped[int | None]
    diagnostics: Mapped[dict[str, Any]]
    warnings: Mapped[list[str]]


class CachedScore(Base):
    """A score under its pair and a digest of all else that decides it. Safe to drop."""

    __tablename__ = "cached_scores"

    pair_id: Mapped[str] = mapped_column(
        ForeignKey(CachedPair.id, ondelete="CASCADE"), primary_key=True
    )
    measure: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(primary_key=True)
    score: Mapped[dict[str, Any]]
