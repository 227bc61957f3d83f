"""What a series has besides its studies: a trunk, a policy, pins, and its verdicts so far."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from earbench.db.models.base import Base
from earbench.db.models.studies import StudyRow


class SeriesPolicy(Base):
    __tablename__ = "series_policies"

    series: Mapped[str] = mapped_column(primary_key=True)
    toml: Mapped[str]


class Trunk(Base):
    __tablename__ = "trunks"

    series: Mapped[str] = mapped_column(primary_key=True)
    branch: Mapped[str]


class Pin(Base):
    """A study that someone accepted as a baseline. It stays accepted once it is unpinned."""

    __tablename__ = "pins"

    series: Mapped[str] = mapped_column(primary_key=True)
    study_id: Mapped[int] = mapped_column(
        ForeignKey(StudyRow.id, ondelete="CASCADE"), primary_key=True, index=True
    )
    held: Mapped[bool]
    # What was accepted, since a study can be given other audio later.
    revision: Mapped[str]
    audio_digest: Mapped[str]
    # The name of the token, if there was one.
    pinned_by: Mapped[str | None]


class CachedVerdict(Base):
    """A study's verdict in its series. Only a cache: any row can be worked out again."""

    __tablename__ = "standings"

    study_id: Mapped[int] = mapped_column(
        ForeignKey(StudyRow.id, ondelete="CASCADE"), primary_key=True
    )
    policy_digest: Mapped[str] = mapped_column(primary_key=True)
    # Of the study and of its baseline.
    revisions: Mapped[str]
    verdict: Mapped[str]
    is_complete: Mapped[bool]
    judged_at: Mapped[datetime]
    outline: Mapped[dict[str, Any]]
