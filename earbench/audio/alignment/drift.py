"""A delay that grows steadily, as between two clocks, and the resampling that takes it out.

A drift is the growth of the delay in seconds a second, so 1e-4 is 100 ppm.
"""

import numpy as np
import soxr

from earbench.audio.alignment.delay import advanced
from earbench.audio.arrays import Floats, Indices, Samples
from earbench.audio.framing import chunks, excerpt

LARGEST_DRIFT = 2e-3
"""Beyond this the sample rate is wrong, which changes the pitch and is damage."""

_FEWEST_POINTS = 8
_SHORTEST_STEP = 4
_STANDARD_ERRORS = 5.0
_CHUNK = 1 << 18


def peak_columns(rows: Floats) -> tuple[Floats, Floats]:
    """Where each row peaks, between its columns, and how high."""
    best: Indices = rows[:, 1:-1].argmax(axis=1) + 1
    left, centre, right = rows[np.arange(len(rows)), best + np.array([[-1], [0], [1]])]
    curvature = np.minimum(left - 2 * centre + right, -1e-12)
    return best + np.clip((left - right) / (2 * curvature), -0.5, 0.5), centre


def steady_drift(times: Floats, lags: Floats, *, scatter: float, smallest: float) -> float:
    """The slope of `lags` over `times`, or 0 unless it is plain and adds up to `smallest`.

    It is the median slope between points ever further apart. A change more than `scatter` away
    from the slope so far is a jump or a stray point, and is left out.
    """
    if len(times) < _FEWEST_POINTS:
        return 0.0
    # Most pairs that are a quarter of the file apart miss a single jump, however small it is.
    steps = [len(times) // 4]
    while steps[0] // 4 >= _SHORTEST_STEP:
        steps.insert(0, steps[0] // 4)

    drift, slopes = 0.0, None
    for step in steps:
        elapsed, change = times[step:] - times[:-step], lags[step:] - lags[:-step]
        if slopes is not None:
            steady = np.abs(change - drift * elapsed) < scatter
            if steady.mean() < 0.25:
                break
            elapsed, change = elapsed[steady], change[steady]
        slopes = change / elapsed
        drift = _median(slopes)

    if slopes is None or not smallest / (times[-1] - times[0]) < abs(drift) < LARGEST_DRIFT:
        return 0.0
    standard_error = 1.86 * _median(np.abs(slopes - drift)) / len(slopes) ** 0.5
    return drift if abs(drift) > _STANDARD_ERRORS * standard_error else 0.0


def without_drift(samples: Samples, drift: float, offset: float = 0.0) -> Samples:
    """The signal at 0, `1 + drift`, `2 + 2 * drift` samples and so on. `offset` is its DC."""
    # soxr drops the top 9% of the band. At twice the rate, that part is empty.
    stream = soxr.ResampleStream(1 + drift, 1, 1, dtype="float32", quality="HQ")
    centred = samples - np.float32(offset) if offset else samples
    steady = np.zeros(round(len(samples) / (1 + drift)), np.float32)
    made = 0
    for some in chunks(len(samples), _CHUNK):
        doubled = np.column_stack([centred[some], advanced(centred, some.start, some.stop, 0.5)])
        output = stream.resample_chunk(doubled.ravel(), last=some.stop == len(samples))
        room = steady[(made + 1) // 2 : (made + len(output) + 1) // 2]
        room[:] = excerpt(output[made % 2 :: 2], 0, len(room))
        made += len(output)
    steady += np.float32(offset)
    return steady


def _median(values: Floats) -> float:
    # Every pair comes this way, and np.median costs ten times as much on so few values.
    ordered = np.sort(values)
    return float(ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2
