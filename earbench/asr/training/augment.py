"""Other talkers and channels, made from the training speech anew for every epoch.

The added noise and reverberation are mild, and no codec or packet loss is simulated. The recogniser
is a measure of quality: it should forgive a voice or a microphone, and still notice damage.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
import scipy.signal

from earbench.asr import features
from earbench.audio.arrays import Floats, Indices, Samples
from earbench.audio.decode import read_recording
from earbench.audio.folders import audio_in
from earbench.audio.framing import energy
from earbench.audio.resample import resample
from earbench.errors import InputError

_TEMPO_RANGE = 0.17
_WARP_RANGE = 0.13
_NARROWBAND_SHARE = 0.3
_NOISY_SHARE = 0.3
_NOISE_SNR_DB = (12, 40)
_RECORDED_SHARE_OF_NOISE = 0.5
_ROOM_SHARE = 0.2
# The direct sound over the reverberation, as for a talker within a metre of the microphone.
_ROOM_DRR_DB = (3, 18)
_DIRECT_SAMPLES = 40
_ROOM_SAMPLES = features.RATE // 2
_GATED_SHARE = 0.1
_FRAMES_PER_TIME_MASK = 100
_LONGEST_TIME_MASK = 8
_WIDEST_BAND_MASK = 7


@dataclass(frozen=True)
class Surroundings:
    """Recorded noises as band powers, and what follows the direct sound in measured rooms."""

    noises: list[Samples] = field(default_factory=list)
    reverberations: list[Samples] = field(default_factory=list)

    @classmethod
    def read(cls, noise: Path | None, rooms: Path | None) -> Self:
        """From a folder of noises and one of impulse responses."""
        return cls(
            [features.mel_powers(samples) for samples in _recordings(noise)],
            [_reverberation(response) for response in _recordings(rooms)],
        )


def perturbed(
    samples: Samples, path: Indices, surroundings: Surroundings, rng: np.random.Generator
) -> tuple[Samples, Indices]:
    """Log-mels of the utterance in another voice, tempo, room and channel, and their states."""
    if surroundings.reverberations and rng.random() < _ROOM_SHARE:
        samples = _in_a_room(samples, surroundings.reverberations, rng)
    # Another hop changes the tempo and leaves the pitch alone.
    hop = round(features.HOP * np.exp(rng.uniform(-_TEMPO_RANGE, _TEMPO_RANGE)))
    filters = (_warped_filters(rng) * _channel(rng)).astype(np.float32)
    powers = features.mel_powers(samples, hop=hop, filters=filters)
    centres = (np.arange(len(powers)) * hop + hop // 2) // features.HOP
    states = path[np.minimum(centres, len(path) - 1)]

    if rng.random() < _NOISY_SHARE:
        if surroundings.noises and rng.random() < _RECORDED_SHARE_OF_NOISE:
            noise = _recorded_noise(len(powers), surroundings.noises, filters, rng)
        else:
            noise = _steady_noise(len(powers), filters, rng)
        snr_db = rng.uniform(*_NOISE_SNR_DB)
        powers += noise * (powers.mean() / (noise.mean() or 1) * 10 ** (-snr_db / 10))
    elif rng.random() < _GATED_SHARE:
        # Edited and synthetic speech has digital silence in its pauses.
        powers *= features.activity(powers)[:, None] ** rng.uniform(1, 4)
    # Voices and rooms differ in how far the spectrum swings.
    return features.log_mels(powers) * np.float32(rng.uniform(0.85, 1.15)), states


def mask(log_mels: Samples, rng: np.random.Generator) -> None:
    """Hide some bands and frames of one excerpt, in place (Park et al., "SpecAugment", 2019)."""
    for width in rng.integers(_WIDEST_BAND_MASK + 1, size=2):
        low = rng.integers(features.BANDS - width + 1)
        log_mels[:, low : low + width] = 0
    for start in rng.integers(len(log_mels), size=len(log_mels) // _FRAMES_PER_TIME_MASK):
        log_mels[start : start + rng.integers(_LONGEST_TIME_MASK + 1)] = 0


def _warped_filters(rng: np.random.Generator) -> Floats:
    """The filters as a vocal tract of another length would meet them (Jaitly and Hinton, 2013)."""
    knots = np.array([0.0, 400, 1500, 4800, 8000])
    factors = np.exp(rng.uniform(-_WARP_RANGE, _WARP_RANGE) + rng.normal(0, 0.02, len(knots)))
    factors[-1] = 1
    heard_at = np.interp(features.BIN_HZ, knots, knots * factors)
    return np.array([np.interp(heard_at, features.BIN_HZ, row) for row in features.filterbank()])


def _channel(rng: np.random.Generator) -> Floats:
    """The power response of a microphone and, at times, of a narrow or telephone band."""
    hertz = features.BIN_HZ
    gain_db = _smooth_curve(rng, deviation_db=4)
    if rng.random() < _NARROWBAND_SHARE:
        cutoff = rng.uniform(3300, 3900) if rng.random() < 0.85 else rng.uniform(3900, 7000)
        gain_db -= 80 * np.clip((hertz - cutoff) / rng.uniform(200, 500), 0, 1) ** 2
        if rng.random() < 0.35:
            gain_db -= 40 * np.clip(1 - hertz / rng.uniform(150, 400), 0, 1)
    response: Floats = 10 ** (gain_db / 10)
    return response


def _recordings(folder: Path | None) -> Iterator[Samples]:
    if folder is None:
        return
    if not (files := audio_in(folder)):
        raise InputError(f"{folder} holds no audio files.")
    for recording in map(read_recording, files.values()):
        yield resample(recording.samples, recording.rate, features.RATE)


def _reverberation(response: Samples) -> Samples:
    """The response from its peak on, with unit energy once the direct sound is taken out."""
    late = response[np.abs(response).argmax() :][:_ROOM_SAMPLES].copy()
    late[:_DIRECT_SAMPLES] = 0
    unit: Samples = late / float(energy(late) or 1) ** 0.5
    return unit


def _in_a_room(
    samples: Samples, reverberations: list[Samples], rng: np.random.Generator
) -> Samples:
    reverberation = reverberations[rng.integers(len(reverberations))]
    late: Samples = scipy.signal.oaconvolve(samples, reverberation)[: len(samples)]
    return samples + late * 10 ** (-rng.uniform(*_ROOM_DRR_DB) / 20)


def _recorded_noise(
    frames: int, noises: list[Samples], filters: Floats, rng: np.random.Generator
) -> Floats:
    """The band powers of a stretch of a recording, through the speech's channel."""
    noise = noises[rng.integers(len(noises))]
    stretch = noise.take(rng.integers(len(noise)) + np.arange(frames), axis=0, mode="wrap")
    powers: Floats = stretch * (filters.sum(axis=1) / features.filterbank().sum(axis=1))
    return powers


def _steady_noise(frames: int, filters: Floats, rng: np.random.Generator) -> Floats:
    """The band powers of steady noise of a random colour."""
    slope_db = -rng.uniform(0, 6) * np.log2(1 + features.BIN_HZ / 200)
    spectrum = filters @ 10 ** ((slope_db + _smooth_curve(rng, deviation_db=4)) / 10)
    # The power in a band fluctuates less the more bins it spans.
    freedom = np.maximum(1, np.count_nonzero(features.filterbank(), axis=1) / 3)
    noise: Floats = spectrum * rng.standard_gamma(freedom, (frames, features.BANDS)) / freedom
    return noise


def _smooth_curve(rng: np.random.Generator, deviation_db: float) -> Floats:
    knots = [0, 300, 800, 1800, 4000, 8000]
    curve: Floats = np.interp(features.BIN_HZ, knots, rng.normal(0, deviation_db, len(knots)))
    return curve
