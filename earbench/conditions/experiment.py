"""Crossing a folder of speech with a plan's conditions: the audio files and their manifest."""

import csv
import re
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from earbench.asr.sources import Source, find_speech
from earbench.audio.decode import read_recording
from earbench.conditions.batches import CleanClip, Output, write_all
from earbench.conditions.chain import Chain
from earbench.conditions.plan import Condition, Plan
from earbench.conditions.step import Signal
from earbench.errors import InputError

_COLUMNS = ("item", "condition", "reference", "degraded", "transcript", "talker", "chain", "seed")
_REFERENCES = "reference"
# Marks a folder as an experiment's, and so as safe to write over.
_RECORD = "earbench-plan.json"
_LIKE_A_FORMULA = re.compile(r"^(?=[=+@-])(?!-?[\d.]+$)")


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

        outputs = [Output(c.chain, out / folder, c.name) for folder, c in self.conditions.items()]
        clips = (self._clip(source, warn) for source in self.sources)
        write_all(clips, len(self.sources), outputs, jobs, on_progress)
        _write_table(manifest, list(self._rows()))
        return manifest

    def _clip(self, source: Source, warn: Callable[[str], object]) -> CleanClip:
        path = source.path
        recording = read_recording(path, name=str(path), raw=self.plan.raw, channel="mix")
        for warning in recording.warnings:
            # The sentences after the first are advice on scoring.
            warn(f"{path} {warning.partition('. ')[0].rstrip('.')}.")
        signal = Signal(recording.samples, recording.rate, name=recording.name)
        return CleanClip(signal, self.seed(source), Path(f"{source.name}.wav"))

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
