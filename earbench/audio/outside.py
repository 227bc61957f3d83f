"""Sound in a recording that lies outside the stretches in which the reference plays."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from earbench.audio.arrays import Floats
from earbench.audio.framing import frame_power, frames
from earbench.audio.recording import Recording
from earbench.audio.spectra import decibels

FAINTEST_DB = -35.0
"""Sound further under the speech than this is not reported."""

TAIL_S = 1.0
"""Sound may carry on from the speech for this long."""

_FRAME_S = 0.01
_JOINED_FRAMES = 20
# A background that carries on beyond the speech is not a sound of its own.
_QUIETEST_SHARE = 0.1
_OVER_BACKGROUND = 10.0
# Nor is a room's tail, or speech that the alignment left just outside.
_BESIDE_FRAMES = 5
_OVER_BESIDE = 2.0
_OVER_SPEECH = 10.0


@dataclass(frozen=True)
class Sound:
    start_s: float
    end_s: float

    level_db: float
    """In dBov."""

    over_speech_db: float

    distance_s: float
    """From the nearest stretch."""


def sounds_outside(recording: Recording, stretches: Sequence[tuple[float, float]]) -> list[Sound]:
    """The sounds before, between and after `stretches`, which are in seconds and in order."""
    rate, length = recording.rate, len(recording.samples)
    step = round(_FRAME_S * rate)
    kept = [recording.frames_between(*times) for times in stretches]
    edges = [edge for each in kept for edge in (each.start, each.stop)]
    gaps = list(zip([0, *edges[1::2]], [*edges[::2], length], strict=True))
    if all(stop <= start for start, stop in gaps):
        return []
    inside = [_power(recording, each.start, each.stop, step) for each in kept]
    power = np.concatenate(inside)
    if not power.any():
        return []
    # Weighting each frame by its amplitude finds the level of speech however long the pauses are.
    speech = float(power.sum() / np.sqrt(power).sum()) ** 2
    quietest = int(_QUIETEST_SHARE * len(power))
    background = np.partition(power, quietest)[quietest]
    # A reference with no pauses shows no background, and must not hide sound as loud as itself.
    least = max(speech * 10 ** (FAINTEST_DB / 10), min(_OVER_BACKGROUND * background, 2 * speech))

    sounds = []
    nothing = np.zeros(0)
    for (start, stop), before, after in zip(
        gaps, [nothing, *inside], [*inside, nothing], strict=True
    ):
        outside = _power(recording, start, stop, step)
        for first, last in _loud_runs(outside, least):
            heard = outside[first:last]
            beside = max(
                before[-_BESIDE_FRAMES:].max(initial=0) * (first == 0),
                after[:_BESIDE_FRAMES].max(initial=0) * (last == len(outside)),
            )
            carries_on = heard.max() <= min(_OVER_BESIDE * beside, _OVER_SPEECH * speech)
            if not (carries_on and len(heard) * _FRAME_S <= TAIL_S):
                level = float(decibels(heard[heard > least].mean()))
                times = (start + first * step) / rate, min(start + last * step, stop) / rate
                distance = min(
                    first if len(before) else math.inf,
                    len(outside) - last if len(after) else math.inf,
                )
                over_speech = level - float(decibels(speech))
                sounds.append(Sound(*times, level, over_speech, distance * step / rate))
    return sounds


def _power(recording: Recording, start: int, stop: int, step: int) -> Floats:
    """Of each frame less its mean, which is not heard. A last incomplete frame is included."""
    samples = recording.samples[start:stop]
    means = frames(samples, step, step) @ np.full(step, 1 / step, np.float32)
    power = frame_power(samples, step) - np.square(means, dtype=np.float64)
    if len(rest := samples[len(power) * step :]):
        power = np.append(power, (rest @ rest - rest.sum() ** 2 / len(rest)) / step)
    return np.maximum(power, 0)


def _loud_runs(power: Floats, least: float) -> list[tuple[int, int]]:
    """The runs of frames above `least`, joined across short gaps."""
    loud = np.flatnonzero(power > least)
    if not len(loud):
        return []
    groups = np.split(loud, np.flatnonzero(np.diff(loud) > _JOINED_FRAMES) + 1)
    return [(int(group[0]), int(group[-1]) + 1) for group in groups]
