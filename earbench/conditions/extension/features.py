"""What each paper's estimator hears of a narrowband frame. None of it depends on gain."""

import numpy as np
import scipy

from earbench.audio.arrays import Floats
from earbench.audio.spectra import cepstra, mel_filterbank
from earbench.conditions.extension.bands import BIN_HZ, EDGE, HOP, TELEPHONE, Narrowband
from earbench.conditions.step import WIDEBAND

# Lags of a pitch between 400 and 80 Hz, in samples at 8 kHz.
_PITCH_LAGS = range(20, 100)
_TINY = 1e-30


def log_mel_energies(speech: Narrowband, bands: int = 10) -> Floats:
    """Bachhav's features."""
    filterbank = mel_filterbank(WIDEBAND, 2 * HOP, bands, 250, 3400)
    return np.log(speech.power @ filterbank.T) - speech.speech_log_level


def cepstra_and_voicing(speech: Narrowband) -> Floats:
    """The speaker paper's features: 15 cepstra, and the best correlation at a pitch period."""
    rows = speech.frames_at_8khz().astype(np.float64)
    n_fft = 2 * HOP
    lags = scipy.fft.irfft(np.abs(scipy.fft.rfft(rows, n_fft)) ** 2)
    voicing = lags[:, _PITCH_LAGS].max(axis=1) / (lags[:, 0] + _TINY)
    return np.column_stack([cepstra(log_mel_energies(speech, 20), 15), voicing])


def waveform_features(speech: Narrowband) -> Floats:
    """Jax's 15: five measures that tell fricatives from vowels, and ten autocorrelations."""
    rows = speech.frames_at_8khz().astype(np.float64)
    squares = np.square(rows)
    energy = squares.sum(axis=1) + _TINY
    slopes = np.diff(rows)
    turns = np.diff(slopes > 0)
    gradient_index = np.sum(turns * np.abs(slopes[:, 1:]), axis=1) / np.sqrt(energy)
    log_kurtosis = np.log1p(rows.shape[1] * np.vecdot(squares, squares) / energy**2)
    zero_crossings = np.diff(rows > 0).mean(axis=1)
    relative_energy = speech.log_level - speech.speech_log_level

    power = speech.power[:, TELEPHONE]
    magnitude = np.sqrt(power)
    position = BIN_HZ[TELEPHONE] / BIN_HZ[EDGE]
    centroid = magnitude @ position / magnitude.sum(axis=1)
    cosines = np.cos(np.pi * np.outer(position, np.arange(1, 11)))
    correlations = power @ cosines / power.sum(axis=1, keepdims=True)
    return np.column_stack(
        [gradient_index, log_kurtosis, relative_energy, centroid, zero_crossings, correlations]
    )
