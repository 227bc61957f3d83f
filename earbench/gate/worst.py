"""The items to listen to first, and what happened to each."""

from collections.abc import Iterator, Mapping

import numpy as np

from earbench.gate.changes import ChangeTable
from earbench.gate.columns import sub_scores
from earbench.gate.events import NewEvents
from earbench.gate.pairing import ItemPairing
from earbench.gate.records import MOST_NAMED, Finding, WorseItem
from earbench.scoring.events import Event
from earbench.stats.labels import Indices

_MOST_LISTED = 20
_MOST_EVENTS_TOLD = 3
_LEAST_TOLD_OF_A_SUB_SCORE = 0.1
_KINDS = {"outside_speech": "sound outside the speech", "cut_start": "cut", "cut_end": "cut"}


class WorstItems:
    """Those that fail by themselves come first, and then those that lost most."""

    def __init__(
        self, pairing: ItemPairing, tables: Mapping[str, ChangeTable], events: NewEvents
    ) -> None:
        self._pairing = pairing
        self._tables = tables
        self._events = events
        judging = (t for t in tables.values() if t.criterion.role in ("leads", "gated"))
        self._lead = next(judging, None)
        self._is_broken = np.zeros(len(pairing.candidate), np.bool_)
        self._is_broken[[*events.faults, *pairing.wrecked]] = True
        for table in tables.values():
            self._is_broken |= table.is_broken

        self._gains = np.zeros(len(pairing.candidate))
        is_listed = self._is_broken.copy()
        if self._lead:
            self._gains = np.nan_to_num(self._lead.gains)
            is_listed |= self._lead.has_lost
        self._gains[list(pairing.wrecked)] = -np.inf
        self._rows = self._ranked(np.flatnonzero(is_listed))

    @property
    def unlisted(self) -> int:
        return max(len(self._rows) - _MOST_LISTED, 0)

    def unlisted_names(self) -> list[str]:
        rows = self._rows[_MOST_LISTED:][:MOST_NAMED].tolist()
        return [self._pairing.candidate.items[row] for row in rows]

    def listed(self) -> list[WorseItem]:
        return list(map(self._item, self._rows[:_MOST_LISTED].tolist()))

    def event_findings(self) -> Iterator[Finding]:
        if not self._events.faults:
            return
        rows = self._ranked(np.array(list(self._events.faults))).tolist()
        names = [self._pairing.candidate.items[row] for row in rows[:MOST_NAMED]]
        message = f"{names[0]}: {self._reason(rows[0])}"
        if len(rows) > 1:
            message = f"New events in {len(rows):,} items. {message}"
        yield Finding(
            code="new_event", verdict="regression", message=message, count=len(rows), items=names
        )

    def _ranked(self, rows: Indices) -> Indices:
        return rows[np.lexsort((self._gains[rows], ~self._is_broken[rows]))]

    def _item(self, row: int) -> WorseItem:
        pairing = self._pairing
        return WorseItem(
            item=pairing.candidate.items[row],
            baseline_item=pairing.counterpart_name(row),
            condition=pairing.candidate.conditions[row] or None,
            broken=bool(self._is_broken[row]),
            reason=self._reason(row),
            events=self._new_events(row),
            has_audio=bool(pairing.has_both_recordings[row]),
        )

    def _new_events(self, row: int) -> list[Event]:
        return self._events.faults.get(row) or self._events.by_chance.get(row, [])

    def _reason(self, row: int) -> str:
        if row in self._pairing.wrecked:
            return f"{self._pairing.wrecked[row]}."
        events = self._new_events(row)
        told = ", ".join(map(_describe, events[:_MOST_EVENTS_TOLD]))
        if len(events) > _MOST_EVENTS_TOLD:
            told += f" and {len(events) - _MOST_EVENTS_TOLD} more"
        moved = [table for table in self._tables.values() if table.is_broken[row]]
        if self._lead and self._lead.has_lost[row] and self._lead not in moved:
            moved.append(self._lead)
        parts = [self._tables[name] for name in sub_scores() if name in self._tables]
        fallen = [part for part in parts if part.gains[row] < -_LEAST_TOLD_OF_A_SUB_SCORE]
        if (part := min(fallen, key=lambda p: p.gains[row], default=None)) and part not in moved:
            moved.append(part)
        figures = ", ".join(f"{table.name} {table.describe_item(row)}" for table in moved)
        return f"{'; '.join(filter(None, [told and f'new {told}', figures]))}."


def _describe(event: Event) -> str:
    where = f" in channel {event.channel}" if event.channel else ""
    return f"{_KINDS.get(event.kind, event.kind)} at {event.start_s:z.2f} s{where}"
