"""What was recognised against what was said: one alignment, and the counts that it gives."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from earbench.asr.counts import Counts
from earbench.asr.edits import Mode, align
from earbench.asr.labels import Label

Kind = Literal["hit", "deletion", "substitution", "insertion"]

WILDCARD = Label("")
"""In a reference, stands for one label or none, and is not counted."""


@dataclass(frozen=True, slots=True)
class AlignedPhones:
    said: Label | None
    heard: Label | None

    @property
    def kind(self) -> Kind:
        if self.said is None:
            return "insertion"
        if self.heard is None:
            return "deletion"
        return "hit" if self.said.name == self.heard.name else "substitution"

    @property
    def label(self) -> Label:
        """The label that is blamed: the one said or, for an insertion, the one heard."""
        label = self.said or self.heard
        assert label is not None
        return label


@dataclass(frozen=True)
class Comparison:
    steps: list[AlignedPhones]

    @cached_property
    def counts(self) -> Counts:
        return _count(self.steps)

    def by_phone_class(self, classes: Mapping[str, str]) -> dict[str, Counts]:
        """Counts for each of the phones' classes. Labels that have none are `other`."""
        members = defaultdict(list)
        for step in self.steps:
            members[classes.get(step.label.name, "other")].append(step)
        return {name: _count(steps) for name, steps in sorted(members.items())}


def compare(said: Sequence[Label], heard: Sequence[Label], mode: Mode = "htk") -> Comparison:
    wildcards = {place for place, label in enumerate(said) if label is WILDCARD}
    said_names, heard_names = ([label.name for label in side] for side in (said, heard))
    return Comparison(
        [
            AlignedPhones(
                None if row is None else said[row], None if column is None else heard[column]
            )
            for row, column in align(said_names, heard_names, mode, wildcards=wildcards)
            if row not in wildcards
        ]
    )


def _count(steps: Iterable[AlignedPhones]) -> Counts:
    kinds = Counter(step.kind for step in steps)
    return Counts(
        hits=kinds["hit"],
        deletions=kinds["deletion"],
        substitutions=kinds["substitution"],
        insertions=kinds["insertion"],
    )
