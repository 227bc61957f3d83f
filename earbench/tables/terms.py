"""A listening test's terms of reference, from a table."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from earbench.errors import InputError
from earbench.stats.options import Confidence, Requirement
from earbench.tables.columns import normalise
from earbench.tables.grid import Grid, TableLimits, parse_number, read_grid

_HEADERS = {
    "condition": ("condition", "cut", "test_condition", "condition_under_test"),
    "reference": ("reference", "ref", "reference_condition", "against"),
    "requirement": ("requirement", "tor", "criterion"),
    "confidence": ("confidence", "confidence_level", "level"),
}
_ROLE_OF = {header: role for role, headers in _HEADERS.items() for header in headers}
_REQUIREMENT, _CONFIDENCE = TypeAdapter[str](Requirement), TypeAdapter[float](Confidence)


def read_terms(file: str | os.PathLike[str], confidence: float = 95) -> dict[str, list[Any]]:
    """The table's columns. `confidence` is that of the rows which state none."""

    def count_known(row: Sequence[str]) -> int:
        return sum(normalise(cell) in _ROLE_OF for cell in row)

    path = Path(file)
    grid = read_grid(path.read_bytes(), path.name, count_known, sheet=None, limits=TableLimits())
    cells: dict[str, list[str]] = {}
    for index, header in enumerate(grid.headers):
        column = grid.text(index)
        if role := _ROLE_OF.get(normalise(header)):
            if role in cells:
                raise InputError(f"{grid.name} has two columns for the {role}")
            cells[role] = column.tolist()
    if missing := [role for role in ("condition", "requirement") if role not in cells]:
        raise InputError(
            f"{grid.name} has no column {missing[0]!r}. Terms of reference have the columns "
            "condition, reference and requirement, and may have confidence"
        )
    if "" in cells["condition"]:
        raise grid.error(cells["condition"].index(""), "the condition is empty")
    blank = [""] * len(cells["condition"])
    return {
        "condition": cells["condition"],
        "reference": cells.get("reference", blank),
        "requirement": [_requirement(grid, *cell) for cell in enumerate(cells["requirement"])],
        "confidence": [
            _confidence(grid, row, text) if text else confidence
            for row, text in enumerate(cells.get("confidence", blank))
        ],
    }


def _requirement(grid: Grid, row: int, text: str) -> str:
    try:
        return _REQUIREMENT.validate_python(text)
    except ValidationError:
        cause = f"the requirement {text!r} is neither 'better than' (BT) nor 'not worse than' (NWT)"
        raise grid.error(row, cause) from None


def _confidence(grid: Grid, row: int, text: str) -> float:
    try:
        return _CONFIDENCE.validate_python(parse_number(text.removesuffix("%").strip()))
    except ValidationError:
        raise grid.error(row, f"the confidence {text!r} is no level such as 95 or 99") from None
