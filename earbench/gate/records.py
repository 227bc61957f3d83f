"""Comparisons with a baseline, and series of studies."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StringConstraints, computed_field

from earbench.documents.base import LARGEST_PAGE, Document, Name, Page, Submission
from earbench.scoring.events import Event

# A policy travels in a URL.
LONGEST_POLICY = 10_000
MOST_NAMED = 1000

Verdict = Literal["pass", "regression", "undecided"]
Role = Literal["leads", "gated", "fact", "informs"]
Rule = Literal["mean", "item", "limit", "chance", "doubt", "listeners"]
FindingCode = Literal[
    "new_event",
    "creep",
    "listeners",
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
OPENINGS: dict[Verdict, str] = {
    "regression": "Regression.",
    "undecided": "Undecided.",
    "pass": "Pass.",
}


class Run(Document):
    """A study as one point in a codec's history."""

    name: str
    commit: str | None
    branch: str | None
    created_at: datetime


class Criterion(Document):
    """How a measure or a fact is judged."""

    role: Role = Field(
        default="gated",
        description="`leads` says whether it sounds worse, and `gated` was named by the policy. "
        "A `fact` is something that a build must keep.",
    )
    unit: str
    higher_is_better: bool | None = Field(description="Null if any change is for the worse.")
    margin: float = Field(description="How much worse a mean may get.")
    item_margin: float = Field(description="How much worse a single item may get.")
    percent: bool = Field(default=False, description="Whether margins are in % of the baseline.")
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
    worse: int = Field(description="The items that lost more than a tenth of the margin.")
    better: int
    baseline: float | None
    candidate: float = Field(description="The mean of the `n` items; of all, if `n` is zero.")
    change: float | None = Field(description="The candidate's mean less the baseline's.")
    interval: tuple[float, float] | None = Field(description="95%, with no correction.")
    p: float | None = Field(description="On the items that changed.")
    p_adjusted: float | None = Field(description="After Holm's correction over the conditions.")
    verdict: Verdict | Literal["improved", "unpaired", "informs"]
    rule: Rule | None = Field(description="The one that keeps it from passing.")
    reason: str | None = Field(description="Why it does not pass.")
    worst: list[ItemChange]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def explanation(self) -> str:
        """The reason as a sentence. Empty if it passes."""
        where = f" on {self.condition}" if self.condition else ""
        return f"{self.measure}{where}: {self.reason}." if self.reason else ""


class Finding(Document):
    """Something other than a change in scores that keeps a study from passing."""

    code: FindingCode
    verdict: Verdict = "undecided"
    message: str
    count: int = Field(default=0, description="How many items it concerns.")
    items: list[str] = Field(default=[], description=f"The first {MOST_NAMED:,}.")


class WorseItem(Document):
    item: str
    baseline_item: str | None
    condition: str | None
    broken: bool = Field(description="Whether it fails the gate by itself.")
    reason: str
    events: list[Event] = Field(description="Those that the baseline lacks, the worst first.")
    has_audio: bool = Field(description="Whether both builds have a recording of it.")


class Listened(Document):
    """What a listening test of the two builds says of one condition."""

    test: str
    condition: str | None = Field(description="Null for the whole test.")
    scale: str
    listeners: int
    planned: int
    change: float | None = Field(description="The candidate's rating less the baseline's.")
    interval: tuple[float, float] | None
    verdict: Verdict | None = Field(description="Null until the planned number have listened.")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def explanation(self) -> str:
        test = f"Listening test {self.test}{f' on {self.condition}' if self.condition else ''}"
        if self.verdict is None:
            return f"{test}: {self.listeners} of {self.planned} listeners so far."
        figures = "" if self.change is None else f", {self.change:+z.2f} {self.scale.upper()}"
        if self.interval:
            figures += " [{:+z.2f}, {:+z.2f}]".format(*self.interval)
        return f"{test}: {self.verdict}{figures}, from {self.listeners} listeners."


class RatePoint(Document):
    bitrate: float = Field(description="In kbit/s.")
    quality: float


class RateQuality(Document):
    measure: str
    codec: str | None = Field(description="The `codec` tag of the items.")
    sentences: int = Field(description="Those that every point has, which alone are averaged.")
    baseline: list[RatePoint]
    candidate: list[RatePoint]
    bd_rate_percent: float | None = Field(description="Negative: fewer bits for equal quality.")
    interval: tuple[float, float] | None = Field(description="95%, over the sentences.")
    reason: str | None = Field(description="Why there is no delta rate.")


class Comparison(Document):
    verdict: Verdict
    summary: str
    next_step: str | None = Field(description="The command that has listeners settle it.")
    study: Run
    baseline: Run | None
    paired: int = Field(description="The items that both studies have.")
    identical: int = Field(description="Those among them whose files are the same, byte for byte.")
    findings: list[Finding]
    worst: list[WorseItem] = Field(description="The broken items, then those that lost most.")
    more_worst: int = Field(description="How many more got worse.")
    more_worst_items: list[str] = Field(
        default=[], description=f"The first {MOST_NAMED:,} of them."
    )
    notes: list[str]
    measures: dict[str, Criterion]
    changes: list[Change]
    listened: list[Listened]
    rate_quality: list[RateQuality]

    # The reports are built on this class, so they are imported late.

    def __str__(self) -> str:
        from earbench.gate.reports import as_text

        return as_text(self).rstrip()

    def _repr_html_(self) -> str:
        from earbench.gate.reports import as_html

        return as_html(self)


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
    # FastAPI warns of a parameter that is built on first use.
    model_config = ConfigDict(defer_build=False)

    condition: Name | None = Field(default=None, description="Give its means, not all items'.")
    branch: Name | None = None
    policy: PolicyText | None = Field(default=None, description="Default: each study's own.")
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
    starts_series: bool = Field(
        description="Whether it is undecided only because it has no baseline."
    )
    has_own_policy: bool = Field(
        description="Whether `earbench compare` last judged it under a policy of its own."
    )
    accepted: bool = Field(description="Whether it is, or was, pinned.")
    means: dict[str, float] = Field(description="Of each measure and fact in its comparison.")
    versions: dict[str, list[str]] = Field(description="Only equal versions are comparable.")


class Trend(Page[TrendPoint]):
    """Newest first."""

    series: Series
    conditions: list[str] = Field(description="Those of the studies on this page.")
    branches: list[str] = Field(default=[], description="Those of the whole series, newest first.")
    measures: dict[str, Criterion]
    shown: list[str] = Field(description="The measures, and the facts that moved on this page.")
    drift: Comparison | None = Field(
        description="The trunk's newest study against the last one pinned, else the first. "
        "It shows small losses that add up. On the first page only."
    )
