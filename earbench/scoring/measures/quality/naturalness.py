"""A small network that rates one signal by itself, as Distill-MOS taught it to.

It never sees the two signals together, so it cannot penalise a difference between them: speech
that is not the reference's but sounds as good loses nothing.
"""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from earbench.audio.arrays import Floats
from earbench.audio.framing import chunks
from earbench.scoring.measure import WIDEBAND_RATE
from earbench.scoring.measures.quality.hearing import Ear, Spectrogram, ear_for
from earbench.scoring.measures.quality.scene import Scene
from earbench.scoring.measures.quality.texture import TRAITS, ZONES

NETWORK_FILE = Path(__file__).with_name("naturalness.npz")

BANDS = len(ear_for(WIDEBAND_RATE).hertz)
INPUTS = BANDS + ZONES * TRAITS
FRAMES_A_STEP = 3
DILATIONS = (1, 3)

# It was taught on clips of 3 s, so it rates a recording in pieces of that length.
_PIECE_FRAMES = 300
_PIECES_AT_ONCE = 8
# Its inputs fade out a little over the threshold of hearing, so that dither cannot move them.
_FLOOR = 4
_HALF_HEARD = 3

Network = Mapping[str, Floats]
"""The weight, (inputs, outputs), and the bias of each layer."""


@cache
def installed_network() -> Network:
    with np.load(NETWORK_FILE) as arrays:
        return dict(arrays)


def unnaturalness(scene: Scene, network: Network) -> float:
    """How far the rating falls from the reference to the degraded signal, in MOS.

    The reference goes through the degraded signal's fixed response, which is counted elsewhere.
    """
    count = len(scene.speech)
    length = min(count, _PIECE_FRAMES) // FRAMES_A_STEP * FRAMES_A_STEP
    if length == 0:
        return 0.0
    starts = np.linspace(0, count - length, math.ceil(count / _PIECE_FRAMES)).astype(int)
    our_gain, their_gain = scene.calibration
    sides = (scene.reference, our_gain * scene.response), (scene.degraded, their_gain)

    fall, speech = 0.0, 0.0
    for some in chunks(len(starts), _PIECES_AT_ONCE):
        pieces = [slice(start, start + length) for start in starts[some]]
        ours, theirs = (
            ratings(network, np.array([inputs_of(scene.ear, side[each], gain) for each in pieces]))
            for side, gain in sides
        )
        weights = np.array([scene.speech[each].sum() for each in pieces])
        fall, speech = fall + float((ours - theirs) @ weights), speech + float(weights.sum())
    return max(fall / speech, 0.0)


def inputs_of(ear: Ear, spectrogram: Spectrogram, gain: Floats | float) -> Floats:
    """(frames, INPUTS): the level of each band below 8 kHz, and the texture of what is heard."""
    count, zones, _ = spectrogram.texture.shape
    powers = (spectrogram.bands * (gain / (_FLOOR * ear.threshold)))[:, :BANDS]
    in_zone = ear.hertz[:BANDS, None] // 1000 == np.arange(zones)
    zone_powers = powers @ (in_zone / np.maximum(in_zone.sum(axis=0), 1)).astype(np.float32)
    heard = spectrogram.texture * (zone_powers / (zone_powers + _HALF_HEARD))[..., None]

    inputs = np.zeros((count, INPUTS), np.float32)
    inputs[:, : powers.shape[1]] = np.log(1 + powers) / 8
    inputs[:, BANDS : BANDS + zones * TRAITS] = heard.reshape(count, -1)
    return inputs


def ratings(network: Network, pieces: Floats) -> Floats:
    """One for each of (pieces, frames, INPUTS): convolutions in time, then two poolings."""

    def layer(name: str, rows: Floats) -> Floats:
        outputs: Floats = rows @ network[f"{name}.weight"] + network[f"{name}.bias"]
        return outputs

    steps = np.maximum(layer("first", pieces.reshape(len(pieces), -1, FRAMES_A_STEP * INPUTS)), 0)
    for number, reach in enumerate(DILATIONS):
        padded = np.pad(steps, ((0, 0), (reach, reach), (0, 0)))
        around = np.concatenate([padded[:, : -2 * reach], steps, padded[:, 2 * reach :]], axis=-1)
        steps += np.maximum(layer(f"context.{number}", around), 0)
    attention = layer("attention", steps)
    attention = np.exp(attention - attention.max(axis=1, keepdims=True))
    attended = (attention.mT @ steps)[:, 0] / attention.sum(axis=1)
    pooled = np.concatenate([steps.mean(axis=1), attended], axis=-1)
    return layer("last", np.maximum(layer("hidden", pooled), 0))[:, 0]
