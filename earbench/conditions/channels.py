"""What a network or a terminal does to the waveform."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self

import numpy as np
from numpy.random import Generator
from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from earbench.audio.arrays import Mask
from earbench.conditions.step import Decibels, ExistingPath, Percent, Signal, Step, amplitude
from earbench.errors import InputError
from earbench.files import read_text

_LONGEST_DELAY_MS = 10_000
# A repeated frame is this much weaker than the one before it.
_REPEAT_FADE = 0.7


def _reachable(burst: float, info: ValidationInfo) -> float:
    most = 100 * burst / (burst + 1)
    if info.data.get("loss", 0) > most:
        raise ValueError(f"bursts of {burst:g} frames cannot lose more than {most:.3g}%")
    return burst


Burst = Annotated[float, Field(ge=1, le=1000), AfterValidator(_reachable)]
"""The mean length of a run of lost frames, for a step whose `loss` comes before it."""


def lost_frames(count: int, percent: float, burst: float | None, rng: Generator) -> Mask:
    """Frames lost independently or, given a burst length, by Gilbert's two-state chain."""
    share, draws = percent / 100, rng.random(count)
    lost = draws < share
    if burst is not None:
        after_lost, after_received = 1 - 1 / burst, share / (1 - share) / burst
        for frame in range(1, count):
            lost[frame] = draws[frame] < (after_lost if lost[frame - 1] else after_received)
    return lost


def read_trace(path: Path) -> Mask:
    """A 0 for each frame that came and a 1 for each that was lost, between spaces or commas."""
    try:
        words = read_text(path).replace(",", " ").split()
    except OSError as error:
        raise InputError(f"The loss trace {path} cannot be read: {error}") from error
    stray = next((word for word in words if word not in ("0", "1")), None)
    if stray or not words:
        found = repr(stray[:20]) if stray else "nothing"
        raise InputError(f"The loss trace {path} must hold only 0 and 1, but holds {found}.")
    lost: Mask = np.array(words) == "1"
    return lost


class LosesFrames(Step):
    """A step with the options `loss`, `burst` and `trace`. Each declares them in its own order."""

    if TYPE_CHECKING:
        loss: float
        burst: float | None
        trace: Path | None

    @model_validator(mode="after")
    def _one_pattern(self) -> Self:
        if self.trace and (self.loss or self.burst):
            raise ValueError("give a trace or a percentage of loss, not both")
        return self

    def check(self) -> None:
        super().check()
        if self.trace:
            read_trace(self.trace)

    def lost(self, count: int, rng: Generator) -> Mask:
        """A trace plays from its first frame, and again if it is short."""
        if self.trace:
            return np.resize(read_trace(self.trace), count)
        return lost_frames(count, self.loss, self.burst, rng)


class Loss(LosesFrames):
    """Lose a percentage of frames, or those in a trace; fill with silence or a fading repeat."""

    name = "loss"
    loss: Percent = 0
    burst: Burst | None = None
    frame_ms: float = Field(default=20, ge=1, le=1000)
    fill: Literal["silence", "repeat"] = "silence"
    trace: ExistingPath | None = None

    @model_validator(mode="after")
    def _some_pattern(self) -> Self:
        if not {"loss", "trace"} & self.model_fields_set:
            raise ValueError("give a percentage of loss or a trace")
        return self

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        length = signal.count(self.frame_ms)
        rows = np.pad(signal.samples, (0, -len(signal.samples) % length)).reshape(-1, length)
        for frame in np.flatnonzero(self.lost(len(rows), rng)):
            repeats = self.fill == "repeat" and frame > 0
            rows[frame] = _REPEAT_FADE * rows[frame - 1] if repeats else 0
        return signal.replaced(rows.ravel())


class Clip(Step):
    """Cut off the peaks above a level in dBov."""

    name = "clip"
    dbov: float = Field(ge=-100, le=0)

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        limit = amplitude(self.dbov)
        return signal.replaced(np.clip(signal.samples, -limit, limit))


class Echo(Step):
    """Add one echo, `loss_db` weaker than the speech."""

    name = "echo"
    ms: float = Field(gt=0, le=_LONGEST_DELAY_MS)
    loss_db: Decibels = Field(default=10, ge=0)

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        late = np.pad(signal.samples, (signal.count(self.ms), 0))[: len(signal.samples)]
        return signal.replaced(signal.samples + amplitude(-self.loss_db) * late)


class Delay(Step):
    """Put silence in front, or cut the start if negative."""

    name = "delay"
    ms: float = Field(ge=-_LONGEST_DELAY_MS, le=_LONGEST_DELAY_MS)

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        return _shifted_from(signal, 0, signal.count(self.ms))


class Jump(Step):
    """Change the delay once, as a jitter buffer does, at a time in seconds or a random one.

    A positive jump puts silence in, and a negative one drops audio.
    """

    name = "jump"
    ms: float = Field(ge=-_LONGEST_DELAY_MS, le=_LONGEST_DELAY_MS)
    at: float | None = Field(default=None, ge=0, le=1e6)

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        if self.at is None:
            start = round(rng.uniform(0.2, 0.8) * len(signal.samples))
        else:
            start = signal.count(1000 * self.at)
        return _shifted_from(signal, start, signal.count(self.ms))


def _shifted_from(signal: Signal, start: int, shift: int) -> Signal:
    resume = start + max(-shift, 0)
    if resume >= len(signal.samples):
        raise InputError(
            f"The change of delay reaches {resume / signal.rate:g} s, "
            f"but {signal.name} ends at {len(signal.samples) / signal.rate:g} s."
        )
    gap = np.zeros(max(shift, 0), np.float32)
    parts = [signal.samples[:start], gap, signal.samples[resume:]]
    return signal.became(np.concatenate(parts), signal.rate)
