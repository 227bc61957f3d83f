"""A table of pairs to score, with its audio files found on disk."""

import unicodedata
from pathlib import Path

from earbench.audio.folders import AUDIO_SUFFIXES, is_list, start_of_paths
from earbench.errors import InputError
from earbench.files import as_text, composed
from earbench.tables.pairs import LocalPair
from earbench.tables.reader import TableItem, TableOptions, read_table


def read_manifest(path: Path, options: TableOptions | None = None) -> list[LocalPair]:
    """A pair for each item that has audio. The ratings are checked too, and every file exists.

    Either every item has a reference or none has.
    """
    if is_list(path):
        raise InputError(
            f"{as_text(path)} is one list. Give that of the references, then the degraded."
        )
    name = as_text(path.name)
    table = read_table(path.read_bytes(), name, options)
    items = [item for item in table.items if item.reference or item.degraded]
    if not items:
        raise InputError(f"{name} lists no audio: it needs a column named degraded")
    listed = [file for item in items for file in (item.reference, item.degraded) if file]
    start = start_of_paths(path, listed)

    has_references = any(item.reference for item in items) or any(
        "the reference file" in note for note in table.notes
    )
    if not has_references:
        _check_for_other_audio(name, items[0], start)

    def find(item: TableItem, role: str, relative: str | None) -> Path:
        place = f"{name}, row {item.row}"
        if relative is None:
            doubts = (note for note in table.notes if f"the {role} file" in note)
            raise InputError(" ".join([f"{place}: no {role} file is given.", *doubts]))
        for spelt in (relative, composed(relative), unicodedata.normalize("NFD", relative)):
            if (start / spelt).is_file():
                return start / spelt
        raise InputError(f"{place}: the {role} file {as_text(start / relative)} does not exist")

    return [
        LocalPair(
            item=item.name,
            condition=item.condition,
            reference=find(item, "reference", item.reference) if has_references else None,
            degraded=find(item, "degraded", item.degraded),
            transcript=item.transcript,
            tags=item.tags,
        )
        for item in items
    ]


def _check_for_other_audio(name: str, item: TableItem, start: Path) -> None:
    """References under an unusual header must not pass for a tag, and the rows for blind ones."""
    for header, text in item.tags.items():
        file = start / text.replace("\\", "/")
        is_audio = file.suffix.lower() in AUDIO_SUFFIXES and file.is_file()
        if is_audio and file != start / str(item.degraded):
            raise InputError(
                f"{name} has no column of references, but {header!r} names audio files. If those "
                f"are the references, give --column {header}=reference; if not, remove the column."
            )
