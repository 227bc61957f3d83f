"""Reading audio files through libsndfile, within limits.

A file's first bytes decide how it is read, so its suffix may be wrong or absent. libsndfile is
handed an open stream of a known container, never a path, so it opens nothing else.
"""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import BinaryIO

import soundfile

from earbench.audio.arrays import Floats
from earbench.audio.headers import flac_without_length, starts_mp3_frame, with_true_length
from earbench.audio.raw import RAW_SUFFIXES, RawFormat
from earbench.audio.recording import (
    DEFAULT_LIMITS,
    AudioInfo,
    Channel,
    Limits,
    Recording,
    RecordingBuilder,
)
from earbench.errors import InputError, LimitError

__all__ = ["AudioInfo", "Limits", "RawFormat", "Recording", "probe", "read_recording"]

_CONTAINERS = (
    *(b"RIFF", b"RIFX", b"RF64", b"riff"),
    *(b"fLaC", b"OggS", b"FORM", b"NIST", b"caff", b".snd", b"ID3"),
)
# Without these, a declared headerless format would have them read as noise.
_UNREAD_CONTAINERS = {
    "MP4 or M4A": rb"\0\0\0.ftyp",
    "WebM or Matroska": rb"\x1a\x45\xdf\xa3",
    "AMR": rb"#!AMR",
}
_UNKNOWN_LENGTH = 2**63 - 1
_BLOCK_FRAMES = 1 << 17


def probe(
    source: Path | bytes,
    *,
    name: str | None = None,
    raw: RawFormat | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> AudioInfo:
    """The rate, length and channels of a file that is within `limits`, from its header.

    Only a stream whose header leaves its length out is decoded, to count it, and none is kept.
    """
    name = _name(source, name)
    with _open(source, name, raw, limits) as sound:
        frames = sound.frames
        if frames == _UNKNOWN_LENGTH:
            frames = 0
            for block in sound.read_blocks():
                frames += len(block)
                if frames > limits.max_frames(sound.samplerate):
                    break
        info = AudioInfo(sound.samplerate, frames, sound.channels)
        declared_by_flac = sound.format == "FLAC" and sound.frames != _UNKNOWN_LENGTH
    info.check(name, limits)
    if declared_by_flac and not _flac_ends_at(source, frames):
        raise InputError(
            f"{name} is damaged: it does not hold the {frames} samples that its header declares.",
            code="unreadable",
        )
    return info


def read_recording(
    source: Path | bytes,
    *,
    name: str | None = None,
    raw: RawFormat | None = None,
    channel: Channel = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Recording:
    """Decode a file. `name` is what messages call it.

    `raw` applies only if the file has no header, and `channel` only if it has several,
    so that both files of a pair can be read with the same options.
    """
    name = _name(source, name)
    info = probe(source, name=name, raw=raw, limits=limits)
    builder = RecordingBuilder(info, name, channel, limits)
    with _open(source, name, raw, limits) as sound:
        for block in sound.read_blocks():
            builder.add(block)
        # An MP3's count of frames includes any that the decoder has to skip.
        if builder.filled < info.frames and sound.format != "MP3":
            raise InputError(
                f"{name} is damaged: its header promises {info.frames} samples "
                f"and it holds {builder.filled}.",
                code="unreadable",
            )
    AudioInfo(info.rate, builder.filled, info.channels).check(name, limits)
    return builder.recording()


class _Stream(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        # soundfile otherwise seeks after every read, which fails where the length is unknown.
        return False

    def read_blocks(self) -> Iterator[Floats]:
        while len(block := self.read(_BLOCK_FRAMES, dtype="float32", always_2d=True)):
            yield block


def _flac_ends_at(source: Path | bytes, frames: int) -> bool:
    with _binary(source) as file:
        if file.read(4) != b"fLaC":
            # Behind an ID3 tag the field is elsewhere. Reading still stops at the declared length.
            return True
        try:
            with _Stream(flac_without_length(file)) as sound:
                sound.seek(frames - 1)
                return len(sound.read(2)) == 1
        except soundfile.LibsndfileError:
            return False


def _binary(source: Path | bytes) -> BinaryIO:
    return source.open("rb") if isinstance(source, Path) else io.BytesIO(source)


def _name(source: Path | bytes, name: str | None) -> str:
    return name or (source.name if isinstance(source, Path) else "audio")


@contextmanager
def _open(
    source: Path | bytes, name: str, raw: RawFormat | None, limits: Limits
) -> Iterator[_Stream]:
    if isinstance(source, Path) and not source.is_file():
        fault = "is not a regular file" if source.exists() else "does not exist"
        raise InputError(f"{source} {fault}.", code="missing_file")
    size = source.stat().st_size if isinstance(source, Path) else len(source)
    if size == 0:
        raise InputError(f"{name} is empty.", code="unreadable")
    if size > limits.max_bytes:
        raise LimitError(f"{name} has {size:,} bytes; the limit is {limits.max_bytes:,}.")

    with _binary(source) as file:
        layout = _layout(file.read(8), size, name, raw)
        file.seek(0)
        view = file if layout else with_true_length(file, limits.max_seconds)
        try:
            with _Stream(view, **layout) as sound:
                yield sound
        except soundfile.LibsndfileError as error:
            raise InputError(
                f"{name} cannot be decoded: {error.error_string}", code="unreadable"
            ) from error


def _layout(head: bytes, size: int, name: str, raw: RawFormat | None) -> dict[str, str | int]:
    """What libsndfile must be told about a file: nothing, unless it is headerless."""
    suffix = PurePath(name).suffix.lower()
    # A first PCM sample of -1 looks like an MP3 frame, so that counts only if nothing says PCM.
    may_be_mp3 = suffix == ".mp3" or (raw is None and suffix not in RAW_SUFFIXES)
    if head.startswith(_CONTAINERS) or (may_be_mp3 and starts_mp3_frame(head)):
        return {}
    for container, start in _UNREAD_CONTAINERS.items():
        if re.match(start, head, re.DOTALL):
            raise InputError(
                f"{name} is {container}, which earbench does not read. Decode it to WAV or FLAC.",
                code="unreadable",
            )
    if raw is None:
        raise InputError(
            f"{name} has no audio header (WAV, FLAC, Ogg, MP3, AIFF, SPHERE, CAF or AU). If it is "
            "headerless PCM, declare raw_rate, raw_encoding and raw_byte_order.",
            code="unreadable",
        )
    if size % raw.sample_bytes:
        raise InputError(
            f"{name} has {size} bytes, which is not a whole number of {raw.encoding} samples.",
            code="unreadable",
        )
    return {
        "format": "RAW",
        "samplerate": raw.rate,
        "channels": 1,
        "subtype": raw.subtype,
        "endian": raw.byte_order.upper(),
    }
