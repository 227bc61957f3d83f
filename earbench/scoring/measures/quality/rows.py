"""Statistics over rows: of the rows around each one, and of them all."""

import math

import numpy as np

from earbench.audio.arrays import Floats
from earbench.audio.framing import BLOCK_VALUES, chunks, moving_average


def smoothed(values: Floats, width: int) -> Floats:
    """A few bands at a time, since the sums of a long recording take much memory."""
    smoothed = np.empty_like(values)
    for bands in chunks(values.shape[1], 1 + BLOCK_VALUES // len(values)):
        smoothed[:, bands] = moving_average(values[:, bands], width)
    return smoothed


def widened(values: Floats, width: int) -> Floats:
    """The largest of the `width` rows around each one."""
    largest = values.copy()
    for lag in range(1, width // 2 + 1):
        np.maximum(largest[lag:], values[:-lag], out=largest[lag:])
        np.maximum(largest[:-lag], values[lag:], out=largest[:-lag])
    return largest


def narrowed(values: Floats, width: int) -> Floats:
    return -widened(-values, width)


def quantile(values: Floats, share: float) -> Floats:
    """As NumPy's over the first axis, which takes several times as long on a sentence's frames."""
    ordered, place = np.sort(values, axis=0), share * (len(values) - 1)
    below, above = ordered[math.floor(place)], ordered[math.ceil(place)]
    between: Floats = below + place % 1 * (above - below)
    return between
