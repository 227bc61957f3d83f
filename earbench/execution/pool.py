"""Lends child processes, to single requests before batches."""

import heapq
import itertools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from earbench.errors import BusyError, UnavailableError
from earbench.execution.process import ChildProcess

T = TypeVar("T")

_URGENT, _BATCH = 0, 1


@dataclass(eq=False)
class _Slot:
    child: ChildProcess | None = None


class Pool:
    """Children start when first needed, and again after a crash."""

    def __init__(self, size: int, *, timeout_s: float, most_waiting: int) -> None:
        self.timeout_s = timeout_s
        self.is_closed = False
        self._most_waiting = most_waiting
        self._slots = [_Slot() for _ in range(size)]
        self._idle = list(self._slots)
        self._waiting: list[tuple[int, int]] = []
        self._tickets = itertools.count()
        self._changed = threading.Condition()

    @contextmanager
    def lease(self, *, urgent: bool) -> Iterator["Lease"]:
        lease = Lease(self, (_URGENT if urgent else _BATCH, next(self._tickets)))
        try:
            yield lease
        finally:
            lease.release()

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Run a module-level function in a child, ahead of batch work."""
        with self.lease(urgent=True) as lease:
            return lease.child().call(function, *arguments)

    @property
    def urgent_waiting(self) -> int:
        with self._changed:
            return sum(priority == _URGENT for priority, _ in self._waiting)

    def close(self) -> None:
        with self._changed:
            self.is_closed = True
            self._changed.notify_all()
            for slot in self._slots:
                if slot.child:
                    slot.child.close()

    def raise_if_closed(self) -> None:
        if self.is_closed:
            raise UnavailableError("The service is shutting down.", code="shutting_down")

    def _take(self, place: tuple[int, int]) -> _Slot:
        with self._changed:
            if place[0] == _URGENT and self.urgent_waiting >= self._most_waiting:
                raise BusyError(f"{self._most_waiting} requests are waiting to be scored.")
            heapq.heappush(self._waiting, place)
            self._changed.wait_for(
                lambda: self.is_closed or (self._idle and self._waiting[0] == place)
            )
            self.raise_if_closed()
            heapq.heappop(self._waiting)
            self._changed.notify_all()
            # The last one used is warm.
            return self._idle.pop()

    def _give_back(self, slot: _Slot) -> None:
        with self._changed:
            self._idle.append(slot)
            self._changed.notify_all()

    def _revive(self, slot: _Slot) -> ChildProcess:
        with self._changed:
            self.raise_if_closed()
            if slot.child and not slot.child.is_alive:
                slot.child.close()
                slot.child = None
            slot.child = slot.child or ChildProcess(self.timeout_s)
            slot.child.timeout_s = self.timeout_s
            return slot.child


class Lease:
    """A claim on one child, taken at first use and kept so that its analyses stay warm."""

    def __init__(self, pool: Pool, place: tuple[int, int]) -> None:
        self.pool = pool
        self._place = place
        self._slot: _Slot | None = None

    def child(self) -> ChildProcess:
        if self._place[0] == _BATCH and self.pool.urgent_waiting:
            self.release()
        self._slot = self._slot or self.pool._take(self._place)
        return self.pool._revive(self._slot)

    def release(self) -> None:
        if self._slot:
            self.pool._give_back(self._slot)
            self._slot = None
