"""A listener's ear: auditory bands, the threshold of hearing, masking and loudness.

Powers are frames by bands. Once calibrated, 1 is 0 dB SPL. Bands are one ERB wide (Glasberg and
Moore, 1990), and frames last as long at every rate, so a band means the same at every rate.
"""

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import numpy as np

from earbench.audio.alignment import Delay
from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import chunks, excerpt, frames, hann
from earbench.audio.spectra import band_powers, spectrum_blocks
from earbench.scoring.measures.quality.texture import TRAITS, ZONE_BINS, ZONES, texture_of

Moment = TypeVar("Moment", float, Floats)

FRAME_S = 0.032
HOP_S = 0.01
# The bins from 0 to 1.4 kHz, where the ear resolves a voice's harmonics.
RESOLVED_BINS = 46

_FRAMES_AT_ONCE = 512
_LOWEST_HZ = 87
_HIGHEST_HZ = 15_000
# Resamplers and converters differ in what they keep of the last tenth of a band.
_USABLE_SHARE = 0.9
_LOUDNESS_EXPONENT = 0.23
# The faintest level that is heard in each band, with headphones in a quiet room.
_THRESHOLD_DB = {80: 42, 150: 30, 300: 20, 600: 13, 1000: 10, 4000: 8, 8000: 16, 15_000: 36}
_MASKING_DB = 20
_UPWARD_DB_PER_BAND = 8
_DOWNWARD_DB_PER_BAND = 20
_FORWARD_DB_PER_FRAME = 1.9


@dataclass(frozen=True)
class Ear:
    hertz: Floats
    """The centre of each band."""

    threshold: Floats

    def curve(self, points: Mapping[int, float]) -> Floats:
        """A value for each band, from values at a few frequencies."""
        return _interpolated(self.hertz, points)

    def at_bins(self, by_band: Floats) -> Floats:
        """A value for each resolved bin, from one for each band."""
        bins_hz = np.arange(RESOLVED_BINS) / FRAME_S
        return np.asarray(np.interp(bins_hz, self.hertz, by_band), np.float32)

    def per_bin(self, power: Floats) -> Floats:
        """Each resolved bin's part of its band's power."""
        width_hz = 24.7 + 0.108 * self.hertz
        return self.at_bins(power / (width_hz * FRAME_S))

    def loudness(self, power: Floats, masker: Floats | float = 0.0) -> Floats:
        """What `power` adds to each band's loudness, over the threshold and a masker."""
        floor = self.threshold + masker
        added = _compressed(power + floor)
        added -= _compressed(floor)
        return added

    def masked_by(self, power: Floats) -> Floats:
        """The power that a sound hides in the bands around it, and in the 150 ms after it."""
        hidden: Floats = power @ _spreading(len(self.hertz))
        for lag in (1, 2, 4, 8):
            decay = 10 ** (-_FORWARD_DB_PER_FRAME * lag / 10)
            np.maximum(hidden[lag:], decay * hidden[:-lag], out=hidden[lag:])
        return hidden


@dataclass(frozen=True)
class Spectrogram:
    """Powers before calibration."""

    bands: Floats
    bins: Floats
    """The lowest `RESOLVED_BINS` of each frame's spectrum."""

    texture: Floats

    def __getitem__(self, some: slice) -> "Spectrogram":
        return Spectrogram(self.bands[some], self.bins[some], self.texture[some])


@cache
def ear_for(rate: int) -> Ear:
    top = _erb_number(min(_USABLE_SHARE * rate / 2, _HIGHEST_HZ))
    numbers = np.arange(float(_erb_number(_LOWEST_HZ)), float(top) - 0.5)
    hertz = 229 * (10 ** (numbers / 21.4) - 1)
    return Ear(hertz, 10 ** (_interpolated(hertz, _THRESHOLD_DB) / 10))


def spectrogram(samples: Samples, rate: int) -> Spectrogram:
    count = len(frames(samples, _frame_length(rate), _hop(rate)))
    return aligned_spectrogram(samples, rate, Delay.constant(0.0, "off"), count)


def bands_of(samples: Samples, rate: int) -> Floats:
    """A spectrogram's `bands` alone."""
    length = _frame_length(rate)
    rows = frames(samples, length, _hop(rate))
    return band_powers(rows, hann(length, periodic=True), length, _filterbank(rate))


def aligned_spectrogram(samples: Samples, rate: int, delay: Delay, count: int) -> Spectrogram:
    """The frames of a degraded signal that match the reference's first `count`.

    Each is cut from the signal as it came. Splicing the waveform first would put a click, which no
    listener heard, at every change of delay. A skip of over a frame leaves silent frames.
    """
    length, hop = _frame_length(rate), _hop(rate)
    offset = samples.mean()
    result, stop = _silence(count, rate), 0
    for span in delay.spans:
        first = max(frame_at(span.start_s - FRAME_S, rate), stop)
        stop = min(frame_at(span.stop_s, rate), count)
        for some in chunks(stop - first, _FRAMES_AT_ONCE):
            start = (first + some.start) * hop + round(span.delay_s * rate)
            size = (some.stop - some.start - 1) * hop + length
            padded = without_offset(samples, offset, start, start + size)
            _analyse(padded, rate, result[first + some.start : first + some.stop])
    return result


def without_offset(samples: Samples, offset: np.floating, start: int, stop: int) -> Samples:
    """An excerpt. An offset would be a click where the signal meets the silence beyond its ends."""
    inside = samples[max(start, 0) : max(stop, 0)] - offset
    return excerpt(inside, min(start, 0), min(start, 0) + stop - start)


def frame_at(time_s: float, rate: int) -> int:
    """The first frame whose centre is not before a moment, which may be infinitely late."""
    return math.ceil(min(max(time_s - FRAME_S / 2, 0) * rate / _hop(rate), sys.maxsize))


def time_of(frame: Moment, rate: int) -> Moment:
    """The centre of a frame, or of each of several, in seconds."""
    return (frame * _hop(rate) + _frame_length(rate) / 2) / rate


def _compressed(power: Floats) -> Floats:
    """Raised to the exponent of loudness, in place. `**` takes twice as long."""
    np.log(power, out=power)
    power *= _LOUDNESS_EXPONENT
    np.exp(power, out=power)
    return power


def _silence(count: int, rate: int) -> Spectrogram:
    zones = min(_frame_length(rate) // 2 // ZONE_BINS, ZONES)
    shapes = [len(ear_for(rate).hertz)], [RESOLVED_BINS], [zones, TRAITS]
    return Spectrogram(*(np.zeros((count, *shape), np.float32) for shape in shapes))


def _analyse(samples: Samples, rate: int, into: Spectrogram) -> None:
    length, filterbank = _frame_length(rate), _filterbank(rate)
    heard = int(np.flatnonzero(filterbank.any(axis=0))[-1]) + 1
    textured = into.texture.shape[1] * ZONE_BINS
    rows, first = frames(samples, length, _hop(rate)), 0
    kept = np.empty((len(rows), textured), np.complex64)
    for spectra in spectrum_blocks(rows, hann(length, periodic=True), length):
        # The periodic window keeps an offset to these two bins.
        spectra[:, :2] = 0
        block = slice(first, first + len(spectra))
        kept[block] = spectra[:, :textured]
        power = np.square(np.abs(spectra[:, :heard]))
        into.bands[block] = power @ filterbank[:, :heard].T
        into.bins[block] = power[:, :RESOLVED_BINS]
        first = block.stop
    into.texture[:] = texture_of(kept)


def _hop(rate: int) -> int:
    return round(HOP_S * rate)


def _frame_length(rate: int) -> int:
    """`FRAME_S`, to the nearest length that transforms quickly."""
    return 32 * round(FRAME_S * rate / 32)


@cache
def _spreading(count: int) -> Samples:
    """The share of each band's power that it hides in each other band."""
    above = np.arange(count) - np.arange(count)[:, None]
    fall_db = np.maximum(_UPWARD_DB_PER_BAND * above, -_DOWNWARD_DB_PER_BAND * above)
    # The limit keeps the product clear of subnormal numbers, which are slow.
    return np.asarray(10 ** (-np.minimum(_MASKING_DB + fall_db, 150) / 10), np.float32)


@cache
def _filterbank(rate: int) -> Samples:
    """A triangle for each band, (bands, bins)."""
    bins = _erb_number(np.fft.rfftfreq(_frame_length(rate), 1 / rate))
    centres = _erb_number(ear_for(rate).hertz)
    return np.asarray(np.maximum(1 - np.abs(bins - centres[:, None]), 0), np.float32)


def _erb_number(hertz: Floats | float) -> Floats:
    number: Floats = 21.4 * np.log10(1 + np.asarray(hertz) / 229)
    return number


def _interpolated(hertz: Floats, points: Mapping[int, float]) -> Floats:
    values = np.interp(np.log(hertz), np.log(list(points)), list(points.values()))
    return np.asarray(values, np.float32)
