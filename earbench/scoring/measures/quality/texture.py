"""The fine structure of each frame, which tells a voice from a buzz, a rasp or musical noise.

Nothing here depends on the level or on the spectral envelope. A frame's bins are 31.25 Hz apart.
"""

from functools import cache

import numpy as np
import scipy.fft

from earbench.audio.arrays import Floats

ZONES = 7
ZONE_BINS = 32
"""A zone is 1 kHz wide."""

# For each zone: contrast and continuity in both of its halves, harmonicity and peakiness.
TRAITS = 6

_WHITENING_BINS = 13
_CONTINUITY_FRAMES = 2
_PERIODS_S = np.arange(1 / 500, 1 / 72, 1 / 4000)
_BIN_HZ = 1000 / ZONE_BINS


def texture_of(spectra: np.ndarray) -> Floats:
    """(frames, zones, TRAITS), from the complex spectra of successive frames in whole zones."""
    count, zones = len(spectra), spectra.shape[1] // ZONE_BINS
    smoother, halves, combs = _matrices(zones)
    magnitudes = np.abs(spectra)
    whitening = 1 / (magnitudes @ smoother + 1e-7 * magnitudes.max() + 1e-20)
    ripple = magnitudes * whitening - 1
    earlier = ripple[np.maximum(np.arange(count) - _CONTINUITY_FRAMES, 0)]

    traits = np.empty((count, zones, TRAITS), np.float32)
    traits[..., 0:2] = (np.square(ripple) @ halves).reshape(count, zones, 2)
    traits[..., 2:4] = (ripple * earlier @ halves).reshape(count, zones, 2)
    by_zone = ripple.T.reshape(zones, ZONE_BINS, count)
    traits[..., 4] = (combs @ by_zone).max(axis=1).T
    traits[..., 5] = _peakiness((spectra * whitening).reshape(-1, ZONE_BINS)).reshape(count, zones)
    return traits


def _peakiness(spectra: np.ndarray) -> Floats:
    """The log kurtosis of each zone's envelope: high for pulses, and low for noise or a room."""
    power = np.square(np.abs(scipy.fft.ifft(spectra)))
    mean = np.full(ZONE_BINS, 1 / ZONE_BINS, np.float32)
    kurtosis: Floats = (np.square(power) @ mean + 1e-12) / (np.square(power @ mean) + 1e-12)
    return np.log(kurtosis)


@cache
def _matrices(zones: int) -> tuple[Floats, ...]:
    bins = np.arange(zones * ZONE_BINS)
    near = np.abs(bins[:, None] - bins) <= _WHITENING_BINS // 2
    halves = (bins[:, None] // (ZONE_BINS // 2) == np.arange(2 * zones)) * 2 / ZONE_BINS
    phases = 2 * np.pi * _PERIODS_S[:, None] * _BIN_HZ * bins.reshape(zones, 1, ZONE_BINS)
    matrices = near / near.sum(axis=0), halves, np.cos(phases) / ZONE_BINS
    return tuple(matrix.astype(np.float32) for matrix in matrices)
