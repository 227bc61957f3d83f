"""Scoring recognised transcriptions against references, with the reports of HTK's HResults."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import Self

from pydantic import BaseModel, ConfigDict

from earbench.asr.comparison import Comparison, compare
from earbench.asr.counts import Counts
from earbench.asr.edits import Mode
from earbench.asr.labels import Label, Transcriptions
from earbench.asr.phones import (
    ARPABET,
    PAUSES,
    TIMIT_PHONES,
    fold_timit,
    is_arpabet,
    phone_classes,
    plain_arpabet,
)
from earbench.errors import InputError, LimitError

# A vocabulary of words would give a matrix that nobody can read.
MOST_CONFUSED_LABELS = 200
_NOTHING = ""
# Folding keeps dx.
_TIMIT_ONLY = TIMIT_PHONES - {*ARPABET, "dx"}


class Results(BaseModel):
    model_config = ConfigDict(frozen=True)

    sentences: int
    sentences_correct: int
    counts: Counts
    classes: dict[str, Counts]

    confusions: dict[str, dict[str, int]]
    """How often each label was heard as each other. The empty label marks a gap."""

    unrecognised: list[str]
    """References that were not scored, because nothing recognised has their name."""

    @classmethod
    def pooled(cls, comparisons: list[Comparison], unrecognised: list[str]) -> Self:
        whole = Comparison([step for comparison in comparisons for step in comparison.steps])
        confusions: dict[str, Counter[str]] = defaultdict(Counter)
        for step in whole.steps:
            confusions[_name(step.said)][_name(step.heard)] += 1
        return cls(
            sentences=len(comparisons),
            sentences_correct=sum(each.counts.errors == 0 for each in comparisons),
            counts=whole.counts,
            classes=whole.by_phone_class(phone_classes(step.label.name for step in whole.steps)),
            confusions={name: dict(row) for name, row in sorted(confusions.items())},
            unrecognised=unrecognised,
        )

    def summary(self) -> str:
        right, total = self.sentences_correct, self.sentences
        return (
            f"{' Overall Results ':-^66}\n"
            f"SENT: %Correct={100 * right / total:.2f} [H={right}, S={total - right}, N={total}]\n"
            f"WORD: {self.counts.summary()}"
        )

    def nist_summary(self) -> str:
        counts = self.counts
        kinds = (counts.hits, counts.substitutions, counts.deletions, counts.insertions)
        rates = [100 * count / counts.n for count in (*kinds, counts.errors)]
        rates.append(100 - 100 * self.sentences_correct / self.sentences)
        heading = "           # Snt |  Corr    Sub    Del    Ins    Err  S. Err "
        row = f" Sum/Avg |{self.sentences:5}  |{''.join(f'{rate:7.2f}' for rate in rates)} "
        rule = "-" * len(heading)
        return f",{rule}.\n|{heading}|\n|{rule}|\n|{row}|\n`{rule}'"

    @property
    def needs_folding(self) -> bool:
        """Whether one side is ARPAbet and the other has TIMIT's symbols, which cannot match."""
        sides = (set(self.confusions), set(self._heard))
        with_timit = sum(not side.isdisjoint(_TIMIT_ONLY) for side in sides)
        return with_timit == 1 and is_arpabet(set.union(*sides) - {_NOTHING})

    @property
    def matrix_fits(self) -> bool:
        return max(len(self.confusions), len(self._heard)) <= MOST_CONFUSED_LABELS

    @property
    def _heard(self) -> list[str]:
        return sorted({name for row in self.confusions.values() for name in row} - {_NOTHING})

    def confusion_matrix(self) -> str:
        """A row for each label said and a column for each heard, its name written downwards.

        %c is the share of a label's undeleted occurrences that were right, and %e is its
        substitutions as a share of all labels.
        """
        said = [name for name in self.confusions if name]
        heard = self._heard
        if not self.matrix_fits:
            raise LimitError(
                f"A confusion matrix shows up to {MOST_CONFUSED_LABELS} different labels. "
                "The JSON document has every confusion."
            )
        margin = max(4, *map(len, said))
        width = 1 + max(3, *(len(str(max(row.values()))) for row in self.confusions.values()))

        def line(name: str, cells: list[object]) -> str:
            return f"{name:>{margin}}" + "".join(f"{cell:>{width}}" for cell in cells)

        depth = max(map(len, heard), default=1)
        lines = [line("", [name.ljust(depth)[at] for name in heard]) for at in range(depth)]
        lines[-1] += f"{'Del':>{width}} [ %c / %e]"
        for name in said:
            row = Counter(self.confusions[name])
            lines.append(line(name, [row[other] for other in (*heard, _NOTHING)]))
            kept = row.total() - row[_NOTHING]
            if wrong := kept - row[name]:
                lines[-1] += f" [{100 * row[name] / kept:4.1f}/{100 * wrong / self.counts.n:3.1f}]"
        inserted = self.confusions.get(_NOTHING, {})
        lines.append(line("Ins", [inserted.get(name, 0) for name in heard]))
        return "\n".join([f"{' Confusion Matrix ':-^66}", *map(str.rstrip, lines)])


def score_transcriptions(
    references: Transcriptions,
    recognised: Transcriptions,
    *,
    mode: Mode = "htk",
    fold: bool = False,
    ignore: Collection[str] = PAUSES,
) -> Results:
    """Pool the counts of every recognised transcription. An empty one is all deletions."""
    sides = (*references.values(), *recognised.values())
    names = {label.name for labels in sides for label in labels}
    spell = plain_arpabet if is_arpabet(names - set(ignore)) else str
    spelled = {name: Label(spell(name)) for name in names}

    def prepared(labels: list[Label]) -> list[Label]:
        labels = [spelled[label.name] for label in labels if label.name not in ignore]
        return [
            each for each in (fold_timit(labels) if fold else labels) if each.name not in ignore
        ]

    matches = dict(_matches(references, recognised))
    comparisons = [
        compare(prepared(references[reference]), prepared(recognised[name]), mode)
        for name, reference in matches.items()
    ]
    results = Results.pooled(comparisons, sorted(references.keys() - matches.values()))
    if results.counts.n == 0:
        raise InputError("There is nothing to score: no recognised file has a reference label.")
    return results


def _matches(references: Transcriptions, recognised: Transcriptions) -> Iterator[tuple[str, str]]:
    """Each recognised name with the reference whose path ends most like it, in any case."""
    if len(references) == len(recognised) == 1:
        yield next(iter(recognised)), next(iter(references))
        return
    by_ending = defaultdict(list)
    for name in references:
        for ending in _endings(name):
            by_ending[ending].append(name)
    for name in recognised:
        found = next((by_ending[end] for end in _endings(name) if end in by_ending), [])
        if name in references:
            found = [name]
        if not found:
            raise InputError(f"There is no reference transcription of {name}.")
        if len(found) > 1:
            raise InputError(f"{name} could be the reference {found[0]} or {found[1]}.")
        yield name, found[0]


def _endings(name: str) -> list[str]:
    parts = name.lower().split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _name(label: Label | None) -> str:
    return label.name if label else _NOTHING
