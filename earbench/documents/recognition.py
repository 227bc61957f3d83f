"""A study's pooled recognition counts, and how well its talkers are identified."""

from typing import Literal

from pydantic import Field

from earbench.asr.counts import Counts
from earbench.documents.base import Document, Submission


class Pooled(Document):
    items: int
    left_out: int = Field(description="Items whose score failed.")
    counts: Counts
    classes: dict[str, Counts] | None = Field(
        description="By class of phone, if every item was scored with `evidence`."
    )


class PooledMeasure(Document):
    measure: str
    version: str = Field(description="Counts of different models are never pooled.")
    overall: Pooled
    conditions: dict[str, Pooled] = Field(description="Items with no condition are under ''.")


class StudyCounts(Document):
    study: str
    measures: list[PooledMeasure]


class IdentificationQuery(Submission):
    cepstra: Literal["mel", "lp"] = "mel"
    order: int = Field(default=20, ge=4, le=32)
    frame_ms: float = Field(default=30, ge=10, le=64, description="Frames overlap by two thirds.")
    enrol: Literal["reference", "condition"] = Field(
        default="reference",
        description="Enrol on clean speech, or on speech that went through the same condition.",
    )
    enrol_seconds: float = Field(default=60, gt=0, le=3600, description="For each talker.")
    where: list[str] = Field(default=[], description="`tag=value` or `tag!=value`.")


class IdentificationRate(Document):
    tests: int
    correct: int
    rate: float | None = Field(description="Per cent. A silent test counts as wrong.")
    left_out: int = Field(description="Tests that are unreadable, or whose talker is not enrolled.")
    talkers: int = Field(description="How many there were to choose from.")
    by_talker: dict[str, float] = Field(description="The rate of each talker who has a test.")
    sample_rate: int = Field(description="Of the analysis: 8 kHz if the enrolment is narrowband.")


class Enrolment(Document):
    utterances: int
    seconds: float
    test_utterances: int


class Identification(Document):
    study: str
    method: IdentificationQuery
    talkers: dict[str, Enrolment]
    reference: IdentificationRate = Field(description="Clean speech, enrolled and tested.")
    conditions: dict[str, IdentificationRate]
    warnings: list[str]
