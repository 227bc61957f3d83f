"""Finding the recordings in a folder of speech, with who speaks and what they say."""

import re
import zlib
from dataclasses import dataclass
from pathlib import Path

from earbench.asr.librispeech import entries
from earbench.audio.folders import audio_in, text_beside
from earbench.errors import InputError


@dataclass(frozen=True)
class Source:
    path: Path
    name: str
    """The path within the folder, without its suffix."""

    talker: str
    text: str | None

    def seed(self, run_seed: int) -> int:
        """Each file has its own noise and losses, and the same ones in every condition."""
        return zlib.crc32(f"{run_seed}/{self.name}".encode())


def find_speech(folder: Path) -> list[Source]:
    """Every recording under a folder, in order of name.

    In LibriSpeech's layout its own talkers and transcripts count. Elsewhere the talker is the
    subfolder or, with none, the file name up to its first dash or underscore, and the text is in
    the .txt file of the same name.
    """
    files = audio_in(folder)
    if not files:
        raise InputError(f"{folder} holds no audio files.")
    listed = {e.audio: e for e in entries(folder)} if any(folder.rglob("*.trans.txt")) else {}
    sources = []
    for name, path in files.items():
        if path in listed:
            sources.append(Source(path, name, listed[path].talker, listed[path].text))
        else:
            talker = Path(name).parent.name or re.split("[-_]", name)[0]
            sources.append(Source(path, name, talker, text_beside(path)))
    return sources
