"""The choices that analyses offer. Light to import, so that clients can name them."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from earbench.stats.scales import Scale

Level = Literal["item", "condition"]
MappingKind = Literal["none", "linear", "cubic"]
Curve = Literal["linear", "cubic"]
Correction = Literal["holm", "none"]
# Whether a verdict holds for other listeners, or for other listeners and other talkers.
Over = Literal["listeners", "talkers"]
Screening = Literal["none", "bs1534", "bt500", "bt500_literal"]
# What an import does about stored votes. "check" tells a repeated table from new votes, or refuses.
Existing = Literal["check", "add", "replace"]
Format = Literal["json", "csv", "markdown", "latex", "text"]


def listed(given: object) -> object:
    """One value stands for a list of one."""
    return [given] if isinstance(given, str | int | float) else given


Texts = Annotated[list[str], BeforeValidator(listed)]

_REQUIREMENTS = {"bt": "better", "betterthan": "better", ">": "better"} | dict.fromkeys(
    ("nwt", "notworse", "notworsethan", ">=", "≥"), "not worse"
)


def _requirement(text: object) -> object:
    letters = re.sub(r"[\s_.-]", "", str(text).lower())
    return _REQUIREMENTS.get(letters, letters)


def _percent(level: float) -> float:
    """A spreadsheet holds 95% as 0.95."""
    percent = round(100 * level, 6) if level < 1 else level
    if not 80 <= percent < 100:
        raise ValueError(f"a level of confidence is from 80 to under 100, not {level:g}")
    return percent


Requirement = Annotated[Literal["better", "not worse"], BeforeValidator(_requirement)]
Confidence = Annotated[float, AfterValidator(_percent)]


class Selection(BaseModel):
    """Which items and which ratings an analysis takes."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    scale: Scale | None = Field(default=None, description="Default: the study's main scale.")
    panel: str | None = Field(default=None, description="Default: all panels, pooled.")
    where: Texts = Field(
        default=[],
        max_length=200,
        description="`tag=value` or `tag!=value`, also on `condition` and `item`. Repeatable.",
    )
    screening: Screening = Field(default="none", description="Leave out unreliable listeners.")
    hidden_reference: str | None = Field(
        default=None, description="The hidden reference's condition. Default: reference."
    )
    mid_anchor: str | None = Field(
        default=None, description="The 7 kHz anchor's condition. Default: by name, as anchor70."
    )
    anchors: Texts = Field(
        default=[], max_length=200, description="Conditions that are anchors, whatever their names."
    )
    keep_controls: bool = Field(
        default=False, description="Judge measures on the hidden reference and anchors too."
    )
    pair_by: Texts = Field(
        default=[],
        max_length=20,
        description="The tags that name an item's sentence, or `none`. Default: those found.",
    )
    remove_bias: bool = Field(default=False, description="Subtract each listener's bias (P.913).")

    @property
    def changes_votes(self) -> bool:
        return self.screening != "none" or self.remove_bias
