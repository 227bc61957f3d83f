"""A decoded recording, and the checks that every one passes, from a file or from an array."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import energy
from earbench.errors import InputError, LimitError

MIN_SECONDS = 0.1
MIN_RATE = 4_000
MAX_RATE = 192_000
MAX_CHANNELS = 32
MAX_ROWS = 1024
"""An array may be a model's batch, so it may have more rows than a file has channels."""

Channel = int | Literal["mix"] | None
"""Which of several channels to keep: one of them (from 0), their mean, or each."""

# Floats at the scale of 16-bit integers still fit; anything far above would overflow the analyses.
_LARGEST_SAMPLE = 1e5
# Sixteen steps of 16-bit audio from trough to crest, which is a peak of -72 dBFS.
_SILENT_SWING = 2.0**-11
# The mean of speech alone stays under this share of its RMS.
_NOTABLE_OFFSET = 0.05
# Lossy decoders overshoot a little, so only a peak 1 dB over full scale is worth a warning.
_NOTABLE_PEAK = 1.122


@dataclass(frozen=True)
class Limits:
    """The most that one file may hold."""

    max_bytes: int = 500 * 2**20
    max_seconds: float = 3600.0

    def max_frames(self, rate: int, channels: int = 1) -> int:
        """Above 96,000 samples a second the time allowed shrinks, so that memory does not grow."""
        return int(self.max_seconds * min(rate, 96_000 / channels))


DEFAULT_LIMITS = Limits()


@dataclass(frozen=True)
class AudioInfo:
    rate: int
    frames: int
    channels: int

    @property
    def seconds(self) -> float:
        return self.frames / self.rate

    def check(self, name: str, limits: Limits, max_channels: int = MAX_CHANNELS) -> None:
        """Raise unless audio of this shape can be scored."""
        if not MIN_RATE <= self.rate <= MAX_RATE:
            raise InputError(
                f"{name} has a sample rate of {self.rate} Hz; it must be {MIN_RATE} to {MAX_RATE}."
            )
        if self.frames > limits.max_frames(self.rate):
            allowed = limits.max_frames(self.rate) / self.rate
            raise LimitError(f"{name} is longer than the limit of {allowed:g} s of audio.")
        if self.seconds < MIN_SECONDS:
            raise InputError(
                f"{name} holds {self.frames} samples ({1000 * self.seconds:.1f} ms); "
                f"at least {1000 * MIN_SECONDS:.0f} ms are needed.",
                code="too_short",
            )
        if not 1 <= self.channels <= max_channels:
            raise InputError(f"{name} has {self.channels} channels; the limit is {max_channels}.")


@dataclass(frozen=True, eq=False)
class Recording:
    """Audio with full scale at 1. Nothing may write to it."""

    audio: Samples
    """(frames,), or (channels, frames) if it has channels that differ."""

    rate: int
    name: str = "audio"
    warnings: tuple[str, ...] = ()
    """What decoding noticed, each worded to follow "The reference" or "The degraded file"."""

    source_channels: int = 1
    """How many channels the file or array had, even if they were identical or one was picked."""

    analyses: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)
    """What has been worked out from this recording alone, kept for as long as it lives."""

    @property
    def seconds(self) -> float:
        return int(self.audio.shape[-1]) / self.rate

    @property
    def is_mono(self) -> bool:
        return self.audio.ndim == 1

    @cached_property
    def samples(self) -> Samples:
        """One signal: the mean of the channels, if they differ."""
        return self.audio if self.is_mono else self.audio.mean(axis=0)

    @property
    def channels(self) -> tuple["Recording", ...]:
        """Each channel as a mono recording. Identical channels count as one."""
        return (self,) if self.is_mono else self._channels

    @cached_property
    def _channels(self) -> tuple["Recording", ...]:
        return tuple(Recording(row, self.rate, self.name) for row in self.audio)

    def frames_between(self, start_s: float, stop_s: float) -> range:
        """Those that it has between two times."""
        length = self.audio.shape[-1]
        return range(*(min(max(round(time * self.rate), 0), length) for time in (start_s, stop_s)))

    def excerpt(self, kept: range) -> "Recording":
        """These frames of it, as a view."""
        return Recording(self.audio[..., kept.start : kept.stop], self.rate, self.name)

    @cached_property
    def silent(self) -> bool:
        return all(is_silent(channel.samples) for channel in self.channels)

    @cached_property
    def rms(self) -> float:
        return math.sqrt(energy(self.samples) / len(self.samples))

    @cached_property
    def offset(self) -> float:
        """The DC offset, or 0 if it is too small to tell from the speech."""
        mean = float(self.samples.mean())
        return mean if abs(mean) > _NOTABLE_OFFSET * self.rms else 0.0


def is_silent(samples: Floats) -> bool:
    """Whether a signal holds no more than an offset, dither or a decoder's idle noise."""
    return len(samples) == 0 or bool(np.ptp(samples) <= _SILENT_SWING)


class RecordingBuilder:
    """Turns blocks of (frames, channels) into one recording, checking the samples on the way.

    `info.frames` is the most that may be added.
    """

    def __init__(self, info: AudioInfo, name: str, channel: Channel, limits: Limits) -> None:
        if info.channels == 1:
            channel = 0
        elif isinstance(channel, int) and not 0 <= channel < info.channels:
            raise InputError(
                f"{name} has channels 0 to {info.channels - 1}; channel {channel} was asked for."
            )
        self._info, self._name, self._channel, self._limits = info, name, channel, limits
        # One row serves until the channels are seen to differ, so dual mono costs what mono does.
        self._rows = np.empty((1, info.frames), np.float32)
        self._mixed = False
        self._peak = 0.0
        self.filled = 0

    def add(self, block: Floats) -> None:
        self._check(block)
        if isinstance(self._channel, int):
            rows = block[:, self._channel]
        elif all(np.array_equal(block[:, 0], other) for other in block.T[1:]):
            rows = block[:, 0]
        elif self._channel == "mix":
            rows = block.mean(axis=1)
            self._mixed = True
        else:
            rows = block.T
            if len(self._rows) == 1:
                self._keep_every_channel()
        self._rows[:, self.filled : self.filled + len(block)] = rows
        self.filled += len(block)

    def recording(self) -> Recording:
        rows = self._rows[:, : self.filled]
        audio = rows[0] if len(rows) == 1 else rows
        audio.flags.writeable = False
        info = self._info
        return Recording(audio, info.rate, self._name, tuple(self._warnings()), info.channels)

    def _keep_every_channel(self) -> None:
        info = self._info
        allowed = self._limits.max_frames(info.rate, info.channels)
        if info.frames > allowed:
            raise LimitError(
                f"{self._name} is longer than the limit of {allowed / info.rate:g} s for "
                f"{info.channels} channels at {info.rate} Hz. Set `channel` to score one of them."
            )
        so_far = self._rows[:, : self.filled]
        self._rows = np.empty((info.channels, info.frames), np.float32)
        self._rows[:, : self.filled] = so_far

    def _warnings(self) -> Iterator[str]:
        if self._mixed:
            yield f"has {self._info.channels} channels that differ, and they were mixed to mono."
        if self._peak > _NOTABLE_PEAK:
            yield (
                f"peaks {20 * math.log10(self._peak):.1f} dB above full scale. "
                "It was scored as it is, but would clip when played."
            )

    def _check(self, block: Floats) -> None:
        peak = float(np.maximum(block.max(), -block.min()))
        self._peak = max(self._peak, peak)
        if not np.isfinite(peak):
            frame = self.filled + np.flatnonzero(~np.isfinite(block).all(axis=1))[0]
            raise InputError(
                f"{self._name} holds NaN or infinity, first at {frame / self._info.rate:.3f} s.",
                code="not_finite",
            )
        if peak > _LARGEST_SAMPLE:
            raise InputError(f"{self._name} holds a sample of {peak:.3g}, where full scale is 1.")


def recording_from_array(
    samples: ArrayLike,
    rate: int,
    *,
    name: str = "audio",
    channel: Channel = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Recording:
    """Check and copy an array of (frames,), (frames, channels) or (channels, frames).

    Axes of length 1 are ignored, and the rows of a batch are taken as channels. Floats have full
    scale at 1. Integers are PCM of their own width, as `scipy.io.wavfile` reads.
    """
    array = np.asarray(samples).squeeze()
    if array.dtype.kind != "f":
        _check_pcm(array, name)
    if array.ndim > 2:
        raise InputError(f"{name} has the shape {array.shape}; it must hold one recording.")
    if array.ndim < 2:
        array = array.reshape(-1, 1)
    elif array.shape[0] < array.shape[1]:
        array = array.T

    info = AudioInfo(rate, *array.shape)
    info.check(name, limits, MAX_ROWS)
    if array.dtype.kind != "f":
        full_scale = 2.0 ** (8 * array.dtype.itemsize - 1)
        array = array.astype(np.float32) / full_scale - (array.dtype.kind == "u")
    builder = RecordingBuilder(info, name, channel, limits)
    builder.add(array)
    return builder.recording()


def _check_pcm(array: NDArray[Any], name: str) -> None:
    """Refuse what is not PCM of its own width, such as 16-bit values that a sum has widened."""
    if array.dtype.name not in ("uint8", "int8", "int16", "int32"):
        raise InputError(
            f"{name} is an array of {array.dtype}; it must be floats or 8, 16 or 32-bit PCM."
        )
    if array.dtype.itemsize == 4 and 0 < np.abs(array).max(initial=0) <= 2**15:
        raise InputError(
            f"{name} is an array of int32 that holds only 16-bit values, which as 32-bit PCM "
            "would be silence. Convert it to int16, or to floats with full scale at 1."
        )
