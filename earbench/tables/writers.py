"""Tables as CSV, Markdown, LaTeX, HTML or aligned text. In each, a user's name stays text."""

import csv
import html
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from types import NoneType
from typing import NamedTuple

import msgspec

from earbench.tables.quoting import quote_cell

MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]|~$!#]|(?<![^\W_])_|_(?![^\W_])")
# Where forges would see a mention, a reference or a link. A word joiner goes after it.
MARKDOWN_LINK = re.compile(r"[@#!]|:(?=//)|www(?=\.)", re.IGNORECASE)
LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "↑": r"$\uparrow$",
        "↓": r"$\downarrow$",
        "†": r"\dag{}",
    }
)


class Figure(NamedTuple):
    """A value with its interval: one column to read, three in a CSV file."""

    value: float | None
    interval: tuple[float, float] | None


class Written(NamedTuple):
    """A number that is already text, and whether it stands out from its column."""

    text: str
    is_best: bool = False


Cell = str | float | int | bool | Figure | Written | None
Row = dict[str, Cell]


@dataclass(frozen=True)
class ResultTable:
    """`parts` groups the columns of a table too wide to read whole. CSV always has them all."""

    title: str
    rows: list[Row]
    parts: Sequence[Sequence[str]] = ()
    notes: Sequence[str] = field(default_factory=list)


def csv_text(columns: Mapping[str, Sequence[object]]) -> str:
    """Text is quoted so that a spreadsheet runs no formula, and an import gives it back."""
    text = io.StringIO()
    rows = zip(*map(_as_cells, columns.values()), strict=True)
    csv.writer(text).writerows(chain([map(quote_cell, columns)], rows))
    return text.getvalue()


def flat_rows(table: ResultTable) -> list[dict[str, object]]:
    return [dict(_flatten(row)) for row in table.rows]


def to_csv(table: ResultTable) -> str:
    flat = flat_rows(table)
    return csv_text({name: [row.get(name) for row in flat] for name in flat[0]}) if flat else ""


def to_text(table: ResultTable) -> str:
    blocks = [_printable(table.title)]
    for lines, is_numeric in _readable_parts(table, _printable, "* {}"):
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        padded = (
            "  ".join(
                cell.rjust(width) if right else cell.ljust(width)
                for cell, width, right in zip(line, widths, is_numeric, strict=True)
            )
            for line in lines
        )
        blocks.append("\n".join(line.rstrip() for line in padded))
    blocks.append("\n".join(map(_printable, table.notes)))
    return "\n\n".join(filter(None, blocks)) + "\n"


def to_markdown(table: ResultTable) -> str:
    blocks = [f"**{_markdown(table.title)}**"]
    for lines, is_numeric in _readable_parts(table, _markdown, "**{}**"):
        lines.insert(1, ["--:" if right else ":--" for right in is_numeric])
        blocks.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
    return "\n\n".join([*blocks, *map(_markdown, table.notes)]) + "\n"


def to_latex(table: ResultTable) -> str:
    """Needs the booktabs package."""
    lines = [r"\begin{table}", r"\centering", rf"\caption{{{_latex(table.title)}}}"]
    for (header, *body), is_numeric in _readable_parts(table, _latex, r"\textbf{{{}}}"):
        alignment = "".join("r" if right else "l" for right in is_numeric)
        lines += [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", " & ".join(header) + r" \\"]
        lines += [r"\midrule", *(_latex_row(line, is_numeric) for line in body)]
        lines += [r"\bottomrule", r"\end{tabular}\par\medskip"]
    lines += [rf"{{\footnotesize {_latex(note)}\par}}" for note in table.notes]
    return "\n".join([*lines, r"\end{table}"]) + "\n"


def to_html(table: ResultTable) -> str:
    blocks = [f"<p><b>{html.escape(table.title)}</b></p>"]
    for lines, _ in _readable_parts(table, html.escape, "<b>{}</b>"):
        tags = ["th", *["td"] * (len(lines) - 1)]
        rows = (
            "".join(f"<{t}>{c}</{t}>" for c in line) for t, line in zip(tags, lines, strict=True)
        )
        blocks.append(f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>")
    return "".join([*blocks, *(f"<p>{html.escape(note)}</p>" for note in table.notes)])


def _as_cells(column: Sequence[object]) -> Sequence[object]:
    if column and set(map(type, column)) <= {float, NoneType}:
        # The same digits as `repr` gives, in a fifth of the time.
        return msgspec.json.encode(column).decode()[1:-1].replace("null", "").split(",")
    quote = cache(quote_cell)
    return [quote(cell) if isinstance(cell, str) else cell for cell in column]


def _flatten(row: Row) -> Iterator[tuple[str, object]]:
    for name, cell in row.items():
        if isinstance(cell, Figure):
            low, high = cell.interval or (None, None)
            yield from ((name, cell.value), (f"{name}_low", low), (f"{name}_high", high))
        else:
            yield name, cell


def _readable_parts(
    table: ResultTable, escape: Callable[[str], str], best: str
) -> Iterator[tuple[list[list[str]], list[bool]]]:
    """Each part's header and rows as text, without its empty columns; and which hold numbers."""
    seen: set[str] = set()
    for part in (table.parts or [list(table.rows[0])]) if table.rows else []:
        cells = {name: [row.get(name) for row in table.rows] for name in part}
        texts = {name: [_show(name, cell, escape, best) for cell in cells[name]] for name in part}
        shown = [name for name in part if any(texts[name])]
        is_numeric = [not any(isinstance(cell, str) for cell in cells[name]) for name in shown]
        columns = [[escape(_heading(name)), *texts[name]] for name in shown]
        # Later parts repeat the columns that name the rows, and may have nothing else to show.
        if not seen.issuperset(shown):
            seen.update(shown)
            yield [list(line) for line in zip(*columns, strict=True)], is_numeric


def _heading(name: str) -> str:
    if name.startswith("score:"):
        return name.removeprefix("score:")
    return name.replace("_star", "*").replace("_", " ")


def _show(name: str, cell: Cell, escape: Callable[[str], str], best: str) -> str:
    match cell:
        case None | Figure(None, _):
            return ""
        case Figure(float() as value, (low, high)):
            return f"{_number(value)} [{_number(low)}, {_number(high)}]"
        case Figure(value, _):
            return _show(name, value, escape, best)
        case Written(text, is_best):
            return best.format(escape(text)) if is_best else escape(text)
        case bool():
            return "yes" if cell else "no"
        case float() if "p" in name.split("_"):
            return f"{cell:.4f}" if cell >= 1e-4 else f"{cell:.0e}"
        case float():
            return _number(cell)
        case _:
            return escape(str(cell))


def _number(value: float) -> str:
    if 1e-12 < abs(value) < 0.001:
        return f"{value:.1e}"
    return f"{value:z.3f}" if abs(value) < 10 else f"{value:.2f}"


def _printable(text: str) -> str:
    """Without line breaks or a terminal's control codes."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def _markdown(text: str) -> str:
    text = MARKDOWN_SPECIAL.sub(r"\\\g<0>", _printable(text))
    return MARKDOWN_LINK.sub(r"\g<0>&#8288;", html.escape(text, quote=False))


def _latex_row(cells: Sequence[str], is_numeric: Sequence[bool]) -> str:
    """In a number, a hyphen becomes a minus sign."""
    columns = zip(cells, is_numeric, strict=True)
    typeset = (cell.replace("-", "$-$") if is_number else cell for cell, is_number in columns)
    return " & ".join(typeset) + r" \\"


def _latex(text: str) -> str:
    return _printable(text).translate(LATEX_ESCAPES)
