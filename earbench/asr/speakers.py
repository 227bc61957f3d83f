"""Speaker identification by covariance models and the arithmetic-harmonic sphericity measure.

The measure and the analysis are those of the paper on the relevance of bandwidth extension for
speaker identification: pre-emphasis by 0.95, and Hamming windows that overlap by two thirds. Two
things are added. Pauses are left out, and each recording's own mean is removed, so that neither
the room's noise nor a change of microphone is taken for the voice.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np

from earbench.asr.features import activity
from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import blocks, frame_power, frames
from earbench.audio.lpc import autocorrelation, levinson, lp_cepstrum
from earbench.audio.spectra import band_powers, cepstra, mel_filterbank
from earbench.errors import InputError

Cepstra = Literal["mel", "lp"]

DEFAULT_ORDER = 20
DEFAULT_FRAME_MS = 30
_PRE_EMPHASIS = 0.95
_HOPS_A_FRAME = 3
_LEAST_N_FFT = 512
_MEL_BANDS = 40
# Whatever is 60 dB below the speech is ignored, which keeps an empty band from deciding.
_FLOOR = 1e-6
# With fewer frames for each coefficient, a covariance is mostly chance.
_FRAMES_PER_COEFFICIENT = 2


@dataclass(frozen=True)
class Voice:
    """The covariance model of some speech. Add the voices of a talker's recordings to enrol."""

    scatter: Floats
    frames: int

    def __add__(self, other: Self) -> Self:
        return type(self)(self.scatter + other.scatter, self.frames + other.frames)

    @property
    def is_measurable(self) -> bool:
        enough = self.frames >= _FRAMES_PER_COEFFICIENT * len(self.scatter)
        return enough and bool(self.scatter.any())

    @cached_property
    def shape(self) -> Floats:
        """The covariance at unit trace, since the measure ignores scale, and safely invertible."""
        if not self.is_measurable:
            raise InputError(
                f"A voice needs {_FRAMES_PER_COEFFICIENT * len(self.scatter)} frames of "
                f"changing speech, and there are {self.frames}.",
                code="too_short",
            )
        shape: Floats = self.scatter / np.trace(self.scatter) + 1e-9 * np.eye(len(self.scatter))
        return shape

    @cached_property
    def inverse(self) -> Floats:
        return np.linalg.inv(self.shape)


def voice_of(
    samples: Samples,
    rate: int,
    kind: Cepstra = "mel",
    order: int = DEFAULT_ORDER,
    frame_ms: float = DEFAULT_FRAME_MS,
) -> Voice:
    """The model of one recording at 8 or 16 kHz, on cepstra c1 to c`order`."""
    emphasised = samples[1:] - np.float32(_PRE_EMPHASIS) * samples[:-1]
    length, hop = round(frame_ms * rate / 1000), round(frame_ms * rate / 1000 / _HOPS_A_FRAME)
    power = frame_power(emphasised, length, hop)
    if not power.any():
        return Voice(np.zeros((order, order)), 0)

    spoken = activity(power[:, None]) > 0.5
    analyse = _mel_cepstra if kind == "mel" else _lp_cepstra
    rows = analyse(frames(emphasised, length, hop), rate, order)[spoken].astype(np.float64)
    rows -= rows.mean(axis=0)
    return Voice(rows.T @ rows, len(rows))


def sphericity(one: Voice, other: Voice) -> float:
    """log(tr(A B^-1) tr(B A^-1)) - 2 log P: zero for proportional covariances, else positive."""
    product = np.vdot(one.shape, other.inverse) * np.vdot(other.shape, one.inverse)
    return max(0.0, round(float(np.log(product / len(one.scatter) ** 2)), 8))


def identify(voice: Voice, enrolled: Mapping[str, Voice]) -> str | None:
    """The nearest enrolled talker, or None if the recording has too little speech to tell."""
    if not voice.is_measurable:
        return None
    return min(enrolled, key=lambda talker: sphericity(voice, enrolled[talker]))


def _mel_cepstra(rows: Floats, rate: int, order: int) -> Floats:
    window = np.hamming(rows.shape[1]).astype(np.float32)
    n_fft = max(_LEAST_N_FFT, 1 << (len(window) - 1).bit_length())
    powers = band_powers(rows, window, n_fft, mel_filterbank(rate, n_fft, _MEL_BANDS))
    return cepstra(np.log(powers / powers.mean() + _FLOOR), order + 1)[:, 1:]


def _lp_cepstra(rows: Floats, rate: int, order: int) -> Floats:
    window = np.hamming(rows.shape[1])
    lags = np.concatenate(
        [autocorrelation(rows[block] * window, order) for block in blocks(*rows.shape)]
    )
    lags[:, 0] += _FLOOR * lags[:, 0].mean()
    return lp_cepstrum(levinson(lags)[0])
