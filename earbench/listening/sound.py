"""The signals that listeners hear: on the reference's clock, at one level, rate and length.

A signal is an array of (channels, frames), at the rate of the listener's device, so that nothing
after this resamples it. A degraded file is moved by one delay, the main one that scoring found.
Following a changing delay would splice it, and hide the jumps.
"""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
import scipy

from earbench.audio.arrays import Samples
from earbench.audio.framing import excerpt
from earbench.audio.level import active_level
from earbench.audio.recording import Recording
from earbench.execution.pairs import PairReader

LEVEL_DBOV = -26
ANCHORS_HZ = {"anchor35": 3500, "anchor70": 7000}
MOST_BEEPS = 5

Sound = Literal["degraded", "reference", "anchor35", "anchor70", "ruined"]

_AMPLITUDE = 10 ** (LEVEL_DBOV / 20)
_FADE_S = 0.005
# With no reference, lengths are rounded up to this, so that padding cannot identify a codec.
_LENGTH_STEP_S = 0.5
_RUINED_SNR_DB = -5
_BEEP_HZ, _BEEP_S, _BEEP_PERIOD_S = 1000, 0.15, 0.4


def render(reader: PairReader, sound: Sound, delay_ms: float, channels: int, rate: int) -> Samples:
    """Where a pair has no reference, its one recording stands in for it."""
    reference = reader.read_reference()
    source = reference or reader.read("degraded")
    seconds, start = source.seconds, 0
    if reference is None:
        seconds = math.ceil(seconds / _LENGTH_STEP_S) * _LENGTH_STEP_S
    elif sound == "degraded":
        source, start = reader.read("degraded"), round(delay_ms * rate / 1000)
    length = round(seconds * rate)
    signal = excerpt(_resampled(source, rate, ANCHORS_HZ.get(sound)).T, start, start + length).T
    if not source.silent:
        signal = _levelled(signal, rate)
    if sound == "ruined":
        signal = _levelled(_ruined(signal, rate), rate)
    return _faded(np.broadcast_to(signal, (channels, length)), rate)


def ending_in_beeps(signal: Samples, count: int, rate: int) -> Samples:
    """A trap. Its length does not depend on `count`."""
    beeps = _beeps(np.tile(np.arange(MOST_BEEPS) < count, (len(signal), 1)), rate)
    kept = max(signal.shape[1] - beeps.shape[1], round(2 * _FADE_S * rate))
    return np.hstack([_faded(signal[:, :kept], rate), beeps])


def beeps_in_ears(ears: Sequence[int], rate: int) -> Samples:
    """One beep for each entry: 0 for the left ear, 1 for the right."""
    return _beeps(np.equal.outer([0, 1], ears), rate)


def as_pcm(signals: Sequence[Samples]) -> bytes:
    """16-bit little-endian samples: each channel of each signal in turn, all of one length.

    The dither is new each time, so a hidden reference never has the bytes of the open one.
    """
    random, length = np.random.default_rng(), max(signal.shape[1] for signal in signals)
    pieces = []
    for row in (row for signal in signals for row in signal):
        dither = random.random(length, np.float32) - random.random(length, np.float32)
        steps = np.rint(excerpt(row, 0, length) * 2**15 + dither)
        pieces.append(steps.clip(-(2**15), 2**15 - 1).astype("<i2").tobytes())
    return b"".join(pieces)


def _resampled(recording: Recording, rate: int, cutoff_hz: int | None) -> Samples:
    """Through one long FFT, which keeps 99% of the band where the scorer's resampler keeps 91%."""
    from earbench.conditions import filters  # Most who import this module make no sound.

    rows, own_rate = np.atleast_2d(recording.audio), recording.rate
    rows = rows - rows.mean(axis=1, keepdims=True)
    if own_rate == rate and cutoff_hz is None:
        return np.asarray(rows)
    step = own_rate // math.gcd(own_rate, rate)
    padded = step * scipy.fft.next_fast_len(math.ceil((rows.shape[1] + own_rate / 4) / step))
    edge_hz = min(own_rate, rate) / 2
    whole_band = {0.99 * edge_hz: 0, edge_hz: filters.STOP}
    response = filters.lowpass(cutoff_hz) if cutoff_hz else whole_band
    spectrum = scipy.fft.rfft(rows, padded, norm="forward")
    spectrum *= filters.gains(response, np.fft.rfftfreq(padded, 1 / own_rate))
    resampled = scipy.fft.irfft(spectrum, padded * rate // own_rate, norm="forward")
    return np.asarray(resampled[:, : round(recording.seconds * rate)], np.float32)


def _levelled(signal: Samples, rate: int) -> Samples:
    """One gain for all channels, which brings the loudest to the active level of P.56."""
    levels = [level.level_db for row in signal if (level := active_level(row, rate))]
    return signal * np.float32(10 ** ((LEVEL_DBOV - max(levels, default=LEVEL_DBOV)) / 20))


def _ruined(signal: Samples, rate: int) -> Samples:
    """Clipped hard and put in pink noise, so that nobody who listens can rate it well."""
    length, random = signal.shape[1], np.random.default_rng(0)
    hertz = np.fft.rfftfreq(length, 1 / rate).clip(min=100)
    noise = scipy.fft.irfft(scipy.fft.rfft(random.normal(size=length)) / np.sqrt(hertz), length)
    noise *= _AMPLITUDE * 10 ** (-_RUINED_SNR_DB / 20) / noise.std()
    return np.asarray((signal * 10).clip(-_AMPLITUDE, _AMPLITUDE) + noise, np.float32)


def _beeps(gains: np.ndarray, rate: int) -> Samples:
    """`gains` has a row for each channel and a column for each beep."""
    tone = _AMPLITUDE * np.sin(2 * np.pi * _BEEP_HZ / rate * np.arange(round(_BEEP_S * rate)))
    period = np.pad(_faded(tone[None], rate)[0], (round(_BEEP_PERIOD_S * rate) - len(tone), 0))
    return np.asarray(np.kron(gains, period), np.float32)


def _faded(signal: np.ndarray, rate: int) -> Samples:
    faded = np.array(signal, np.float32)
    ramp = np.sin(np.linspace(0, np.pi / 2, round(_FADE_S * rate))) ** 2
    faded[:, : len(ramp)] *= ramp
    faded[:, -len(ramp) :] *= ramp[::-1]
    return faded
