"""Pairs of files on this machine, and finding them in folders."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from earbench.audio.folders import is_list, transcripts_in
from earbench.audio.pairing import pair_folders
from earbench.files import as_text


@dataclass(frozen=True)
class LocalPair:
    item: str
    reference: Path
    degraded: Path
    condition: str | None = None
    transcript: str | None = None
    tags: Mapping[str, str] = field(default_factory=dict)


def match_folders(
    references: Path,
    conditions: Mapping[str, Path],
    *,
    warn: Callable[[str], None],
    explain: Callable[[str], None] | None = None,
) -> list[LocalPair]:
    """Pair the files of folders or scp lists by name. An item is named `CONDITION/REFERENCE`.

    `warn` is told of files that are left out. `explain`, or else `warn`, is given the rule by which
    names that differ were paired.
    """
    pairs = []
    for condition, folder in conditions.items():
        pairing = pair_folders(references, folder)
        if pairing.rule:
            (explain or warn)(pairing.rule)
        for warning in pairing.warnings:
            warn(warning)
        said = transcripts_in(references, {name: pair[0] for name, pair in pairing.pairs.items()})
        pairs += [
            LocalPair(f"{condition}/{name}", reference, degraded, condition, said[name])
            for name, (reference, degraded) in pairing.pairs.items()
        ]
    return pairs


def condition_of(source: Path) -> str:
    """The name of a folder or a list. Kaldi calls every list wav.scp, so there its folder's."""
    whole = source.resolve()
    if is_list(source):
        return as_text(whole.parent.name if source.stem in ("wav", "spk1") else source.stem)
    return as_text(whole.name)
