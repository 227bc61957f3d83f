"""The faults of vocoders and generative decoders, made by changing a clip's spectrogram."""

from typing import Literal

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter

from earbench.conditions import stft
from earbench.conditions.step import Signal, Step

Fault = Literal["recoloured", "blurred", "hoarse", "breathy", "phasey", "buzzy", "warbling"]

_HOP_MS = 16
_ENVELOPE_BINS = 6


class Resynthesis(Step):
    """One fault, at a strength from 0 to 1."""

    name = "resynthesis"
    fault: Fault
    strength: float

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        if self.fault == "warbling":
            return signal.replaced(self._warbling(signal, rng))
        hop, length = signal.count(_HOP_MS), len(signal.samples)
        spectra = stft.analyse(signal.samples, hop)
        power = stft.power(spectra) + 1e-12
        envelope = gaussian_filter(power, (0, _ENVELOPE_BINS))
        turns = rng.uniform(-np.pi, np.pi, spectra.shape)
        match self.fault:
            case "recoloured":
                gains = gaussian_filter(rng.standard_normal(spectra.shape), rng.uniform(1, 10, 2))
                spectra *= 10 ** (8 * self.strength * gains / gains.std() / 20)
            case "blurred":
                widths = self.strength * rng.uniform(0, 1, 2) * (4, 30)
                spectra *= np.sqrt(np.exp(gaussian_filter(np.log(envelope), widths)) / envelope)
            case "hoarse":
                spectra += self.strength**2 * np.sqrt(envelope) * np.exp(1j * turns)
            case "breathy":
                above = np.linspace(0, 1, hop + 1) > 0.7 * (1 - self.strength) ** 2
                spectra[:, above] = (np.sqrt(2 * envelope) * np.exp(1j * turns))[:, above]
            case "phasey":
                spectra *= np.exp(1j * self.strength * turns)
            case "buzzy":
                spectra *= (power / envelope) ** (self.strength / 2)
        return signal.replaced(stft.synthesise(spectra, length))

    def _warbling(self, signal: Signal, rng: Generator) -> np.ndarray:
        """A wandering clock, which moves the pitch by up to a few per cent."""
        fine, times = signal.at(4 * signal.rate), np.arange(len(signal.samples))
        knots = np.arange(0, len(times), signal.count(rng.uniform(8, 60)))
        offsets = gaussian_filter(rng.standard_normal(len(knots)), 1) * knots[1] * self.strength / 8
        return np.interp(4 * (times + np.interp(times, knots, offsets)), np.arange(len(fine)), fine)
