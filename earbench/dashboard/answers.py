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
_ITEMS_ON_A_PAGE = 25
_GROUPS_ON_A_PAGE = 100
_POINTS_IN_A_SCATTER = 500
_CHUNK_S = 20

_MOST_ITEMS = 500
_MOST_GROUPS = 1000
_MOST_PARTS = 4


class Answers:
    def __init__(self, fetch: Fetch, study: str) -> None:
        self.answers: list[dict[str, Any]] = []
        self.items: dict[str, Any] = {}
        """The documents of the items that have a page, by name."""
        self._fetch = fetch
        self._path = ("studies", study)
        self._get(["measures"])
        self.study = self._get(self._path)
        self._get([*self._path, "batches"], {"limit": 1})

    def add_analyses(self, selection: Query) -> None:
        """`selection` holds for the whole report, whose pages therefore do not ask for it."""

        def analysis(kind: str, **query: Any) -> Any:
            path = [*self._path, kind]
            unpaged = {key: query[key] for key in query.keys() - {"offset", "limit"}}
            self._get(path, unpaged | {"format": "csv"}, unasked=selection)
            return self._get(path, query, unasked=selection)

        facets = self._get([*self._path, "facets"], unasked=selection)
        measures = [measure["name"] for measure in facets["measures"]]
        groups = analysis("mos", by="condition", offset=0, limit=_GROUPS_ON_A_PAGE)["total"]
        for offset in range(_GROUPS_ON_A_PAGE, min(groups, _MOST_GROUPS), _GROUPS_ON_A_PAGE):
            page = {"by": "condition", "offset": offset, "limit": _GROUPS_ON_A_PAGE}
            self._get([*self._path, "mos"], page, unasked=selection)
        if measures and facets["conditions"]["distinct"] <= _GROUPS_ON_A_PAGE:
            analysis("summary", headline="true")
        levels = ("item", "condition")
        for level in levels:
            analysis("intercorrelations", level=level)
        if facets["can_judge_measures"] and measures:
            for level in levels:
                analysis("correlations", level=level, mapping="linear")
            for level, measure in product(levels, measures):
                chosen = {"level": level, "mapping": "linear", "measure": measure}
                query = chosen | {"limit": _POINTS_IN_A_SCATTER}
                self._get([*self._path, "scatter"], query, unasked=selection)

    def add_items(self, where: Sequence[str]) -> None:
        for offset in range(0, _MOST_ITEMS, _ITEMS_ON_A_PAGE):
            query = {"offset": offset, "limit": _ITEMS_ON_A_PAGE}
            page = self._get([*self._path, "items"], query, unasked={"where": where})
            for item in page["items"]:
                self._add_item(item)
            if page["next_offset"] is None:
                break

    def add_comparison(self, baseline: str | None, policy: str | None) -> list[str]:
        """Returns the items that it shows, those of regressions first."""
        path, gate = [*self._path, "comparison"], {"baseline": baseline, "policy": policy}
        comparison = self._get(path, unasked=gate)
        for format in ("markdown", "junit"):
            self._get(path, {"format": format}, unasked=gate)
        changes = sorted(comparison["changes"], key=lambda each: each["verdict"] != "regression")
        rows = [row for each in (comparison, *changes) for row in each["worst"]]
        worst = list(dict.fromkeys(row["item"] for row in rows))
        for name in worst[:_MOST_ITEMS]:
            if name not in self.items:
                self._add_item(json.loads(self._fetch([*self._path, "items", name], {})))
        return worst[:_MOST_ITEMS]

    def add_trend(self, policy: str | None) -> None:
        self._get(
            ["series", self.study["series"], "trend"], {"offset": 0}, unasked={"policy": policy}
        )

    def can_play(self, name: str) -> bool:
        found = self.items[name]["diagnostics"]
        seconds = found and (found["reference_seconds"] or found["degraded_seconds"])
        return bool(seconds) and seconds <= LONGEST_EXCERPT_S

    def add_signals(self, name: str) -> None:
        path = [*self._path, "items", name]
        found = self.items[name]["diagnostics"]
        parts = [{key: part[key] for key in ("channel", "play")} for part in found["parts"]]
        shown: list[Query] = [*parts[:_MOST_PARTS]] or [{}]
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
        for part, start_s in product(parts, range(0, math.ceil(seconds), _CHUNK_S)):
            query = {**part, **view, "start_s": start_s, "end_s": start_s + _CHUNK_S}
            audio = base64.b64encode(self._fetch([*path, "audio"], query)).decode()
            self.answers.append({"path": [*path, "audio"], "query": query, "base64": audio})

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
