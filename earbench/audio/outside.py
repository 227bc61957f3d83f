"""Sound in a recording that lies outside the stretches in which the reference plays."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from earbench.audio.arrays import Floats
from earbench.audio.framing import frame_power, frames, runs
from earbench.audio.recording import Recording
from earbench.audio.spectra import decibels

FAINTEST_DB = -35.0
"""Sound further under the speech than this is not reported."""

_FRAME_S = 0.01
_JOINED_FRAMES = 20
# A background that carries on beyond the speech is not a sound of its own.
_QUIETEST_SHARE = 0.1
_OVER_BACKGROUND = 10.0
# Nor is a room's tail, or speech that the alignment left just outside.
_BESIDE_FRAMES = 5
_LONGEST_TAIL_FRAMES = 100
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
    edges = np.clip(np.round(np.ravel(stretches) * rate), 0, length).astype(int).tolist()
    gaps = list(zip([0, *edges[1::2]], [*edges[::2], length], strict=True))
    if all(stop <= start for start, stop in gaps):
        return []
    inside = [_power(recording, *ends, step) for ends in zip(edges[::2], edges[1::2], strict=True)]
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
            if not (carries_on and len(heard) <= _LONGEST_TAIL_FRAMES):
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
    power = np.maximum(frame_power(samples, step) - np.square(means, dtype=np.float64), 0)
    rest = samples[len(power) * step :]
    return np.append(power, rest.var() * len(rest) / step) if len(rest) else power


def _loud_runs(power: Floats, least: float) -> Iterator[tuple[int, int]]:
    """The runs of frames above `least`, joined across short gaps."""
    found = runs(power > least)
    apart = found[1:, 0] - found[:-1, 1] > _JOINED_FRAMES
    if len(found):
        starts, stops = found[np.r_[True, apart], 0], found[np.r_[apart, True], 1]
        yield from zip(starts.tolist(), stops.tolist(), strict=True)
