"""A reference and its degraded copy, with every analysis of them made once."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar

from earbench.audio.alignment import Delay, Sketch, compensate, find_delay, sketch
from earbench.audio.arrays import Samples
from earbench.audio.framing import excerpt
from earbench.audio.recording import Recording
from earbench.audio.resample import resample
from earbench.errors import InputError
from earbench.scoring.measure import NARROWBAND_RATE, WIDEBAND_RATE
from earbench.scoring.records import Options

T = TypeVar("T")

MARGIN_S = 0.5
"""Sound this close to either end of the reference is heard with the speech."""


class Pair:
    """What a measure is a function of.

    An analysis is a module-level function `analysis(samples, rate, *args)` with hashable `args`.
    Those of the reference are kept on its `Recording`, for all of its degraded files. Treat the
    signals and the results as read-only, since every measure gets the same objects.
    """

    def __init__(
        self, reference: Recording, degraded: Recording, options: Options | None = None
    ) -> None:
        check_reference(reference)
        self.reference = reference
        self.degraded = degraded
        self.options = options or Options()
        self._analyses: dict[Hashable, Any] = {}

    @property
    def rate(self) -> int:
        """The reference's own rate, at which its whole band can be judged."""
        return self.reference.rate

    @property
    def speech_rate(self) -> int:
        """16 kHz, or 8 kHz if the reference is sampled below that."""
        return WIDEBAND_RATE if self.rate >= WIDEBAND_RATE else NARROWBAND_RATE

    def aligned(self, rate: int | None = None) -> tuple[Samples, Samples]:
        """Both signals at `rate`, delay compensated and as long as the reference."""
        rate = rate or self.rate
        return _at_rate(self.reference, rate), self.once(Pair._aligned_degraded, rate)

    def unshifted(self, rate: int) -> tuple[Samples, Samples]:
        """Both signals, only resampled, for the measures that align for themselves."""
        degraded = resample(self.degraded.samples, self.degraded.rate, rate)
        return _at_rate(self.reference, rate), degraded

    def margins(self, rate: int) -> tuple[Samples, Samples]:
        """Up to `MARGIN_S` of the degraded signal just before the reference, and just after."""
        spans, own_rate = self.delay.spans, self.degraded.rate
        start = round(spans[0].delay_s * own_rate)
        stop = round((self.reference.seconds + spans[-1].delay_s) * own_rate)
        reach = 0 if self.delay.method == "not_found" else round(MARGIN_S * own_rate)
        before, after = (
            resample(self.degraded.samples[max(first, 0) : max(last, 0)], own_rate, rate)
            for first, last in ((start - reach, start), (stop, stop + reach))
        )
        return before, after

    def of_reference(self, analysis: Callable[..., T], rate: int, *args: Hashable) -> T:
        return _remember(
            self.reference.analyses,
            (analysis, rate, args),
            lambda: analysis(_at_rate(self.reference, rate), rate, *args),
        )

    def of_degraded(self, analysis: Callable[..., T], rate: int, *args: Hashable) -> T:
        """An analysis of the aligned degraded signal."""
        return _remember(
            self._analyses,
            (analysis, rate, args),
            lambda: analysis(self.aligned(rate)[1], rate, *args),
        )

    def of_both(self, analysis: Callable[..., T], rate: int, *args: Hashable) -> tuple[T, T]:
        return self.of_reference(analysis, rate, *args), self.of_degraded(analysis, rate, *args)

    def once(self, function: Callable[..., T], *args: Hashable) -> T:
        """`function(pair, *args)`, for work on both signals that several measures share."""
        return _remember(self._analyses, (function, args), lambda: function(self, *args))

    @cached_property
    def sketches(self) -> tuple[Sketch, Sketch]:
        """The telephone band of both signals, not yet aligned."""
        ours = self.of_reference(sketch, self.rate)
        return ours, sketch(self.degraded.samples, self.degraded.rate)

    @cached_property
    def found_delay(self) -> Delay:
        """What the search finds, whether or not the options let it be compensated."""
        if self.degraded.silent:
            return Delay.constant(0.0, "not_found")
        return find_delay(
            *self.sketches,
            _at_rate(self.reference, self.degraded.rate),
            self.degraded.samples,
        )

    @cached_property
    def delay(self) -> Delay:
        """The delay that is compensated."""
        if self.options.delay_ms is not None:
            return Delay.constant(self.options.delay_ms / 1000, "declared")
        return self.found_delay if self.options.align else Delay.constant(0.0, "off")

    def _aligned_degraded(self, rate: int) -> Samples:
        # Shift first, at the rate of the file, where a whole-sample delay is undone exactly.
        own_rate, length = self.degraded.rate, len(_at_rate(self.reference, rate))
        if rate == own_rate:
            return compensate(self.degraded.samples, rate, self.delay, length, self.degraded.offset)
        shifted = self.aligned(own_rate)[1]
        if rate < own_rate:
            # The engine runs the whole-band measures first, so the largest copy has done its work.
            del self._analyses[Pair._aligned_degraded, (own_rate,)]
        return excerpt(resample(shifted, own_rate, rate), 0, length)


def check_reference(reference: Recording) -> None:
    """Refuse a reference that nothing can be compared with."""
    if reference.silent:
        raise InputError(
            f"The reference, {reference.name}, is silent, so there is nothing to compare with.",
            code="silent_reference",
        )


def _at_rate(recording: Recording, rate: int) -> Samples:
    return _remember(
        recording.analyses,
        (resample, rate),
        lambda: resample(recording.samples, recording.rate, rate),
    )


def _remember(memo: dict[Hashable, Any], key: Hashable, compute: Callable[[], T]) -> T:
    if key not in memo:
        memo[key] = compute()
    result: T = memo[key]
    return result
