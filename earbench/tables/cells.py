"""One column of a table, kept as a single string until it is wanted as text or as numbers.

Numbering the distinct cells of a column of scores would take longer than all else in an import.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import compress

import msgspec
import numpy as np

from earbench.stats.labels import Floats, Labels, Mask
from earbench.tables.quoting import unquote_cell

LARGEST_NUMBER = 1e30
_BETWEEN = "\0"
_SURROGATE = re.compile("[\ud800-\udfff]")


class Cells:
    def __init__(self, cells: Iterable[str]) -> None:
        """At least one cell, as written. Each may also be several that `joined` gave."""
        self._text = joined(cells)

    @cached_property
    def labels(self) -> Labels:
        written = Labels.of(self._text.split(_BETWEEN))
        return written.rename(unquote_cell)

    @property
    def is_ascii(self) -> bool:
        return self._text.isascii()

    def is_text(self, rows: int) -> bool:
        """False if a cell holds a NUL, which makes it two, or half of a character."""
        is_broken = not self.is_ascii and _SURROGATE.search(self._text)
        return self._text.count(_BETWEEN) == rows - 1 and not is_broken

    def take(self, rows: Mask) -> "Cells":
        return Cells(compress(self._text.split(_BETWEEN), rows.tolist()))

    def plain_numbers(self) -> Floats | None:
        """NaN for an empty cell. None unless all others are numbers as JSON writes them."""
        cells = self._text.split(_BETWEEN)
        if empty := cells.count(""):
            cells = [cell or "nan" for cell in cells]
        try:
            values = np.array(msgspec.convert(cells, list[float], strict=False))
        except msgspec.ValidationError:
            return None
        is_plain = np.count_nonzero(np.abs(values) < LARGEST_NUMBER) == len(cells) - empty
        return values if is_plain else None


joined = _BETWEEN.join
