"""Where in a longer recording the reference may occur, from the envelopes of the whole."""

from bisect import bisect_right

import numpy as np

from earbench.audio.alignment.envelope import FRAME_RATE, Sketch, movement, whole_correlation
from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import excerpt, frame_power

# A sketch's levels count from 30 dB under the speech, and this is about 5 dB above that.
_SPEECH_LEVEL = 1.5
# Other speech matches one second of the reference this well by chance, and longer ones less.
_CHANCE = 0.25
_NOTABLE = 0.08
_CLOSEST_SHARE = 0.9

_STEP_S = 0.02
_PLAINLY_ALIKE = 0.7


def lies_within(ours: Samples, our_rate: int, theirs: Samples, rate: int, reach_s: float) -> bool:
    """A quick test that two signals plainly rise and fall together, `reach_s` apart at most."""
    first, second = (
        np.sqrt(frame_power(samples, round(_STEP_S * own_rate)))
        for samples, own_rate in ((ours, our_rate), (theirs, rate))
    )
    first -= first.mean()
    second -= second.mean()
    reach = round(reach_s / _STEP_S)
    best = np.correlate(excerpt(second, -reach, len(first) + reach), first).max()
    return bool(best > _PLAINLY_ALIKE * np.sqrt((first @ first) * (second @ second)))


def speech_extent(of: Sketch) -> tuple[float, float]:
    """From the first sound to the last, in seconds of the original."""
    loudness = of.levels.mean(axis=1)
    sounding = np.flatnonzero(loudness >= min(_SPEECH_LEVEL, loudness.max() / 2))
    first, last = (int(frame) / FRAME_RATE - of.lead_s for frame in sounding[[0, -1]])
    # A frame's time is that of its start, and its sound may come up to a window later.
    return max(first, 0.0), last + 4 / FRAME_RATE


def likely_delays(reference: Sketch, degraded: Sketch) -> list[float]:
    """The delays in seconds, in order, at which the reference may occur without overlapping."""
    start_s, stop_s = speech_extent(reference)
    first, length = (round(s * FRAME_RATE) for s in (start_s + reference.lead_s, stop_s - start_s))
    likeness = _likeness(movement(reference)[:, first : first + length], movement(degraded))

    least = max(_CHANCE / (stop_s - start_s) ** 0.5, _NOTABLE)
    inner = likeness[1:-1]
    peaks = 1 + np.flatnonzero((inner > least) & (inner > likeness[:-2]) & (inner >= likeness[2:]))
    # Cubed, so that one whole match outweighs two halves of a reference that repeats itself.
    chosen = _best_apart(peaks.tolist(), likeness[peaks] ** 3, _CLOSEST_SHARE * length)
    return [
        (peak - length - first) / FRAME_RATE + reference.lead_s - degraded.lead_s for peak in chosen
    ]


def _likeness(ours: Floats, theirs: Floats) -> Floats:
    """The correlation coefficient of (bands, frames) at each lag, from minus the length of ours."""
    length, count = ours.shape[1], theirs.shape[1]
    products = np.roll(whole_correlation(ours, theirs), length)[: length + count]
    by_frame = excerpt(np.einsum("kf,kf->f", theirs, theirs), -length - 1, count + length - 1)
    sums = np.cumsum(by_frame, dtype=np.float64)
    our_energy = float(np.vdot(ours, ours)) + 1e-9
    # The floor keeps a near-silent stretch from matching anything.
    likeness: Floats = products / np.sqrt(
        our_energy * (sums[length:] - sums[:-length] + 0.05 * our_energy)
    )
    return likeness


def _best_apart(places: list[int], worth: Floats, distance: float) -> list[int]:
    """The places, at least `distance` apart, that are worth most together."""
    earlier = [bisect_right(places, place - distance) for place in places]
    totals = [0.0]
    for index, before in enumerate(earlier):
        totals.append(max(totals[-1], totals[before] + worth[index]))
    chosen, count = [], len(places)
    while count:
        if totals[count] == totals[count - 1]:
            count -= 1
        else:
            chosen.append(places[count - 1])
            count = earlier[count - 1]
    return chosen[::-1]
