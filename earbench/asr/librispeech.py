"""Transcribed speech in LibriSpeech's layout: TALKER/CHAPTER/ with audio and a *.trans.txt."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Protocol, TypeVar

from earbench.errors import InputError
from earbench.files import read_text


class Spoken(Protocol):
    @property
    def talker(self) -> str: ...


S = TypeVar("S", bound=Spoken)


@dataclass(frozen=True)
class Entry:
    """One line of a transcript file."""

    audio: Path
    talker: str
    text: str


def entries(folder: Path) -> Iterator[Entry]:
    """Every transcribed recording under a folder. The talker is the first part of its name."""
    transcripts = sorted(folder.rglob("*.trans.txt"))
    if not transcripts:
        raise InputError(f"{folder} holds no *.trans.txt, so it is not in LibriSpeech's layout.")
    for transcript in transcripts:
        siblings = sorted(transcript.parent.iterdir())
        audio = {f.stem: f for f in siblings if f.suffix.lower() in (".flac", ".wav")}
        for line in filter(str.strip, read_text(transcript).splitlines()):
            name, *text = line.split()
            if name not in audio:
                raise InputError(f"{transcript} names {name}, which has no .flac or .wav there.")
            yield Entry(audio[name], name.split("-")[0], " ".join(text))


def in_turn(listed: Iterable[S]) -> list[S]:
    """The first of each talker, then the second, and so on: any start of the list is varied."""
    by_talker = defaultdict(list)
    for each in listed:
        by_talker[each.talker].append(each)
    return [each for turn in zip_longest(*by_talker.values()) for each in turn if each is not None]
