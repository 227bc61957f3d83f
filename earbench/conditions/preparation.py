"""Level, rate and band: what an ITU-T processing plan does before the system under test."""

from typing import ClassVar

from numpy.random import Generator
from pydantic import Field

from earbench.audio.recording import MAX_RATE, MIN_RATE
from earbench.conditions import filters
from earbench.conditions.step import Decibels, Signal, Step, amplitude


class Level(Step):
    """Set the active speech level (P.56), in dBov."""

    name = "level"
    dbov: float = Field(default=-26, ge=-100, le=0)

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        return signal.replaced(signal.samples * amplitude(self.dbov - signal.active_level_db()))


class Gain(Step):
    """Amplify, or attenuate if negative."""

    name = "gain"
    db: Decibels

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        return signal.replaced(signal.samples * amplitude(self.db))


class Resample(Step):
    """Change the sample rate, for the rest of the chain and the output."""

    name = "resample"
    rate: int = Field(ge=MIN_RATE, le=MAX_RATE)

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        return signal.became(signal.at(self.rate), self.rate)


class FixedFilter(Step):
    response: ClassVar[filters.Response]

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        return signal.replaced(filters.filtered(signal.samples, signal.rate, self.response))


class P341(FixedFilter):
    """The wideband send filter of P.341, 50 to 7000 Hz."""

    name = "p341"
    response = filters.P341


class Msin(FixedFilter):
    """The mobile station input filter, a high-pass at 195 Hz."""

    name = "msin"
    response = filters.MSIN


class Flat1(FixedFilter):
    """The flat narrowband filter, 100 to 3460 Hz."""

    name = "flat1"
    response = filters.FLAT1


class Telephone(FixedFilter):
    """The telephone band, 3 dB down at 300 and 3400 Hz."""

    name = "telephone"
    response = filters.TELEPHONE


class Potsband(Step):
    """A gentle telephone band, 3 dB down at 300 and 3400 Hz, like VOICEBOX's potsband."""

    name = "potsband"

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        response = filters.potsband(signal.rate)
        return signal.replaced(filters.filtered(signal.samples, signal.rate, response))


class Lowpass(Step):
    """A steep low-pass, as for MUSHRA's anchors at 3500 and 7000 Hz."""

    name = "lowpass"
    hertz: float = Field(ge=500, le=MAX_RATE / 2)

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        response = filters.lowpass(self.hertz)
        return signal.replaced(filters.filtered(signal.samples, signal.rate, response))
