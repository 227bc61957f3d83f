"""A column of names held as integer codes, so that grouping a million rows is one `bincount`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import GetPydanticSchema
from pydantic_core import core_schema


def _list_in_json(dtype: type[np.generic]) -> GetPydanticSchema:
    """So that a record of arrays, such as a whole study, can be sent and saved."""
    as_list = core_schema.plain_serializer_function_ser_schema(np.ndarray.tolist)
    as_array = partial(np.array, dtype=dtype)
    schema = core_schema.no_info_plain_validator_function(as_array, serialization=as_list)
    return GetPydanticSchema(lambda *_: schema)


Floats = Annotated[NDArray[np.float64], _list_in_json(np.float64)]
Indices = Annotated[NDArray[np.intp], _list_in_json(np.intp)]
Mask = Annotated[NDArray[np.bool_], _list_in_json(np.bool_)]


@dataclass(frozen=True, eq=False)
class Labels:
    """Row i is called `names[codes[i]]`. Names are distinct; the empty name means "none"."""

    names: list[str]
    codes: Indices

    @classmethod
    def of(cls, values: "Names") -> "Labels":
        """Number the values in order of first appearance."""
        if isinstance(values, Labels):
            return values
        numbers: dict[Any, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(numbers.__getitem__, values), np.intp)
        return cls(["" if name is None else str(name) for name in numbers], codes)

    @classmethod
    def repeat(cls, name: str, rows: int) -> Self:
        return cls([name], np.zeros(rows, np.intp))

    @classmethod
    def numbered(cls, codes: Indices) -> Self:
        """Groups that have no names but their numbers."""
        return cls(list(map(str, range(codes.max(initial=-1) + 1))), codes)

    @classmethod
    def concatenate(cls, parts: Sequence["Labels"]) -> Self:
        merged = cls.of(name for part in parts for name in part.names)
        starts = np.cumsum([0, *(len(part.names) for part in parts)])
        codes = [part.codes + start for part, start in zip(parts, starts, strict=False)]
        return cls(merged.names, merged.codes[np.concatenate([np.empty(0, np.intp), *codes])])

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int | np.integer) -> str:
        return self.names[int(self.codes[row])]

    def tolist(self) -> list[str]:
        rows: list[str] = np.array(self.names, dtype=object)[self.codes].tolist()
        return rows

    def take(self, rows: Indices | Mask) -> "Labels":
        """The given rows, without the names that they do not use."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.names)) > 0
        names = [self.names[code] for code in np.flatnonzero(used).tolist()]
        return Labels(names, (np.cumsum(used) - 1)[codes])

    def rename(self, change: Callable[[str], str]) -> "Labels":
        """Change each distinct name once, merging those that become equal."""
        renamed = Labels.of(map(change, self.names))
        return Labels(renamed.names, renamed.codes[self.codes])

    def equals(self, name: str) -> Mask:
        return self.isin([name])

    def isin(self, names: Iterable[str]) -> Mask:
        return np.fromiter(map(set(names).__contains__, self.names), bool)[self.codes]

    def fill(self, fallback: "Labels") -> "Labels":
        """Take the fallback's name wherever this has none."""
        if "" not in self.names:
            return self
        rows = np.arange(len(self))
        return Labels.concatenate([self, fallback]).take(rows + len(self) * self.equals(""))

    def join(self, other: "Labels", separator: str = "/") -> "Labels":
        """One name for each combination of the two columns."""
        width = len(other.names)
        pairs, codes = np.unique(self.codes * width + other.codes, return_inverse=True)
        joined = Labels.of(
            self.names[pair // width] + separator + other.names[pair % width]
            for pair in pairs.tolist()
        )
        return Labels(joined.names, joined.codes[codes])

    def or_own_row(self) -> Indices:
        """The codes, with a new one for each row that has no name."""
        return np.where(self.equals(""), len(self.names) + np.arange(len(self)), self.codes)

    def first_rows(self) -> Indices:
        """For each name, the first row that has it."""
        first = np.full(len(self.names), len(self), np.intp)
        np.minimum.at(first, self.codes, np.arange(len(self)))
        return first

    def count(self) -> Indices:
        return np.bincount(self.codes, minlength=len(self.names))

    def sum(self, values: Floats | Mask) -> Floats:
        return np.bincount(self.codes, values, len(self.names)).astype(np.float64, copy=False)

    def mean(self, values: Floats) -> Floats:
        """The mean of each name's values that are not NaN; NaN where it has none."""
        known = ~np.isnan(values)
        with np.errstate(invalid="ignore"):
            if known.all():
                return self.sum(values) / self.count()
            return self.sum(np.where(known, values, 0.0)) / self.sum(known)


Names = Labels | Iterable[Any]


def renumber(codes: Indices) -> Indices:
    """The same groups in the same order, numbered from zero without gaps."""
    # Counting beats sorting unless the codes are sparse.
    if codes.max(initial=0) > 8 * len(codes):
        return np.unique(codes, return_inverse=True)[1]
    return (np.cumsum(np.bincount(codes) > 0) - 1)[codes]


def combine(first: Indices, second: Indices) -> Indices:
    """A code for each distinct pair, without gaps."""
    return renumber(first * (second.max(initial=0) + 1) + second)
