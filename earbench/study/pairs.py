"""The audio behind a study's items, and what became of it, as columns."""

from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any, Self, get_origin

import msgspec
import numpy as np

from earbench.scoring.records import Diagnostics
from earbench.stats.labels import Floats, Labels, Mask

# Structs and tuples take a fraction of the time and memory of dictionaries and lists.
_FIELDS: list[tuple[str, Any, None]] = [
    (name, tuple if get_origin(declared.annotation) is tuple else Any, None)
    for name, declared in Diagnostics.model_fields.items()
]
_DECODER = msgspec.json.Decoder(msgspec.defstruct("Diagnostics", _FIELDS, gc=False))


@dataclass(frozen=True)
class Pairs:
    """An entry for each item. Text is empty where an item has no audio, or has not been tried."""

    references: Labels
    """The hashes of the recordings."""

    degraded: Labels

    options: Labels
    """`Options` as JSON."""

    diagnostics: list[str]
    """`Diagnostics` as JSON."""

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
        return cls(blank, blank, blank, [""] * items, blank, blank, never, never)

    def padded(self, items: int) -> "Pairs":
        """Followed by items with no audio, up to this many."""
        more = Pairs.none(items - len(self.pending))
        return Pairs(
            references=Labels.concatenate([self.references, more.references]),
            degraded=Labels.concatenate([self.degraded, more.degraded]),
            options=Labels.concatenate([self.options, more.options]),
            diagnostics=self.diagnostics + more.diagnostics,
            warnings=Labels.concatenate([self.warnings, more.warnings]),
            errors=Labels.concatenate([self.errors, more.errors]),
            pending=np.concatenate([self.pending, more.pending]),
            left_behind=np.concatenate([self.left_behind, more.left_behind]),
            files=self.files,
        )

    @cached_property
    def has_audio(self) -> Mask:
        return ~self.degraded.equals("")

    def diagnostic(self, name: str) -> list[Any]:
        """One field of `Diagnostics`; None where it is unknown."""
        return list(map(attrgetter(name), self._diagnostics))

    def numbers(self, diagnostic: str) -> Floats:
        if diagnostic not in self._numbers:
            self._numbers[diagnostic] = np.array(self.diagnostic(diagnostic), np.float64)
        return self._numbers[diagnostic].copy()

    @cached_property
    def _numbers(self) -> dict[str, Floats]:
        return {}

    @cached_property
    def _diagnostics(self) -> list[Any]:
        return [_DECODER.decode(each or "{}") for each in self.diagnostics]
