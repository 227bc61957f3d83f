"""A reference and its degraded copy, with every analysis of them made once."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar

from earbench.audio.alignment import Delay, Sketch, compensate, find_delay, sketch
from earbench.audio.alignment.steady import Steadied, steadied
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

LONG_S = 120
"""With more audio than this, some analyses are made twice so that they need not be held."""


class Pair:
    """What a measure is a function of: one channel of the reference, and one play of it.

    An analysis is a module-level function `analysis(samples, rate, *args)` with hashable `args`.
    Those of the reference are kept on its `Recording`, for all of its degraded files. Treat the
    signals and the results as read-only, since every measure gets the same objects.

    A recording with no reference stands in for it, to give the rate and the clock. Such a pair is
    given only to the measures that say that they need no reference.
    """

    def __init__(
        self, reference: Recording | None, degraded: Recording, options: Options | None = None
    ) -> None:
        self.has_reference = reference is not None
        self.reference = reference or degraded
        self.degraded = degraded
        self.options = options or Options()
        if reference:
            check_reference(reference)
        # With no reference there is nothing to align, whatever the options say.
        self.aligns = self.has_reference and self.options.align
        self.declared_delay_ms = self.options.delay_ms if self.has_reference else None
        self._analyses: dict[Hashable, Any] = {}
        self._margins: tuple[Samples, Samples] | None = None

    @property
    def rate(self) -> int:
        """The reference's own rate, at which its whole band can be judged."""
        return self.reference.rate

    @property
    def reference_rate(self) -> int | None:
        return self.rate if self.has_reference else None

    @property
    def speech_rate(self) -> int:
        """16 kHz, or 8 kHz if the reference is sampled below that."""
        return WIDEBAND_RATE if self.rate >= WIDEBAND_RATE else NARROWBAND_RATE

    def aligned(self, rate: int | None = None) -> tuple[Samples, Samples]:
        """Both signals at `rate`, delay compensated and as long as the reference."""
        rate = rate or self.rate
        return _at_rate(self.reference, rate), self.once(Pair._aligned_degraded, rate)

    def unshifted(self, rate: int) -> tuple[Samples, Samples]:
        """Both signals at `rate`, with any drift taken out and `delay` left in."""
        degraded = resample(self._steadied.samples, self.degraded.rate, rate)
        return _at_rate(self.reference, rate), degraded

    def as_recorded(self, rate: int) -> tuple[Samples, Samples]:
        """Both signals, only resampled, for the measures that align for themselves."""
        degraded = resample(self.degraded.samples, self.degraded.rate, rate)
        return _at_rate(self.reference, rate), degraded

    def margins(self, rate: int) -> tuple[Samples, Samples]:
        """Up to `MARGIN_S` of the degraded signal just before the reference, and just after."""
        own_rate, samples = self.degraded.rate, self.degraded.samples
        start, stop = (round(time * own_rate) for time in self.extent_s)
        reach = 0 if self.delay.method == "not_found" else round(MARGIN_S * own_rate)
        before, after = self._margins or (
            samples[max(first, 0) : max(last, 0)]
            for first, last in ((start - reach, start), (stop, stop + reach))
        )
        return resample(before, own_rate, rate), resample(after, own_rate, rate)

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

    @property
    def reference_sketch(self) -> Sketch:
        return self.of_reference(sketch, self.rate)

    @property
    def recorded_sketch(self) -> Sketch:
        return self.once(Pair._sketch_of_recorded)

    @property
    def sketches(self) -> tuple[Sketch, Sketch]:
        """The telephone band of both signals, with any drift taken out and `delay` left in."""
        if not self.drift:
            return self.reference_sketch, self.recorded_sketch
        return self.reference_sketch, sketch(self._steadied.samples, self.degraded.rate)

    @cached_property
    def search(self) -> Delay:
        """What the search finds in the degraded signal as it was recorded."""
        if self.degraded.silent:
            return Delay.constant(0.0, "not_found")
        return find_delay(
            self.reference_sketch,
            self.recorded_sketch,
            _at_rate(self.reference, self.degraded.rate),
            self.degraded.samples,
        )

    @property
    def found_delay(self) -> Delay:
        """What the search finds, whether or not the options let it be compensated."""
        return self._steadied.delay if self._is_searched else self.search

    @cached_property
    def delay(self) -> Delay:
        """The delay that is compensated."""
        if self.declared_delay_ms is not None:
            return Delay.constant(self.declared_delay_ms / 1000, "declared")
        return self.found_delay if self.aligns else Delay.constant(0.0, "off")

    @property
    def drift(self) -> float:
        """The drift that is resampled away, in seconds a second."""
        return self._steadied.drift

    @property
    def extent_s(self) -> tuple[float, float]:
        """Where the reference starts and ends in the degraded recording, or beyond it."""
        start, stop = self.delay.extent_s(self.reference.seconds)
        return (1 + self.drift) * start, (1 + self.drift) * stop

    def cut(self, before: range, kept: range, after: range, delay: Delay) -> "Pair":
        """The pair with only the `kept` frames of the degraded recording, which `delay` is of."""
        cut = Pair(self.reference, self.degraded.excerpt(kept), self.options)
        cut._margins = self.degraded.excerpt(before).samples, self.degraded.excerpt(after).samples
        within = delay.later_by(-kept.start / self.degraded.rate)
        if delay.method == "declared":
            cut.delay = within
        else:
            cut.search = within
        return cut

    def forget(self) -> None:
        """Free the memory that its analyses hold. The delay is kept."""
        self._analyses.clear()

    @property
    def _is_searched(self) -> bool:
        return self.aligns and self.declared_delay_ms is None

    @cached_property
    def _steadied(self) -> Steadied:
        degraded = self.degraded
        if not self._is_searched:
            return Steadied(degraded.samples, self.delay)
        best = Steadied(degraded.samples, self.search)
        if self.search.drift:
            ours = _at_rate(self.reference, degraded.rate)
            best = steadied(self.reference_sketch, ours, best, degraded.rate, degraded.offset)
        if self.reference.seconds > LONG_S:
            # Only the diagnostics need the sketches again, after the measures' peak of memory.
            self._analyses.pop((Pair._sketch_of_recorded, ()), None)
            self.reference.analyses.pop((sketch, self.rate, ()), None)
        return best

    def _sketch_of_recorded(self) -> Sketch:
        return sketch(self.degraded.samples, self.degraded.rate)

    def _aligned_degraded(self, rate: int) -> Samples:
        # Shift first, at the rate of the file, where a whole-sample delay is undone exactly.
        own_rate, length = self.degraded.rate, len(_at_rate(self.reference, rate))
        if rate == own_rate:
            samples = self._steadied.samples
            return compensate(samples, rate, self.delay, length, self.degraded.offset)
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
