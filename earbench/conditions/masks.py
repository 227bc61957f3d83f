"""Ideal binary masks: the ceiling for an enhancer, reached by knowing speech and noise apart.

A unit of time and frequency, 20 ms long, is kept if its own SNR reaches the local criterion
(equation 5 of Shinde, Sapkal and Phatak).
"""

from collections.abc import Iterator
from typing import Literal

import numpy as np
import scipy
from numpy.random import Generator

from earbench.audio.arrays import Floats, Mask, Samples
from earbench.audio.framing import hann
from earbench.audio.resample import resample
from earbench.conditions import stft
from earbench.conditions.step import WIDEBAND, Decibels, Signal, Step
from earbench.errors import InputError

_HOP_S = 0.01
_CHANNELS = 128
_LOWEST_HZ = 50
_BANDWIDTH_ERB = 1.019
# A gammachirp is a gammatone whose skirt is shallower below its peak than above, as in the ear.
_CHIRPS = {"gammatone": 0.0, "gammachirp": -2.0}
_ORDER = 4
# This many bandwidths from its peak, a channel is over 40 dB down, and is cut off.
_REACH = 6
_GUARD_HOPS = 25


class IdealMask(Step):
    """An ideal binary mask on stft, gammatone or gammachirp, straight after noise or talker."""

    name = "ibm"
    bank: Literal["stft", "gammatone", "gammachirp"] = "stft"
    criterion_db: Decibels = 0

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        if signal.noise is None:
            raise InputError("ibm must come straight after noise or talker, to know the noise.")
        rate = signal.rate if self.bank == "stft" else min(signal.rate, WIDEBAND)
        noise = resample(signal.noise, signal.rate, rate)
        masked = self._on_stft if self.bank == "stft" else self._on_filterbank
        return signal.replaced(masked(signal.at(rate) - noise, noise, rate), rate)

    def _kept(self, speech_energy: Floats, noise_energy: Floats) -> Mask:
        kept: Mask = speech_energy >= 10 ** (self.criterion_db / 10) * noise_energy
        return kept

    def _on_stft(self, speech: Samples, noise: Samples, rate: int) -> Samples:
        clean, added = (stft.analyse(part, round(_HOP_S * rate)) for part in (speech, noise))
        kept = self._kept(stft.power(clean), stft.power(added))
        return stft.synthesise((clean + added) * kept, len(speech))

    def _on_filterbank(self, speech: Samples, noise: Samples, rate: int) -> Samples:
        """Each channel is its own stretch of the spectrum, so it runs at a rate to suit its width.

        Channels have zero phase, so they line up in time and their sum can be made flat.
        """
        hop = round(_HOP_S * rate)
        hops = scipy.fft.next_fast_len(len(speech) // hop + _GUARD_HOPS)
        parts = scipy.fft.rfft(np.stack([speech, noise]), hops * hop)
        hertz = np.fft.rfftfreq(hops * hop, 1 / rate).astype(np.float32)
        mixture = parts.sum(axis=0)
        total, coverage = np.zeros_like(mixture), np.zeros_like(hertz)
        for band, response in auditory_channels(self.bank, hertz):
            channel_hop = scipy.fft.next_fast_len(len(response) // hops + 2)
            length = hops * channel_hop
            judged = np.abs(scipy.fft.ifft(parts[:, band] * response, length))
            units = [stft.centred_frames(part, channel_hop) for part in judged]
            kept = self._kept(*(np.vecdot(rows, rows) for rows in units))
            gate = stft.overlap_add(kept[:, None] * hann(2 * channel_hop, periodic=True), length)
            # What is heard passes the filter twice, as in Wang's resynthesis.
            heard = scipy.fft.ifft(mixture[band] * response**2, length)
            total[band] += scipy.fft.fft(heard * gate)[: len(response)]
            coverage[band] += response**2
        # Below the lowest channel there is nothing to restore.
        flat: Samples = scipy.fft.irfft(total / np.maximum(coverage, 1), hops * hop)[: len(speech)]
        return flat


def auditory_channels(bank: str, hertz: Samples) -> Iterator[tuple[slice, Samples]]:
    """Each channel's bins and its magnitude there, 1 at the peak. Peaks are even in ERB rate."""
    chirp = _CHIRPS[bank]
    erbs = np.geomspace(_erb(_LOWEST_HZ), _erb(float(hertz[-1])), _CHANNELS)
    for erb in erbs.tolist():
        peak_hz, width_hz = (erb / 24.7 - 1) / 0.00437, _BANDWIDTH_ERB * erb
        reach_hz = np.array([-_REACH, _REACH], np.float32) * width_hz
        band = slice(*np.searchsorted(hertz, peak_hz + reach_hz))
        # A chirp moves the peak by chirp / order bandwidths, so the centre moves the other way.
        offset = (hertz[band] - peak_hz) / width_hz + chirp / _ORDER
        response = np.exp(chirp * np.arctan(offset)) / (1 + offset**2) ** (_ORDER // 2)
        yield band, response / response.max()


def _erb(hertz: float) -> float:
    """Glasberg and Moore's equivalent rectangular bandwidth."""
    return 24.7 * (0.00437 * hertz + 1)
