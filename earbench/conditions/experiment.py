"""Crossing a folder of speech with a plan's conditions: the audio files and their manifest."""

import csv
import math
import re
import warnings
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from earbench.asr.sources import Source, find_speech
from earbench.audio.decode import read_recording
from earbench.conditions.chain import Chain
from earbench.conditions.command import Command
from earbench.conditions.files import write_signal
from earbench.conditions.plan import Condition, Plan
from earbench.conditions.step import Signal
from earbench.errors import InputError

_COLUMNS = ("item", "condition", "reference", "degraded", "transcript", "talker", "chain", "seed")
_REFERENCES = "reference"
# Marks a folder as an experiment's, and so as safe to write over.
_RECORD = "earbench-plan.json"
# Files go through a chain together, which spares ffmpeg most of its starts, up to these bounds.
_BATCH_FILES = 32
_BATCH_SAMPLES = 10_000_000
_LIKE_A_FORMULA = re.compile(r"^(?=[=+@-])(?!-?[\d.]+$)")

Batch = dict[Source, Signal]


@dataclass(frozen=True)
class Experiment:
    plan: Plan
    speech: Path
    sources: list[Source]
    conditions: dict[str, Condition]
    """By the name of the folder that each is written to. The references come first."""

    @classmethod
    def load(
        cls, path: Path, speech: Path | None = None, *, reserved: Collection[str] = ()
    ) -> "Experiment":
        """Read a plan and check all that can be checked before audio is made.

        No tag may have a name in `reserved`, which a table reader would take for something else.
        """
        plan = Plan.read(path)
        if speech is None and plan.speech is not None:
            speech = path.parent / plan.speech.expanduser()
        if speech is None:
            raise InputError(f"{path} names no folder of speech. Give one with --speech.")
        conditions = {
            _REFERENCES: Condition(_REFERENCES, Chain.parse(plan.prepare, path.parent), {})
        }
        for number, condition in enumerate(plan.conditions(path.parent), start=1):
            if taken := condition.tags.keys() & {*_COLUMNS, *reserved}:
                raise InputError(f"{path}: {min(taken)} means something else; rename that tag.")
            conditions[f"{number:02}-{folder_name(condition.name)}"] = condition
        sources = find_speech(speech)
        if plan.enrol and not any(fnmatchcase(source.name, plan.enrol) for source in sources):
            raise InputError(
                f"{path}: enrol = {plan.enrol!r} matches no recording. "
                f"They have names such as {sources[0].name!r}."
            )
        return cls(plan, speech, sources, conditions)

    def seed(self, source: Source) -> int:
        return source.seed(self.plan.seed)

    def write(
        self,
        out: Path,
        *,
        jobs: int = 1,
        on_progress: Callable[[int, int], object] = lambda done, total: None,
        warn: Callable[[str], object] = warnings.warn,
    ) -> Path:
        """Make every file under `out`. The manifest comes last, and its path is returned."""
        if out.resolve().is_relative_to(self.speech.resolve()):
            raise InputError(f"{out} is inside {self.speech}, where it would be taken for speech.")
        if any(out.glob("*")) and not (out / _RECORD).exists():
            raise InputError(f"{out} holds other files. Choose an empty folder with --out.")
        out.mkdir(parents=True, exist_ok=True)
        (out / _RECORD).write_text(self.plan.model_dump_json(indent=2), encoding="utf-8")
        manifest = out / "manifest.csv"
        manifest.unlink(missing_ok=True)

        done, total = 0, len(self.sources) * len(self.conditions)
        for count in self._write_all(out, jobs, warn):
            done += count
            on_progress(done, total)
        _write_table(manifest, list(self._rows()))
        return manifest

    def _write_all(self, out: Path, jobs: int, warn: Callable[[str], object]) -> Iterator[int]:
        """Gives the size of each batch once it is written. Only a few are in memory at a time."""
        # A plan of few conditions is cut finer, so that every core has work until near the end.
        pieces = math.ceil((2 * jobs - 1) / max(len(self.conditions) - 1, 1))
        most_files = min(_BATCH_FILES, math.ceil(len(self.sources) / pieces))
        begun: deque[Future[int]] = deque()
        latest: dict[str, Future[int]] = {}
        with ThreadPoolExecutor(jobs) as pool:
            for batch in self._batches(most_files, warn):
                for folder, condition in self.conditions.items():
                    # A user's program may keep its working files under fixed names.
                    if folder in latest and Command in map(type, condition.chain.steps):
                        latest[folder].result()
                    latest[folder] = pool.submit(self._write_batch, out, batch, folder)
                    begun.append(latest[folder])
                    if len(begun) > 2 * jobs:
                        yield begun.popleft().result()
            yield from (each.result() for each in begun)

    def _batches(self, most_files: int, warn: Callable[[str], object]) -> Iterator[Batch]:
        batch: Batch = {}
        for source in self.sources:
            recording = read_recording(
                source.path, name=str(source.path), raw=self.plan.raw, channel="mix"
            )
            for warning in recording.warnings:
                # The sentences after the first are advice on scoring.
                warn(f"{source.path} {warning.partition('. ')[0].rstrip('.')}.")
            batch[source] = Signal(recording.samples, recording.rate, name=recording.name)
            samples = sum(len(signal.samples) for signal in batch.values())
            if len(batch) == most_files or samples >= _BATCH_SAMPLES:
                yield batch
                batch = {}
        if batch:
            yield batch

    def _write_batch(self, out: Path, batch: Batch, folder: str) -> int:
        condition = self.conditions[folder]
        try:
            results = condition.chain.apply_all(list(batch.values()), list(map(self.seed, batch)))
        except InputError as error:
            raise InputError(f"{condition.name}: {error}", code=error.code) from error
        for source, result in zip(batch, results, strict=True):
            write_signal(out / folder / f"{source.name}.wav", result)
        return len(batch)

    def _rows(self) -> Iterator[dict[str, str]]:
        for folder, condition in list(self.conditions.items())[1:]:
            for source in self.sources:
                yield {
                    "item": f"{condition.name}/{source.name}",
                    "condition": condition.name,
                    "reference": f"{_REFERENCES}/{source.name}.wav",
                    "degraded": f"{folder}/{source.name}.wav",
                    "transcript": source.text or "",
                    "talker": source.talker,
                    "chain": condition.chain.text,
                    "seed": str(self.seed(source)),
                    **self._enrolment_tag(source),
                    **condition.tags,
                }

    def _enrolment_tag(self, source: Source) -> dict[str, str]:
        if not self.plan.enrol:
            return {}
        return {"enrol": "yes" if fnmatchcase(source.name, self.plan.enrol) else "no"}


def folder_name(name: str) -> str:
    """A name that is safe as one part of a path."""
    return re.sub(r"[^\w.]+", "-", name)[:60].strip("-.") or "unnamed"


def _write_table(path: Path, rows: Sequence[dict[str, str]]) -> None:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, columns)
        writer.writeheader()
        for row in rows:
            # The apostrophe keeps a spreadsheet from running a name. The table reader drops it.
            writer.writerow({k: _LIKE_A_FORMULA.sub("'", cell) for k, cell in row.items()})
