"""The folders, lists and manifests on a command line, as pairs of files."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from earbench.errors import InputError

if TYPE_CHECKING:
    from earbench.tables.pairs import LocalPair


def pairs_in_manifest(
    manifest: Path, *, scale: str | None = None, columns: Sequence[str] = ()
) -> list["LocalPair"]:
    from earbench.stats.scales import Scale
    from earbench.tables import TableOptions, read_manifest

    try:
        options = TableOptions(Scale(scale) if scale else None, columns)
    except ValueError:
        raise InputError(f"There is no scale {scale!r}. There are {', '.join(Scale)}.") from None
    return read_manifest(manifest, options)


def is_folder(source: str) -> bool:
    """Whether an argument is a folder or an scp list, as PATH or NAME=PATH."""
    from earbench.audio.folders import is_list

    path = Path(_named(source)[1])
    return path.is_dir() or is_list(path)


def _named(source: str) -> tuple[str | None, str]:
    name, _, path = source.partition("=")
    return (name, path) if path and not Path(source).exists() else (None, source)


def pairs_in_folders(sources: Sequence[str]) -> list["LocalPair"]:
    """The first holds the references, unless it is alone or is named as a condition."""
    from earbench.tables.pairs import condition_of

    has_references = len(sources) > 1 and _named(sources[0])[0] is None
    if not has_references:
        typer.echo("There are no references, so each recording is scored by itself.", err=True)
    conditions: dict[str, Path] = {}
    for source in sources[1:] if has_references else sources:
        name, folder = _named(source)
        name = name or condition_of(Path(folder))
        if name in conditions:
            raise InputError(f"Two folders are named {name!r}. Name them as NAME=PATH.")
        conditions[name] = Path(folder)
    return match_aloud(Path(sources[0]) if has_references else None, conditions)


def match_aloud(references: Path | None, conditions: dict[str, Path]) -> list["LocalPair"]:
    """Pair folders, and print by what rule and what was left out."""
    from earbench.tables.pairs import match_folders

    return match_folders(
        references,
        conditions,
        warn=lambda text: typer.echo(f"warning: {text}", err=True),
        explain=lambda rule: typer.echo(rule, err=True),
    )
