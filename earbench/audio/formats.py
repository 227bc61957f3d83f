"""Which format a file is in, from its first bytes.

Both decoding libraries can guess, but they find MP3 or AMR in headerless PCM, and FFmpeg would
also take a playlist and open what it lists. So each is told the format.
"""

import re
from dataclasses import dataclass
from pathlib import PurePath
from typing import BinaryIO

from earbench.audio.headers import id3_length
from earbench.audio.raw import RAW_SUFFIXES
from earbench.errors import InputError

_HEAD_BYTES = 4096


@dataclass(frozen=True)
class Format:
    name: str
    start: bytes
    """A pattern for the file's first bytes."""

    demuxer: str
    """FFmpeg's name for the container."""

    needs_ffmpeg: bool = True
    suffixes: tuple[str, ...] = ()
    """Given if PCM can start the same way by chance."""

    def is_faint(self, name: str) -> bool:
        """Whether only a few bits, and not the suffix, speak for this format."""
        return bool(self.suffixes) and PurePath(name).suffix.lower() not in self.suffixes


def _in_wav(codec: str, *tags: int) -> Format:
    any_tag = b"|".join(re.escape(tag.to_bytes(2, "little")) for tag in tags)
    return Format(f"{codec} in WAV", rb"RIFF.{4}WAVE(?>.*?fmt ).{4}(?:%s)" % any_tag, "wav")


FLAC = Format("FLAC", rb"fLaC", "flac", needs_ffmpeg=False)
MP3 = Format(
    "MP3", rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb]", "mp3", needs_ffmpeg=False, suffixes=(".mp3",)
)
PLAYLIST = Format(
    "a playlist", rb"(\xef\xbb\xbf)?(#EXTM3U|ffconcat |\[playlist\]|<\?xml|<MPD|v=0\r?\no=)", ""
)
# The first that matches counts.
_FORMATS = (
    _in_wav("G.722", 0x028F, 0x0065),
    _in_wav("G.726", 0x0045, 0x0064, 0x0014),
    _in_wav("G.723.1", 0x0042),
    _in_wav("AMR", 0x0057, 0x0058),
    # libsndfile reads this too, but stops at the length that it estimates.
    _in_wav("MP3", 0x0055, 0x0050),
    Format("AVI", rb"RIFF.{4}AVI ", "avi"),
    Format("WAV", rb"RIFF|RIFX|RF64", "wav", needs_ffmpeg=False),
    Format("W64", rb"riff", "w64", needs_ffmpeg=False),
    FLAC,
    Format("Speex", rb"OggS.{24}Speex", "ogg"),
    Format("FLAC in Ogg", rb"OggS.{24}\x7fFLAC", "ogg"),
    Format("Ogg", rb"OggS", "ogg", needs_ffmpeg=False),
    Format("AIFF", rb"FORM", "aiff", needs_ffmpeg=False),
    Format("NIST SPHERE", rb"NIST", "nistsphere", needs_ffmpeg=False),
    Format("CAF", rb"caff", "caf", needs_ffmpeg=False),
    Format("AU", rb"\.snd", "au", needs_ffmpeg=False),
    Format("3GP", rb"\0\0..ftyp3g", "mov"),
    Format("MP4 or M4A", rb"\0\0..ftyp|.{4}(?:moov|mdat|wide)", "mov"),
    Format("WebM or Matroska", rb"\x1a\x45\xdf\xa3", "matroska"),
    Format("AMR", rb"#!AMR", "amr"),
    Format("WMA", rb"\x30\x26\xb2\x75\x8e\x66\xcf\x11", "asf"),
    Format("WavPack", rb"wvpk", "wv"),
    Format("Monkey's Audio", rb"MAC ", "ape"),
    Format("Shorten", rb"ajkg", "shn"),
    Format("FLV", rb"FLV\x01", "flv"),
    Format("iLBC", rb"#!iLBC", "ilbc"),
    Format("MPEG-TS", rb"(?:G.{187}){8}", "mpegts", suffixes=(".ts",)),
    Format("AAC", rb"\xff[\xf0\xf1\xf8\xf9]", "aac", suffixes=(".aac",)),
    Format("MP2", rb"\xff[\xf4\xf5\xfc\xfd]", "mp3", suffixes=(".mp2",)),
    Format("AC-3", rb"\x0b\x77", "ac3", suffixes=(".ac3", ".eac3")),
    MP3,
    PLAYLIST,
)


def identify(file: BinaryIO, name: str, *, may_be_raw: bool) -> Format | None:
    """None if the file has no header. `may_be_raw` is whether a headerless format was declared."""
    tag = id3_length(file)
    file.seek(tag)
    head = file.read(_HEAD_BYTES)
    if tag:
        head = head.lstrip(b"\0")
    # A first PCM sample of -1 looks like an MP3 frame, so that counts only if nothing says PCM.
    says_pcm = not tag and (may_be_raw or PurePath(name).suffix.lower() in RAW_SUFFIXES)
    for each in _FORMATS:
        if re.match(each.start, head, re.DOTALL) and not (says_pcm and each.is_faint(name)):
            return each
    return MP3 if tag else None


def unreadable(name: str, fault: str) -> InputError:
    return InputError(f"{name} {fault}", code="unreadable")
