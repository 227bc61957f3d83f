"""The signal-subspace (KLT) enhancers, section II-C of Shinde, Sapkal and Phatak.

Each 32 ms gives a Toeplitz covariance of 4 ms vectors. Along each of its eigenvectors the gain is
exp(-suppression * noise / speech), after Ephraim and Van Trees, and nothing is kept where there is
no speech.
"""

import numpy as np
import scipy
from numpy.random import Generator
from pydantic import Field

from earbench.audio.arrays import Floats
from earbench.audio.framing import blocks, hann
from earbench.audio.spectra import decibels
from earbench.conditions import stft
from earbench.conditions.enhancers import track_noise
from earbench.conditions.step import WIDEBAND, Signal, Step

_VECTORS_A_HOP = 8
_TINY = 1e-20
# Johnston's offsets of the threshold below a tone, which grows by 1 dB a Bark, and below noise.
_TONE_OFFSET_DB = 14.5
_NOISE_OFFSET_DB = 5.5
_TONE_FLATNESS_DB = -60


class Subspace(Step):
    """The signal-subspace (KLT) method, at 16 kHz or below."""

    name = "subspace"
    suppression: float = Field(default=1, ge=0, le=100)

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        rate = min(signal.rate, WIDEBAND)
        samples = signal.at(rate)
        size = 2 * round(rate * 0.002)
        hop = _VECTORS_A_HOP * size // 2
        power = stft.power(stft.analyse(samples, hop))
        noise = track_noise(power)

        # Each frame's filter serves the vectors that lie within half a hop of its centre.
        lead = hop // 2
        vectors = stft.centred_frames(np.pad(samples, (lead, 2 * hop)), size // 2)
        groups = vectors[: _VECTORS_A_HOP * len(power)].reshape(len(power), _VECTORS_A_HOP, size)
        cleaned = np.empty(groups.shape, np.float32)
        for block in blocks(len(power), size * size):
            cleaned[block] = groups[block] @ self._filters(power[block], noise[block], size, rate)
        windowed = cleaned.reshape(-1, size) * self._window(size)
        return signal.replaced(stft.overlap_add(windowed, lead + len(samples))[lead:], rate)

    def _filters(self, power: Floats, noise: Floats, size: int, rate: int) -> Floats:
        lag = np.abs(np.arange(size) - np.arange(size)[:, None])
        noise_covariance = scipy.fft.irfft(noise)[:, lag]
        speech, axes = np.linalg.eigh(scipy.fft.irfft(power)[:, lag] - noise_covariance)
        noise_along = np.abs(np.sum(axes * (noise_covariance @ axes), axis=1))
        cover = np.maximum(self._cover(np.maximum(speech, 0), axes, rate), _TINY)
        gain = np.exp(-self.suppression * noise_along / cover) * (speech > 0)
        result: Floats = (axes * gain[:, None, :]) @ axes.mT
        return result

    def _cover(self, speech: Floats, axes: Floats, rate: int) -> Floats:
        """The power along each eigenvector that the noise is weighed against."""
        return speech

    def _window(self, size: int) -> Floats:
        return hann(size, periodic=True)


class Pklt(Subspace):
    """The perceptual subspace method, which weighs noise against the masking threshold.

    Jabloun and Champagne's method: the eigenvalues give the speech's spectrum, that gives a
    threshold, and the threshold is taken back to each eigenvector.
    """

    name = "pklt"
    suppression: float = Field(default=0.08, ge=0, le=100)

    def _cover(self, speech: Floats, axes: Floats, rate: int) -> Floats:
        size = axes.shape[1]
        responses = stft.power(scipy.fft.rfft(axes, _VECTORS_A_HOP * size, axis=1))
        threshold = masking_threshold(np.vecdot(responses, speech[:, None]) / size, rate)
        along = (threshold[:, None] @ responses)[:, 0] / responses.sum(axis=1)
        cover: Floats = np.minimum(speech, along)
        return cover

    def _window(self, size: int) -> Floats:
        return stft.hamming(size // 2)


def masking_threshold(power: Floats, rate: int) -> Floats:
    """Johnston's threshold of each spectrum, as the power of the critical band around each bin.

    There is no threshold in quiet, since the playback level is unknown.
    """
    hertz = np.linspace(0, rate / 2, power.shape[1])
    bark = 13 * np.arctan(0.00076 * hertz) + 3.5 * np.arctan((hertz / 7500) ** 2)
    bands = np.arange(int(bark[-1]) + 1)
    members = bark.astype(int) == bands[:, None]
    # Schroeder's spreading function, from each band to each other.
    above = bands - bands[:, None] + 0.474
    spreading = 10 ** ((15.81 + 7.5 * above - 17.5 * np.hypot(1, above)) / 10)
    excitation = power @ members.T @ (spreading / spreading.sum(axis=0))

    flatness_db = decibels(power).mean(axis=1) - decibels(power.mean(axis=1))
    tonality = np.minimum(flatness_db / _TONE_FLATNESS_DB, 1)[:, None]
    offset_db = tonality * (_TONE_OFFSET_DB + bands + 1) + (1 - tonality) * _NOISE_OFFSET_DB
    threshold: Floats = (excitation / 10 ** (offset_db / 10)) @ members
    return threshold
