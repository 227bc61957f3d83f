"""From the bytes of a CSV, xlsx or JSON Lines file to columns of text under a header.

Rows are numbered as a spreadsheet shows them. Every cell stays text until a column is asked for
as numbers, so `007` and `NA` survive as names.
"""

import csv
import io
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

import numpy as np

from earbench.errors import InputError, LimitError
from earbench.stats.labels import Floats, Indices, Labels
from earbench.tables.cells import LARGEST_NUMBER, Cells, joined
from earbench.tables.json_lines import is_json, read_objects
from earbench.tables.quoting import quote_cell
from earbench.tables.workbook import cell_text, read_sheets

HEADER_SEARCH_ROWS = 50
# Few enough that a chunk's rows are freed before the garbage collector looks at them twice.
CHUNK_ROWS = 256
NO_VALUE = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "null", "none"})

Row = Sequence[str]


@dataclass(frozen=True)
class TableLimits:
    """`max_bytes` bounds the file and, for xlsx, what it unpacks to."""

    max_bytes: int = 512 * 2**20
    max_rows: int = 10_000_000
    max_columns: int = 5_000
    max_cells: int = 60_000_000


@dataclass(frozen=True)
class Grid:
    name: str
    headers: list[str]
    columns: list[Cells | Labels]
    row_numbers: Indices
    notes: list[str]

    def error(self, row: int | np.integer, cause: str) -> InputError:
        return InputError(f"{self.name}, row {self.row_numbers[row]}: {cause}")

    def text(self, index: int) -> Labels:
        column = self.columns[index]
        return column.labels if isinstance(column, Cells) else column

    def values(self, index: int) -> list[str]:
        """A column's distinct cells, without those that mean no value."""
        return [text for text in self.text(index).names if text.lower() not in NO_VALUE]

    def numbers(self, index: int) -> Floats:
        """A column as numbers, NaN where a cell has no value."""
        cells = self.columns[index]
        if isinstance(cells, Cells) and (plain := cells.plain_numbers()) is not None:
            return plain
        column, header = self.text(index), self.headers[index]
        has_points = any("." in text for text in column.names)
        values = []
        for text in column.names:
            value = math.nan if text.lower() in NO_VALUE else parse_number(text)
            if value is None or ("," in text and has_points):
                cause = "is not a number" if value is None else "has a comma, but others a point"
                raise self.error(column.equals(text).argmax(), f"{header} {text!r} {cause}")
            values.append(value)
        return np.array(values, dtype=np.float64)[column.codes]


def read_grid(
    data: bytes,
    name: str,
    count_known: Callable[[Row], int],
    *,
    sheet: str | None,
    limits: TableLimits,
) -> Grid:
    """The header is the early row with the most known names, which also settles the delimiter."""
    if len(data) > limits.max_bytes:
        raise LimitError(f"{name} has {len(data):,} bytes; the limit is {limits.max_bytes:,}")
    notes = []
    try:
        if is_json(data):
            return _json_grid(data.decode("utf-8-sig"), name, limits)
        if data.startswith(b"PK\x03\x04"):
            sheets = read_sheets(data, name, sheet, limits.max_bytes, limits.max_cells)
            headers = {title: _Header.find(rows, count_known) for title, rows in sheets.items()}
            title = max(headers, key=lambda title: headers[title].known)
            header = headers[title]
            if sum(other.known > 0 for other in headers.values()) > 1:
                notes.append(f"Only the sheet {title!r} was read; `sheet` chooses another.")
        else:
            candidates = [_Header.find(_csv_rows(data, mark, name), count_known) for mark in ",;\t"]
            header = max(candidates, key=lambda found: (found.known, len(found.cells)))
        header.check(name, limits)
        columns, rows = _read_columns(header, name, limits)
    except UnicodeDecodeError:
        raise InputError(f"{name} is not UTF-8 text: save it as CSV UTF-8 or as xlsx") from None
    return replace(_grid(name, header.cells, columns, rows, header.row_number + 1), notes=notes)


def grid_of(headers: Sequence[object], columns: Sequence[Iterable[object]], name: str) -> Grid:
    """Cells that are already in memory. Rows count from 0, as in a DataFrame."""
    names = [cell_text(header).strip() for header in headers]
    return _grid_of_texts(name, names, (list(map(cell_text, column)) for column in columns), 0)


def _json_grid(text: str, name: str, limits: TableLimits) -> Grid:
    columns = read_objects(
        text,
        name,
        max_rows=limits.max_rows,
        max_columns=limits.max_columns,
        max_cells=limits.max_cells,
    )
    # JSON has quotes of its own, so its text is taken exactly.
    exact = (list(map(cache(quote_cell), column)) for column in columns.values())
    return _grid_of_texts(name, list(columns), exact, first_row=1)


def _grid_of_texts(
    name: str, headers: list[str], texts: Iterable[list[str]], first_row: int
) -> Grid:
    columns, rows = [], 0
    for column in texts:
        columns.append(Cells(column))
        rows = len(column)
    return _grid(name, headers, columns, rows, first_row)


def _grid(name: str, headers: list[str], columns: list[Cells], rows: int, first_row: int) -> Grid:
    is_blank = np.ones(rows, np.bool_)
    if rows:
        if not (Cells(headers).is_text(len(headers)) and all(c.is_text(rows) for c in columns)):
            raise InputError(f"{name} holds NUL bytes or broken characters: is it damaged?")
        # Usually the first column settles it, and only rows that are blank there are looked at.
        is_blank = columns[0].labels.equals("")
        for column in columns[1:]:
            if is_blank.any():
                is_blank[is_blank] = column.take(is_blank).labels.equals("")
    if is_blank.all():
        raise InputError(f"{name} has a header but no rows")
    if is_blank.any():
        columns = [column.take(~is_blank) for column in columns]
    return Grid(name, headers, [*columns], np.flatnonzero(~is_blank) + first_row, [])


@dataclass(frozen=True)
class _Header:
    cells: list[str]
    known: int
    row_number: int
    rows_after: list[Row]
    rest: Iterator[Row]
    fault: InputError | None

    @classmethod
    def find(cls, rows: Iterator[Row], count_known: Callable[[Row], int]) -> "_Header":
        def merit(row: Row) -> tuple[int, int]:
            return count_known(row), sum(1 for cell in row if cell.strip())

        early: list[Row] = []
        fault = None
        try:
            early.extend(islice(rows, HEADER_SEARCH_ROWS))
        except InputError as error:
            fault = error  # It counts only if this delimiter turns out to be the table's.
        early = early or [[]]
        best = max(range(len(early)), key=lambda index: merit(early[index]))
        cells = [cell.strip() for cell in early[best]]
        return cls(cells, merit(cells)[0], best + 1, early[best + 1 :], rows, fault)

    def check(self, name: str, limits: TableLimits) -> None:
        if self.fault:
            raise self.fault
        if len(self.cells) > limits.max_columns:
            raise LimitError(f"{name} has more than {limits.max_columns:,} columns")
        if not any(self.cells):
            raise InputError(f"{name} holds no table: it is empty")
        if not self.known:
            raise InputError(
                f"{name} has no header with a known column such as item, condition, mos or vote. "
                f"Found: {', '.join(self.cells)[:200]}. Rename its columns, or map them"
            )


def _csv_rows(data: bytes, delimiter: str, name: str) -> Iterator[Row]:
    text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", newline="")
    whole_rows = 0
    try:
        for row in csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True):
            whole_rows += 1
            yield row
    except csv.Error as error:
        raise InputError(
            f"{name}, row {whole_rows + 1}: a quote is out of place or left open ({error}). "
            'A cell that holds quotes is written as """quiet"" room"'
        ) from None


def _read_columns(header: _Header, name: str, limits: TableLimits) -> tuple[list[Cells], int]:
    """The columns, and how many rows they have."""
    width, rows = len(header.cells), 0
    max_rows = min(limits.max_rows, limits.max_cells // width)
    columns: list[list[str]] = [[] for _ in range(width)]
    chunk = [*header.rows_after, *islice(header.rest, CHUNK_ROWS)]
    while chunk:
        if rows + len(chunk) > max_rows:
            raise LimitError(f"{name} has more than {max_rows:,} rows of {width} columns")
        if set(map(len, chunk)) != {width}:
            first = header.row_number + 1 + rows
            chunk = [_fit(row, width, name, number) for number, row in enumerate(chunk, first)]
        for cells, column in zip(zip(*chunk, strict=True), columns, strict=True):
            column.append(joined(cells))
        rows += len(chunk)
        chunk = list(islice(header.rest, CHUNK_ROWS))
    return list(map(Cells, columns)), rows


def _fit(row: Row, width: int, name: str, number: int) -> Row:
    if "".join(row[width:]).strip():
        raise InputError(
            f"{name}, row {number}: {len(row)} cells under a header of {width}. "
            "Quote any cell that holds the delimiter, such as a decimal comma"
        )
    return [*row[:width], *[""] * (width - len(row))]


def parse_number(text: str) -> float | None:
    try:
        value = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return value if abs(value) < LARGEST_NUMBER and "_" not in text else None
