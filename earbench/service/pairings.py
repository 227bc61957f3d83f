"""Pairing the files of a caller's folders from their names, as `earbench submit` pairs them."""

from collections import Counter
from pathlib import Path

from earbench.audio.folders import recordings_among, transcript_file
from earbench.audio.pairing import pair_files
from earbench.documents.batches import (
    MOST_BATCH_ITEMS,
    Folder,
    NamedPair,
    NamedPairs,
    PairingRequest,
)
from earbench.errors import InputError, LimitError


def pair_names(request: PairingRequest) -> NamedPairs:
    """The paths are only names: no file is opened."""
    references, conditions = request.references, request.conditions
    ((repeated, count),) = Counter(folder.name for folder in conditions).most_common(1)
    if count > 1:
        raise InputError(f"Two folders are named {repeated!r}. Each names a condition.")
    degraded = {folder.name: _recordings_in(folder) for folder in conditions}
    clean = _recordings_in(references) if references else {}
    if sum(max(len(files), len(clean)) for files in degraded.values()) > MOST_BATCH_ITEMS:
        raise LimitError(f"A batch takes {MOST_BATCH_ITEMS:,} items. Send fewer folders at once.")
    spoken = [references] if references else conditions
    present = {f"{folder.name}/{path}" for folder in spoken for path in folder.files}

    def named(condition: str, name: str, reference: Path | None, file: Path) -> NamedPair:
        transcript = transcript_file(reference or file).as_posix()
        return NamedPair(
            item=f"{condition}/{name}",
            condition=condition,
            reference=reference.as_posix() if reference else None,
            degraded=file.as_posix(),
            transcript=transcript if transcript in present else None,
        )

    pairs, rules, warnings = [], [], []
    for condition, files in degraded.items():
        if references is None:
            pairs += [named(condition, name, None, file) for name, file in files.items()]
            continue
        pairing = pair_files(references.name, clean, condition, files)
        pairs += [named(condition, name, *pair) for name, pair in pairing.pairs.items()]
        rules += [pairing.rule] if pairing.rule else []
        warnings += pairing.warnings
    return NamedPairs(pairs=pairs, rules=rules, warnings=warnings)


def _recordings_in(folder: Folder) -> dict[str, Path]:
    paths = sorted(folder.files, key=lambda path: path.split("/"))
    if files := recordings_among((path, Path(f"{folder.name}/{path}")) for path in paths):
        return files
    raise InputError(f"{folder.name} holds no audio files.")
