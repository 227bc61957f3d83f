"""Pairs of files on this machine, and finding them in folders."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from earbench.audio.folders import audio_in, is_list, transcripts_in
from earbench.audio.pairing import pair_folders
from earbench.errors import InputError
from earbench.files import as_text


@dataclass(frozen=True)
class LocalPair:
    item: str
    reference: Path | None
    degraded: Path
    condition: str | None = None
    transcript: str | None = None
    tags: Mapping[str, str] = field(default_factory=dict)

    @property
    def files(self) -> list[Path]:
        return [self.reference, self.degraded] if self.reference else [self.degraded]


def match_folders(
    references: Path | None,
    conditions: Mapping[str, Path],
    *,
    warn: Callable[[str], None],
    explain: Callable[[str], None] | None = None,
) -> list[LocalPair]:
    """Pair the files of folders or scp lists by name. An item is named `CONDITION/REFERENCE`.

    `warn` is told of files that are left out. `explain`, or else `warn`, is given the rule by which
    names that differ were paired. With no references, each file is an item, `CONDITION/FILE`.
    """
    if references is None:
        return [item for each in conditions.items() for item in _unpaired(*each)]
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


def _unpaired(condition: str, source: Path) -> list[LocalPair]:
    files = audio_in(source)
    if not files:
        raise InputError(f"{as_text(source)} holds no audio files.")
    said = transcripts_in(source, files)
    return [
        LocalPair(f"{condition}/{name}", None, file, condition, said[name])
        for name, file in files.items()
    ]


def condition_of(source: Path) -> str:
    """The name of a folder or a list. Kaldi calls every list wav.scp, so there its folder's."""
    whole = source.resolve()
    if is_list(source):
        return as_text(whole.parent.name if source.stem in ("wav", "spk1") else source.stem)
    return as_text(whole.name)
