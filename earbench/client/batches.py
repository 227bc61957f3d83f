"""Uploading what the service lacks, submitting it, and waiting for the scores."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from earbench.client.connection import Connection, path_of
from earbench.documents.base import Page
from earbench.documents.batches import Batch, Hashes, Replaced
from earbench.documents.studies import Item
from earbench.errors import InputError, LimitError, UnavailableError
from earbench.files import as_text, sha256_of
from earbench.scoring.records import Options
from earbench.tables.pairs import LocalPair

# Small files share a request, and few enough of them to stay within any limit on open files.
_FILES_IN_AN_UPLOAD = 100
_BYTES_IN_AN_UPLOAD = 16_000_000
_SHORTEST_POLL_S, _LONGEST_POLL_S = 0.05, 2.0
_LONGEST_OUTAGE_S = 300

OnUpload = Callable[[int, int], None]
"""Called with the bytes sent so far, and the bytes to send."""


class BatchCalls(Connection):
    def upload(self, files: Collection[Path], on_upload: OnUpload | None = None) -> dict[Path, str]:
        """Send those of the files that the service lacks. Returns every file's hash."""
        hashes = _hashes(files)
        by_hash = {sha256: file for file, sha256 in hashes.items()}
        asked = {"sha256": list(by_hash)}
        missing = self.fetch(Hashes, "POST", "/v1/audio/missing", json=asked, repeatable=True)
        sizes = {by_hash[sha256]: by_hash[sha256].stat().st_size for sha256 in missing.sha256}
        sent, total = 0, sum(sizes.values())
        for group in _groups(sizes):
            for file, sha256 in zip(group, self._send(group), strict=True):
                if sha256 != hashes[file]:
                    raise InputError(f"{file} changed while it was being sent.")
                sent += sizes[file]
            if on_upload:
                on_upload(sent, total)
        return hashes

    def submit(
        self,
        study: str,
        pairs: Sequence[LocalPair] | None = None,
        *,
        measures: Sequence[str] | None = None,
        options: Options | None = None,
        series: str | None = None,
        commit: str | None = None,
        branch: str | None = None,
        on_upload: OnUpload | None = None,
    ) -> Batch:
        """Queue pairs or, with none, more measures for the study's items.

        Calling it again resumes: nothing is uploaded or scored twice.
        """
        items = None if pairs is None else _items(pairs, self.upload(_files(pairs), on_upload))
        body = {
            "items": items,
            "measures": measures,
            "options": options.model_dump(mode="json", exclude_defaults=True) if options else {},
            "series": series,
            "commit": commit,
            "branch": branch,
        }
        path = path_of("studies", study, "batches")
        return self.fetch(Batch, "POST", path, json=body, repeatable=True)

    def preview(
        self, study: str, pairs: Sequence[LocalPair], *, options: Options | None = None
    ) -> Replaced:
        """What submitting these pairs would replace. Nothing is uploaded or stored."""
        body = {
            "items": _items(pairs, _hashes(_files(pairs))),
            "options": options.model_dump(mode="json", exclude_defaults=True) if options else {},
        }
        path = path_of("studies", study, "batches", "preview")
        return self.fetch(Replaced, "POST", path, json=body, repeatable=True)

    def batch(self, batch_id: str) -> Batch:
        return self.fetch(Batch, "GET", path_of("batches", batch_id))

    def batches(self, study: str) -> Iterator[Batch]:
        return self.pages(Page[Batch], path_of("studies", study, "batches"))

    def wait(
        self,
        batch: Batch,
        *,
        timeout_s: float = float("inf"),
        on_progress: Callable[[Batch], None] | None = None,
    ) -> Batch:
        """Poll until nothing is pending, through a restart of the service too."""
        started = answered = time.monotonic()
        while batch.pending:
            waited = time.monotonic() - started
            if waited > timeout_s:
                raise TimeoutError(f"{batch.pending} items are pending after {waited:.0f} s.")
            # Poll every 2% of the time waited so far.
            time.sleep(min(max(waited / 50, _SHORTEST_POLL_S), _LONGEST_POLL_S))
            try:
                batch, answered = self.batch(batch.id), time.monotonic()
            except UnavailableError:
                if time.monotonic() - answered > _LONGEST_OUTAGE_S:
                    raise
            if on_progress:
                on_progress(batch)
        return batch

    def results(self, batch_id: str, *, state: str | None = None) -> Iterator[Item]:
        return self.pages(Page[Item], path_of("batches", batch_id, "items"), state=state)

    def cancel(self, batch_id: str) -> Batch:
        return self.fetch(Batch, "POST", path_of("batches", batch_id, "cancel"), repeatable=True)

    def retry(self, batch_id: str) -> Batch:
        return self.fetch(Batch, "POST", path_of("batches", batch_id, "retry"), repeatable=True)

    def _send(self, group: list[Path]) -> list[str]:
        with ExitStack() as opened:
            parts = [
                ("file", (as_text(file.name), opened.enter_context(file.open("rb"))))
                for file in group
            ]
            try:
                return self.fetch(Hashes, "POST", "/v1/audio", files=parts, repeatable=True).sha256
            except LimitError as error:
                if len(group) == 1:
                    raise LimitError(f"{group[0]}: {error}") from None
        # The service, or a proxy before it, takes less at once than is usual.
        return [sha256 for file in group for sha256 in self._send([file])]


def _files(pairs: Sequence[LocalPair]) -> Collection[Path]:
    return dict.fromkeys(file for pair in pairs for file in pair.files)


def _hashes(files: Collection[Path]) -> dict[Path, str]:
    with ThreadPoolExecutor() as threads:
        return dict(zip(files, threads.map(sha256_of, files), strict=True))


def _items(pairs: Sequence[LocalPair], hashes: dict[Path, str]) -> list[dict[str, object]]:
    return [
        {
            "item": pair.item,
            "reference": pair.reference and hashes[pair.reference],
            "degraded": hashes[pair.degraded],
            "reference_name": pair.reference and as_text(pair.reference.name),
            "degraded_name": as_text(pair.degraded.name),
            "condition": pair.condition,
            "transcript": pair.transcript,
            "tags": dict(pair.tags),
        }
        for pair in pairs
    ]


def _groups(sizes: dict[Path, int]) -> Iterator[list[Path]]:
    group: list[Path] = []
    group_bytes = 0
    for file, size in sizes.items():
        if group and (
            len(group) == _FILES_IN_AN_UPLOAD or group_bytes + size > _BYTES_IN_AN_UPLOAD
        ):
            yield group
            group, group_bytes = [], 0
        group.append(file)
        group_bytes += size
    if group:
        yield group
