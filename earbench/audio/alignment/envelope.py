"""Matching two signals by how their band levels move, which survives any intelligible codec."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import as_strided, sliding_window_view

from earbench.audio.alignment.delay import Delay, compensate
from earbench.audio.arrays import Floats, Samples
from earbench.audio.fir import weighted_sums
from earbench.audio.framing import chunks, excerpt, frames, hann
from earbench.audio.resample import resample
from earbench.audio.spectra import band_powers, mel_filterbank

RATE = 8_000
HOP = 32
FRAME_RATE = RATE // HOP
BLOCK_FRAMES = 25
REACH_S = 2.5
REACH_FRAMES = round(REACH_S * FRAME_RATE)

_WINDOW = 128
_BANDS = 12
# Levels stop falling 30 dB under the band's usual level in speech, so that pauses look alike.
_FLOOR = 1e-3
# A band that is all but empty is judged against the strongest band, and so stays flat.
_WEAKEST_BAND = 1e-3
_TREND_FRAMES = 31
# Room on both sides for the window and the trend to die away.
_MARGIN_S = 0.1
# A block with a twentieth of the usual movement counts for half.
_STILLNESS = 0.05


@dataclass(frozen=True)
class Sketch:
    """A signal reduced to what the search for delay needs."""

    waveform: Samples
    """The telephone band, at `RATE`."""

    levels: Samples
    """(frames, bands) of log level above the floor."""

    lead_s: float
    """Silence added at the start."""

    rate: int
    """The rate of the original."""

    def aligned(self, delay: Delay, seconds: float) -> Samples:
        """The first `seconds` of the waveform, with its lead and `delay` taken out to a sample."""
        whole = delay.map(lambda delay_s: round((delay_s + self.lead_s) * RATE) / RATE)
        return compensate(self.waveform, RATE, whole, round(seconds * RATE))

    def advanced(self, count: int) -> "Sketch":
        """Without its first `count` frames, or behind silence if that is negative."""
        return replace(
            self,
            waveform=excerpt(self.waveform, count * HOP, len(self.waveform)),
            levels=excerpt(self.levels, count, len(self.levels)),
            lead_s=self.lead_s - count / FRAME_RATE,
        )


def sketch(samples: Samples, rate: int) -> Sketch:
    # Frames are laid out from the largest sample and not from the first, so that silence added in
    # front of a file changes the delay found by exactly its length.
    anchor = max(int(samples.argmax()), int(samples.argmin()))
    period = rate // math.gcd(rate, FRAME_RATE)
    margin = math.ceil(_MARGIN_S * rate / period) * period
    lead = margin + -anchor % period
    waveform = resample(excerpt(samples, -lead, len(samples) + margin), rate, RATE)

    bank = mel_filterbank(RATE, _WINDOW, _BANDS, 200, 3600)
    power = band_powers(frames(waveform, _WINDOW, HOP), hann(_WINDOW), _WINDOW, bank)
    usual = _usual(np.sqrt(power)) ** 2
    floor = _FLOOR * np.maximum(usual, _WEAKEST_BAND * usual.max()) + 1e-30
    levels = np.log(1 + power / floor.astype(np.float32))
    return Sketch(waveform, levels, lead / rate, rate)


def block_likeness(reference: Sketch, degraded: Sketch) -> tuple[Samples, Floats]:
    """How alike each 100 ms of the reference is to the degraded signal at each lag.

    Returns correlations, (blocks, lags from -`REACH_FRAMES` up), that shrink to zero in
    pauses, and the weight of each block, which is what an exact copy would score there.
    """
    count, lags = -(-len(reference.levels) // BLOCK_FRAMES), 2 * REACH_FRAMES + 1
    length = count * BLOCK_FRAMES
    ours = excerpt(movement(reference).T, 0, length).reshape(count, BLOCK_FRAMES, _BANDS)
    theirs = np.ascontiguousarray(
        excerpt(movement(degraded).T, -REACH_FRAMES, length + REACH_FRAMES).T
    )

    our_energy = np.einsum("bfk,bfk->b", ours, ours)
    their_energy = np.convolve(
        np.einsum("kf,kf->f", theirs, theirs), np.ones(BLOCK_FRAMES, np.float32), "valid"
    )
    our_scale = _inverse_norm(our_energy)
    their_scale = frames(_inverse_norm(their_energy), lags, BLOCK_FRAMES)

    windows = sliding_window_view(theirs, lags + BLOCK_FRAMES - 1, axis=1)[:, ::BLOCK_FRAMES]
    scales = np.repeat(our_scale[:, None, None], BLOCK_FRAMES, axis=2)
    likeness = np.empty((count, lags), np.float32)
    for some in chunks(count, 4):
        products = ours[some] @ windows[:, some].transpose(1, 0, 2)
        # The products at one lag lie along a diagonal.
        by_block, by_frame, by_lag = products.strides
        diagonals = as_strided(
            products, (len(products), BLOCK_FRAMES, lags), (by_block, by_frame + by_lag, by_lag)
        )
        np.matmul(scales[some], diagonals, out=likeness[some, None])
    likeness *= their_scale
    return likeness, our_energy * our_scale**2


def likeliest_lag(reference: Sketch, degraded: Sketch) -> int:
    """The lag in frames, however large, at which the whole sketches are most alike."""
    correlation = whole_correlation(movement(reference), movement(degraded))
    lag = int(correlation.argmax())
    return lag if lag < len(degraded.levels) else lag - len(correlation)


def whole_correlation(ours: Floats, theirs: Floats) -> Floats:
    """Of two (bands, frames) at every lag, with the negative lags at the end."""
    size = 1 << (ours.shape[1] + theirs.shape[1]).bit_length()
    cross = np.zeros(size // 2 + 1, np.complex128)
    for our, their in zip(ours, theirs, strict=True):
        cross += np.fft.rfft(our, size).conj() * np.fft.rfft(their, size)
    return np.fft.irfft(cross)


def movement(of: Sketch) -> Floats:
    """(bands, frames) of level less its trend."""
    detrend = np.full(_TREND_FRAMES, -1 / _TREND_FRAMES)
    detrend[_TREND_FRAMES // 2] += 1
    # A sketch begins and ends with silence, so its bands can be filtered end to end.
    in_line = of.levels.T.ravel()
    return weighted_sums(in_line, detrend, -(_TREND_FRAMES // 2), len(in_line)).reshape(_BANDS, -1)


def _inverse_norm(energy: Floats) -> Floats:
    scale: Floats = 1 / np.sqrt(energy + np.float32(_STILLNESS * _usual(energy) + 1e-6))
    return scale


def _usual(values: Floats) -> Floats:
    """The mean down each column with every value as its own weight, which silence cannot dilute."""
    wide = values.astype(np.float64)
    usual: Floats = np.einsum("i...,i...->...", wide, wide) / (wide.sum(axis=0) + 1e-30)
    return usual
