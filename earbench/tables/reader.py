"""The one reader of tables: items with their tags, ratings, votes and scores made elsewhere."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse

import numpy as np

from earbench.errors import InputError
from earbench.files import composed
from earbench.stats.labels import Floats, Indices, Labels
from earbench.stats.scales import Scale
from earbench.stats.votes import RatingRows, Votes
from earbench.tables.columns import (
    ROLES,
    SUMMARIES,
    Columns,
    Layout,
    assign_columns,
    count_known,
    measure_in,
    normalise,
)
from earbench.tables.directions import parse_directions, read_directions
from earbench.tables.grid import Grid, TableLimits, grid_of, read_grid
from earbench.tables.layouts import to_long
from earbench.tables.opinions import OpinionReader

NAME = re.compile(r"(?!\.\.?$)[^\x00-\x1f\x7f]{0,500}")
# Three digits after the comma may be thousands.
DECIMAL_COMMA = re.compile(r"([+-]?\d+(,(?!\d{3}$)\d+)?)?")
MEASURE_NAME = re.compile(r"\w[\w.+()\[\]%/-]{0,99}")


@dataclass(frozen=True)
class TableOptions:
    """`columns` holds entries such as `userid=listener`; `wide` is a pattern such as `L*`.
    `higher_is_better` and `lower_is_better` name columns of scores."""

    scale: Scale | None = None
    columns: Sequence[str] = ()
    wide: str | None = None
    sheet: str | None = None
    higher_is_better: Sequence[str] = ()
    lower_is_better: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class TableItem:
    """`row` is where the item first appears. Paths have forward slashes."""

    row: int
    name: str
    condition: str | None
    reference: str | None
    degraded: str | None
    transcript: str | None
    tags: dict[str, str]


@dataclass(frozen=True)
class Table:
    """`scores` has a value, or NaN, for each item. `columns` says how each header was taken."""

    name: str
    layout: Layout
    rows: int
    columns: dict[str, str]
    items: list[TableItem]
    ratings: RatingRows
    votes: Votes
    scores: dict[str, Floats]
    directions: dict[str, bool]
    """Whether higher is better, for those of the scores of which the user or a header says so."""

    inferred_scale: Scale | None
    notes: list[str] = field(default_factory=list)


def read_table(
    data: bytes,
    name: str,
    options: TableOptions | None = None,
    *,
    limits: TableLimits | None = None,
    preferred_scales: Collection[Scale] = (),
) -> Table:
    """Read CSV, xlsx or JSON Lines. An InputError gives `name`, the row and the cause."""
    options = options or TableOptions()
    mapping = _parse_mapping(options.columns)
    grid = read_grid(
        data,
        name,
        lambda row: count_known(row, mapping),
        sheet=options.sheet,
        limits=limits or TableLimits(),
    )
    return _interpret(grid, options, preferred_scales)


def read_cells(
    headers: Sequence[object],
    columns: Sequence[Iterable[object]],
    name: str,
    options: TableOptions | None = None,
    *,
    row_names: Iterable[object] | None = None,
    preferred_scales: Collection[Scale] = (),
) -> Table:
    """Read a table that is in memory, such as a DataFrame. None and NaN are empty cells.

    `row_names` name the items if no column does.
    """
    index = None if row_names is None else Labels.of(row_names)
    grid = grid_of(headers, columns, name)
    return _interpret(grid, options or TableOptions(), preferred_scales, index)


def _interpret(
    grid: Grid,
    options: TableOptions,
    preferred_scales: Collection[Scale],
    index: Labels | None = None,
) -> Table:
    name = grid.name
    stated = parse_directions(options.higher_is_better, options.lower_is_better)
    found = assign_columns(grid, _parse_mapping(options.columns), options.wide, stated)
    columns = to_long(found, options.scale)
    notes = list(columns.notes)

    if index is not None and _is_unnamed(columns):
        items = index.take(columns.grid.row_numbers)
    else:
        items = _name_items(columns, notes)
    opinions = OpinionReader(columns, items, options.scale, preferred_scales)
    votes, ratings = opinions.votes(), opinions.ratings()
    scores = _read_scores(columns, items)
    directions = read_directions(found, stated)
    tags = _read_tags(columns, items, opinions.used, notes)
    if "listener" in columns and not opinions.values:
        raise InputError(
            f"{name} has listeners but no `vote` column: map one, or say which columns hold "
            "votes with `wide`"
        )
    return Table(
        name=name,
        layout=found.layout,
        rows=len(grid.row_numbers),
        columns=_describe(found, tags, opinions.used),
        items=_list_items(columns, items, tags),
        ratings=ratings,
        votes=votes,
        scores=scores,
        directions=directions,
        inferred_scale=opinions.inferred,
        notes=notes,
    )


def _parse_mapping(entries: Collection[str]) -> dict[str, str]:
    mapping = {}
    for entry in entries:
        header, _, role = (normalise(part) for part in entry.rpartition("="))
        if not header or not role:
            raise InputError(
                f"a column mapping is HEADER=ROLE, as in userid=listener: not {entry!r}"
            )
        mapping[header] = role
    return mapping


def _path(columns: Columns, role: str) -> Labels:
    return columns.text(role).rename(lambda path: path.replace("\\", "/"))


def _is_unnamed(columns: Columns) -> bool:
    """Whether its rows are items, which no column tells apart. Votes may be on conditions."""
    if columns.named.keys() & {"item", "degraded", "vote", "listener"}:
        return False
    rated = columns.text("condition").join(columns.text("panel")).join(columns.text("scale"))
    return "condition" not in columns or len(rated.names) < len(rated)


def _name_items(columns: Columns, notes: list[str]) -> Labels:
    """Each row's item: its `item`, else its degraded file, else its condition."""
    grid, conditions = columns.grid, columns.text("condition")
    if not columns.named.keys() & {"item", "degraded", "condition"}:
        advice = " ".join(notes) or f"It has {', '.join(grid.headers)[:200]}: map one of them."
        raise InputError(
            f"{grid.name} needs a column item, degraded or condition to name its rows. {advice}"
        )
    items = columns.text("item")
    if "" in items.names:
        items = items.fill(_name_by_files(columns).rename(composed)).fill(conditions)
    if "" in items.names:
        raise grid.error(items.equals("").argmax(), "no item, degraded file or condition names it")
    for names in (items, conditions, columns.text("listener"), columns.text("panel")):
        for name in filterfalse(NAME.fullmatch, names.names):
            cause = "is over 500 characters, holds a line break or control code, or is only dots"
            raise grid.error(names.equals(name).argmax(), f"the name {name[:60]!r} {cause}")
    for names in (items, columns.text("listener")):
        last = names[-1]
        is_summary = normalise(last).rstrip(":") in SUMMARIES
        if is_summary and np.ptp(grid.row_numbers[names.equals(last)]) == 0:
            raise grid.error(-1, f"{last!r} looks like a summary of the rows above: delete it")
        if last.startswith("```"):
            raise grid.error(-1, "it is a Markdown fence, not a row: delete it")
    may_recur = columns.has_usual_names or ("vote" in columns and "item" in columns)
    if may_recur and "" not in conditions.names:
        differs = conditions.codes != conditions.codes[items.first_rows()][items.codes]
        # With two conditions half of the rows differ or, if votes are missing, most of the items.
        # A few that do are a mistake.
        recurring = len(np.unique(items.codes[differs]))
        if differs.mean() > 0.4 or recurring > max(len(items.names) / 2, 1):
            notes.append("Items recur under several conditions, so each is named ITEM/CONDITION.")
            return items.join(conditions)
    return items


def _name_by_files(columns: Columns) -> Labels:
    """The degraded file, followed by the reference if it is set against several."""
    degraded, reference = _path(columns, "degraded"), _path(columns, "reference")
    other = reference.codes != reference.codes[degraded.first_rows()][degraded.codes]
    other &= ~reference.equals("") & ~degraded.equals("")
    if not other.any():
        return degraded
    shared = np.isin(degraded.codes, degraded.codes[other])
    both = Labels.concatenate([degraded, degraded.join(reference, " against ")])
    return both.take(np.arange(len(degraded)) + len(degraded) * shared)


def _rows_to_keep(items: Labels, filled: Indices) -> Indices:
    """For each item, its first row among `filled`, or just its first row if it has none there."""
    rows = np.full(len(items.names), len(items))
    np.minimum.at(rows, items.codes[filled], filled)
    return np.where(rows < len(items), rows, items.first_rows())


def _per_item(columns: Columns, items: Labels, role: str, text: Labels) -> Labels:
    """A column's one value for each item. Later rows may leave it empty."""
    filled = np.flatnonzero(~text.equals(""))
    rows = _rows_to_keep(items, filled)
    _check_constant(columns, items, role, text.codes, filled, rows)
    return text.take(rows)


def _check_constant(
    columns: Columns,
    items: Labels,
    role: str,
    values: Floats | Indices,
    filled: Indices,
    kept: Indices,
) -> None:
    clashes = filled[values[filled] != values[kept][items.codes[filled]]]
    if clashes.size:
        row, text = clashes[0], columns.text(role)
        earlier = kept[items.codes[row]]
        raise columns.grid.error(
            row,
            f"item {items[row]!r} has {role} {text[row]!r} here but {text[earlier]!r} in row "
            f"{columns.grid.row_numbers[earlier]}. Give each item its own name in `item`",
        )


def _read_scores(columns: Columns, items: Labels) -> dict[str, Floats]:
    scores = {}
    for name in columns.named:
        if name.startswith("score:"):
            measure = measure_in(name)
            if not MEASURE_NAME.fullmatch(measure) or measure in scores:
                raise InputError(
                    f"{columns.grid.name}: the column {name!r} needs a name of its own after "
                    "`score:`, in letters, digits and underscores"
                )
            values = columns.numbers(name)
            filled = np.flatnonzero(~np.isnan(values))
            rows = _rows_to_keep(items, filled)
            _check_constant(columns, items, name, values, filled, rows)
            scores[measure] = values[rows]
    return scores


def _read_tags(
    columns: Columns, items: Labels, used: Collection[str], notes: list[str]
) -> dict[str, Labels]:
    tags = {}
    for name in columns.named:
        if name not in ROLES and name not in used and not name.startswith("score:"):
            try:
                tags[name] = _per_item(columns, items, name, _with_points(columns.text(name)))
            except InputError:
                notes.append(
                    f"{name} differs between rows of one item, so it is not kept as a tag."
                )
    return tags


def _with_points(tag: Labels) -> Labels:
    """A tag of numbers, such as a bitrate, reads the same whichever locale saved it."""
    if all(map(DECIMAL_COMMA.fullmatch, tag.names)):
        return tag.rename(lambda number: number.replace(",", "."))
    return tag


def _list_items(columns: Columns, items: Labels, tags: Mapping[str, Labels]) -> list[TableItem]:
    def texts(role: str) -> list[str | None]:
        if role not in columns:
            return [None] * len(items.names)
        text = _path(columns, role) if role in ("reference", "degraded") else columns.text(role)
        return [value or None for value in _per_item(columns, items, role, text).tolist()]

    tags_of: list[dict[str, str]] = [{} for _ in items.names]
    for name, values in tags.items():
        for of_item, value in zip(tags_of, values.tolist(), strict=True):
            if value:
                of_item[name] = value
    rows = columns.grid.row_numbers[items.first_rows()].tolist()
    details = map(texts, ("condition", "reference", "degraded", "transcript"))
    return list(map(TableItem, rows, items.names, *details, tags_of))


def _describe(found: Columns, tags: Collection[str], used: Collection[str]) -> dict[str, str]:
    taken = dict.fromkeys(found.wide, "vote")
    for name, index in found.named.items():
        if name in tags:
            taken[index] = f"tag:{name}"
        elif name == "question_type" and "scale" in used:
            taken[index] = "scale"
        elif name in ROLES or name in used or name.startswith("score:"):
            taken[index] = name
    headers = enumerate(found.grid.headers)
    return {header: taken.get(index, "ignored") for index, header in headers if header}
