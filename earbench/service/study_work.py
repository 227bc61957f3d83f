"""Decides where work on stored studies runs, so that it does not hold up other requests.

A server has one interpreter. Large work always goes to a child process. Small work is done in
place, until the server proves busy: from then on it goes to a child whenever one is free.
"""

import gc
import importlib
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from typing import TypeVar, cast

from earbench.db.database import Database
from earbench.errors import UnavailableError
from earbench.execution.pool import Pool
from earbench.scoring.catalogue import catalogue
from earbench.settings import Settings

T = TypeVar("T")

_LONGEST_WORK_S = 3600
_MOST_QUICK_CHILDREN = 4
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
# More than a few views of the dashboard cause, so that a quiet server starts no child.
_OVERLAPS_OF_A_BUSY_SERVER = 20


class StudyWork:
    def __init__(self, settings: Settings, database: Database, *, is_private: bool) -> None:
        """A private service has one caller, who would only wait for a child to start."""
        self._url, self._database, self._is_private = settings.database(), database, is_private
        self._quick_children = min(settings.processes, _MOST_QUICK_CHILDREN)
        # Apart from the scoring processes, so that neither kind of work waits for the other.
        waiting = settings.max_waiting_posts
        self._large = Pool(settings.processes, timeout_s=_LONGEST_WORK_S, most_waiting=waiting)
        self._quick = Pool(
            self._quick_children, timeout_s=_LONGEST_WORK_S, most_waiting=waiting, niceness=0
        )
        self._free_children = threading.Semaphore(0)
        self._counting = threading.Lock()
        self._in_place = self._overlaps = 0

    def run(self, work: Callable[..., T], *arguments: object, is_large: bool) -> T:
        """`work(database, *arguments)`. They and the result must pickle."""
        if self._is_private:
            return work(self._database, *arguments)
        if is_large:
            return cast(T, self._large.call(_in_child, self._url, work, *arguments))
        if self._free_children.acquire(blocking=False):
            try:
                return cast(T, self._quick.call(_in_child, self._url, work, *arguments))
            finally:
                self._free_children.release()
        self._note_start()
        try:
            return work(self._database, *arguments)
        finally:
            with self._counting:
                self._in_place -= 1

    def close(self) -> None:
        self._large.close()
        self._quick.close()

    def _note_start(self) -> None:
        with self._counting:
            self._in_place += 1
            if self._in_place > 1:
                self._overlaps += 1
                if self._overlaps == _OVERLAPS_OF_A_BUSY_SERVER:
                    threading.Thread(target=self._start_children, daemon=True).start()

    def _start_children(self) -> None:
        """Start the children. Requests use them only once their imports have finished."""
        with suppress(UnavailableError):
            with ExitStack() as leases:
                for _ in range(self._quick_children):
                    lease = leases.enter_context(self._quick.lease(urgent=True))
                    lease.child().call(_in_child, self._url, _warm_up)
            self._free_children.release(self._quick_children)


_connect = cache(Database)


def _in_child(url: str, work: Callable[..., T], *arguments: object) -> T:
    # Large work makes millions of lists and dictionaries, and hardly any cycles.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    return work(_connect(url), *arguments)


def _warm_up(database: Database) -> None:
    for use_case in ("analyses", "comparisons", "imports", "listings"):
        importlib.import_module(f"earbench.service.{use_case}")
    catalogue()
