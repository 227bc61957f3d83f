"""Listeners' votes, the items' ratings, and the predictors that are fitted to them."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from earbench.db.models.base import Base, now
from earbench.db.models.studies import ItemRow, StudyRow


class Rating(Base):
    """An item's MOS on one scale before one panel. The panel is empty if none was named."""

    __tablename__ = "ratings"
    __table_args__ = ({"sqlite_with_rowid": False},)

    study_id: Mapped[int] = mapped_column(
        ForeignKey(StudyRow.id, ondelete="CASCADE"), primary_key=True
    )
    item_id: Mapped[int] = mapped_column(
        ForeignKey(ItemRow.id, ondelete="CASCADE"), primary_key=True, index=True
    )
    scale: Mapped[str] = mapped_column(primary_key=True)
    panel: Mapped[str] = mapped_column(primary_key=True)
    mos: Mapped[float]
    std: Mapped[float | None]
    votes: Mapped[int | None]
    ci95: Mapped[float | None]
    # Such a rating is worked out anew whenever the votes change.
    from_votes: Mapped[bool]
    # The hash of the degraded audio that was rated, while the item has other audio.
    rated_audio: Mapped[str | None]


class Vote(Base):
    """A CCR vote is stored as the degraded sample against the reference, whichever came first."""

    __tablename__ = "votes"

    id: Mapped[int] = mapped_column(primary_key=True)
    item_id: Mapped[int] = mapped_column(ForeignKey(ItemRow.id, ondelete="CASCADE"), index=True)
    scale: Mapped[str]
    panel: Mapped[str]
    listener: Mapped[str]
    value: Mapped[float]
    # Numbers the study's imports, so that a table that comes again can be recognised.
    # Votes that were cast in earbench's own listening tests have 0.
    delivery: Mapped[int]
    vote_trial: Mapped[int | None]
    vote_order: Mapped[int | None]
    # Seconds since 1970.
    vote_time: Mapped[float | None]


class Predictor(Base):
    """One version of a named predictor. It outlives the study that it was fitted on."""

    __tablename__ = "predictors"

    name: Mapped[str] = mapped_column(primary_key=True)
    version: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    created_at: Mapped[datetime] = mapped_column(default=now)
    # Null once deleted: the row stays, so that stored scores never share a version.
    document: Mapped[dict[str, Any] | None]
