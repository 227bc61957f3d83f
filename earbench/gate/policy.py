"""A gate's TOML file: which measures are judged, and how strictly."""

import difflib
import tomllib
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, ValidationError

from earbench.errors import InputError, explain_faults
from earbench.gate.columns import DIAGNOSTICS, QUALITY, sub_scores
from earbench.gate.facts import FACTS
from earbench.gate.records import Criterion
from earbench.scoring.catalogue import catalogue
from earbench.study.scores import measure_in

_LEAST_SEVERITY = 0.35


class _Table(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", strict=True, allow_inf_nan=False, defer_build=True
    )


class Entry(_Table):
    """What the file says of one measure. The fields but `gate` are those of a `Criterion`."""

    gate: bool = True
    higher_is_better: bool | None = None
    margin: NonNegativeFloat | None = None
    item_margin: NonNegativeFloat | None = None
    percent: bool | None = None
    floor: float | dict[str, float] | None = None
    ceiling: float | dict[str, float] | None = None
    item_floor: float | None = None
    item_ceiling: float | None = None


class Policy(_Table):
    defaults: bool = True
    chance: bool = True
    alpha: float = Field(default=0.01, gt=0, lt=1)
    event_severity: float | None = Field(default=None, gt=0, le=1)
    resolution: NonNegativeFloat = 0.5
    trunk: str | None = None
    measures: dict[str, Entry] = Field(default={}, max_length=100)

    @classmethod
    def parse(cls, toml: str | None) -> Self:
        try:
            policy = cls.model_validate(tomllib.loads(toml or ""))
        except tomllib.TOMLDecodeError as error:
            raise _refusal(f"it is not TOML: {error}") from None
        except RecursionError:
            raise _refusal("its values are nested too deeply") from None
        except ValidationError as error:
            raise _refusal(explain_faults(error.errors())) from None
        for name in policy.measures:
            policy.criterion(name)
        return policy

    @property
    def least_severity(self) -> float:
        """Of a new event that fails. No event reaches 1."""
        return self.event_severity or (_LEAST_SEVERITY if self.defaults else 1)

    def demands(self, name: str) -> bool:
        return name in self.measures and self.measures[name].gate

    def allows(self, name: str) -> bool:
        return name not in self.measures or self.measures[name].gate

    def criterion(self, name: str) -> Criterion:
        if name not in self.measures and (usual := _usual_criterion(name)):
            return usual
        entry = self.measures.get(name, Entry())
        given = entry.model_dump(exclude={"gate"}, exclude_none=True)
        has_margins = {"margin", "item_margin"} <= given.keys()
        # A score from elsewhere may have a fact's name, such as `delay`.
        if has_margins and "higher_is_better" in given and measure_in(name) not in catalogue():
            return Criterion(unit="", **given)
        if usual := _usual_criterion(name):
            if entry.higher_is_better not in (None, usual.higher_is_better):
                raise _refusal(f"measures.{name}: higher_is_better is fixed for this measure")
            return usual.model_copy(update=given)
        if name in DIAGNOSTICS:
            if not has_margins:
                raise _refusal(f"measures.{name}: a diagnostic needs margin and item_margin")
            return Criterion(unit="", higher_is_better=None, **given)
        names = [*catalogue(), *FACTS, *sub_scores(), *DIAGNOSTICS]
        near = difflib.get_close_matches(name[:64].lower(), names)
        hint = f" (did you mean {' or '.join(near)}?)" if near else ""
        raise _refusal(
            f"there is no measure named {name!r}{hint}. "
            "A score from elsewhere needs higher_is_better, margin and item_margin"
        )


def _usual_criterion(name: str) -> Criterion | None:
    measure = catalogue().get(QUALITY if name in sub_scores() else measure_in(name))
    if measure is None:
        return FACTS[name].criterion if name in FACTS else None
    margin, item_margin = measure.gate_margins
    return Criterion(
        unit=measure.unit,
        higher_is_better=measure.higher_is_better,
        margin=margin,
        item_margin=item_margin,
    )


def _refusal(cause: str) -> InputError:
    return InputError(f"The gate's policy is wrong: {cause}.", code="invalid_policy")
