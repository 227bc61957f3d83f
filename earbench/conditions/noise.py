"""Noise that follows the speech, noise that is added to it, and a second talker."""

from dataclasses import replace
from pathlib import Path
from typing import Literal, Self

import numpy as np
import scipy
from numpy.random import Generator
from pydantic import model_validator

from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import frames, hann
from earbench.audio.spectra import decibels, power_blocks
from earbench.conditions import filters
from earbench.conditions.files import read_at
from earbench.conditions.step import (
    NARROWBAND,
    WIDEBAND,
    Decibels,
    ExistingPath,
    Signal,
    Step,
    amplitude,
)
from earbench.errors import InputError

_DC_REMOVAL: filters.Response = {0: filters.STOP, 20: 0}
_MNRU_BANDS: dict[str, tuple[int, filters.Response]] = {
    "nb": (NARROWBAND, {3400: 0, 3700: filters.STOP}),
    "wb": (WIDEBAND, {7000: 0, 7400: filters.STOP}),
}
# Coloured noise stops here, or most of its power would be too low to hear.
_LOWEST_HZ = 50


class Mnru(Step):
    """Modulated noise (P.810) at Q dB. The band, nb or wb, follows the rate unless given.

    y = (x + g x n) * h, with n white and Gaussian. Q holds at the output, as it does in the G.191
    library, so g makes up for the noise that the low-pass h removes.
    """

    name = "mnru"
    q: Decibels
    band: Literal["nb", "wb"] | None = None

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        if self.band == "wb" and signal.rate < WIDEBAND:
            # Going back to the signal's rate would remove noise, and raise Q by up to 2.5 dB.
            raise InputError(
                f"The wideband MNRU needs {WIDEBAND} Hz or more, and {signal.name} is at "
                f"{signal.rate} Hz. Use the band nb, or put resample:{WIDEBAND} first."
            )
        rate, response = _MNRU_BANDS[self.band or ("wb" if signal.rate >= WIDEBAND else "nb")]
        speech = filters.filtered(signal.at(rate), rate, _DC_REMOVAL)
        passed = np.mean(filters.gains(response, np.linspace(0, rate / 2, 1000)) ** 2)
        carrier = rng.standard_normal(len(speech), np.float32)
        modulated = speech * (1 + amplitude(-self.q) / np.sqrt(passed) * carrier)
        return signal.replaced(filters.filtered(modulated, rate, response), rate)


class Noise(Step):
    """Add white, pink, brown or speech-shaped noise, or a file's, at an SNR in dB.

    The SNR is the speech's active level over the noise's mean power.
    """

    name = "noise"
    snr: Decibels
    colour: Literal["white", "pink", "brown", "speech"] = "white"
    file: ExistingPath | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if {"colour", "file"} <= self.model_fields_set:
            raise ValueError("give a colour or a file, not both")
        return self

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        wanted_db = signal.active_level_db() - self.snr
        noise = _excerpt(self.file, signal, rng) if self.file else self._generated(signal, rng)
        power = np.mean(np.square(noise), dtype=np.float64)
        if power == 0:
            raise InputError(f"The stretch of noise drawn from {self.file} is silent.")
        return _mixed(signal, noise * amplitude(wanted_db - float(decibels(power))))

    def _generated(self, signal: Signal, rng: Generator) -> Samples:
        white = rng.standard_normal(len(signal.samples), np.float32)
        if self.colour == "white":
            return white
        spectrum, hertz = filters.padded_spectrum(white, signal.rate)
        if self.colour == "speech":
            power = _long_term_spectrum(signal, hertz)
        else:
            power = np.maximum(hertz, _LOWEST_HZ) ** (-1 if self.colour == "pink" else -2)
        shaped = scipy.fft.irfft(spectrum * np.sqrt(power) * (hertz >= _LOWEST_HZ))
        return np.asarray(shaped[: len(white)], np.float32)


class Talker(Step):
    """Add a competing talker from a file, with both levels measured while active."""

    name = "talker"
    snr: Decibels
    file: ExistingPath

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        name = f"the stretch drawn from {self.file}"
        other = Signal(_excerpt(self.file, signal, rng), signal.rate, name=name)
        gain = amplitude(signal.active_level_db() - self.snr - other.active_level_db())
        return _mixed(signal, other.samples * gain)


def _mixed(signal: Signal, noise: Samples) -> Signal:
    all_noise = noise if signal.noise is None else signal.noise + noise
    return replace(signal, samples=signal.samples + noise, noise=all_noise)


def _long_term_spectrum(signal: Signal, hertz: Floats) -> Floats:
    length = signal.count(32)
    rows = frames(signal.samples, length, length // 2)
    power = sum(block.sum(axis=0) for block in power_blocks(rows, hann(length), length))
    return np.asarray(np.interp(hertz, np.fft.rfftfreq(length, 1 / signal.rate), power))


def _excerpt(path: Path, signal: Signal, rng: Generator) -> Samples:
    """As much of a file as the signal is long, from a random start. A short file is looped."""
    source = read_at(path, signal.rate)
    spare = len(source) - len(signal.samples)
    start = rng.integers(spare + 1 if spare >= 0 else len(source))
    return source[(start + np.arange(len(signal.samples))) % len(source)]
