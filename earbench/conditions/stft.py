"""Half-overlapping frames that add back up to the signal.

Frame t is centred on sample t * hop and is two hops long. The square root of a Hann window is
applied on the way in and again on the way out. Hamming's is applied only on the way in.
"""

from typing import Literal

import numpy as np
import scipy

from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import frames, hann
from earbench.audio.spectra import spectrum_blocks

Window = Literal["root-hann", "hamming"]


def centred_frames(samples: Floats, hop: int) -> Floats:
    return frames(np.pad(samples, (hop, hop + -len(samples) % hop)), 2 * hop, hop)


def overlap_add(rows: Floats, length: int) -> Samples:
    """The first `length` samples of a signal, from its windowed `centred_frames`."""
    hop = rows.shape[1] // 2
    return np.asarray((rows[:-1, hop:] + rows[1:, :hop]).ravel()[:length], np.float32)


def root_hann(hop: int) -> Samples:
    return np.sqrt(hann(2 * hop, periodic=True))


def hamming(hop: int) -> Samples:
    """Scaled so that half-overlapping copies add up to 1."""
    return np.asarray(np.hamming(2 * hop + 1)[:-1] / 1.08, np.float32)


def analyse(samples: Floats, hop: int, window: Window = "root-hann") -> np.ndarray:
    """Complex spectra, (frames, hop + 1)."""
    rows = centred_frames(samples, hop)
    weights = hamming(hop) if window == "hamming" else root_hann(hop)
    return np.concatenate(list(spectrum_blocks(rows, weights, 2 * hop)))


def synthesise(spectra: np.ndarray, length: int, window: Window = "root-hann") -> Samples:
    rows = scipy.fft.irfft(spectra)
    if window == "root-hann":
        rows *= root_hann(spectra.shape[1] - 1)
    return overlap_add(rows, length)


def power(spectra: np.ndarray) -> Floats:
    squared: Floats = np.square(np.abs(spectra))
    return squared
