"""A trial, and what an answer to it means."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic import Field

from earbench.documents.base import Document
from earbench.documents.listening import Stage
from earbench.errors import InputError
from earbench.listening.material import Source
from earbench.listening.sound import MOST_BEEPS, Sound
from earbench.stats.scales import Scale
from earbench.stats.screening import MOST_MISSED

CONTROLS = {"reference": "hidden reference", "anchor35": "anchor35", "anchor70": "anchor70"}
"""The conditions of the items that MUSHRA adds to a study."""

_MOST_MISSED_CHECKS = 0.2


class Signal(Document):
    source: Source
    sound: Sound = "degraded"
    beeps: int = 0
    is_rated: bool = False


class Ballot(NamedTuple):
    """One vote. `order` is its signal's place among those of the trial, or its question's."""

    item: str
    condition: str
    is_old: bool
    is_control: bool
    scale: Scale
    value: int
    order: int


class Trial(Document):
    """Never sent to a listener."""

    stage: Stage
    place: int = 1
    of: int = 1
    signals: list[Signal] = Field(default=[])
    questions: list[str] = Field(default=[])
    ears: list[int] = Field(default=[])

    right: dict[int, tuple[int, int]] = Field(default={})
    """For a check: by their place in the answer, the lowest and highest values that pass."""

    unit: int | None = None
    sentence: str = ""
    tags: dict[str, str] = Field(default={})

    @property
    def is_mushra(self) -> bool:
        return self.questions == [Scale.MUSHRA]

    def check_answer(self, values: Sequence[int]) -> None:
        asked = self.questions * (len(self.signals) - 1 if self.is_mushra else 1)
        if len(values) != len(asked):
            raise InputError(f"This trial takes {len(asked)} values, not {len(values)}.")
        for question, value in zip(asked, values, strict=True):
            low, high = (0, MOST_BEEPS) if self.stage == "ears" else Scale(question).bounds
            if not low <= value <= high:
                raise InputError(f"{value} is not from {low:g} to {high:g}.")
        if self.stage == "ears" and not self.is_passed(values):
            raise InputError("Those are not the beeps that were played.", code="wrong_ears")
        if self.stage == "practice" and not self.is_passed(values):
            raise InputError("That is not the number of beeps.", code="wrong_count")

    def is_passed(self, values: Sequence[int]) -> bool:
        return all(low <= values[place] <= high for place, (low, high) in self.right.items())

    def ballots(self, values: Sequence[int]) -> Iterator[Ballot]:
        """A CCR answer rates the second sample, so its sign flips if the rated one came first."""
        for place, signal in enumerate(self.signals):
            if not signal.is_rated:
                continue
            if self.is_mushra:
                yield self._ballot(signal, Scale.MUSHRA, values[place - 1], place)
            elif len(self.signals) == 2:
                value = values[0] if place else -values[0]
                yield self._ballot(signal, Scale(self.questions[0]), value, place + 1)
            else:
                for order, (scale, value) in enumerate(zip(self.questions, values, strict=True), 1):
                    yield self._ballot(signal, Scale(scale), value, order)

    def _ballot(self, signal: Signal, scale: Scale, value: int, order: int) -> Ballot:
        if control := CONTROLS.get(signal.sound):
            return Ballot(f"{control}/{self.sentence}", control, False, True, scale, value, order)
        source = signal.source
        return Ballot(source.item, source.condition, source.is_old, False, scale, value, order)


def fails_screening(missed: int, met: int, *, is_mushra: bool) -> bool:
    """On the checks so far, so that someone who leaves early is judged too."""
    return missed > met * (MOST_MISSED if is_mushra else _MOST_MISSED_CHECKS)
