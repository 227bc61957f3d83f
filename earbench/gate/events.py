"""The clicks, dropouts and other events that a build has and its baseline has not."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import scipy

from earbench.gate.changes import ChangeTable
from earbench.gate.columns import quality_details
from earbench.gate.pairing import ItemPairing
from earbench.scoring.events import Event, events_in

_NEAR_S = 0.1


@dataclass(frozen=True)
class NewEvents:
    """By the candidate's rows. The worst event of an item comes first."""

    faults: dict[int, list[Event]] = field(default_factory=dict)
    by_chance: dict[int, list[Event]] = field(default_factory=dict)


def find_new_events(
    pairing: ItemPairing, quality: ChangeTable, least_severity: float, alpha: float
) -> NewEvents:
    ours, theirs = quality_details(pairing.candidate), quality_details(pairing.baseline)
    new: dict[int, list[Event]] = {}
    groups = quality.groups
    has_new, has_mended = np.zeros((2, len(groups)), np.bool_)
    has_details = np.isin(np.arange(len(groups)), list(ours))
    has_details |= np.isin(pairing.counterpart, list(theirs))
    rows = np.flatnonzero(has_details & ~np.isnan(quality.gains) & ~pairing.is_identical)
    for row, other in zip(rows.tolist(), pairing.counterpart[rows].tolist(), strict=True):
        now, before = ours.get(row, {}), theirs.get(other, {})
        if (now.get("events") or before.get("events")) and now != before:
            if found := _only_in(now, before, least_severity):
                new[row], has_new[row] = found, True
            has_mended[row] = bool(_only_in(before, now, least_severity))
    if not new:
        return NewEvents()

    appeared, mended = groups.sum(has_new).astype(int), groups.sum(has_mended).astype(int)
    outnumber = scipy.special.bdtr(mended, appeared + mended, 0.5) < alpha / 2
    is_excused = ~outnumber[groups.codes] & quality.within_chance
    return NewEvents(
        {row: events for row, events in new.items() if not is_excused[row]},
        {row: events for row, events in new.items() if is_excused[row]},
    )


def _only_in(details: Mapping[str, Any], other: Mapping[str, Any], least: float) -> list[Event]:
    """The events that are this much more severe than the other file is at the same time."""
    (events, _), (others, unlisted) = events_in(details), events_in(other)
    usual = min(each.severity for each in others) if unlisted else 0

    def excess(event: Event) -> float:
        return event.severity - max([usual, *(o.severity for o in others if _is_same(event, o))])

    return sorted((each for each in events if excess(each) >= least), key=lambda e: -e.severity)


def _is_same(one: Event, other: Event) -> bool:
    """A short sound may be a click in one build and a burst in the next."""
    overlap = one.start_s < other.end_s + _NEAR_S and other.start_s < one.end_s + _NEAR_S
    is_like = one.kind == other.kind or abs(one.start_s - other.start_s) < _NEAR_S
    return overlap and is_like and (one.channel, one.play) == (other.channel, other.play)
