"""Asks the API what the pages of one study would ask it, and keeps the answers for a report."""

import base64
import json
import math
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

from earbench.documents.signals import LONGEST_EXCERPT_S

Query = Mapping[str, Any]
Fetch = Callable[[Sequence[str], Query], bytes]
"""Gets the body of a GET, from the segments of its path after `/v1` and its query."""

# The pages' own sizes. A report answers only the very requests that were recorded.
_MOST_SYSTEMS = 60
_CHUNK_S = 20

_MOST_ITEMS = 500
_MOST_GROUPS = 1000
_MOST_PARTS = 4
_MOST_EVENTS_HEARD = 2


class Answers:
    def __init__(self, fetch: Fetch, study: str) -> None:
        self.answers: list[dict[str, Any]] = []
        self.items: dict[str, Any] = {}
        """The documents of the items that have a page, by name."""
        self.comparison: Any = None
        self._fetch = fetch
        self._path = ("studies", study)
        self._get(["measures"])
        self.study = self._get(self._path)
        self._get([*self._path, "revision"])
        self._get([*self._path, "batches"], {"limit": 1})

    def add_analyses(self, selection: Query) -> None:
        """`selection` holds for the whole report, whose pages therefore do not ask for it."""

        def analysis(kind: str, limit: int | None = None, **query: Any) -> None:
            path = [*self._path, kind]
            self._get(path, query | {"format": "csv"}, unasked=selection)
            self._get(path, query, unasked={**selection, "limit": limit})

        facets = self._get([*self._path, "facets"], unasked=selection)
        measures = [measure["name"] for measure in facets["measures"]]
        analysis("mos", _MOST_GROUPS, by="condition")
        if measures and facets["conditions"]["distinct"] <= _MOST_SYSTEMS:
            analysis("summary", headline="true")
        levels = ("item", "condition")
        for level in levels:
            analysis("intercorrelations", level=level, turn_signs="true")
        if facets["can_judge_measures"] and measures:
            for level in levels:
                analysis("correlations", level=level, mapping="linear")
            for level, measure in product(levels, measures):
                chosen = {"level": level, "mapping": "linear", "measure": measure}
                self._get([*self._path, "scatter"], chosen, unasked=selection)

    def add_items(self, where: Sequence[str]) -> None:
        page = self._get([*self._path, "items"], unasked={"where": where, "limit": _MOST_ITEMS})
        for item in page["items"]:
            self._add_item(item)

    def names_passing(self, where: Sequence[str]) -> set[str]:
        """Of all the study's items, whether or not they are listed."""
        rows = self._fetch([*self._path, "export", "items"], {"where": where, "format": "json"})
        return {row["item"] for row in json.loads(rows)}

    def add_comparison(self, baseline: str | None, policy: str | None) -> list[str]:
        """Returns the items that it shows, those that failed the gate first."""
        path, gate = [*self._path, "comparison"], {"baseline": baseline, "policy": policy}
        comparison = self.comparison = self._get(path, unasked=gate)
        for format in ("markdown", "junit"):
            self._get(path, {"format": format}, unasked=gate)
        worst = _worst_first(comparison)
        for name in worst[:_MOST_ITEMS]:
            if name not in self.items:
                self._add_item(json.loads(self._fetch([*self._path, "items", name], {})))
        return worst[:_MOST_ITEMS]

    def add_trend(self, policy: str | None) -> None:
        self._get(
            ["series", self.study["series"], "trend"], {"offset": 0}, unasked={"policy": policy}
        )

    def series_baseline(self, policy: str | None) -> str | None:
        """The study that the trend judges this one against."""
        comparison = json.loads(self._fetch([*self._path, "comparison"], {"policy": policy}))
        return comparison["baseline"]["name"] if comparison["baseline"] else None

    def can_play(self, name: str) -> bool:
        item = self.items[name]
        found = not item["error"] and item["diagnostics"]
        return bool(found and (found["reference_seconds"] or found["degraded_seconds"]))

    def add_signals(self, name: str) -> None:
        path = [*self._path, "items", name]
        found = self.items[name]["diagnostics"]
        parts = [{key: part[key] for key in ("channel", "play")} for part in found["parts"]]
        shown: list[Query] = [*parts[:_MOST_PARTS]] or [{}]
        if (found["reference_seconds"] or found["degraded_seconds"]) <= LONGEST_EXCERPT_S:
            for part in shown:
                self._get([*path, "phones"], part)
        is_stereo = (
            bool(parts) and max(found["reference_channels"], found["degraded_channels"]) == 2
        )
        self._add_view(path, shown, is_stereo)
        # What alignment leaves out is heard only as recorded.
        events = self.items[name]["events"] or []
        is_outside = any(event["kind"] == "outside_speech" for event in events)
        is_short = found["degraded_seconds"] <= LONGEST_EXCERPT_S
        if is_short and (is_outside or found["outside_sounds"] or found["delay_changes"]):
            self._add_view(path, shown, is_stereo, clock="degraded")

    def _add_view(self, path: list[str], parts: list[Query], is_stereo: bool, **view: str) -> None:
        for part in parts:
            seconds = self._get([*path, "spectrograms"], {**part, **view})["seconds"]
        if is_stereo:
            parts = [
                {"stereo": "true", "play": play} for play in sorted({p["play"] for p in parts})
            ]
        for part, start_s in product(parts, self._chunks_to_hear(path[-1], seconds)):
            query = {**part, **view, "start_s": start_s, "end_s": start_s + _CHUNK_S}
            audio = base64.b64encode(self._fetch([*path, "audio"], query)).decode()
            self.answers.append({"path": [*path, "audio"], "query": query, "base64": audio})

    def _chunks_to_hear(self, name: str, seconds: float) -> list[int]:
        """Their starts. A long item gives its first, and those that hold its worst events."""
        starts = range(0, math.ceil(seconds), _CHUNK_S)
        if seconds <= LONGEST_EXCERPT_S:
            return list(starts)
        worse = self.comparison["worst"] if self.comparison else []
        new = [event for row in worse if row["item"] == name for event in row["events"]]
        own = sorted(self.items[name]["events"] or [], key=lambda event: -event["severity"])
        times = [event["start_s"] for event in (new or own)[:_MOST_EVENTS_HEARD]]
        # With a margin, since the page starts to play a little before an event.
        return [s for s in starts if s == 0 or any(s - 2 < t < s + _CHUNK_S + 2 for t in times)]

    def _add_item(self, item: Any) -> None:
        self.items[item["name"]] = item
        path = [*self._path, "items", item["name"]]
        self.answers.append({"path": path, "query": {}, "text": json.dumps(item)})

    def _get(
        self, path: Sequence[str], query: Query | None = None, *, unasked: Query | None = None
    ) -> Any:
        """Records the answer to `query`, though `unasked` is sent too. Gives it, if it is JSON."""
        query = query or {}
        text = self._fetch(path, {**query, **(unasked or {})}).decode()
        self.answers.append({"path": path, "query": query, "text": text})
        return None if "format" in query else json.loads(text)


def _worst_first(comparison: Any) -> list[str]:
    """The items of the study that a comparison names."""
    # Missing items are the baseline's.
    findings = [each for each in comparison["findings"] if each["code"] != "missing"]
    reasons = [(each["verdict"], each["items"]) for each in findings]
    reasons += [(c["verdict"], [row["item"] for row in c["worst"]]) for c in comparison["changes"]]
    failing = [name for verdict, names in reasons if verdict == "regression" for name in names]
    broken = [row["item"] for row in comparison["worst"] if row["broken"]]
    worse = [row["item"] for row in comparison["worst"]]
    blamed = set(failing)
    others = [name for _, names in reasons for name in names]
    ordered = [*broken, *filter(blamed.__contains__, worse), *failing, *worse, *others]
    return list(dict.fromkeys(ordered))
