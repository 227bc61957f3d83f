"""Imports, single ratings, and the request for a predictor."""

from typing import Annotated

from pydantic import BeforeValidator, Field, FiniteFloat

from earbench.documents.base import Document, Name, Submission
from earbench.stats.options import Curve, Existing, Selection
from earbench.stats.scales import Scale

Spread = Annotated[FiniteFloat, Field(ge=0, le=1000)]


class ImportOptions(Submission):
    scale: Scale | None = Field(default=None, description="Of `mos` and `vote`. Default: inferred.")
    column: list[str] = Field(
        default=[],
        description="`HEADER=ROLE`, such as `userid=listener` or `comment=ignore`. Repeatable.",
    )
    wide: str | None = Field(
        default=None, description="The columns that each hold votes, as patterns such as `L*`."
    )
    sheet: str | None = Field(default=None, description="The sheet to read from an xlsx file.")
    higher_is_better: list[str] = Field(
        default=[], description="Columns of scores whose direction earbench does not know."
    )
    lower_is_better: list[str] = Field(default=[], description="As `higher_is_better`.")
    existing: Existing = Field(
        default="check",
        description="`check` skips votes that were imported before, and refuses if in doubt. "
        "`add` adds every vote. `replace` first deletes the stored votes on the table's items.",
    )
    dry_run: bool = Field(default=False, description="Check and report, but store nothing.")
    dry_run_if_replacing: bool = Field(
        default=False, description="Store the table only if it replaces no stored value."
    )


class Imported(Document):
    study: str
    table: str
    dry_run: bool
    layout: str = Field(examples=["long", "wide", "p808", "webmushra"])
    rows: int
    columns: dict[str, str] = Field(description="How each header was taken.")
    scales: list[Scale]
    scale_was_inferred: bool
    items: int
    new_items: int
    unrated_items: int = Field(description="Items to which this table gives no rating or vote.")
    ratings: int = Field(description="Mean ratings that were stored as given.")
    votes: int = Field(description="Votes that were stored.")
    votes_replaced: int
    ratings_replaced: int = Field(description="Stored mean ratings that get another value.")
    scores_replaced: int = Field(description="Stored imported scores that get another value.")
    scores: dict[str, int]
    notes: list[str]


class RatingGiven(Submission):
    mos: FiniteFloat = Field(examples=[3.8])
    scale: Scale | None = Field(default=None, description="Default: the study's, else inferred.")
    panel: Name | None = None
    std: Spread | None = None
    votes: int | None = Field(default=None, ge=1, le=10**9)
    ci95: Spread | None = None


class Rating(Document):
    scale: Scale
    panel: Annotated[str | None, BeforeValidator(lambda panel: panel or None)]
    mos: float
    std: float | None
    votes: int | None
    ci95: float | None
    from_votes: bool


class VotesDeleted(Document):
    votes: int


class PredictorRequest(Selection):
    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$", examples=["my-codecs"])
    study: Name = Field(examples=["listening-test"])
    measures: list[str] = Field(min_length=1, max_length=100, examples=[["lsd", "stoi"]])
    group_by: Name = Field(
        default="condition", description="The tag whose groups are left out in turn, to test it."
    )
    mapping: Curve = "linear"
