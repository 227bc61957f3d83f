"""Comparisons with a baseline, and series of studies."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from earbench.documents.base import LARGEST_PAGE, Document, Name, Page, Submission

# A policy travels in a URL.
LONGEST_POLICY = 10_000

Verdict = Literal["pass", "regression", "undecided"]
FindingCode = Literal[
    "no_baseline",
    "pin_changed",
    "empty",
    "missing",
    "left_behind",
    "pending",
    "unreadable",
    "unscored",
    "measure_absent",
    "no_measure",
    "unknown_condition",
    "silent",
    "references_differ",
    "options_differ",
    "versions_differ",
]
PolicyText = Annotated[str, StringConstraints(max_length=LONGEST_POLICY)]
"""The content of a gate's TOML file."""


class Run(Document):
    """A study as one point in a codec's history."""

    name: str
    commit: str | None
    branch: str | None
    created_at: datetime


class Criterion(Document):
    """How a measure or a diagnostic is judged."""

    unit: str
    higher_is_better: bool
    margin: float = Field(description="How much worse a mean may get.")
    item_margin: float = Field(description="How much worse a single item may get.")
    floor: float | dict[str, float] | None = None
    ceiling: float | dict[str, float] | None = None
    item_floor: float | None = None
    item_ceiling: float | None = None


class ItemChange(Document):
    item: str
    baseline_item: str
    baseline: float
    candidate: float
    change: float
    broken: bool = Field(description="Whether it fails the gate by itself.")


class Change(Document):
    """One measure on one condition."""

    measure: str
    condition: str | None = Field(description="Null for all of a study's conditions together.")
    n: int = Field(description="The items that were compared.")
    left_out: int = Field(description="The candidate's other items.")
    units: int = Field(description="The independent talkers, references or items among the `n`.")
    baseline: float | None
    candidate: float = Field(description="The mean of the `n` items; of all, if `n` is zero.")
    change: float | None = Field(description="The candidate's mean less the baseline's.")
    interval: tuple[float, float] | None = Field(description="95%, with no correction.")
    p: float | None
    p_adjusted: float | None = Field(description="After Holm's correction over all the changes.")
    verdict: Verdict | Literal["improved", "unpaired"]
    reason: str | None = Field(description="Why it does not pass.")
    worst: list[ItemChange]

    @property
    def explanation(self) -> str:
        where = f" on {self.condition}" if self.condition else ""
        return f"{self.measure}{where}: {self.reason}."


class Finding(Document):
    """Something other than a change in scores that keeps a study from passing."""

    code: FindingCode
    verdict: Verdict = "undecided"
    message: str
    count: int = Field(default=0, description="How many items it concerns.")
    items: list[str] = Field(default=[], description="The first few.")


class RatePoint(Document):
    bitrate: float
    quality: float


class RateQuality(Document):
    measure: str
    codec: str | None = Field(description="The `codec` tag of the items.")
    baseline: list[RatePoint]
    candidate: list[RatePoint]
    bd_rate_percent: float | None = Field(description="Negative: fewer bits for equal quality.")
    reason: str | None = Field(description="Why there is no delta rate.")


class Comparison(Document):
    verdict: Verdict
    summary: str
    study: Run
    baseline: Run | None
    paired: int = Field(description="The items that both studies have.")
    findings: list[Finding]
    notes: list[str]
    measures: dict[str, Criterion]
    changes: list[Change]
    rate_quality: list[RateQuality]


class Series(Document):
    name: str
    studies: int
    latest_at: datetime
    trunk: str | None = Field(description="Null until decided. A policy's `trunk` overrides it.")
    pinned: str | None = Field(description="The study that is its fixed baseline.")
    policy: str | None = Field(description="The TOML that applies when a request brings none.")


class PinRequest(Submission):
    study: Name | None = Field(description="Null unpins.")
    unpin: Name | None = Field(
        default=None,
        description="Unpin only if this is the pinned study. Needed for another token's pin.",
    )


class PolicyRequest(Submission):
    policy: PolicyText | None = Field(description="TOML. Null restores the defaults.")


class TrendQuery(Document):
    condition: Name | None = Field(default=None, description="Give its means, not all items'.")
    branch: Name | None = None
    policy: PolicyText | None = Field(default=None, description="Default: the series' own.")
    offset: int = Field(default=0, ge=0, le=10**9)
    limit: int = Field(default=100, ge=1, le=LARGEST_PAGE)


class TrendPoint(Document):
    study: str
    commit: str | None
    branch: str | None
    created_at: datetime
    baseline: str | None
    verdict: Verdict
    summary: str
    accepted: bool = Field(description="Whether it is, or was, pinned.")
    means: dict[str, float] = Field(description="Of each gated measure and diagnostic.")
    versions: dict[str, list[str]] = Field(description="Only equal versions are comparable.")


class Trend(Page[TrendPoint]):
    """Newest first."""

    series: Series
    conditions: list[str] = Field(description="Those of the studies on this page.")
    drift: Comparison | None = Field(
        description="The newest study that passed against the last one pinned, else the first. "
        "It shows small losses that add up. On the first page only."
    )
