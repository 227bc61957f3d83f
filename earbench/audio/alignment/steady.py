"""Taking a clock's drift out of a degraded signal, if that brings it closer to its reference."""

from dataclasses import dataclass

from earbench.audio.alignment.delay import Delay, compensate
from earbench.audio.alignment.drift import without_drift
from earbench.audio.alignment.envelope import Sketch, sketch
from earbench.audio.alignment.search import find_delay
from earbench.audio.arrays import Samples
from earbench.audio.framing import SUM_LENGTH, chunks, energy

# A large drift blurs the search that finds it, so what is left of it is sought again.
_PASSES = 3
_WORTHWHILE = 0.02


@dataclass(frozen=True)
class Steadied:
    """A degraded signal that runs at the reference's pace, and its delay."""

    samples: Samples
    delay: Delay

    drift: float = 0.0
    """What was resampled away, in seconds a second."""


def steadied(
    reference: Sketch, ours: Samples, recorded: Steadied, rate: int, offset: float
) -> Steadied:
    """Improve on the search of `recorded`. `ours` is the reference at its `rate`."""
    best = recorded
    for _ in range(_PASSES):
        if not best.delay.drift:
            break
        drift = (1 + best.drift) * (1 + best.delay.drift) - 1
        samples = without_drift(recorded.samples, drift, offset)
        tried = Steadied(
            samples, find_delay(reference, sketch(samples, rate), ours, samples), drift
        )
        if not _fits_better(tried, best, ours, rate):
            break
        best = tried
    return best


def _fits_better(tried: Steadied, best: Steadied, ours: Samples, rate: int) -> bool:
    new, old = (
        (delay.method != "not_found", delay.method == "waveform", -len(delay.spans))
        for delay in (tried.delay, best.delay)
    )
    if new != old:
        return new > old
    if tried.delay.method != "waveform":
        return tried.delay.confidence > best.delay.confidence
    return _misfit(tried, ours, rate) < (1 - _WORTHWHILE) * _misfit(best, ours, rate)


def _misfit(degraded: Steadied, ours: Samples, rate: int) -> float:
    """The share of the aligned signal's power that the reference does not explain."""
    theirs = compensate(degraded.samples, rate, degraded.delay, len(ours))
    shared = sum(float(ours[some] @ theirs[some]) for some in chunks(len(ours), SUM_LENGTH))
    return 1 - shared**2 / (energy(ours) * energy(theirs) + 1e-30)
