"""Faults that have a place in time.

A measure returns them in its score's details, so they are stored, reused and archived with it.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, JsonValue

LISTED = 10

Kind = Literal[
    "click", "burst", "dropout", "tone", "clipping", "cut_start", "cut_end", "outside_speech"
]


class Event(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, defer_build=True)

    kind: Kind

    start_s: float
    """On the reference's clock, so sound before its start has a negative time."""

    end_s: float
    channel: int = 0

    play: int = 0
    """Which occurrence of the reference in the recording, from 0."""

    severity: float
    """From 0, where it only just counts as an event, to 1. It is not a MOS."""


def event_details(events: Iterable[Event], more: int = 0) -> dict[str, JsonValue]:
    """The worst few in order of time, and the number left off, counting `more` from before."""
    ranked = sorted(events, key=lambda event: (-event.severity, event.start_s, event.channel))
    worst = sorted(ranked[:LISTED], key=lambda event: (event.play, event.start_s, event.channel))
    return {
        "events": [event.model_dump() for event in worst],
        "more_events": more + len(ranked) - len(worst),
    }


def events_in(details: Mapping[str, Any]) -> tuple[list[Event], int]:
    """What `event_details` was given, as far as it kept it."""
    return [Event(**each) for each in details.get("events", ())], details.get("more_events", 0)
