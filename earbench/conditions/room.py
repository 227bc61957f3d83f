"""A room, from a measured impulse response or from a reverberation time."""

from pathlib import Path
from typing import Self

import numpy as np
import scipy
from numpy.random import Generator
from pydantic import Field, model_validator

from earbench.audio.arrays import Floats
from earbench.audio.framing import energy
from earbench.conditions.files import read_at
from earbench.conditions.step import Decibels, ExistingPath, Signal, Step, amplitude
from earbench.errors import InputError

# The direct sound is the first to reach this share of the peak, which may be a reflection.
_ARRIVAL_SHARE = 0.25
_DIRECT_MS = 2.5


class Room(Step):
    """Reverberate for a time in seconds (RT60), or with the impulse response in a file.

    `drr` is the direct sound's energy over the reverberation's. The direct sound keeps its place
    and the result keeps the input's power.
    """

    name = "room"
    rt60: float | None = Field(default=None, ge=0.01, le=20)
    file: ExistingPath | None = None
    drr: Decibels | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.rt60 is None) == (self.file is None):
            raise ValueError("give either a reverberation time or a file")
        return self

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        if self.rt60 is not None:
            response, arrival = self._generated(self.rt60, signal, rng), 0
        else:
            assert self.file is not None
            response, arrival = self._measured(self.file, signal)
        heard = scipy.signal.oaconvolve(signal.samples, response)[arrival:][: len(signal.samples)]
        return signal.replaced(heard * np.sqrt(energy(signal.samples) / (energy(heard) or 1)))

    def _generated(self, rt60: float, signal: Signal, rng: Generator) -> Floats:
        """An impulse, then Gaussian noise that falls by 60 dB in `rt60`."""
        seconds = np.arange(signal.count(1000 * rt60)) / signal.rate
        response = rng.standard_normal(len(seconds)) * 10 ** (-3 * seconds / rt60)
        direct = signal.count(_DIRECT_MS)
        response[:direct] = np.arange(direct) == 0
        return _balanced(response, direct, self.drr or 0)

    def _measured(self, file: Path, signal: Signal) -> tuple[Floats, int]:
        response = read_at(file, signal.rate)
        sizes = np.abs(response)
        if not sizes.any():
            raise InputError(f"The impulse response in {file} is silent.")
        first, reach = (
            int(np.argmax(sizes >= _ARRIVAL_SHARE * sizes.max())),
            signal.count(_DIRECT_MS),
        )
        arrival = first + int(sizes[first : first + reach].argmax())
        if self.drr is None:
            return response, arrival
        return _balanced(response, arrival + reach, self.drr), arrival


def _balanced(response: Floats, split: int, drr_db: float) -> Floats:
    direct, late = response[:split], response[split:]
    gain = amplitude(-drr_db) * np.sqrt(energy(direct) / (energy(late) or 1))
    return np.concatenate([direct, gain * late], dtype=np.float32)
