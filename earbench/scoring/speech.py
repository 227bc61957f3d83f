"""Analyses of the degraded recording alone, to be passed to `Pair.once`."""

from earbench.asr import detection
from earbench.audio.arrays import Mask, Samples
from earbench.audio.resample import resample
from earbench.scoring.pair import Pair


def at_16_khz(pair: Pair) -> Samples:
    return resample(pair.degraded.samples, pair.degraded.rate, detection.RATE)


def speaking(pair: Pair) -> Mask:
    """Whether each `detection.STEP_S` of it holds speech."""
    return detection.speech_steps(detection.speech_chances(pair.once(at_16_khz)))
