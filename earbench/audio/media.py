"""Reading through FFmpeg, from the extra `media`.

FFmpeg gets an open stream and the name of its demuxer, and is allowed no protocol. So nothing in a
file can make it open another file or an address.
"""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import av
import numpy as np

from earbench.audio.arrays import Floats
from earbench.audio.formats import Format, unreadable
from earbench.audio.framing import energy
from earbench.audio.headers import PatchedFile
from earbench.errors import InputError

_BLOCK_FRAMES = 1 << 15
# Time stamps jitter by some tens of milliseconds where a browser wrote them.
_SHORTEST_GAP_S = 0.1
_LARGEST_SHORTFALL_S = 0.5
_AMR_FRAME_S = 0.02
_AMR_FIRST_PAUSE_TYPE = {"amrnb": 8, "amrwb": 9}
# Comfort noise below -55 dBFS is as good as silence.
_FAINT_POWER = 10**-5.5


@contextmanager
def open_media(file: BinaryIO, name: str, kind: Format) -> Iterator["MediaStream"]:
    try:
        with av.open(
            PatchedFile(file, b"", 0, file.seek(0, io.SEEK_END)),
            "r",
            format=kind.demuxer,
            container_options={"protocol_whitelist": "none"},
            metadata_errors="replace",
        ) as container:
            yield MediaStream(container, name)
    except av.FFmpegError as error:
        fault = f"cannot be decoded as {kind.name}, so it may be damaged or cut short"
        raise unreadable(name, f"{fault}: {error.strerror}.") from error


class MediaStream:
    """A file's first audio track. Its length is known only once it has been decoded."""

    frames = None

    def __init__(self, container: "av.container.InputContainer", name: str) -> None:
        self._container, self._name = container, name
        tracks = container.streams.audio
        if not tracks or tracks[0].codec_context is None:
            raise self._error("has no audio track that FFmpeg can decode")
        self._track = tracks[0]
        self.rate: int = self._track.rate
        self.channels: int = self._track.channels
        if not self.rate or not self.channels:
            raise self._error("is damaged: its audio track has no rate or no channels")
        self.warnings: list[str] = []
        if len(tracks) > 1:
            self.warnings.append(f"has {len(tracks)} audio tracks. The first was scored.")

    def blocks(self) -> Iterator[Floats]:
        pieces: list[Floats] = []
        frames = block_start = 0
        for piece in self._pieces():
            pieces.append(piece)
            frames += len(piece)
            if frames - block_start >= _BLOCK_FRAMES:
                yield np.concatenate(pieces)
                pieces, block_start = [], frames
        if frames > block_start:
            yield np.concatenate(pieces)
        promised = self._promised_seconds()
        if frames / self.rate < promised - _LARGEST_SHORTFALL_S:
            raise self._error(
                f"is damaged: its header promises {promised:.1f} s "
                f"and it holds {frames / self.rate:.1f} s"
            )

    def _pieces(self) -> Iterator[Floats]:
        """Each frame, and silence where the sender paused or packets were lost."""
        due: float | None = None
        samples = self._silence(0)
        for packet in self._container.demux(self._track):
            if self._is_pause(packet):
                yield self._comfort_noise(samples)
                due = None
                continue
            for frame in packet.decode():
                if (frame.rate, frame.layout.nb_channels) != (self.rate, self.channels):
                    raise self._error("changes its sample rate or channels part of the way through")
                if due is not None and frame.time is not None:
                    gap = round((frame.time - due) * self.rate)
                    if gap >= _SHORTEST_GAP_S * self.rate:
                        for start in range(0, gap, _BLOCK_FRAMES):
                            yield self._silence(min(gap - start, _BLOCK_FRAMES))
                due = None if frame.time is None else frame.time + frame.samples / self.rate
                samples = _as_floats(frame)
                yield samples

    def _is_pause(self, packet: "av.Packet[av.AudioStream]") -> bool:
        """Whether it is one of AMR's frames without speech, which FFmpeg cannot decode."""
        first = _AMR_FIRST_PAUSE_TYPE.get(self._track.codec_context.name)
        return first is not None and packet.size > 0 and bytes(packet)[0] >> 3 & 15 >= first

    def _comfort_noise(self, background: Floats) -> Floats:
        if energy(background.ravel()) > _FAINT_POWER * background.size:
            raise self._error(
                "is AMR with comfort noise or lost frames, which FFmpeg cannot decode. "
                "Decode it to WAV with the codec's own decoder"
            )
        warning = "is AMR with faint comfort noise in its pauses, which was read as silence."
        if warning not in self.warnings:
            self.warnings.append(warning)
        return self._silence(round(_AMR_FRAME_S * self.rate))

    def _promised_seconds(self) -> float:
        """0 where FFmpeg only estimates the length, or it may be that of a video."""
        container, track = self._container, self._track
        if "mov" in container.format.name and track.duration and track.time_base:
            return float(track.duration * track.time_base)
        if "matroska" in container.format.name and len(container.streams) == 1:
            return ((container.duration or 0) - (container.start_time or 0)) / av.time_base
        return 0.0

    def _silence(self, frames: int) -> Floats:
        return np.zeros((frames, self.channels), np.float32)

    def _error(self, fault: str) -> InputError:
        return unreadable(self._name, f"{fault}.")


def _as_floats(frame: av.AudioFrame) -> Floats:
    """(frames, channels), with full scale at 1."""
    array = frame.to_ndarray()
    array = array.T if frame.format.is_planar else array.reshape(frame.samples, -1)
    samples = array.astype(np.float32, copy=False)
    if array.dtype.kind != "f":
        samples = samples / 2 ** (8 * array.itemsize - 1) - (array.dtype.kind == "u")
    return samples
