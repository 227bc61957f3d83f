"""Drops clients that have stalled. uvicorn only times the pause between two requests."""

import asyncio
import sys
import time
from collections.abc import Collection
from contextlib import suppress

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

# A download may be paused on purpose, as by a pager.
_PATIENCE_WITH_READERS = 20
_WANTED_DESCRIPTORS = 10_240


class Connection(H11Protocol):
    """Knows how long the server has been waiting for its client."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.progress_at = time.monotonic()
        self._unsent = 0

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        # A request's head must arrive whole in time. A body may take long while it keeps coming.
        if self.conn.their_state is not h11.IDLE:
            self.progress_at = time.monotonic()

    @property
    def awaits_request(self) -> bool:
        if self.conn.their_state is h11.SEND_BODY:
            return not (self.flow.read_paused or self.cycle.waiting_for_100_continue)
        return self.conn.their_state is h11.IDLE and not self.transport.get_write_buffer_size()

    def has_stalled(self, timeout_s: float) -> bool:
        unsent, before = self.transport.get_write_buffer_size(), self._unsent
        self._unsent = unsent
        if unsent != before or not (unsent or self.awaits_request):
            self.progress_at = time.monotonic()
        patience_s = timeout_s * (_PATIENCE_WITH_READERS if unsent else 1)
        return time.monotonic() - self.progress_at > patience_s


def close_stalled(connections: Collection[Connection], timeout_s: float) -> None:
    for connection in connections:
        if connection.has_stalled(timeout_s):
            connection.transport.abort()


def close_excess(connections: Collection[Connection], most: int) -> None:
    """Past `most` connections, close those that have been stalled longest."""
    if (excess := len(connections) - most) > 0:
        waiting = [connection for connection in connections if connection.awaits_request]
        for connection in sorted(waiting, key=lambda each: each.progress_at)[:excess]:
            connection.transport.abort()


def allow_more_connections() -> int:
    """Raise the limit on open files. Returns how many connections leave enough for the rest."""
    if sys.platform == "win32":
        return _WANTED_DESCRIPTORS // 2
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft < _WANTED_DESCRIPTORS:
        wanted = hard if 0 < hard < _WANTED_DESCRIPTORS else _WANTED_DESCRIPTORS
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return min(resource.getrlimit(resource.RLIMIT_NOFILE)[0], _WANTED_DESCRIPTORS) // 2
