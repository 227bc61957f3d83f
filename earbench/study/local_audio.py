"""The files and arrays of a test set on this machine, as items that are ready to be scored."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from earbench.audio.recording import MIN_RATE, MIN_SECONDS
from earbench.errors import InputError
from earbench.execution.pairs import Array, PairInput
from earbench.files import as_text, sha256_of
from earbench.scoring.api import as_array
from earbench.scoring.records import Options
from earbench.study.building import ScoredItem
from earbench.study.study import Study
from earbench.tables.pairs import LocalPair

Recordings = str | os.PathLike[str] | Iterable[Any]
"""A folder; a sequence of paths or arrays; or an array or tensor with the batch first."""


class LocalAudio:
    def __init__(self) -> None:
        self.by_hash: dict[str, Path | Array] = {}

    def of_files(self, pairs: Sequence[LocalPair], options: Options) -> list[ScoredItem]:
        files = dict.fromkeys(file for pair in pairs for file in pair.files)
        with ThreadPoolExecutor() as threads:
            hashes = dict(zip(files, threads.map(self._add, files), strict=True))
        return [
            ScoredItem(
                pair.item,
                PairInput(
                    hashes[pair.reference] if pair.reference else None,
                    hashes[pair.degraded],
                    _with_transcript(options, pair.transcript),
                    as_text(pair.reference.name) if pair.reference else "",
                    as_text(pair.degraded.name),
                ),
                condition=pair.condition,
                tags=pair.tags,
            )
            for pair in pairs
        ]

    def of_sequences(
        self,
        references: Recordings | None,
        conditions: Mapping[Any, Recordings],
        rates: tuple[int | None, int | None],
        transcripts: Sequence[str] | None,
        options: Options,
    ) -> Iterator[ScoredItem]:
        originals = None if references is None else self._add_all(references, "reference", rates[0])
        for key, recordings in conditions.items():
            condition = None if key is None else str(key)
            copies = self._add_all(recordings, f"{condition or 'degraded'} recording", rates[1])
            for what, others in (("references", originals), ("transcripts", transcripts)):
                if others is not None and len(others) != len(copies):
                    which = f" of {condition}" if condition else ""
                    raise InputError(
                        f"There are {len(others)} {what}, but {len(copies)} degraded{which}."
                    )
            for place, (copy, copy_name) in enumerate(copies):
                original, original_name = originals[place] if originals else (None, "")
                own = _with_transcript(options, None if transcripts is None else transcripts[place])
                pair = PairInput(original, copy, own, original_name, copy_name)
                name = f"{condition}/{place}" if condition else str(place)
                yield ScoredItem(name, pair, condition=condition)

    def is_unchanged(self, pair: PairInput) -> bool:
        """Whether the pair's files still hold the audio that it names."""
        found = {sha256: self.by_hash[sha256] for sha256 in pair.hashes.values()}
        return all(_holds(file, sha256) for sha256, file in found.items() if isinstance(file, Path))

    def _add_all(self, recordings: Any, what: str, rate: int | None) -> list[tuple[str, str]]:
        """Each one's hash, and its name in messages."""
        if isinstance(recordings, set | frozenset | Mapping):
            raise InputError(f"Each {what} is paired by its position, so give a list.")
        shape = tuple(getattr(recordings, "shape", ()))
        if len(shape) > 1 and shape[0] > max(shape[1:]) < MIN_SECONDS * MIN_RATE:
            raise InputError(f"An array of shape {shape} has time first. Put the batch first.")
        added = []
        for place, recording in enumerate(recordings):
            if isinstance(recording, str | os.PathLike):
                added.append((self._add(Path(recording)), as_text(Path(recording))))
                continue
            if recording is None or (isinstance(recording, tuple) and len(recording) == 2):
                raise InputError(
                    f"Each {what} must be a path or an array alone, and number {place} is not."
                )
            samples = np.asarray(as_array(recording))
            if samples.ndim == 0:
                raise InputError(f"A batch is needed, not one {what}. `earbench.score` takes one.")
            if rate is None:
                raise InputError(f"Each {what} is an array, so sample_rate must be given.")
            # A generator may fill the same buffer again before this one is scored.
            samples = samples.copy() if isinstance(recordings, Iterator) else samples
            added.append((self._add(Array(samples, rate)), f"{what} {place}"))
        return added

    def _add(self, audio: Path | Array) -> str:
        if isinstance(audio, Array):
            samples = np.ascontiguousarray(audio.samples.squeeze())
            digest = hashlib.sha256(f"{audio.rate} {samples.dtype} {samples.shape}".encode())
            digest.update(samples.tobytes())
            sha256 = digest.hexdigest()
        elif audio.is_file():
            audio, sha256 = audio.absolute(), sha256_of(audio)
        else:
            raise InputError(f"There is no file {as_text(audio)}.")
        self.by_hash[sha256] = audio
        return sha256


def local_pairs(study: Study) -> tuple[list[LocalPair], Options] | None:
    """The files that a study was scored from, and how. None unless each still holds that audio."""
    pairs, found, options = study.pairs, [], Options()
    files = {sha256: Path(file) for sha256, file in pairs.files.items()}
    for sha256 in filter(None, {*pairs.references.names, *pairs.degraded.names}):
        if not (sha256 in files and _holds(files[sha256], sha256)):
            return None
    for row in np.flatnonzero(pairs.has_audio).tolist():
        options = Options.model_validate_json(pairs.options[row])
        audio = files.get(pairs.references[row]), files[pairs.degraded[row]]
        condition = study.conditions[row] or None
        found.append(LocalPair(study.items[row], *audio, condition, options.transcript))
    return (found, options.model_copy(update={"transcript": None})) if found else None


def _holds(file: Path, sha256: str) -> bool:
    return file.is_file() and sha256_of(file) == sha256


def _with_transcript(options: Options, transcript: str | None) -> Options:
    return options.model_copy(update={"transcript": transcript}) if transcript else options
