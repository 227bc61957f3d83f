"""Extending telephone speech downwards, to 100 Hz.

The paper on speaker identification extends this band and does not say how. Here the lowest
harmonics that the channel passed are rectified. Their differences are the fundamental and its first
multiples, at a level that follows the speech's own.
"""

import numpy as np
from numpy.random import Generator

from earbench.conditions.filters import STOP, Response, filtered
from earbench.conditions.step import Decibels, Signal, Step, amplitude

_HARMONICS: Response = {200: STOP, 250: 0, 900: 0, 1100: STOP}
_LOW_BAND: Response = {70: STOP, 100: 0, 250: 0, 320: STOP}
# With this gain, the median talker's low band is as strong as it was before `potsband`.
_GAIN_DB = 8


class LowBand(Step):
    """Give telephone speech a band from 100 to 300 Hz, made from its lowest harmonics."""

    name = "low-band"
    db: Decibels = 0

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        rectified = np.abs(filtered(signal.samples, signal.rate, _HARMONICS))
        low = filtered(rectified, signal.rate, _LOW_BAND)
        return signal.replaced(signal.samples + amplitude(_GAIN_DB + self.db) * low)
