"""Evaluations, studies and items."""

from datetime import datetime
from typing import Self, get_args

from pydantic import Field, FiniteFloat, computed_field, model_validator

from earbench.audio.raw import RawEncoding
from earbench.documents.base import Document, Name, Submission
from earbench.documents.ratings import Rating
from earbench.documents.signals import LONGEST_EXCERPT_S
from earbench.scoring.events import Event
from earbench.scoring.measure import MeasureDescription
from earbench.scoring.records import Diagnostics, Failure, Options, Report, Score, events_of
from earbench.stats.scales import Scale, scale_of_mos


class Placement(Submission):
    """Where a posted pair is kept."""

    study: Name | None = Field(default=None, description="Created on first use.")
    item: Name | None = Field(
        default=None,
        description="Replaces the pair of an item of this name. Default: the degraded file's name.",
    )
    condition: Name | None = None
    mos: FiniteFloat | None = Field(default=None, description="The listeners' mean rating.")
    scale: Scale | None = Field(default=None, description="Default: inferred from `mos`.")

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.study is None:
            for name in ("item", "condition", "mos"):
                if getattr(self, name) is not None:
                    raise ValueError(f"`{name}` is kept in a study, so name one with `study`")
        if self.mos is not None:
            scale_of_mos(self.mos, self.scale)
        return self


class Evaluation(Report):
    id: str
    created_at: datetime
    study: str | None
    item: str | None


class StudyLabels(Submission):
    """Where a study stands in a codec's history."""

    series: Name | None = Field(default=None, examples=["opus/main"])
    commit: Name | None = Field(default=None, examples=["4f2a91c"])
    branch: Name | None = Field(default=None, examples=["main"])


class StudyInfo(Document):
    name: str
    series: str | None
    commit: str | None
    branch: str | None
    created_at: datetime
    items: int
    pending: int = Field(description="Items that a batch has yet to score.")


class Revision(Document):
    revision: str = Field(description="Another value after every change to the study.")


class AudioFile(Document):
    sha256: str
    name: str


class Item(Document):
    name: str
    condition: str | None
    tags: dict[str, str]
    reference: AudioFile | None
    degraded: AudioFile | None
    options: Options | None
    scores: dict[str, Score]
    ratings: list[Rating]
    diagnostics: Diagnostics | None
    warnings: list[str]
    error: Failure | None = Field(description="Why the pair could not be scored at all.")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def events(self) -> list[Event] | None:
        """Where the faults are. Null unless the item has a score of `quality` that lists them."""
        return events_of(self.scores)[0]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def more_events(self) -> int:
        return events_of(self.scores)[1]


class ScaleDescription(Document):
    label: str
    mean: str = Field(description="What a mean of its votes is called.")
    bounds: tuple[float, float]


class Catalogue(Document):
    """The measures, and the other terms and limits that a client needs to know."""

    measures: list[MeasureDescription]
    scales: dict[Scale, ScaleDescription] = Field(default={})
    readings: dict[str, str] = Field(default={}, description="The rule of each `reading`.")
    raw_encodings: tuple[str, ...] = get_args(RawEncoding)
    longest_excerpt_s: int = LONGEST_EXCERPT_S
