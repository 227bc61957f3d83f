"""Listening tests that earbench runs: what the experimenter asks for, and what a listener gets."""

from datetime import datetime
from enum import IntEnum
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from earbench.documents.base import Document, Name, Submission, Text
from earbench.stats.scales import Scale

MOST_LISTENERS = 10_000

Method = Literal["acr", "dcr", "ccr", "p835", "mushra"]
Stage = Literal["level", "ears", "practice", "rating"]
ShortName = Annotated[Name, Field(max_length=100)]
# A count inside this pattern would take 40 ms to compile, in every command.
Participant = Annotated[str, StringConstraints(pattern=r"^[\w .'@+-]+$", max_length=100)]
Wording = Annotated[Text, Field(min_length=1, max_length=20_000)]


class PlayingRate(IntEnum):
    """The first suits any device whose own rate is not listed."""

    STUDIO = 48_000
    COMPACT_DISC = 44_100


class ScaleWording(Submission):
    question: Wording | None = None
    labels: list[ShortName] | None = Field(default=None, description="The best first.")


class ListeningSettings(Submission):
    """A test's TOML file has the same fields."""

    study: Name
    method: Method
    baseline: Name | None = Field(default=None, description="The old build: a study or a series.")
    conditions: list[Name] = Field(default=[], max_length=1000, description="Default: all.")
    pick: Literal["random", "disagreement"] = Field(
        default="random", description="`disagreement` takes the sentences that measures dispute."
    )
    sentences: int | None = Field(default=None, ge=1, le=10**6, description="Default: all.")
    minutes: float = Field(default=15, gt=0, le=60, description="The most for one listener.")
    difference: float | None = Field(
        default=None,
        gt=0,
        le=100,
        description="The smallest that matters. Default: 0.3, or 7.5 in MUSHRA.",
    )
    listeners: int | None = Field(
        default=None, ge=2, le=MOST_LISTENERS, description="Default: what `difference` needs."
    )
    most_listeners: int | None = Field(default=None, ge=1, le=MOST_LISTENERS)
    training: int | None = Field(default=None, ge=0, le=20, description="Practice trials.")
    checks: int | None = Field(default=None, ge=0, le=40, description="Gold and trapping trials.")
    both_ears: bool = Field(default=True, description="Whether headphones are checked for.")
    panel: ShortName | None = Field(default=None, description="Default: the test's name.")
    completion_code: ShortName | None = None
    language: str = Field(default="en", pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8}){0,4}$")
    title: ShortName | None = None
    instructions: Wording | None = None
    consent: Wording | None = None
    scales: dict[Scale, ScaleWording] = Field(default={})
    text: dict[str, Wording] = Field(default={}, description="The page's other words, by key.")

    @model_validator(mode="after")
    def _baseline_needs_a_fair_sample(self) -> Self:
        if self.baseline and (self.pick != "random" or self.sentences):
            raise ValueError(
                "a verdict on a baseline draws on all the changed items: leave out `pick` and "
                "`sentences`"
            )
        return self


class Plan(Document):
    panel: str = Field(description="Under which the votes are stored.")
    conditions: int
    sentences: int
    items: int
    trials: int = Field(description="For one listener, with the hidden checks.")
    minutes: float
    listeners: int = Field(description="How many must finish, and pass the checks.")
    most_listeners: int
    difference: float
    summary: str
    notes: list[str]


class ListeningTest(Document):
    name: str
    study: str
    baseline: str | None
    method: Method
    created_at: datetime
    closed_at: datetime | None
    plan: Plan


class Invitation(ListeningTest):
    """Each link is relative to the service's address."""

    link: str
    try_link: str = Field(description="Gives the same test, and stores no vote.")


class Choice(Document):
    value: int
    label: str


class Question(Document):
    text: str
    lowest: int
    highest: int
    choices: list[Choice] = Field(description="The best first. In MUSHRA, the scale's five bands.")


class Welcome(Document):
    """All of the page's words, and how to read its audio."""

    method: Method
    is_try_out: bool
    language: str
    text: dict[str, str]
    questions: dict[str, Question]
    rates: list[PlayingRate] = Field(description="Those at which its audio can be had.")


class Arrival(Submission):
    participant: Participant | None = Field(
        default=None, description="The id that a crowd platform put in the link."
    )


class TrialView(Document):
    """A trial as its listener may know it. A hidden check looks like any other."""

    number: int
    stage: Stage
    place: int = Field(description="Among the trials of its stage, from 1.")
    of: int
    signals: int
    channels: int
    questions: list[str]
    hint: str | None


class Progress(Document):
    listener: str | None = Field(description="The name on their votes. Null in a try-out.")
    trial: TrialView | None = Field(description="The next one. Null at the end.")
    trials: int
    completion_code: str | None


class Answer(Submission):
    values: list[int] = Field(
        max_length=12, description="One a question; in MUSHRA, one a signal after the reference."
    )
