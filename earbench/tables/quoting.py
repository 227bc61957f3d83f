"""Writes any text into a CSV cell so that it stays text in a spreadsheet, and reads back the same.

Apostrophes do both: `'=a` is no formula, and `' a '` keeps the spaces that the reader would trim.
Text that already looks like either gets one more.
"""

import re

_LIKE_A_FORMULA = re.compile(r"'*[=+\-@]")
_PLAIN_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_HARD_SPACE = "\N{NO-BREAK SPACE}"


def quote_cell(text: str) -> str:
    if _needs_enclosing(text):
        return f"'{text}'"
    return f"'{text}" if _LIKE_A_FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def unquote_cell(cell: str) -> str:
    """Also trims a cell that was not quoted."""
    text = cell.strip()
    if not text.startswith("'"):
        return text.replace(_HARD_SPACE, " ")
    if text.endswith("'") and _needs_enclosing(text[1:-1]):
        return text[1:-1]
    return text[bool(_LIKE_A_FORMULA.match(text)) :].replace(_HARD_SPACE, " ")


def _needs_enclosing(text: str) -> bool:
    inner = text.strip("'")
    return inner != inner.strip() or _HARD_SPACE in inner
