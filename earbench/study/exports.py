"""A study's stored rows, under the headers that the reader takes back."""

import json
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from itertools import compress
from typing import Any

import numpy as np
from pydantic_core import to_json

from earbench.scoring.events import Event
from earbench.stats.labels import Floats, Indices
from earbench.stats.votes import OCCASION
from earbench.study.pairs import DIAGNOSTIC_KINDS, Pairs
from earbench.study.study import Study
from earbench.tables.columns import DIAGNOSTIC, ROLES
from earbench.tables.directions import ARROW_OF
from earbench.tables.writers import csv_text

Export = dict[str, Sequence[Any]]


def export_items(study: Study) -> Export:
    # A tag that is named like a column of the format would be read back as that column.
    tags = {
        f"tag_{name}"
        if name in ROLES or name.startswith(("score:", DIAGNOSTIC))
        else name: labels.tolist()
        for name, labels in study.tags.items()
    }
    return {**_names(study, np.arange(len(study.items))), **tags}


def export_scores(study: Study) -> Export:
    scores = {
        f"score:{name}{ARROW_OF.get(column.stated_direction, '')}": _numbers(column.values)
        for name, column in study.scores.items()
    }
    diagnostics = _diagnostics(study.pairs) if study.pairs.has_audio.any() else {}
    return export_items(study) | scores | {DIAGNOSTIC + k: v for k, v in diagnostics.items()}


def export_ratings(study: Study) -> Export:
    rows = study.ratings
    return {
        **_names(study, rows.item),
        "scale": rows.scale.tolist(),
        "panel": rows.panel.tolist(),
        "mos": _numbers(rows.values.mos),
        "std": _numbers(rows.values.std),
        "votes": [count and int(count) for count in _numbers(rows.values.votes)],
        "ci95": _numbers(rows.values.ci95),
    }


def export_votes(study: Study) -> Export:
    votes = study.votes
    return {
        **_names(study, votes.item),
        "scale": votes.scale.tolist(),
        "panel": votes.panel.tolist(),
        "listener": votes.listener.tolist(),
        "vote": votes.value.tolist(),
        **({} if votes.occasions is None else _occasions(votes.occasions)),
    }


def export_events(study: Study) -> Export:
    """A row for each listed event. `more_events` is how many of its item's were left off."""
    # A measure's columns, one for each version, may all carry the same details.
    by_row = {
        row: details
        for column in study.scores.values()
        for row, details in column.details.items()
        if details.get("events")
    }
    found = [(row, event) for row in sorted(by_row) for event in by_row[row]["events"]]
    return {
        **_names(study, np.array([row for row, _ in found], np.intp)),
        **{name: [event[name] for _, event in found] for name in Event.model_fields},
        "more_events": [by_row[row]["more_events"] for row, _ in found],
    }


EXPORTS = {
    "items": export_items,
    "scores": export_scores,
    "ratings": export_ratings,
    "votes": export_votes,
    "events": export_events,
}


def only_rows(export: Export, kept: Mapping[str, Collection[str]]) -> Export:
    """The rows that have one of the kept values in each of these columns."""
    if not kept:
        return export
    tests = [[cell in values for cell in export[name]] for name, values in kept.items()]
    is_kept = np.all(tests, axis=0).tolist()
    return {name: list(compress(column, is_kept)) for name, column in export.items()}


def as_csv(export: Export) -> bytes:
    return csv_text(export).encode()


def as_json(export: Export) -> bytes:
    """An array with an object for each row, in which an empty name is null."""
    columns = ([None if cell == "" else cell for cell in column] for column in export.values())
    return to_json(dict(zip(export, row, strict=True)) for row in zip(*columns, strict=True))


def _diagnostics(pairs: Pairs) -> Export:
    """Those that are one value an item, and then what went wrong, as text."""
    single = {name: pairs.diagnostic(name) for name in DIAGNOSTIC_KINDS}
    warnings = pairs.warnings.rename(lambda listed: " ".join(json.loads(listed or "[]")))
    return {**single, "warnings": warnings.tolist(), "error": pairs.errors.tolist()}


def _names(study: Study, items: Indices) -> Export:
    return {name: study.labels(name).take(items).tolist() for name in ("item", "condition")}


def _occasions(occasions: Floats) -> Export:
    trials, orders, times = map(_numbers, occasions.T)
    columns = (
        [trial and int(trial) for trial in trials],
        [order and int(order) for order in orders],
        [time and datetime.fromtimestamp(time, UTC).isoformat() for time in times],
    )
    return dict(zip(OCCASION, columns, strict=True))


def _numbers(values: Floats) -> list[float | None]:
    return [None if value != value else value for value in values.tolist()]
