"""The audio behind a study's items, and what became of it, as columns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from pydantic_core import from_json

from earbench.stats.labels import Floats, Labels, Mask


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

    @classmethod
    def none(cls, items: int) -> Self:
        blank, never = Labels.repeat("", items), np.zeros(items, np.bool_)
        return cls(blank, blank, blank, [""] * items, blank, blank, never, never)

    @cached_property
    def has_audio(self) -> Mask:
        return ~self.degraded.equals("")

    def diagnostic(self, name: str) -> list[Any]:
        """One field of `Diagnostics`; None where it is unknown."""
        return [each.get(name) for each in self._diagnostics]

    def numbers(self, diagnostic: str) -> Floats:
        return np.array(self.diagnostic(diagnostic), np.float64)

    @cached_property
    def _diagnostics(self) -> list[dict[str, Any]]:
        parsed: list[dict[str, Any]] = from_json(
            f"[{','.join(each or '{}' for each in self.diagnostics)}]"
        )
        return parsed
