"""Brings other layouts to the long one: one vote a row."""

import numpy as np

from earbench.errors import InputError
from earbench.stats.labels import Labels
from earbench.stats.scales import Scale
from earbench.tables import p808
from earbench.tables.columns import NUMBERED_VOTE, Columns, normalise


def to_long(columns: Columns, stated: Scale | None) -> Columns:
    if columns.layout == "webmushra":
        return _name_webmushra_rows(columns)
    if columns.wide:
        columns = _stack_votes(columns)
    elif any(cell.startswith("[") for cell in columns.text("vote").names):
        columns = _unpack_lists(columns)
    return p808.standardise(columns, stated) if columns.layout == "p808" else columns


def _unpack_lists(columns: Columns) -> Columns:
    """A cell holds all of an item's votes, as `[4, 5, 3]`, and another may hold who gave them."""
    lists = {
        name: [
            [entry.strip(" '\"") for entry in cell.strip("[]").split(",")] if cell else []
            for cell in columns.text(name).tolist()
        ]
        for name in columns.named.keys() & {"vote", "listener"}
    }
    for row, votes in enumerate(lists["vote"]):
        if "listener" in lists and len(votes) != len(listeners := lists["listener"][row]):
            raise columns.grid.error(row, f"{len(votes)} votes, but {len(listeners)} listeners")
    rows = np.repeat(np.arange(len(lists["vote"])), [len(votes) or 1 for votes in lists["vote"]])
    content = {name: columns.text(name).take(rows) for name in columns.named}
    for name, cells in lists.items():
        content[name] = Labels.of(entry for entries in cells for entry in entries or [""])
    return columns.with_content(content, rows)


def _stack_votes(columns: Columns) -> Columns:
    """Vote columns are conditions where each row is a listener, and otherwise listeners."""
    grid = columns.grid
    if "vote" in columns:
        raise InputError(f"{grid.name} has both a vote column and a column for each vote")
    rows = np.repeat(np.arange(len(grid.row_numbers)), len(columns.wide))
    position = np.tile(np.arange(len(columns.wide)), len(grid.row_numbers))
    cells = Labels.concatenate([grid.text(index) for index in columns.wide])
    headings = Labels([grid.headers[index] for index in columns.wide], position)

    stacked = {name: columns.text(name).take(rows) for name in columns.named}
    stacked["vote"] = cells.take(position * len(grid.row_numbers) + rows)
    if all(NUMBERED_VOTE.fullmatch(normalise(heading)) for heading in headings.names):
        pass  # vote_1 is a clip's first vote, from whichever listener came first.
    elif "listener" not in columns:
        stacked["listener"] = headings
    elif "condition" in columns:
        stacked["item"] = stacked["condition"].join(headings)
    else:
        stacked["condition"] = headings
        if "item" in columns:
            stacked["item"] = stacked["item"].join(headings)
    return columns.with_content(stacked, rows)


def _name_webmushra_rows(columns: Columns) -> Columns:
    kept = {name: columns.text(name) for name in columns.named}
    kept.setdefault("item", columns.text("trial").join(columns.text("condition")))
    if "listener" not in kept:
        kept["listener"] = _sessions(columns, kept["item"])
    return columns.with_content(kept, np.arange(len(kept["item"])))


def _sessions(columns: Columns, items: Labels) -> Labels:
    """Early webMUSHRA versions write no session_uuid, but append each session whole.

    A session ends where the questionnaire's answers change or a stimulus comes round again.
    """
    grid = columns.grid
    answered = [normalise(name) for name in grid.headers].index("trial_id")
    questionnaire = list(map(grid.text, range(answered)))
    sessions, heard, number = [], set[int](), 0
    answers: list[str] | None = None
    for row, item in enumerate(items.codes.tolist()):
        previous, answers = answers, [column[row] for column in questionnaire]
        if item in heard or answers != previous:
            number += 1
            heard.clear()
        heard.add(item)
        sessions.append(f"session {number}")
    return Labels.of(sessions)
