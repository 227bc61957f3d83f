"""Scores, for a program with no server, the batches that it submits or waits for, and no others.

It never opens the durable queue, which takes longer to start than a small batch takes to score.
Its jobs are marked as local, and any worker on the same database queues them when it next sweeps.
"""

import logging
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from earbench.db.batches import (
    LOCAL,
    StartTasks,
    finish_tasks,
    load_job,
    pending_jobs,
    start_tasks,
)
from earbench.db.database import Database
from earbench.db.outages import OUTAGES
from earbench.db.workers import live_workers
from earbench.scoring.records import Failure
from earbench.service.jobs.runner import JobRunner
from earbench.settings import Settings

_JOBS_AT_ONCE = 1000
_PAUSE_S = 1
_LONGEST_STOP_S = 5

logger = logging.getLogger(__name__)


class OwnBatches:
    def __init__(self, settings: Settings, database: Database, runner: JobRunner) -> None:
        self._settings = settings
        self._database = database
        self._runner = runner
        self._threads: dict[str, threading.Thread] = {}
        self._starting = threading.Lock()

    def start(self) -> None:
        """There is nothing to do until a batch comes."""

    def starter(self, _measures: list[str] | None) -> StartTasks:
        return partial(start_tasks, prefix=LOCAL)

    def attend_to(self, batch_id: str, *, is_new: bool = False) -> None:
        """Someone is waiting for this batch, so see that something is working on it."""
        if not self._settings.run_batches:
            return
        with self._starting:
            self._threads = {id_: each for id_, each in self._threads.items() if each.is_alive()}
            if batch_id not in self._threads and not self._runner.stopping.is_set():
                self._threads[batch_id] = _started(self._finish, batch_id)

    def stop(self) -> None:
        """At once, since a person may be waiting. The pairs already scored are kept."""
        with self._starting:
            self._runner.stopping.set()
        self._runner.pool.close()
        for thread in self._threads.values():
            thread.join(_LONGEST_STOP_S)

    def _finish(self, batch_id: str) -> None:
        while not self._runner.stopping.is_set():
            try:
                with self._database.reading() as session:
                    jobs = pending_jobs(session, batch_id, _JOBS_AT_ONCE)
                    has_workers = bool(live_workers(session, self._settings.worker_timeout_s))
                if not jobs:
                    return
                if has_workers:
                    self._runner.stopping.wait(_PAUSE_S)
                else:
                    self._run_all(jobs)
            except OUTAGES as error:
                logger.warning("Batch %s was interrupted: %s", batch_id, error)
                self._runner.stopping.wait(_PAUSE_S)

    def _run_all(self, jobs: list[str]) -> None:
        left = deque(jobs)

        def take_jobs() -> None:
            with suppress(IndexError):
                while not self._runner.stopping.is_set():
                    self._run(left.popleft())

        # Twice the processes, so that none idles while a finished job is being stored.
        for thread in [_started(take_jobs) for _ in range(2 * self._settings.processes)]:
            thread.join()

    def _run(self, job_id: str) -> None:
        try:
            self._runner.run(job_id)
        except Exception as bug:
            # Left pending, it would be tried for ever.
            logger.exception("Job %s failed.", job_id)
            failure = Failure(code="internal_error", message=f"earbench failed with {bug!r}.")
            with self._database.writing() as session:
                if job := load_job(session, job_id):
                    finish_tasks(session, job, dict.fromkeys(job.pairs, failure))


def _started(work: Callable[..., None], *arguments: object) -> threading.Thread:
    # Not an executor's, which a program that never closes its client would wait for at exit.
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread
