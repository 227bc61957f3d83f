"""The fine structure of each frame, which tells a voice from a buzz, a rasp or musical noise.

Nothing here depends on the level or on the spectral envelope. A frame's bins are 31.25 Hz apart.
"""

from functools import cache

import numpy as np

from earbench.audio.arrays import Floats
from earbench.audio.framing import chunks

ZONES = 7
ZONE_BINS = 32
"""A zone is 1 kHz wide."""

# For each zone: contrast and continuity in both of its halves, harmonicity and peakiness.
TRAITS = 6

# This many fit in the processor's cache.
_FRAMES_AT_ONCE = 128
_WHITENING_REACH = 6
_CONTINUITY_FRAMES = 2
_PERIODS_S = np.arange(1 / 500, 1 / 72, 1 / 4000)
_BIN_HZ = 1000 / ZONE_BINS


def texture_of(spectra: np.ndarray) -> Floats:
    """(frames, zones, TRAITS), from the complex spectra of successive frames in whole zones."""
    count, zones = len(spectra), spectra.shape[1] // ZONE_BINS
    traits = np.empty((count, zones, TRAITS), np.float32)
    smoother, halves, combs = _matrices(zones)
    earlier = None
    for block in chunks(count, _FRAMES_AT_ONCE):
        magnitudes = np.abs(spectra[block])
        whitening = np.empty_like(magnitudes)
        for zone in chunks(len(smoother), ZONE_BINS):
            near = slice(max(zone.start - _WHITENING_REACH, 0), zone.stop + _WHITENING_REACH)
            np.matmul(magnitudes[:, near], smoother[near, zone], out=whitening[:, zone])
        whitening += 1e-7 * magnitudes.max() + 1e-20
        np.reciprocal(whitening, out=whitening)
        ripple = magnitudes * whitening - 1
        before = ripple[[0] * _CONTINUITY_FRAMES] if earlier is None else earlier
        history = np.concatenate([before, ripple])
        earlier = history[-_CONTINUITY_FRAMES:]

        into = traits[block]
        into[..., 0:2] = (np.square(ripple) @ halves).reshape(-1, zones, 2)
        into[..., 2:4] = (ripple * history[: len(ripple)] @ halves).reshape(-1, zones, 2)
        into[..., 4] = (combs @ ripple.T.reshape(zones, ZONE_BINS, -1)).max(axis=1).T
        into[..., 5] = _peakiness(spectra[block] * whitening).reshape(-1, zones)
    return traits


def _peakiness(spectra: np.ndarray) -> Floats:
    """The log kurtosis of each zone's envelope: high for pulses, and low for noise or a room."""
    parts = _inverse_transform() @ spectra.view(np.float32).reshape(-1, 2 * ZONE_BINS).T
    np.square(parts, out=parts)
    power = parts[:ZONE_BINS] + parts[ZONE_BINS:]
    mean = np.full(ZONE_BINS, 1 / ZONE_BINS, np.float32)
    kurtosis: Floats = (mean @ np.square(power) + 1e-12) / (np.square(mean @ power) + 1e-12)
    return np.log(kurtosis)


@cache
def _inverse_transform() -> Floats:
    """A DFT matrix, faster than so short an FFT. It gives the real parts, then the imaginary."""
    images = np.fft.ifft(np.eye(2 * ZONE_BINS).view(complex))
    return np.concatenate([images.real.T, images.imag.T], dtype=np.float32)


@cache
def _matrices(zones: int) -> tuple[Floats, ...]:
    bins = np.arange(zones * ZONE_BINS)
    near = np.abs(bins[:, None] - bins) <= _WHITENING_REACH
    halves = (bins[:, None] // (ZONE_BINS // 2) == np.arange(2 * zones)) * 2 / ZONE_BINS
    phases = 2 * np.pi * _PERIODS_S[:, None] * _BIN_HZ * bins.reshape(zones, 1, ZONE_BINS)
    matrices = near / near.sum(axis=0), halves, np.cos(phases) / ZONE_BINS
    return tuple(matrix.astype(np.float32) for matrix in matrices)
