"""Sums of rows by group."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

# Neighbours usually share a group, and a run of them sums ten times as fast as `bincount` does.
_MANY_ROWS, _LONG_RUN = 2_000, 16


@dataclass(frozen=True, eq=False)
class Groups:
    """Row i is in group `codes[i]`, of `count` groups."""

    codes: NDArray[np.intp]
    count: int

    @classmethod
    def of(cls, codes: NDArray[np.intp]) -> Self:
        return cls(codes, int(codes.max(initial=-1)) + 1)

    @cached_property
    def sizes(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=self.count)

    @cached_property
    def order(self) -> NDArray[np.intp]:
        """The rows, group by group."""
        # NumPy sorts small integers by radix.
        return np.argsort(self.codes.astype(np.min_scalar_type(self.count)), kind="stable")

    @cached_property
    def members(self) -> list[NDArray[np.intp]]:
        return np.split(self.order, np.cumsum(self.sizes)[:-1])

    def sum(self, values: NDArray[Any]) -> NDArray[np.float64]:
        codes = self.codes
        if values.dtype == np.bool_ and not values.any():
            return np.zeros(self.count)
        if (starts := self._run_starts) is not None:
            codes, values = codes[starts], np.add.reduceat(values, starts, dtype=np.float64)
        return np.bincount(codes, values, self.count).astype(np.float64, copy=False)

    @cached_property
    def _run_starts(self) -> NDArray[np.intp] | None:
        if len(self.codes) < _MANY_ROWS:
            return None
        starts = np.flatnonzero(np.append(True, self.codes[1:] != self.codes[:-1]))
        return starts if len(starts) * _LONG_RUN <= len(self.codes) else None
