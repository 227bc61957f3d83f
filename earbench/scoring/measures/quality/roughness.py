"""The change in how clearly a voice's harmonics stand out."""

from functools import cache

import numpy as np

from earbench.audio.arrays import Floats
from earbench.audio.framing import blocks
from earbench.scoring.measures.quality.hearing import FRAME_S, RESOLVED_BINS
from earbench.scoring.measures.quality.scene import Scene

_PITCH_HZ = (72, 500)
_WHITENING_BINS = 13


def roughness(scene: Scene) -> float:
    """Each signal is judged at its own pitch, since a generative codec need not keep it exactly."""
    ear, (our_gain, their_gain) = scene.ear, scene.calibration
    ours = _harmonicity(
        scene.reference.bins,
        gain=our_gain * ear.at_bins(scene.response),
        floor=ear.per_bin(scene.background + ear.threshold),
    )
    theirs = _harmonicity(scene.degraded.bins, their_gain, ear.per_bin(ear.threshold))
    weights = scene.speech * np.square(ours)
    return abs(float((ours - theirs) @ weights / (weights.sum() + 1e-20)))


def _harmonicity(bins: Floats, gain: Floats | float, floor: Floats) -> Floats:
    """How well the best comb fits each frame's spectrum, once its envelope is divided out."""
    smoother, combs = _smoother_and_combs()
    magnitudes = (np.sqrt(gain * bins[block] + floor) for block in blocks(*bins.shape))
    return np.concatenate(
        [((rows / (rows @ smoother) - 1) @ combs).max(axis=1) for rows in magnitudes]
    )


@cache
def _smoother_and_combs() -> tuple[Floats, Floats]:
    bins = np.arange(RESOLVED_BINS)
    near = np.abs(bins[:, None] - bins) <= _WHITENING_BINS // 2
    periods_s = np.arange(1 / _PITCH_HZ[1], 1 / _PITCH_HZ[0], 1 / 8000)
    judged = (bins >= 3) & (bins < RESOLVED_BINS - _WHITENING_BINS // 2)
    combs = (
        np.cos(2 * np.pi * np.outer(bins / FRAME_S, periods_s)) * (judged / judged.sum())[:, None]
    )
    return (near / near.sum(axis=0)).astype(np.float32), combs.astype(np.float32)
