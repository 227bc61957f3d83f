"""Short-time spectra, the mel scale and cepstra."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import blocks


def spectrum_blocks(rows: Floats, window: Floats, n_fft: int) -> Iterator[np.ndarray]:
    """The complex spectra of windowed frames, a block of rows at a time, in single precision.

    Reduce each block before taking the next, and memory stays flat however long the signal is.
    """
    length = rows.shape[1]
    # NumPy's transform stays in single precision only if it has a scale to apply.
    scaled_window = (window * n_fft).astype(np.float32)
    padded = None
    for block in blocks(len(rows), n_fft):
        count = block.stop - block.start
        if padded is None:
            padded = np.zeros((count, n_fft), np.float32)
        np.multiply(rows[block], scaled_window, out=padded[:count, :length])
        yield np.fft.rfft(padded[:count], norm="forward")


def power_blocks(rows: Floats, window: Floats, n_fft: int) -> Iterator[Samples]:
    """As `spectrum_blocks`, but squared magnitudes."""
    for spectrum in spectrum_blocks(rows, window, n_fft):
        magnitude = np.abs(spectrum)
        yield np.square(magnitude, out=magnitude)


def band_powers(rows: Floats, window: Floats, n_fft: int, filterbank: Floats) -> Samples:
    """Each frame's power in each band of a (bands, n_fft // 2 + 1) filterbank."""
    if len(rows) == 0:
        return np.empty((0, len(filterbank)), np.float32)
    by_bin = np.ascontiguousarray(filterbank.T)
    return np.concatenate([block @ by_bin for block in power_blocks(rows, window, n_fft)])


def decibels(power: Floats | float, floor: float = 1e-20) -> Floats:
    """10 log10 of a power that is first raised to `floor`."""
    return 10 * log10(np.maximum(power, floor))


def log10(values: Floats) -> Floats:
    """Without AVX-512, NumPy vectorises only the natural logarithm, and only for float32."""
    is_single = values.dtype == np.float32
    logs: Floats = np.log(values) * (1 / math.log(10)) if is_single else np.log10(values)
    return logs


@cache
def mel_filterbank(
    rate: int, n_fft: int, bands: int, low_hz: float = 0.0, high_hz: float | None = None
) -> Samples:
    """HTK's filterbank, (bands, n_fft // 2 + 1): triangles of height 1, even on the mel scale."""
    edges = np.linspace(_mel(low_hz), _mel(high_hz or rate / 2), bands + 2)
    distance = np.abs(_mel(np.fft.rfftfreq(n_fft, 1 / rate)) - edges[1:-1, None])
    weights: Samples = np.maximum(1 - distance / (edges[1] - edges[0]), 0).astype(np.float32)
    weights.flags.writeable = False
    return weights


def cepstra(logs: Floats, count: int) -> Floats:
    """Coefficients c0 to c(count - 1) of each row of log band powers: the orthonormal DCT-II."""
    bands = logs.shape[1]
    angles = np.pi / bands * np.outer(np.arange(bands) + 0.5, range(count))
    basis = np.sqrt(2 / bands) * np.cos(angles)
    basis[:, 0] /= np.sqrt(2)
    coefficients: Floats = logs @ basis.astype(logs.dtype)
    return coefficients


def _mel(hertz: Floats | float) -> Floats:
    mel: Floats = 1127 * np.log1p(np.asarray(hertz) / 700)
    return mel
