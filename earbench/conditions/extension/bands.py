"""The two bands of 16 kHz speech, in frames of 20 ms every 10 ms.

An envelope is a row of ten numbers: the cepstrum c0 to c9 of a selective linear prediction of the
high band. c0 is its level, the mean of its log power.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import scipy

from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import frames
from earbench.audio.lpc import levinson, lp_cepstrum
from earbench.audio.spectra import power_blocks
from earbench.conditions import filters, stft
from earbench.conditions.step import WIDEBAND

Window = Literal["hann", "blackman", "rectangular"]
Excitation = Literal["shifted", "turned", "modulated", "folded"]

HOP = 160
ORDER = 9
BIN_HZ = np.fft.rfftfreq(2 * HOP, 1 / WIDEBAND)
EDGE = 68
"""The bin at 3400 Hz."""

# Features look only at 300 to 3300 Hz, which every telephone channel passes.
TELEPHONE = slice(6, EDGE - 1)
HIGH = slice(EDGE, HOP + 1)

# Power this far below the mean, 70 dB, counts as silence.
_FLOOR = 1e-7
# The high band is two copies of this many bins. An even shift keeps phase from frame to frame.
_COPIED = (HOP - EDGE) // 2
_BIN_AT_4KHZ = HOP // 2
_WINDOWS: dict[Window, Callable[[int], Floats]] = {
    "hann": np.hanning,
    "blackman": np.blackman,
    "rectangular": np.ones,
}
_TELEPHONE_ONLY: filters.Response = {250: filters.STOP, 350: 0, 3200: 0, 3300: filters.STOP}
_CROSSOVER: filters.Response = {3400: 0, 3500: filters.STOP}


@dataclass(frozen=True, eq=False)
class Narrowband:
    """Telephone speech, sampled at 16 kHz."""

    samples: Samples
    window: Window = "hann"

    @cached_property
    def power(self) -> Floats:
        """The spectrum of each frame."""
        return _floored_power(self.samples, self.window)

    @cached_property
    def log_level(self) -> Floats:
        level: Floats = np.log(self.power[:, TELEPHONE].mean(axis=1))
        return level

    @cached_property
    def speech_log_level(self) -> float:
        """The level of the louder frames, which pauses and gain leave alone."""
        return float(np.average(self.log_level, weights=np.exp(self.log_level / 2)))

    def frames_at_8khz(self) -> Floats:
        """The waveform of each frame, within the telephone band."""
        within = filters.filtered(self.samples, WIDEBAND, _TELEPHONE_ONLY)
        return stft.centred_frames(within[::2], HOP // 2)

    def extended(
        self, envelopes: Floats, excitation: Excitation, response: filters.Response | None = None
    ) -> Samples:
        """The telephone band as it is, with a high band of these envelopes above it."""
        spectra = stft.analyse(self.samples, HOP)
        gains = np.exp(_log_spectra(envelopes, HOP + 1 - EDGE) / 2)
        spectra[:, HIGH] = self._excitation(spectra, excitation) * gains
        spectra[:, :EDGE] = 0
        # The high band fades in as the telephone band fades out.
        spectra *= np.sqrt(1 - filters.gains(_CROSSOVER, BIN_HZ) ** 2)
        if response is not None:
            spectra *= filters.gains(response, BIN_HZ)
        high = stft.synthesise(spectra, len(self.samples))
        return filters.filtered(self.samples, WIDEBAND, _CROSSOVER) + high

    def _excitation(self, spectra: np.ndarray, kind: Excitation) -> np.ndarray:
        """Whitened speech, moved to the high band.

        `shifted` fills it with two copies of the top of the telephone band, and `turned` mirrors
        the first. `modulated` (by 4 kHz) and `folded` (by 8 kHz) move all of the band, and so
        leave gaps where it has nothing.
        """
        if kind in ("shifted", "turned"):
            source = slice(EDGE - _COPIED, EDGE + 1)
            white = spectra[:, source] * self._whitening(source)
            return np.hstack([white[:, :0:-1].conj() if kind == "turned" else white[:, :-1], white])
        outside = (TELEPHONE.start, _BIN_AT_4KHZ + 1 - TELEPHONE.stop)
        whitening = np.pad(self._whitening(TELEPHONE), ((0, 0), outside), mode="edge")
        white = spectra[:, : _BIN_AT_4KHZ + 1] * whitening
        below_4khz = _BIN_AT_4KHZ - EDGE
        if kind == "modulated":
            return np.hstack([white[:, below_4khz:0:-1].conj(), white])
        return np.pad(white[:, ::-1].conj(), ((0, 0), (below_4khz, 0)))

    def _whitening(self, band: slice) -> Floats:
        power = self.power[:, band]
        gains: Floats = np.exp(-_log_spectra(_selective_cepstra(power), power.shape[1]) / 2)
        return gains


def true_envelopes(wideband: Samples, window: Window = "hann") -> Floats:
    """What an extender should find, from the speech before it lost its high band."""
    return _selective_cepstra(_floored_power(wideband, window)[:, HIGH])


def true_predictors(wideband: Samples, order: int) -> Floats:
    """The same as a log gain and the LP coefficients a1 to a`order`."""
    predictor, error = _selective_prediction(_floored_power(wideband, "hann")[:, HIGH], order)
    return np.column_stack([np.log(error), predictor[:, 1:]])


def envelopes_of(predictors: Floats) -> Floats:
    """By way of the spectrum, since an estimated predictor need not be stable."""
    polynomials = np.column_stack([np.ones(len(predictors)), predictors[:, 1:]])
    inverse = stft.power(scipy.fft.rfft(polynomials, HOP)) + _FLOOR
    envelopes: Floats = scipy.fft.irfft(predictors[:, :1] - np.log(inverse))[:, : ORDER + 1]
    return envelopes


def in_context(features: Floats, reach: int) -> Floats:
    """Each row beside the `reach` rows before and after it, earliest first."""
    width = features.shape[1]
    padded = np.pad(features, ((reach, reach), (0, 0)), mode="edge")
    return frames(padded.ravel(), (2 * reach + 1) * width, width)


def _floored_power(samples: Samples, shape: Window) -> Floats:
    """Each window is scaled to give the power that `stft.analyse` does."""
    window = _WINDOWS[shape](2 * HOP + 1)[:-1].astype(np.float32)
    window /= np.sqrt(2 * np.mean(window**2))
    power = np.concatenate(list(power_blocks(stft.centred_frames(samples, HOP), window, 2 * HOP)))
    floored: Floats = power + np.float64(_FLOOR * power.mean() + 1e-20)
    return floored


def _selective_prediction(band: Floats, order: int) -> tuple[Floats, Floats]:
    """Makhoul's method: the band is modelled as if it were a whole spectrum."""
    return levinson(scipy.fft.irfft(band)[:, : order + 1])


def _selective_cepstra(band: Floats) -> Floats:
    predictor, error = _selective_prediction(band, ORDER)
    return np.column_stack([np.log(error), lp_cepstrum(predictor)])


def _log_spectra(cepstra: Floats, bins: int) -> Floats:
    cosines = 2 * np.cos(np.outer(np.arange(ORDER + 1), np.linspace(0, np.pi, bins)))
    cosines[0] = 1
    spectra: Floats = cepstra @ cosines
    return spectra
