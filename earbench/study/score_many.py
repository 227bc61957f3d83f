"""`earbench.score_many()`: a whole test set on all cores, with no server or store."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from earbench.audio.decode import Limits
from earbench.errors import EarbenchError, InputError
from earbench.execution.kept_scores import KeptScores
from earbench.execution.pairs import PairInput, PairScores
from earbench.execution.scoring import score_pairs
from earbench.execution.warm_pool import warm_pool
from earbench.progress import progress as show_progress
from earbench.scoring.api import whole_rate
from earbench.scoring.catalogue import check_measures
from earbench.scoring.records import Failure, Options, parse_options
from earbench.settings import load_settings
from earbench.study.building import ScoredItem, study_of_items
from earbench.study.local_audio import LocalAudio, Recordings
from earbench.study.study import Study
from earbench.tables.pairs import LocalPair, condition_of, match_folders

_MOST_PAIRS_IN_A_GROUP = 16
_FEWEST_GROUPS_FOR_A_CHILD = 8


def score_many(
    references: Recordings | None,
    degraded: Recordings | Mapping[str, Recordings],
    sample_rate: int | None = None,
    measures: str | Iterable[str] | None = None,
    *,
    degraded_rate: int | None = None,
    transcripts: Sequence[str] | None = None,
    name: str = "study",
    processes: int | None = None,
    progress: bool = True,
    **options: Any,
) -> Study:
    """Score each degraded recording against its reference or, if they are None, by itself.

    `degraded` may map conditions to their recordings. Files in folders are paired by name, and an
    item is called `CONDITION/PATH`. Sequences are paired in order, and an item is called by its
    position. Arrays are at `sample_rate`. `options` are those of `earbench.score`.

    A pair that cannot be read keeps its place, with no scores, and a warning names it.
    """
    chosen = parse_options(options)
    conditions: Mapping[Any, Recordings] = (
        degraded if isinstance(degraded, Mapping) else {None: degraded}
    )
    given = [each for each in (references, *conditions.values()) if each is not None]
    if len(set(map(_is_folder, given))) > 1:
        raise InputError(
            "Give folders for both the references and the degraded, or a list of recordings for "
            "both. Several folders go in a dict, by their conditions."
        )
    audio = LocalAudio()
    if any(map(_is_folder, given)):
        if transcripts is not None:
            raise InputError("In a folder, a transcript is a .txt file beside its reference.")
        folders = {_name_of(key, each): Path(cast(str, each)) for key, each in conditions.items()}
        originals = None if references is None else Path(cast(str, references))
        items = audio.of_files(match_folders(originals, folders, warn=_warn), chosen)
    else:
        rates = whole_rate(sample_rate), whole_rate(degraded_rate or sample_rate)
        items = list(audio.of_sequences(references, conditions, rates, transcripts, chosen))
    [study] = _score({name: items}, audio, measures, processes, progress)
    for problem in study.problems():
        _warn(problem)
    return study


def score_sets(
    sets: Mapping[str, Sequence[LocalPair]],
    measures: str | Iterable[str] | None,
    options: Options,
    kept: KeptScores | None = None,
) -> list[Study]:
    """A study of each set of paired files. A pair that several sets have is scored once."""
    audio = LocalAudio()
    items = {name: audio.of_files(pairs, options) for name, pairs in sets.items()}
    return _score(items, audio, measures, None, True, kept)


def _score(
    sets: Mapping[str, Sequence[ScoredItem]],
    audio: LocalAudio,
    measures: str | Iterable[str] | None,
    processes: int | None,
    progress: bool,
    kept: KeptScores | None = None,
) -> list[Study]:
    if not all(sets.values()):
        raise InputError("There are no recordings to score.")
    if processes is not None and processes < 1:
        raise InputError(f"`processes` must be 1 or more, not {processes}.")
    names = None if measures is None else check_measures(measures)
    settings = load_settings()
    size = processes or settings.processes
    limits = Limits(settings.max_audio_bytes, settings.max_audio_seconds)
    distinct = dict.fromkeys(item.pair for items in sets.values() for item in items)
    results: dict[PairInput, PairScores | Failure] = {
        pair: scores for pair in distinct if kept and (scores := kept.recall(pair))
    }
    # Neighbours share a reference, which is then analysed once.
    pairs = sorted((p for p in distinct if p not in results), key=lambda p: p.reference or "")
    step = min(_MOST_PAIRS_IN_A_GROUP, 1 + len(pairs) // (_FEWEST_GROUPS_FOR_A_CHILD * size))
    with (
        ThreadPoolExecutor(size) as threads,
        # Left first, so that Ctrl-C ends the children that the threads wait for.
        warm_pool(size, settings.measure_timeout_s) as pool,
        show_progress("Scoring") if progress else nullcontext(lambda done, total: None) as update,
    ):

        def score_group(start: int) -> None:
            group = pairs[start : start + step]
            work = ((pair, None) for pair in group)
            found = score_pairs(
                work, names, pool=pool, locate=audio.by_hash.__getitem__, limits=limits
            )
            for pair, result in zip(group, found, strict=True):
                results[pair] = Failure.of(result) if isinstance(result, EarbenchError) else result
                # A build may have written over a file since it was hashed.
                if kept and isinstance(result, PairScores) and audio.is_unchanged(pair):
                    kept.remember(pair, result)

        for _ in threads.map(score_group, range(0, len(pairs), step)):
            update(len(results), len(distinct))

    files = {sha256: str(each) for sha256, each in audio.by_hash.items() if isinstance(each, Path)}
    studies = (
        study_of_items(name, [replace(item, result=results[item.pair]) for item in items])
        for name, items in sets.items()
    )
    return [replace(study, pairs=replace(study.pairs, files=files)) for study in studies]


def _is_folder(recordings: Recordings) -> bool:
    return isinstance(recordings, str | os.PathLike)


def _name_of(condition: object, folder: Any) -> str:
    return condition_of(Path(folder)) if condition is None else str(condition)


def _warn(text: str) -> None:
    warnings.warn(text, stacklevel=3)
