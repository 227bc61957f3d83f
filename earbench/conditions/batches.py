"""Putting many files through chains, on every core.

Files go through a chain together, which spares ffmpeg most of its starts.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from earbench.conditions.chain import Chain
from earbench.conditions.files import write_signal
from earbench.conditions.step import Signal
from earbench.errors import InputError

_MOST_FILES = 32
_MOST_SAMPLES = 10_000_000


@dataclass(frozen=True)
class CleanClip:
    signal: Signal
    seed: int
    file: Path
    """Its path in each output's folder."""


@dataclass(frozen=True)
class Output:
    chain: Chain
    folder: Path
    name: str | None = None
    """What its errors start with."""


def write_all(
    clips: Iterable[CleanClip],
    count: int,
    outputs: Sequence[Output],
    jobs: int,
    on_progress: Callable[[int, int], object],
) -> None:
    """Write each of `count` clips through each chain. Only a few are in memory at a time."""
    # With few chains the batches are smaller, so that every core has work until near the end.
    working = sum(bool(output.chain.steps) for output in outputs)
    most_files = min(_MOST_FILES, math.ceil(count / math.ceil((2 * jobs - 1) / max(working, 1))))
    done = 0
    for written in _in_threads(_batches(clips, most_files), outputs, jobs):
        done += written
        on_progress(done, count * len(outputs))


def _batches(clips: Iterable[CleanClip], most_files: int) -> Iterator[list[CleanClip]]:
    batch: list[CleanClip] = []
    files: dict[str, Path] = {}
    for clip in clips:
        if (other := files.setdefault(str(clip.file).casefold(), clip.file)) is not clip.file:
            raise InputError(
                f"{other} and {clip.file} are one file on Windows and macOS. Rename a source."
            )
        batch.append(clip)
        samples = sum(len(each.signal.samples) for each in batch)
        if len(batch) == most_files or samples >= _MOST_SAMPLES:
            yield batch
            batch = []
    if batch:
        yield batch


def _in_threads(
    batches: Iterable[list[CleanClip]], outputs: Sequence[Output], jobs: int
) -> Iterator[int]:
    begun: deque[Future[int]] = deque()
    alone: Future[int] | None = None
    pool = ThreadPoolExecutor(jobs)
    try:
        for batch in batches:
            for output in outputs:
                if alone and output.chain.runs_alone:
                    alone.result()
                begun.append(pool.submit(_write, batch, output))
                if output.chain.runs_alone:
                    alone = begun[-1]
                if len(begun) > 2 * jobs:
                    yield begun.popleft().result()
        yield from (each.result() for each in begun)
    finally:
        # After an error or Ctrl-C, the batches that wait are not begun.
        pool.shutdown(cancel_futures=True)


def _write(batch: list[CleanClip], output: Output) -> int:
    try:
        results = output.chain.apply_all([c.signal for c in batch], [c.seed for c in batch])
    except InputError as error:
        if output.name is None:
            raise
        raise InputError(f"{output.name}: {error}", code=error.code) from error
    for clip, result in zip(batch, results, strict=True):
        write_signal(output.folder / clip.file, result)
    return len(batch)
