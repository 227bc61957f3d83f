"""Reading audio files within limits: through libsndfile or, for other formats, FFmpeg.

A file's first bytes decide how it is read, so its suffix may be wrong or absent. Each library is
handed an open stream of a known container, never a path, so it opens nothing else.
"""

import io
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO, Protocol

import soundfile

from earbench.audio.arrays import Floats
from earbench.audio.formats import PLAYLIST, Format, identify, unreadable
from earbench.audio.raw import RawFormat
from earbench.audio.recording import (
    DEFAULT_LIMITS,
    AudioInfo,
    Channel,
    Limits,
    Recording,
    RecordingBuilder,
)
from earbench.audio.sndfile import open_raw, open_sound
from earbench.errors import InputError, LimitError
from earbench.files import as_text

__all__ = ["AudioInfo", "Limits", "RawFormat", "Recording", "probe", "read_recording"]

# A stream of unknown length is decoded to count it. Up to this many frames are kept from that, and
# a longer one is decoded again, so that one which is too long is refused without the memory.
_KEPT_FRAMES = 1 << 19
_DECLARE_RAW = "If it is headerless PCM, declare raw_rate, raw_encoding and raw_byte_order."
_INSTALL_MEDIA = 'the extra `media`. In the checkout, run: pip install ".[media]"'


class _Stream(Protocol):
    rate: int
    channels: int
    warnings: list[str]

    @property
    def frames(self) -> int | None:
        """The most that `blocks` gives, if the header says."""

    def blocks(self) -> Iterator[Floats]:
        """Each is (frames, channels)."""


def probe(
    source: Path | bytes,
    *,
    name: str | None = None,
    raw: RawFormat | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> AudioInfo:
    """The rate, length and channels of a file that is within `limits`, from its header.

    Only a stream whose header leaves its length out is decoded, to count it.
    """
    name = _name(source, name)
    with _open(source, name, raw, limits) as stream:
        return _measure(stream, name, limits)[0]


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
    with ExitStack() as opened:
        stream = opened.enter_context(_open(source, name, raw, limits))
        info, blocks = _measure(stream, name, limits)
        builder = RecordingBuilder(info, name, channel, limits)
        if stream.frames is None and not blocks:
            stream = opened.enter_context(_open(source, name, raw, limits))
        for block in blocks or stream.blocks():
            builder.add(block)
    AudioInfo(info.rate, builder.filled, info.channels).check(name, limits)
    recording = builder.recording()
    return replace(recording, warnings=(*recording.warnings, *stream.warnings))


def _measure(stream: _Stream, name: str, limits: Limits) -> tuple[AudioInfo, list[Floats]]:
    """The checked shape of a stream, and all of its blocks if counting has already given them."""
    frames, blocks = stream.frames, []
    if frames is None:
        # The rate and the channels are judged before anything is decoded.
        AudioInfo(stream.rate, limits.max_frames(stream.rate), stream.channels).check(name, limits)
        frames = 0
        for block in stream.blocks():
            frames += len(block)
            blocks.append(block)
            if frames > _KEPT_FRAMES:
                blocks.clear()
            if frames > limits.max_frames(stream.rate):
                break
    info = AudioInfo(stream.rate, frames, stream.channels)
    info.check(name, limits)
    return info, blocks


def _name(source: Path | bytes, name: str | None) -> str:
    return as_text(name or (source.name if isinstance(source, Path) else "audio"))


@contextmanager
def _open(
    source: Path | bytes, name: str, raw: RawFormat | None, limits: Limits
) -> Iterator[_Stream]:
    if isinstance(source, Path) and not source.is_file():
        fault = "is not a regular file" if source.exists() else "does not exist"
        raise InputError(f"{as_text(source)} {fault}.", code="missing_file")
    size = source.stat().st_size if isinstance(source, Path) else len(source)
    if size == 0:
        raise unreadable(name, "is empty.")
    if size > limits.max_bytes:
        raise LimitError(f"{name} has {size:,} bytes; the limit is {limits.max_bytes:,}.")

    with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
        kind = identify(file, name, may_be_raw=raw is not None)
        try:
            with _decoder(file, name, kind, raw, limits) as stream:
                yield stream
        except soundfile.LibsndfileError as error:
            raise unreadable(name, f"cannot be decoded: {error.error_string}") from error
        except InputError as error:
            if kind and kind.is_faint(name) and error.code == "unreadable":
                raise InputError(f"{error} {_DECLARE_RAW}", code=error.code) from error
            raise


def _decoder(
    file: BinaryIO, name: str, kind: Format | None, raw: RawFormat | None, limits: Limits
) -> AbstractContextManager[_Stream]:
    if kind is None:
        if raw is None:
            raise unreadable(name, f"has no audio header that earbench knows. {_DECLARE_RAW}")
        return closing(open_raw(file, name, raw))
    if kind is PLAYLIST:
        raise unreadable(
            name, "is a playlist or other text that refers to files. Give the audio itself."
        )
    fault = f"is {kind.name}, and reading that needs {_INSTALL_MEDIA}"
    if not kind.needs_ffmpeg:
        try:
            return closing(open_sound(file, name, kind, limits))
        except soundfile.LibsndfileError as error:
            fault = (
                f"cannot be decoded as {kind.name}: {error.error_string} "
                f"If it is not damaged, its codec needs {_INSTALL_MEDIA}"
            )
    if find_spec("av") is None:
        raise unreadable(name, fault)
    from earbench.audio.media import open_media

    return open_media(file, name, kind)
