"""What an archive holds. It comes from outside, so everything that is later read is checked."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, AwareDatetime, Field, FiniteFloat, model_validator

from earbench.documents.base import Document, Name, Sha256, Text
from earbench.documents.ratings import Spread
from earbench.documents.studies import Evaluation
from earbench.gate.records import PolicyText
from earbench.scoring.records import Diagnostics, Failure, Options, Score
from earbench.stats.scales import Scale
from earbench.study.analyses.calibration import StoredPredictor

HEADER = "study.json"
ITEMS = "items.jsonl"
AUDIO = "audio/"

Count = Annotated[int, Field(ge=0, lt=2**31)]


class ArchivedPin(Document):
    series: Name
    held: bool
    pinned_by: str | None

    is_current: bool
    """Whether the study still has the audio that was accepted."""


class ArchivedSubmission(Document):
    """A batch that brought items. A later one that repeats it leaves its other items behind."""

    measures: list[Name] | None


class Header(Document):
    format: Literal["earbench-study-1"] = "earbench-study-1"
    series: Name | None
    commit: Name | None
    branch: Name | None
    created_at: AwareDatetime
    directions: dict[Name, bool] | None = None
    predictors: tuple[StoredPredictor, ...] = ()
    trunk: Name | None = None
    policy: PolicyText | None = None
    study_policy: PolicyText | None = None
    pins: tuple[ArchivedPin, ...] = ()

    submissions: tuple[ArchivedSubmission, ...] | None = None
    """Release 0.1.0 kept none. Its items count as one submission, but for the posted ones."""


def _check_rest(rest: dict[Any, Any]) -> dict[Any, Any]:
    Score.model_validate(rest)
    return rest


_Rest = Annotated[dict[Literal["error", "details", "warnings"], Any], AfterValidator(_check_rest)]


class ArchivedScore(Document):
    measure: Name
    origin: Literal["computed", "imported"]
    value: FiniteFloat | None
    version: str | None
    rest: _Rest | None


class _OnAScale(Document):
    scale: Scale
    panel: str

    def check(self, value: float) -> Self:
        if not self.scale.holds(value):
            raise ValueError(f"{value:g} is outside {self.scale.describe()}")
        return self


class ArchivedRating(_OnAScale):
    mos: float
    std: Spread | None
    votes: Count | None
    ci95: Spread | None
    from_votes: bool
    rated_audio: Sha256 | None = None

    @model_validator(mode="after")
    def _fits(self) -> Self:
        return self.check(self.mos)


class ArchivedVote(_OnAScale):
    listener: str
    value: float
    delivery: Count
    vote_trial: Count | None = None
    vote_order: Count | None = None
    vote_time: float | None = Field(default=None, ge=0, lt=2**35)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        return self.check(self.value)


class ArchivedEvaluation(Document):
    reference: Sha256 | None
    degraded: Sha256
    document: Evaluation


class ArchivedItem(Document):
    name: Name
    condition: Name | None
    tags: dict[Text, Text]
    reference: Sha256 | None
    degraded: Sha256 | None
    reference_name: str | None
    degraded_name: str | None
    options: Options | None
    left_behind: bool
    diagnostics: Diagnostics | None
    warnings: list[str] | None
    error: Failure | None

    @model_validator(mode="after")
    def _pair_is_whole(self) -> Self:
        has_audio = self.degraded is not None
        if (self.options is not None) != has_audio or (self.reference and not has_audio):
            raise ValueError("degraded and options go together, and a reference needs both")
        return self


class Line(Document):
    """One line of `items.jsonl`: an item and the rows that belong to it."""

    item: ArchivedItem
    scores: list[ArchivedScore]
    ratings: list[ArchivedRating]
    votes: list[ArchivedVote]
    evaluations: list[ArchivedEvaluation]

    submission: Count | None = None
    """Its place among the header's."""

    @property
    def audio(self) -> set[str]:
        pairs: list[ArchivedItem | ArchivedEvaluation] = [self.item, *self.evaluations]
        return {sha256 for pair in pairs for sha256 in (pair.reference, pair.degraded) if sha256}
