"""A column of names held as integer codes, so that grouping a million rows is one `bincount`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress, count
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import GetPydanticSchema
from pydantic_core import core_schema

from earbench.stats.groups import Groups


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
        if set(map(type, numbers)) <= {str}:
            return cls(list(numbers), codes)
        # Unlike values may have one name, as None and the empty text do.
        named = cls.of("" if name is None else str(name) for name in numbers)
        return cls(named.names, named.codes[codes])

    @classmethod
    def repeat(cls, name: str, rows: int) -> Self:
        return cls([name], np.zeros(rows, np.intp))

    @classmethod
    def numbered(cls, codes: Indices) -> Self:
        """Groups that have no names but their numbers."""
        return cls(list(map(str, range(codes.max(initial=-1) + 1))), codes)

    @classmethod
    def concatenate(cls, parts: Sequence["Labels"]) -> Self:
        """Quick where the first part has most of the names."""
        first, *rest = parts or [Labels.of([])]
        later = Labels.of(name for part in rest for name in part.names)
        place_of = {name: place for place, name in enumerate(later.names)}
        renumbered = np.full(len(later.names), -1)
        for code in compress(count(), map(place_of.__contains__, first.names)):
            renumbered[place_of[first.names[code]]] = code
        new = np.flatnonzero(renumbered < 0)
        renumbered[new] = len(first.names) + np.arange(len(new))
        starts = np.cumsum([0, *(len(part.names) for part in rest)])
        codes = [
            renumbered[later.codes[part.codes + start]]
            for part, start in zip(rest, starts, strict=False)
        ]
        return cls(first.names + later._named(new), np.concatenate([first.codes, *codes]))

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
        if used.all():
            return Labels(self.names, codes)
        return Labels(self._named(np.flatnonzero(used)), (np.cumsum(used) - 1)[codes])

    def take_in_order(self, rows: Indices) -> "Labels":
        """As `take`, but numbered as `of` would number those rows."""
        first = Labels(self.names, self.codes[rows]).first_rows()
        order = np.argsort(first, kind="stable")[: np.count_nonzero(first < len(rows))]
        codes = np.empty(len(self.names), np.intp)
        codes[order] = np.arange(len(order))
        return Labels(self._named(order), codes[self.codes[rows]])

    def scatter(self, places: Indices, size: int) -> "Labels":
        """These rows at `places`, among `size` that otherwise have no name."""
        rows = np.full(size, len(self))
        rows[places] = np.arange(len(self))
        padded = self if len(self) == size else Labels.concatenate([self, Labels.repeat("", 1)])
        return Labels(padded.names, padded.codes[rows])

    def _named(self, codes: Indices) -> list[str]:
        return list(map(self.names.__getitem__, codes.tolist()))

    def rename(self, change: Callable[[str], str]) -> "Labels":
        """Change each distinct name once, merging those that become equal."""
        renamed = Labels.of(map(change, self.names))
        return Labels(renamed.names, renamed.codes[self.codes])

    def equals(self, name: str) -> Mask:
        try:
            return np.asarray(self.codes == self.names.index(name))
        except ValueError:
            return np.zeros(len(self), np.bool_)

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

    @cached_property
    def groups(self) -> Groups:
        return Groups(self.codes, len(self.names))

    def count(self) -> Indices:
        return self.groups.sizes.copy()

    def sum(self, values: Floats | Mask) -> Floats:
        return self.groups.sum(values)

    def mean(self, values: Floats) -> Floats:
        """The mean of each name's values that are not NaN; NaN where it has none."""
        sums, counts = self.sum(values), self.groups.sizes
        if np.isnan(sums).any():
            known = ~np.isnan(values)
            return _ratio(self.sum(np.where(known, values, 0.0)), self.sum(known))
        return _ratio(sums, counts)


def _ratio(sums: Floats, counts: Floats | Indices) -> Floats:
    return np.asarray(sums / np.where(counts, counts, np.nan))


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


def natural_key(name: str) -> str:
    """Sorts as people count, so that take-9 comes before take-10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())
