"""The choices that analyses offer. Light to import, so that clients can name them."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from earbench.stats.scales import Scale

Level = Literal["item", "condition"]
MappingKind = Literal["none", "linear", "cubic"]
Curve = Literal["linear", "cubic"]
Correction = Literal["holm", "none"]
Screening = Literal["none", "bs1534", "bt500", "bt500_literal"]
# What an import does about stored votes. "check" tells a repeated table from new votes, or refuses.
Existing = Literal["check", "add", "replace"]
Format = Literal["json", "csv", "markdown", "latex", "text"]
Texts = Annotated[list[str], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]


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
        default=None, description="Its condition, for bs1534. Default: the one called reference."
    )
    remove_bias: bool = Field(default=False, description="Subtract each listener's bias (P.913).")

    @property
    def changes_votes(self) -> bool:
        return self.screening != "none" or self.remove_bias
