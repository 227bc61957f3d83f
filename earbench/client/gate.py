"""Comparing a study with its baseline, and following a series."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from earbench.client.batches import BatchCalls
from earbench.client.connection import path_of
from earbench.client.studies import StudyCalls
from earbench.documents.base import Page
from earbench.documents.batches import Batch
from earbench.gate.records import Comparison, Series, Trend


class GateCalls(StudyCalls, BatchCalls):
    def compare(
        self,
        study: str,
        baseline: str | None = None,
        *,
        policy: str | None = None,
        wait_s: float = 3600,
        on_progress: Callable[[Batch], None] | None = None,
    ) -> Comparison:
        """Judge a study against a study or a series, by default its own. `policy` is TOML text.

        Waits up to `wait_s` for pending items. If some remain, the comparison does not pass.
        """
        deadline = time.monotonic() + wait_s
        path = path_of("studies", study, "comparison")
        params = {"baseline": baseline, "policy": policy}
        while True:
            comparison = self.fetch(Comparison, "GET", path, params=params)
            is_pending = any(finding.code == "pending" for finding in comparison.findings)
            if not is_pending or time.monotonic() >= deadline:
                return comparison
            for run in filter(None, (comparison.study, comparison.baseline)):
                for batch in self.batches(run.name):
                    with suppress(TimeoutError):
                        left = deadline - time.monotonic()
                        self.wait(batch, timeout_s=left, on_progress=on_progress)

    def all_series(self, *, search: str | None = None) -> Iterator[Series]:
        return self.pages(Page[Series], "/v1/series", search=search)

    def series(self, name: str) -> Series:
        return self.fetch(Series, "GET", path_of("series", name))

    def trend(
        self,
        series: str,
        *,
        condition: str | None = None,
        branch: str | None = None,
        policy: str | None = None,
        offset: int = 0,
        limit: int = 100,
    ) -> Trend:
        filters = {"condition": condition, "branch": branch, "policy": policy}
        params = {**filters, "offset": offset, "limit": limit}
        return self.fetch(Trend, "GET", path_of("series", series, "trend"), params=params)

    def pin(self, series: str, study: str | None) -> Series:
        """Make a study the fixed baseline of a series. None unpins."""
        path = path_of("series", series, "baseline")
        return self.fetch(Series, "PUT", path, json={"study": study})

    def unpin(self, series: str, study: str | None = None) -> Series:
        """Release the pin if it is on `study`. With none named, any pin but another token's."""
        path = path_of("series", series, "baseline")
        return self.fetch(Series, "PUT", path, json={"study": None, "unpin": study})

    def set_policy(self, series: str, policy: str | None) -> Series:
        """Store the TOML that applies when a comparison brings none. None restores the defaults."""
        path = path_of("series", series, "policy")
        return self.fetch(Series, "PUT", path, json={"policy": policy})

    def set_study_policy(self, study: str, policy: str | None) -> None:
        """Store the TOML that a study's verdict is shown under. None for its series' own."""
        self.request("PUT", path_of("studies", study, "policy"), json={"policy": policy})
