"""What a step is, and the signal that passes from one to the next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, ClassVar

import numpy as np
from numpy.random import Generator
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo

from earbench.audio.arrays import Floats, Samples
from earbench.audio.level import active_level
from earbench.audio.resample import resample
from earbench.errors import InputError

NARROWBAND = 8_000
WIDEBAND = 16_000


@dataclass(frozen=True, eq=False)
class Signal:
    """Mono audio with full scale at 1."""

    samples: Samples
    rate: int
    noise: Samples | None = None
    """The part of `samples` that the steps just before added. Only ideal masks may look at it."""

    name: str = "the signal"
    """What messages call it."""

    def at(self, rate: int) -> Samples:
        return resample(self.samples, self.rate, rate)

    def replaced(self, samples: Floats, rate: int | None = None) -> "Signal":
        """Processed `samples`, brought back from their working rate to this rate and length."""
        back = resample(samples.astype(np.float32, copy=False), rate or self.rate, self.rate)
        back = back[: len(self.samples)]
        return self.became(np.pad(back, (0, len(self.samples) - len(back))), self.rate)

    def became(self, samples: Samples, rate: int) -> "Signal":
        """Processed `samples` that keep their own rate and length."""
        return replace(self, samples=samples, rate=rate, noise=None)

    def count(self, milliseconds: float) -> int:
        """The number of samples in a stretch of time."""
        return round(milliseconds * self.rate / 1000)

    def active_level_db(self) -> float:
        level = active_level(self.samples, self.rate)
        if level is None:
            raise InputError(f"There is no level to measure: {self.name} is silent.", code="silent")
        return level.level_db


class Step(BaseModel):
    """One stage of a chain. Its fields are its options, in the order that a chain gives them.

    The first line of a step's docstring is its entry in `earbench steps`.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    name: ClassVar[str]

    @property
    def runs_alone(self) -> bool:
        """Whether it could disturb another such step that ran at the same time."""
        return False

    def check(self) -> None:
        """Raise if this machine cannot run the step. Called before any audio is processed."""

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        raise NotImplementedError

    def apply_all(self, signals: Sequence[Signal], rngs: Sequence[Generator]) -> list[Signal]:
        """The same for several signals, which lets a step pay its start-up cost once."""
        return [self.apply(signal, rng) for signal, rng in zip(signals, rngs, strict=True)]


def _local(path: Path, info: ValidationInfo) -> Path:
    """The validation context is the folder that relative paths start from."""
    return Path(info.context or ".") / path.expanduser()


def _existing(path: Path) -> Path:
    if not path.exists():
        raise ValueError(f"there is no such file or folder as {path}")
    return path


LocalPath = Annotated[Path, AfterValidator(_local)]
ExistingPath = Annotated[LocalPath, AfterValidator(_existing)]
Decibels = Annotated[float, Field(ge=-200, le=200)]
Percent = Annotated[float, Field(ge=0, le=100)]


def amplitude(decibels: float) -> float:
    return float(10 ** (decibels / 20))
