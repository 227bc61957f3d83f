"""The audio behind a study's items, and what became of it, as columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, get_args, get_origin

import msgspec
import numpy as np

from earbench.scoring.records import Diagnostics
from earbench.stats.labels import Floats, Labels, Mask


def _kind(annotation: Any) -> type:
    kinds = get_args(annotation) or (annotation,)
    return next((kind for kind in (bool, int, float) if kind in kinds), str)


DIAGNOSTIC_KINDS = {
    name: _kind(declared.annotation)
    for name, declared in Diagnostics.model_fields.items()
    if get_origin(declared.annotation) is not tuple
}
"""The type of each diagnostic that is one value an item."""

_DECODER = msgspec.json.Decoder(
    msgspec.defstruct("Diagnostics", [(name, Any, None) for name in DIAGNOSTIC_KINDS], gc=False)
)


def diagnostic_columns(
    documents: Sequence[str | None],
) -> tuple[dict[str, Floats], dict[str, Labels]]:
    """The numbers and the words in each item's `Diagnostics` as JSON, if any item has them."""
    numbers: dict[str, Floats] = {}
    words: dict[str, Labels] = {}
    if any(documents):
        rows = (msgspec.structs.astuple(_DECODER.decode(each or "{}")) for each in documents)
        for name, values in zip(DIAGNOSTIC_KINDS, zip(*rows, strict=True), strict=True):
            if DIAGNOSTIC_KINDS[name] is str:
                words[name] = Labels.of(values)
            elif values.count(None) < len(values):
                numbers[name] = np.array(values, np.float64)
    return numbers, words


@dataclass(frozen=True)
class Pairs:
    """An entry for each item. Text is empty where an item has no audio, or has not been tried."""

    references: Labels
    """The hashes of the recordings."""

    degraded: Labels

    options: Labels
    """`Options` as JSON."""

    diagnostic_numbers: dict[str, Floats]
    diagnostic_words: dict[str, Labels]

    warnings: Labels
    """A list as JSON."""

    errors: Labels
    """Why the pair could not be read."""

    pending: Mask
    left_behind: Mask
    """Whether the item's set was submitted again without it."""

    files: dict[str, str] = field(default_factory=dict)
    """The path of each recording that was scored from a file on this machine, by its hash."""

    @classmethod
    def none(cls, items: int) -> Self:
        blank, never = Labels.repeat("", items), np.zeros(items, np.bool_)
        return cls(blank, blank, blank, {}, {}, blank, blank, never, never)

    def padded(self, items: int) -> "Pairs":
        """Followed by items with no audio, up to this many."""
        more = Pairs.none(items - len(self.pending))
        return Pairs(
            references=Labels.concatenate([self.references, more.references]),
            degraded=Labels.concatenate([self.degraded, more.degraded]),
            options=Labels.concatenate([self.options, more.options]),
            diagnostic_numbers={
                name: np.append(values, more.numbers(name))
                for name, values in self.diagnostic_numbers.items()
            },
            diagnostic_words={
                name: Labels.concatenate([words, more.words(name)])
                for name, words in self.diagnostic_words.items()
            },
            warnings=Labels.concatenate([self.warnings, more.warnings]),
            errors=Labels.concatenate([self.errors, more.errors]),
            pending=np.concatenate([self.pending, more.pending]),
            left_behind=np.concatenate([self.left_behind, more.left_behind]),
            files=self.files,
        )

    def with_diagnostics(self, other: "Pairs", rows: Mask) -> "Pairs":
        """With the other's diagnostics in these rows."""
        chosen = np.arange(len(rows)) + len(rows) * rows
        numbers = {
            name: np.where(rows, other.numbers(name), self.numbers(name))
            for name in self.diagnostic_numbers | other.diagnostic_numbers
        }
        words = {
            name: Labels.concatenate([self.words(name), other.words(name)]).take(chosen)
            for name in self.diagnostic_words | other.diagnostic_words
        }
        return replace(self, diagnostic_numbers=numbers, diagnostic_words=words)

    @cached_property
    def has_audio(self) -> Mask:
        return ~self.degraded.equals("")

    def numbers(self, diagnostic: str) -> Floats:
        """NaN where it is unknown."""
        found = self.diagnostic_numbers.get(diagnostic)
        return np.full(len(self.pending), np.nan) if found is None else found

    def words(self, diagnostic: str) -> Labels:
        return self.diagnostic_words.get(diagnostic) or Labels.repeat("", len(self.pending))

    def diagnostic(self, name: str) -> list[Any]:
        """As `Diagnostics` has it; None where it is unknown."""
        if (kind := DIAGNOSTIC_KINDS[name]) is str:
            return [word or None for word in self.words(name).tolist()]
        return [None if value != value else kind(value) for value in self.numbers(name).tolist()]
