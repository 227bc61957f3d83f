"""The sheets of an xlsx file as rows of text, after checking that they fit in memory."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from earbench.errors import InputError, LimitError

FILLED_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>(?!</)""")
# The library holds every cell up to the furthest, at some 40 bytes each, even if it is empty.
_SMALL_SPAN = 2_000_000
_MOST_CELLS_FOR_EACH_VALUE = 20


def read_sheets(
    data: bytes, name: str, only: str | None, max_bytes: int, max_cells: int
) -> dict[str, Iterator[Sequence[str]]]:
    try:
        _check_size(data, name, max_bytes, max_cells)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [title for title in workbook.sheet_names if only in (None, title)]
        if not titles:
            raise InputError(f"{name} has no sheet {only!r}, only {workbook.sheet_names}")
        return {
            title: _rows(workbook.get_sheet_by_name(title, load_merged_cells=True))
            for title in titles
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{name} is not a readable xlsx file: {error}") from None


def _check_size(data: bytes, name: str, max_bytes: int, max_cells: int) -> None:
    """A small file can unpack to gigabytes, and one far-off cell makes a sheet of billions."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > max_bytes:
            raise LimitError(f"{name} unpacks to {unpacked:,} bytes; the limit is {max_bytes:,}")
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{name} is an archive but not an xlsx file: save it as xlsx or CSV")
        extents = []
        for member in archive.infolist():
            with archive.open(member) as part:
                # A part that is longer than it claims fails its checksum here.
                extents.append(_Extent.of(part.read(member.file_size + 1)))
    cells, values = sum(each.cells for each in extents), sum(each.values for each in extents)
    if cells > max_cells:
        raise LimitError(f"{name} spans {cells:,} cells; the limit is {max_cells:,}")
    if cells > max(_SMALL_SPAN, _MOST_CELLS_FOR_EACH_VALUE * values):
        widest = max(extents, key=lambda each: each.cells - each.values)
        raise InputError(
            f"{name} has {values:,} values, but a sheet reaches to column {widest.last_column} and "
            f"row {widest.last_row}. Delete the stray cells there, or save the table as CSV"
        )


@dataclass(frozen=True)
class _Extent:
    """The area from A1 to the last row and column that hold a value."""

    last_column: str
    last_row: int
    values: int

    @classmethod
    def of(cls, xml: bytes) -> "_Extent":
        columns, rows, values = set(), set(), 0
        for cell in FILLED_CELL.finditer(xml):
            columns.add(cell[1])
            rows.add(cell[2])
            values += 1
        last_column = max(map(bytes.decode, columns), key=_column_number, default="")
        return cls(last_column, max(map(int, rows), default=0), values)

    @property
    def cells(self) -> int:
        return _column_number(self.last_column) * self.last_row


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def _rows(sheet: CalamineSheet) -> Iterator[Sequence[str]]:
    """A cell that is merged down several rows, as a condition often is, counts in each."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        if top < len(rows) and column < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[column] = rows[top][column]
    return (list(map(cell_text, row)) for row in rows)


def cell_text(cell: object) -> str:
    """A cell as a CSV export would show it: a workbook holds the number 7 as 7.0."""
    if isinstance(cell, float):
        return str(cell).removesuffix(".0") if cell == cell else ""
    return "" if cell is None else str(cell)
