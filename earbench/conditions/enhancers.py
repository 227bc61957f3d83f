"""The classical enhancers that weight a spectrum. They see only the noisy signal.

Equation numbers are those of Shinde, Sapkal and Phatak, "Quality evaluation of speech enhancement
algorithms for normal and hearing loss listeners" (2019). One departure: the noise is tracked
throughout, since a recording need not begin with a pause.
"""

from typing import Literal

import numpy as np
import scipy
from numpy.random import Generator
from pydantic import Field

from earbench.audio.arrays import Floats
from earbench.audio.spectra import decibels
from earbench.conditions import stft
from earbench.conditions.step import Signal, Step

_HOP_MS = 10
_TINY = 1e-20

_SNR_IF_SPEECH = 10 ** (15 / 10)
_NOISE_MEMORY = 0.9
_PRESENCE_MEMORY = 0.95
_STUCK_PRESENCE = 0.99


def track_noise(power: Floats) -> Floats:
    """The noise power in each frame and bin, from the probability that speech is present.

    Gerkmann and Hendriks (2012), started from the quietest tenth of the frames.
    """
    quietest = np.argsort(power.sum(axis=1))[: len(power) // 10 + 1]
    noise = power[quietest].mean(axis=0) + _TINY
    usual_presence = np.zeros_like(noise)
    tracked = np.empty_like(power)
    for frame, observed in enumerate(power):
        evidence = observed / noise * (_SNR_IF_SPEECH / (1 + _SNR_IF_SPEECH))
        presence = 1 / (1 + (1 + _SNR_IF_SPEECH) * np.exp(-evidence))
        usual_presence += (1 - _PRESENCE_MEMORY) * (presence - usual_presence)
        # A bin that always seems to hold speech holds noise that has risen.
        np.minimum(presence, _STUCK_PRESENCE, out=presence, where=usual_presence > _STUCK_PRESENCE)
        noise += (1 - _NOISE_MEMORY) * (1 - presence) * (observed - noise) + _TINY
        tracked[frame] = noise
    return tracked


class SpectralGain(Step):
    def gain(self, power: Floats, noise: Floats) -> Floats:
        raise NotImplementedError

    def enhanced(self, signal: Signal, window: stft.Window) -> Signal:
        spectra = stft.analyse(signal.samples, signal.count(_HOP_MS), window)
        power = stft.power(spectra) + _TINY
        spectra *= self.gain(power, track_noise(power))
        return signal.replaced(stft.synthesise(spectra, len(signal.samples), window))


class Subtraction(SpectralGain):
    """Spectral subtraction with Berouti's over-subtraction and floor.

    Equations 2 and 3. Berouti subtracted powers, and the paper magnitudes. `factor` is the
    over-subtraction at 0 dB SNR, and falls by `slope` for each dB; 1 and 0 give none.
    """

    name = "subtraction"
    factor: float = Field(default=4, ge=1, le=20)
    floor: float = Field(default=0.01, ge=0, le=1)
    slope: float = Field(default=3 / 20, ge=0, le=1)
    of: Literal["power", "magnitude"] = "power"
    window: stft.Window = "root-hann"

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        return self.enhanced(signal, self.window)

    def gain(self, power: Floats, noise: Floats) -> Floats:
        snr = decibels(power.sum(axis=1, keepdims=True) / noise.sum(axis=1, keepdims=True))
        factor = np.maximum(self.factor - self.slope * np.clip(snr, -5, 20), 0)
        share = noise / power
        if self.of == "magnitude":
            # The mean magnitude of Gaussian noise is below its root mean square.
            share = np.sqrt(np.pi / 4 * share)
        remaining: Floats = np.maximum(1 - factor * share, self.floor * share)
        return remaining if self.of == "magnitude" else np.sqrt(remaining)


class Mmse(SpectralGain):
    """Ephraim and Malah's estimator of spectral amplitude.

    Equation 4, with the decision-directed estimate of the a priori SNR.
    """

    name = "mmse"
    smoothing: float = Field(default=0.98, ge=0, lt=1)
    floor_db: float = Field(default=-25, ge=-100, le=0)
    window: stft.Window = "root-hann"

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        return self.enhanced(signal, self.window)

    def gain(self, power: Floats, noise: Floats) -> Floats:
        posteriors = np.clip(power / noise, 1e-6, 1e6)
        instantaneous = (1 - self.smoothing) * np.maximum(posteriors - 1, 0)
        lowest_prior = 10 ** (self.floor_db / 10)
        gains = np.empty_like(power)
        previous = np.ones_like(power[0])
        for frame, posterior in enumerate(posteriors):
            prior = np.maximum(self.smoothing * previous + instantaneous[frame], lowest_prior)
            v = prior / (1 + prior) * posterior
            bessel = (1 + v) * scipy.special.i0e(v / 2) + v * scipy.special.i1e(v / 2)
            gains[frame] = np.sqrt(np.pi / 4 * v) / posterior * bessel
            previous = gains[frame] ** 2 * posterior
        return gains
