"""Reading through libsndfile."""

import io
from collections.abc import Iterator, Sequence
from typing import BinaryIO

import numpy as np
import soundfile

from earbench.audio.arrays import Floats
from earbench.audio.formats import FLAC, MP3, Format, unreadable
from earbench.audio.headers import (
    OpenEndedMp3,
    PatchedFile,
    flac_without_length,
    whole_mp3,
    whole_parts,
)
from earbench.audio.raw import RawFormat
from earbench.audio.recording import AudioInfo, Limits
from earbench.errors import LimitError

_UNKNOWN_LENGTH = 2**63 - 1
_BLOCK_FRAMES = 1 << 17
_MOST_PARTS = 10_000
# The delay of an MP3 decoder's filter bank, which libsndfile drops only if there is a Xing tag.
_MP3_DECODER_DELAY = 529


class _SoundFile(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        # soundfile otherwise seeks after every read, which fails where the length is unknown.
        return False


class SoundStream:
    """What libsndfile reads from the parts of a file, one after another."""

    def __init__(
        self, parts: Sequence[BinaryIO | PatchedFile], name: str, layout: dict[str, str | int]
    ) -> None:
        self._parts, self._name = parts, name
        parts[0].seek(0)
        self._sound = sound = _SoundFile(parts[0], **layout)
        self.rate, self.channels = sound.samplerate, sound.channels
        is_known = len(parts) == 1 and sound.frames != _UNKNOWN_LENGTH
        self.frames: int | None = sound.frames if is_known else None
        self.warnings: list[str] = []

    def close(self) -> None:
        self._sound.close()

    def blocks(self) -> Iterator[Floats]:
        yield from self._read_part()
        for part in self._parts[1:]:
            self.close()
            self._sound = _SoundFile(part)
            if (self._sound.samplerate, self._sound.channels) != (self.rate, self.channels):
                raise unreadable(
                    self._name, "changes its sample rate or channels part of the way through."
                )
            yield from self._read_part()

    def _read_part(self) -> Iterator[Floats]:
        sound, frames = self._sound, 0
        while len(block := sound.read(_BLOCK_FRAMES, dtype="float32", always_2d=True)):
            frames += len(block)
            yield block
        # An MP3's count of frames includes any that the decoder has to skip.
        if frames < sound.frames < _UNKNOWN_LENGTH and sound.format != "MP3":
            raise unreadable(
                self._name,
                f"is damaged: its header promises {sound.frames} samples and it holds {frames}.",
            )


class _OpenEndedMp3Stream(SoundStream):
    def __init__(self, view: OpenEndedMp3, name: str) -> None:
        super().__init__([view], name, {})
        self._view = view
        self.frames = None

    def blocks(self) -> Iterator[Floats]:
        self._sound.read(_MP3_DECODER_DELAY)
        while True:
            buffer = np.full((_BLOCK_FRAMES, self.channels), np.nan, np.float32)
            try:
                block = self._sound.read(out=buffer)
            except soundfile.LibsndfileError:
                if self._view.has_more_frames():
                    raise
                # A capture ends within a frame, or before a long tag. What came first is whole.
                if len(block := buffer[~np.isnan(buffer[:, 0])]):
                    yield block
                return
            if not len(block):
                return
            yield block


def open_sound(file: BinaryIO, name: str, kind: Format, limits: Limits) -> SoundStream:
    parts = [whole_mp3(file)] if kind is MP3 else whole_parts(file)
    if isinstance(parts[0], OpenEndedMp3):
        return _OpenEndedMp3Stream(parts[0], name)
    if len(parts) > _MOST_PARTS:
        raise LimitError(f"{name} chains more than {_MOST_PARTS:,} streams.")
    stream = SoundStream(parts, name, {})
    if kind is FLAC and stream.frames:
        stream.close()
        AudioInfo(stream.rate, stream.frames, stream.channels).check(name, limits)
        if not _flac_ends_at(file, stream.frames):
            fault = f"it does not hold the {stream.frames} samples that its header declares"
            raise unreadable(name, f"is damaged: {fault}.")
        return SoundStream(parts, name, {})
    return stream


def _flac_ends_at(file: BinaryIO, frames: int) -> bool:
    try:
        with _SoundFile(flac_without_length(file)) as sound:
            sound.seek(frames - 1)
            return len(sound.read(2)) == 1
    except soundfile.LibsndfileError:
        return False


def open_raw(file: BinaryIO, name: str, raw: RawFormat) -> SoundStream:
    if (size := file.seek(0, io.SEEK_END)) % raw.sample_bytes:
        raise unreadable(
            name, f"has {size} bytes, which is not a whole number of {raw.encoding} samples."
        )
    layout: dict[str, str | int] = {
        "format": "RAW",
        "samplerate": raw.rate,
        "channels": 1,
        "subtype": raw.subtype,
        "endian": raw.byte_order.upper(),
    }
    return SoundStream([file], name, layout)
