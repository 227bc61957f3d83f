"""Pairs of files on this machine, and finding them in folders."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from earbench.audio.folders import audio_in, text_beside
from earbench.errors import InputError

_MOST_NAMED = 5


@dataclass(frozen=True)
class LocalPair:
    item: str
    reference: Path
    degraded: Path
    condition: str | None = None
    transcript: str | None = None
    tags: Mapping[str, str] = field(default_factory=dict)


def match_folders(
    references: Path, conditions: Mapping[str, Path], *, warn: Callable[[str], None]
) -> list[LocalPair]:
    """Pair files that have the same path below their folders, whatever their suffixes.

    An item is named `CONDITION/PATH`. A `.txt` file beside a reference is its transcript.
    """
    reference_files = audio_in(references)
    pairs = []
    for condition, folder in conditions.items():
        degraded_files = audio_in(folder)
        if not reference_files.keys() & degraded_files.keys():
            raise InputError(f"No file in {folder} has the name of a file in {references}.")
        for place, unmatched in (
            (folder, reference_files.keys() - degraded_files.keys()),
            (references, degraded_files.keys() - reference_files.keys()),
        ):
            if unmatched:
                some = ", ".join(sorted(unmatched)[:_MOST_NAMED])
                warn(f"{place} lacks {len(unmatched)} of the files, which are left out: {some}")
        pairs += [
            LocalPair(
                f"{condition}/{name}", file, degraded_files[name], condition, text_beside(file)
            )
            for name, file in reference_files.items()
            if name in degraded_files
        ]
    return pairs
