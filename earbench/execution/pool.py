"""Lends child processes, to single requests before batches, and memory for long recordings."""

import heapq
import itertools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from earbench.errors import BusyError, LimitError, UnavailableError
from earbench.execution.child import load_measures
from earbench.execution.memory import USUAL_BYTES, MemoryNeededError, machine_memory
from earbench.execution.process import ChildProcess

T = TypeVar("T")

_URGENT, _BATCH = 0, 1
_MOST_STARTED_EARLY = 4
# The rest of the memory is for the server, the system and short recordings.
_SHARE_FOR_LONG_RECORDINGS = 0.6


@dataclass(eq=False)
class _Slot:
    child: ChildProcess | None = None


class Pool:
    """Children start when first needed, and again after a crash."""

    def __init__(
        self,
        size: int,
        *,
        timeout_s: float,
        most_waiting: int,
        memory_bytes: int | None = None,
        niceness: int = 10,
    ) -> None:
        """The default `niceness` lets a server answer promptly with every core scoring."""
        self._niceness = niceness
        self.timeout_s = timeout_s
        self.is_closed = False
        self._most_waiting = most_waiting
        self._slots = [_Slot() for _ in range(size)]
        self._idle = list(self._slots)
        self._waiting: list[tuple[int, int]] = []
        self._given_bytes = memory_bytes
        self._lent_bytes = 0
        self._waiting_for_memory: list[tuple[int, int]] = []
        self._tickets = itertools.count()
        self._changed = threading.Condition()

    @contextmanager
    def lease(self, *, urgent: bool) -> Iterator["Lease"]:
        lease = Lease(self, (_URGENT if urgent else _BATCH, next(self._tickets)))
        try:
            yield lease
        finally:
            lease.release()
            lease.release_memory()

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Run a module-level function in a child, ahead of batch work."""
        with self.lease(urgent=True) as lease:
            while True:
                try:
                    return lease.child().call(function, *arguments)
                except MemoryNeededError as need:
                    lease.wait_for_memory(need)

    def start_early(self) -> None:
        """Have a few children load the measures, while the caller is still preparing their work."""

        def start_one() -> None:
            # Whatever goes wrong will do so again when there is work, and be reported then.
            with suppress(Exception), self.lease(urgent=False) as lease:
                lease.child().call(load_measures)

        for slot in self._slots[-_MOST_STARTED_EARLY:]:
            if slot.child is None:
                threading.Thread(target=start_one, daemon=True).start()

    @cached_property
    def _memory_bytes(self) -> int:
        return self._given_bytes or machine_memory()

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

    def _lend_memory(self, place: tuple[int, int], size: int) -> None:
        """In turn. A pair that needs more than the whole share runs alone."""
        share = self._memory_bytes * _SHARE_FOR_LONG_RECORDINGS
        with self._changed:
            waiting = self._waiting_for_memory
            if place[0] == _URGENT and len(waiting) >= self._most_waiting:
                raise BusyError(f"{len(waiting)} long recordings are waiting for memory.")

            def is_its_turn() -> bool:
                fits = not self._lent_bytes or self._lent_bytes + size <= share
                return self.is_closed or (waiting[0] == place and fits)

            heapq.heappush(waiting, place)
            self._changed.wait_for(is_its_turn)
            self.raise_if_closed()
            heapq.heappop(waiting)
            self._lent_bytes += size
            self._changed.notify_all()

    def _return_memory(self, size: int) -> None:
        with self._changed:
            self._lent_bytes -= size
            self._changed.notify_all()

    def _revive(self, slot: _Slot) -> ChildProcess:
        with self._changed:
            self.raise_if_closed()
            if slot.child and not slot.child.is_alive:
                slot.child.close()
                slot.child = None
            slot.child = slot.child or ChildProcess(self.timeout_s, self._niceness)
            slot.child.timeout_s = self.timeout_s
            return slot.child


class Lease:
    """A claim on one child, taken at first use and kept so that its analyses stay warm."""

    def __init__(self, pool: Pool, place: tuple[int, int]) -> None:
        self.pool = pool
        self._place = place
        self._slot: _Slot | None = None
        self._memory_bytes = 0

    def child(self) -> ChildProcess:
        if self._place[0] == _BATCH and self.pool.urgent_waiting:
            self.release()
        self._slot = self._slot or self.pool._take(self._place)
        child = self.pool._revive(self._slot)
        child.allowed_bytes = max(self._memory_bytes, USUAL_BYTES)
        return child

    def wait_for_memory(self, need: MemoryNeededError) -> None:
        """The child is given back meanwhile, so that short recordings go ahead."""
        if need.needed_bytes > self.pool._memory_bytes:
            raise LimitError(
                f"Scoring {need.names} needs about {need.needed_bytes / 1e9:.1f} GB of memory, "
                f"and there are {self.pool._memory_bytes / 1e9:.1f} GB. Cut the audio into pieces."
            )
        self.release()
        self.release_memory()
        self.pool._lend_memory(self._place, need.needed_bytes)
        self._memory_bytes = need.needed_bytes

    def release_memory(self) -> None:
        if self._memory_bytes:
            self.pool._return_memory(self._memory_bytes)
            self._memory_bytes = 0

    def release(self) -> None:
        if self._slot:
            self.pool._give_back(self._slot)
            self._slot = None
