"""Files that hold more than their header says, such as those that were written to a pipe.

libsndfile stops at the length that it finds or, for an MP3, estimates. These views of a file let
it read on to the end.
"""

import io
import re
import struct
from dataclasses import dataclass
from itertools import pairwise
from typing import BinaryIO

_MOST_CHUNKS = 100
_RF64_DATA_SIZE = 28
_W64_FILE_SIZE = 16
_FLAC_SAMPLE_COUNT = 21
_ID3V1_BYTES = 128
# A tag whose flags say that it counts the frames and then the bytes.
_XING = re.compile(rb"(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f].{4}(.{4})", re.DOTALL)
# A page that begins a stream: its flag, position 0, any serial number, and page number 0.
_FIRST_OGG_PAGE = re.compile(rb"OggS\0\x02\0{8}.{4}\0{4}", re.DOTALL)


class PatchedFile:
    """A file that reads as `head` and then as the bytes of `file` from `start` to `end`."""

    def __init__(self, file: BinaryIO, head: bytes, start: int, end: int) -> None:
        self._file, self._head, self._shift = file, head, start - len(head)
        self.size = self._end = end - self._shift
        self._place = 0

    def tell(self) -> int:
        return self._place

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._place = max(0, offset + (0, self._place, self.size)[whence])
        return self._place

    def read(self, size: int) -> bytes:
        end = min(self._place + size, self._end)
        data = self._head[self._place : end]
        if (start := self._place + len(data)) < end:
            data += _read(self._file, start + self._shift, end - start)
        self._place += len(data)
        return data


class OpenEndedMp3(PatchedFile):
    """Claims to be far longer than it is, so that the estimate of its length is too."""

    def __init__(self, file: BinaryIO, head: bytes, start: int, end: int) -> None:
        super().__init__(file, head, start, end)
        self.size *= 64

    def read(self, size: int) -> bytes:
        # The decoder looks for a tag at the claimed end, and gives up if it cannot read there.
        return bytes(size) if self._place == self.size - _ID3V1_BYTES else super().read(size)

    def has_more_frames(self) -> bool:
        """Whether what has not been read holds several headers like the first. Chance gives one in
        65,536 bytes, and frames are under 1,500 bytes long."""
        rest = super().read(self.size)
        return rest.count(self._head[:2]) > 2 + len(rest) // 20_000


def whole_parts(file: BinaryIO) -> list[BinaryIO | PatchedFile]:
    """The file as one or more that libsndfile reads to their ends."""
    size, magic = file.seek(0, io.SEEK_END), _read(file, 0, 4)
    if magic == b"OggS":
        return list(_ogg_links(file, size))
    if magic in _CHUNKS:
        return [_with_true_sizes(file, size, magic)]
    if magic == b"RF64" and _read(file, _RF64_DATA_SIZE, 8) == bytes(8):
        head = _read(file, 0, _RF64_DATA_SIZE) + struct.pack("<Q", size)
        return [PatchedFile(file, head, len(head), size)]
    return [file]


def whole_mp3(file: BinaryIO) -> BinaryIO | OpenEndedMp3:
    """The file itself if a Xing tag counts all of it, since that also gives the encoder's delay."""
    size, start = file.seek(0, io.SEEK_END), id3_length(file)
    padded = _read(file, start, 4096)
    start += len(padded) - len(padded.lstrip(b"\0"))
    head = _read(file, start, 64)
    tag = _XING.search(head)
    # Joined files have more frames after those that the first one's tag counts.
    if tag and head[:2] not in _read(file, start + int.from_bytes(tag[1]), -1):
        return file
    return OpenEndedMp3(file, re.sub(rb"Xing|Info", bytes(4), head), start + len(head), size)


def flac_without_length(file: BinaryIO) -> PatchedFile:
    """A view in which the 36 bits of STREAMINFO that count the samples are 0, for unknown."""
    start = id3_length(file)
    *head, shared_byte = _read(file, start, _FLAC_SAMPLE_COUNT + 1)
    patched = bytes([*head, shared_byte & 0xF0, 0, 0, 0, 0])
    return PatchedFile(file, patched, start + len(patched), file.seek(0, io.SEEK_END))


def id3_length(file: BinaryIO) -> int:
    head = _read(file, 0, 10)
    if not head.startswith(b"ID3"):
        return 0
    return 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:10])))


def _read(file: BinaryIO, place: int, size: int) -> bytes:
    file.seek(place)
    return file.read(size)


def _ogg_links(file: BinaryIO, size: int) -> list[PatchedFile]:
    """A recorder that restarts, or `cat`, chains whole streams one after another."""
    data = _read(file, 0, -1)
    firsts = {page.start() for page in _FIRST_OGG_PAGE.finditer(data)}
    # Streams that play together have their first pages side by side.
    starts = {0} | {start for start in firsts if data.rfind(b"OggS", 0, start) not in firsts}
    return [PatchedFile(file, b"", start, end) for start, end in pairwise([*sorted(starts), size])]


@dataclass(frozen=True)
class _Chunks:
    """How a container lays out its chunks, each of which is a name, a size and the content."""

    first: int
    header: struct.Struct
    alignment: int
    counts_header: bool = False
    before_samples: int = 0


_CHUNKS = {
    b"RIFF": _Chunks(12, struct.Struct("<4sI"), 2),
    b"riff": _Chunks(40, struct.Struct("<16sQ"), 8, counts_header=True),
    b"caff": _Chunks(8, struct.Struct(">4sQ"), 1, before_samples=4),
}


def _with_true_sizes(file: BinaryIO, size: int, magic: bytes) -> BinaryIO | PatchedFile:
    layout = _CHUNKS[magic]
    place, header = layout.first, layout.header
    uncounted = 0 if layout.counts_header else header.size
    for _ in range(_MOST_CHUNKS):
        if place + header.size > size:
            return file
        name, declared = header.unpack(_read(file, place, header.size))
        if name.startswith(b"data"):
            break
        place += uncounted + declared + -declared % layout.alignment
    else:
        return file

    start, end = place + header.size + layout.before_samples, size
    if start < place + uncounted + declared <= size:
        return file
    head = bytearray(_read(file, 0, start))
    # Where libsndfile cannot go back to the header, it writes it twice first and once more last.
    if _read(file, start, 16)[:8] == head[:8]:
        start += len(head)
        end -= len(head) * (_read(file, size - len(head), 8) == head[:8])
    if end < start:
        return file
    true_size = len(head) - place + end - start - uncounted
    header.pack_into(
        head, place, name, min(true_size, 2**32 - 1) if magic == b"RIFF" else true_size
    )
    if magic == b"riff":
        struct.pack_into("<Q", head, _W64_FILE_SIZE, len(head) + end - start)
    return PatchedFile(file, bytes(head), start, end)
