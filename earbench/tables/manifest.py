"""A table of pairs to score, with its audio files found on disk."""

from pathlib import Path

from earbench.errors import InputError
from earbench.tables.pairs import LocalPair
from earbench.tables.reader import TableItem, TableOptions, read_table


def read_manifest(path: Path, options: TableOptions | None = None) -> list[LocalPair]:
    """A pair for each item that has audio. The ratings are checked too, and every file exists."""
    table = read_table(path.read_bytes(), path.name, options)
    rows = [
        LocalPair(
            item=item.name,
            condition=item.condition,
            reference=_find_audio(path, item, "reference", item.reference),
            degraded=_find_audio(path, item, "degraded", item.degraded),
            transcript=item.transcript,
            tags=item.tags,
        )
        for item in table.items
        if item.reference or item.degraded
    ]
    if not rows:
        raise InputError(f"{path.name} lists no audio: it needs the columns reference and degraded")
    return rows


def _find_audio(manifest: Path, item: TableItem, role: str, relative: str | None) -> Path:
    place = f"{manifest.name}, row {item.row}"
    if relative is None:
        raise InputError(f"{place}: no {role} file is given")
    file = manifest.parent / relative
    if not file.is_file():
        raise InputError(f"{place}: the {role} file {file} does not exist")
    return file
