"""Spectrograms as librosa and PyTorch define them, which papers and learned models assume.

Frames are centred on each hop, under a periodic Hann window as long as the transform.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

import numpy as np

from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import chunks, frames, hann
from earbench.audio.spectra import spectrum_blocks

# Slaney's mel scale is linear up to 1 kHz, which is 15 mels, and logarithmic above.
_KNEE_HZ, _KNEE_MELS = 1000.0, 15.0
_LOG_STEP = np.log(6.4) / 27
_SAMPLES_AT_ONCE = 1 << 19


def centred_frames(
    samples: Samples, length: int, hop: int, beyond: Literal["reflect", "constant"]
) -> Iterator[Floats]:
    """Blocks of frames. The signal is mirrored `beyond` its ends, or taken as zero there."""
    count = (len(samples) - length % 2) // hop + 1
    for some in chunks(count, _SAMPLES_AT_ONCE // hop):
        # One sample more than the frames need, since a mirror leaves out the sample at its edge.
        start = some.start * hop - length // 2 - 1
        stop = start + 1 + (some.stop - some.start - 1) * hop + length
        padding = (max(-start, 0), max(stop - len(samples), 0))
        yield frames(np.pad(samples[max(start, 0) : stop], padding, beyond)[1:], length, hop)


def magnitude_blocks(
    samples: Samples, length: int, hop: int, beyond: Literal["reflect", "constant"] = "reflect"
) -> Iterator[Samples]:
    """Blocks of rows of the STFT's magnitude."""
    for rows in centred_frames(samples, length, hop, beyond):
        yield from map(np.abs, spectrum_blocks(rows, hann(length, periodic=True), length))


def mel_spectrogram(samples: Samples, rate: int, length: int, hop: int, bands: int) -> Samples:
    """(frames, bands) of power: `librosa.feature.melspectrogram`."""
    filters = slaney_filterbank(rate, length, bands)
    blocks = magnitude_blocks(samples, length, hop, "constant")
    return np.concatenate([np.square(block) @ filters for block in blocks])


@lru_cache(maxsize=64)
def slaney_filterbank(rate: int, n_fft: int, bands: int) -> Samples:
    """(n_fft // 2 + 1, bands): triangles of equal area from 0 to the Nyquist frequency."""
    mels = np.linspace(0, _KNEE_MELS + np.log(rate / 2 / _KNEE_HZ) / _LOG_STEP, bands + 2)
    above_knee = np.exp((mels - _KNEE_MELS) * _LOG_STEP)
    edges = _KNEE_HZ * np.where(mels < _KNEE_MELS, mels / _KNEE_MELS, above_knee)
    low, peak, high = edges[:-2], edges[1:-1], edges[2:]
    hertz = np.fft.rfftfreq(n_fft, 1 / rate)[:, None]
    height = np.minimum((hertz - low) / (peak - low), (high - hertz) / (high - peak))
    weights: Samples = (np.maximum(height, 0) * 2 / (high - low)).astype(np.float32)
    weights.flags.writeable = False
    return weights
