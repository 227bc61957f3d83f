"""JSON Lines, or a JSON array of objects, as columns of text."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from earbench.errors import InputError, LimitError

_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"')
# Numbers stay as they were written, like the cells of a CSV file.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)


def is_json(data: bytes) -> bool:
    return _START.match(data) is not None


def read_objects(
    text: str, name: str, *, max_rows: int, max_columns: int, max_cells: int
) -> dict[str, list[str]]:
    """A column for each key. A row is a line, or an object of the array."""
    columns: dict[str, list[str]] = defaultdict(list)
    rows = 0
    for rows, record in enumerate(_records(text, name), 1):
        if not isinstance(record, dict):
            raise InputError(f"{name}, row {rows}: it is not a JSON object")
        for key, cell in _cells(record):
            column = columns[key]
            if len(columns) > max_columns or rows > min(max_rows, max_cells // len(columns)):
                raise LimitError(
                    f"{name} has more than {max_columns:,} keys, {max_rows:,} rows "
                    f"or {max_cells:,} cells"
                )
            if len(column) != rows - 1:
                column[rows - 1 :] = [""] * (rows - 1 - len(column))
            column.append(cell)
    for column in columns.values():
        column += [""] * (rows - len(column))
    return columns


def _records(text: str, name: str) -> Iterable[object]:
    if text.lstrip().startswith("["):
        array: list[object] = _decode(text, name, 1)  # type: ignore[assignment]
        return array
    lines = enumerate(text.rstrip().split("\n"), 1)
    return (_decode(line, name, number) if line.strip() else {} for number, line in lines)


def _decode(text: str, name: str, first_line: int) -> object:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(f"{name}, row {line}: it is not valid JSON ({error.msg})") from None
    except RecursionError:
        raise LimitError(f"{name}, row {first_line}: it is nested too deeply") from None


def _cells(record: dict[str, object]) -> Iterator[tuple[str, str]]:
    """The keys of an inner object, such as `tags` or `metrics`, count as columns too."""
    for key, value in record.items():
        if isinstance(value, dict):
            for inner, cell in value.items():
                yield (f"{key}_{inner}" if inner in record else inner), _text(cell)
        else:
            yield key, _text(value)


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)
