"""A delay that is constant within spans of the reference, and how it is undone."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from earbench.audio.arrays import Floats, Samples
from earbench.audio.fir import weighted_sums
from earbench.audio.framing import excerpt

Method = Literal["waveform", "envelope", "declared", "off", "not_found"]

# Flat to 99% of the Nyquist frequency, whatever the fraction.
_SHIFT_HALF_TAPS = 256
_SMALLEST_FRACTION = 1e-3


@dataclass(frozen=True)
class Span:
    """From `start_s` to `stop_s` of the reference, the degraded signal lags by `delay_s`."""

    start_s: float
    stop_s: float
    delay_s: float


@dataclass(frozen=True)
class Delay:
    spans: tuple[Span, ...]
    """In order. A gap between two is speech that the degraded signal skipped."""

    main_s: float
    """The delay of most of the speech."""

    method: Method
    confidence: float = 0.0
    inverted: bool | None = None
    """Known only where the waveform survives."""

    drift: float = 0.0
    """The steady growth that the lags suggest, in seconds a second. Spans follow it in steps."""

    @classmethod
    def constant(cls, seconds: float, method: Method, confidence: float = 0.0) -> "Delay":
        return cls((Span(0.0, math.inf, seconds),), seconds, method, confidence)

    def map(self, change: Callable[[float], float]) -> "Delay":
        spans = tuple(replace(span, delay_s=change(span.delay_s)) for span in self.spans)
        return replace(self, spans=spans, main_s=change(self.main_s))

    def later_by(self, seconds: float) -> "Delay":
        return self.map(lambda delay_s: delay_s + seconds)

    def extent_s(self, seconds: float) -> tuple[float, float]:
        """Where a reference of this length starts and ends in the degraded signal, or beyond it."""
        return self.spans[0].delay_s, seconds + self.spans[-1].delay_s

    def at(self, time_s: float) -> float:
        """The delay at a moment of the reference."""
        return next(span.delay_s for span in self.spans if time_s < span.stop_s)


def compensate(
    degraded: Samples, rate: int, delay: Delay, length: int, offset: float = 0.0
) -> Samples:
    """`length` samples of the degraded signal on the reference's clock.

    Where it has none they are its DC `offset`, since a step to zero would be a click.
    """
    if offset:
        shifted = compensate(degraded - np.float32(offset), rate, delay, length)
        shifted += np.float32(offset)
        return shifted
    if len(delay.spans) == 1:
        return advanced(degraded, 0, length, delay.main_s * rate)
    aligned = np.zeros(length, np.float32)
    for span in delay.spans:
        start, stop = (round(min(time * rate, length)) for time in (span.start_s, span.stop_s))
        aligned[start:stop] = advanced(degraded, start, stop, span.delay_s * rate)
    return aligned


def interpolator(offsets: Floats, half_taps: int) -> Floats:
    """Weights of samples that lie `offsets` from a point between them: a tapered sinc."""
    # A smooth taper leaves no ripple to pull a correlation's broad peak towards whole samples.
    taper = np.cos(np.pi / 2 * np.clip(offsets / half_taps, -1, 1)) ** 2
    weights: Floats = np.sinc(offsets) * taper * taper
    return weights


def advanced(samples: Samples, start: int, stop: int, lag: float) -> Samples:
    """The signal at `start + lag`, `start + lag + 1` and so on."""
    whole = round(lag)
    if abs(lag - whole) < _SMALLEST_FRACTION:
        return excerpt(samples, start + whole, stop + whole)

    half = _SHIFT_HALF_TAPS
    taps = interpolator(np.arange(-half, half + 1) - (lag - whole), half)
    return weighted_sums(samples, taps, start + whole - half, stop - start)
