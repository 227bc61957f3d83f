"""The durable queue, on DBOS Transact in the service's own database.

The tasks table says what is left to do; a DBOS workflow is only the call to do some of it. Every
process sweeps for workflows whose worker died or that ended with tasks left, and queues those
again. It also queues the jobs that programs with no server have left.
"""

import logging
import threading
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from sqlalchemy.orm import Session

from earbench.db.batches import (
    StartTasks,
    assign_jobs,
    batches_with_local_jobs,
    find_batch,
    finish_tasks,
    load_job,
    lock_job,
    reassign_local_jobs,
    start_tasks,
    unfinished_jobs,
)
from earbench.db.database import Database
from earbench.db.items import lacks_a_reference
from earbench.db.models.batches import BatchRow, Worker
from earbench.db.outages import OUTAGES
from earbench.db.studies import study_for_writing
from earbench.db.workers import beat, forget_workers, live_workers, release_locks_of, silent_workers
from earbench.errors import InputError, NotFoundError
from earbench.scoring.records import Failure
from earbench.service.jobs.routing import (
    measures_to_route,
    needs_of,
    provided_here,
    queue_for,
    queues_of,
)
from earbench.service.jobs.runner import JobRunner
from earbench.service.measures import plan_measures
from earbench.settings import Settings

if TYPE_CHECKING:
    from dbos import DBOSClient, WorkflowStatus

_APPLICATION = "earbench"
# DBOS would derive one from the code, and an upgrade would then strand the queued jobs.
_APPLICATION_VERSION = "1"
_WORKFLOW = "score_job"
_MOST_TAKEOVERS = 5
# Starts the id of a job of one pair, which comes from a job that kept breaking.
_SUSPECT = "suspect-"
_BEGAN = "began"
_POLL_S = 0.2
_SWEEPS_IN_A_TIMEOUT = 5
_SWEEP_AT_ONCE = 1000
_ENDED = ["SUCCESS", "ERROR", "MAX_RECOVERY_ATTEMPTS_EXCEEDED", "CANCELLED"]
_BROKE_WORKERS = Failure(
    code="crashed", message="Each worker that took this pair died or failed. Their logs say why."
)

logger = logging.getLogger(__name__)


class JobQueue:
    """One to a process, since DBOS keeps global state. It is imported late, as it loads slowly."""

    def __init__(self, settings: Settings, database: Database, runner: JobRunner) -> None:
        self._settings = settings
        self._database = database
        self._runner = runner
        self._id = database.process_id
        self._provides = provided_here()
        self._queues = queues_of(self._provides) if settings.run_batches else []
        self._client: DBOSClient | None = None
        self._starting = threading.Lock()
        self._running: set[str] = set()
        self._suspects_turn = threading.Lock()
        self._sweeper = threading.Thread(target=self._keep_sweeping, daemon=True)

    def start(self) -> None:
        with self._starting:
            if self._client is None:
                self._beat()
                self._client = self._launch()
                self._sweeper.start()

    def attend_to(self, batch_id: str, *, is_new: bool = False) -> None:
        """Someone is waiting for this batch. If it has new jobs, look for them now."""
        if is_new:
            self._wake()

    def stop(self) -> None:
        """Take no more jobs, and give those that run time to store the pairs they have scored."""
        if self._client is None:
            return
        from dbos import DBOS

        self._runner.stopping.set()
        self._sweeper.join(timeout=1)
        drain_s = self._settings.drain_s if self._running else 0
        last_call = threading.Timer(max(0, drain_s - 2), self._runner.pool.close)
        last_call.start()
        DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=drain_s)
        last_call.cancel()
        self._client.destroy()
        with suppress(*OUTAGES), self._database.writing() as session:
            forget_workers(session, [self._id])

    def starter(self, measures: list[str] | None) -> StartTasks:
        """For a batch that computes these measures. Call it outside any transaction."""
        self.start()
        queue = self._route(measures)

        def start(session: Session, batch: BatchRow, cached: Collection[int]) -> list[str]:
            return self._enqueue(session, queue, start_tasks(session, batch, cached))

        return start

    def _route(self, measures: list[str] | None) -> str:
        with self._database.reading() as session:
            workers = live_workers(session, self._settings.worker_timeout_s)
        queue = queue_for(measures, [set(w.provides) for w in workers] or [self._provides])
        self._register(queue, max((w.processes for w in workers), default=self._settings.processes))
        return queue

    def _register(self, queue: str, processes: int) -> None:
        from dbos import DBOS

        # DBOS keeps one limit for all of a queue's workers, so it suits the largest. Twice its
        # processes, so that none idles while a finished job is being stored.
        DBOS.register_queue(
            queue,
            worker_concurrency=2 * processes,
            polling_interval_sec=_POLL_S,
            on_conflict="always_update",
        )

    def _enqueue(self, session: Session, queue: str, jobs: list[str]) -> list[str]:
        """Queue jobs in the transaction that stores their tasks, so both happen or neither."""
        assert self._client, "the queue has been started"
        for position, job in enumerate(jobs, start=1):
            self._client.enqueue_in_transaction(
                session,
                {
                    "workflow_name": _WORKFLOW,
                    "workflow_id": job,
                    "queue_name": queue,
                    "app_version": _APPLICATION_VERSION,
                    # Every batch's first job goes before any batch's hundredth.
                    "priority": position,
                },
                job,
            )
        return jobs

    def _wake(self) -> None:
        from dbos import DBOS

        if not self._runner.stopping.is_set():
            for queue in self._queues:
                DBOS.wake_queue(queue)

    def _launch(self) -> "DBOSClient":
        from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer

        # Unless it finds a handler, DBOS adds one that bypasses the program's own.
        fallback = None if logging.root.handlers else logging.lastResort
        logging.getLogger("dbos").handlers = [fallback or logging.NullHandler()]
        serializer = DBOSPortableJSONSerializer()
        DBOS(
            config={
                "name": _APPLICATION,
                "application_version": _APPLICATION_VERSION,
                "executor_id": self._id,
                "system_database_engine": self._database.engine,
                "serializer": serializer,
                "use_listen_notify": False,
                # Nothing waits for notifications, but shutting down waits for this.
                "notification_listener_polling_interval_sec": 0.1,
                "log_level": "WARNING",
            }
        )

        @DBOS.workflow(name=_WORKFLOW, max_recovery_attempts=_MOST_TAKEOVERS)
        def score_job(job_id: str) -> None:
            self._running.add(job_id)
            try:
                if job_id.startswith(_SUSPECT):
                    # One at a time, so that those which only waited here are not blamed too.
                    with self._suspects_turn:
                        DBOS.set_event(_BEGAN, True)
                        self._runner.run(job_id)
                else:
                    self._runner.run(job_id)
            finally:
                self._running.discard(job_id)
            self._wake()

        DBOS.listen_queues(self._queues)
        DBOS.launch()
        return DBOSClient(
            system_database_engine=self._database.engine,
            serializer=serializer,
            application_name=_APPLICATION,
            retry_connection_errors=False,
        )

    def _beat(self) -> None:
        if self._queues:
            with self._database.writing(out_of_turn=True) as session:
                beat(session, self._id, self._provides, self._settings.processes)

    def _keep_sweeping(self) -> None:
        interval = self._settings.worker_timeout_s / _SWEEPS_IN_A_TIMEOUT
        while not self._runner.stopping.is_set():
            try:
                self._beat()
                with self._database.reading() as session:
                    workers = live_workers(session, self._settings.worker_timeout_s)
                self._take_over_from_the_dead()
                self._adopt_unheard_queues(workers)
                self._adopt_local_jobs()
                self._clear_ended_workflows()
            except Exception:
                # Whatever failed, a process that stops sweeping is taken for dead.
                logger.exception("A sweep of the job queue failed.")
            self._runner.stopping.wait(interval)

    def _take_over_from_the_dead(self) -> None:
        from dbos import DBOS

        claimed = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
        with self._database.reading() as session:
            live = {worker.id for worker in live_workers(session, self._settings.worker_timeout_s)}
            silent = silent_workers(session, self._settings.worker_timeout_s)
            dead = ({w.executor_id for w in claimed if w.executor_id} | silent) - live - {self._id}
            if dead:
                release_locks_of(session, dead)
        if dead:
            taken = DBOS.recover_workflows(sorted(dead))
            logger.warning("Took over %d jobs from %d dead workers.", len(taken), len(dead))
            with self._database.writing(out_of_turn=True) as session:
                forget_workers(session, dead)

    def _adopt_unheard_queues(self, workers: Sequence[Worker]) -> None:
        """Take the jobs that it can do from queues with no worker, as after an upgrade."""
        from dbos import DBOS

        heard = {queue for worker in workers for queue in queues_of(set(worker.provides))}
        for queue in {each.name for each in DBOS.list_queues()} - heard if self._queues else ():
            if needs_of(queue) <= self._provides and (
                jobs := DBOS.list_workflows(queue_name=queue, status="ENQUEUED", load_input=False)
            ):
                self._register(self._queues[-1], self._settings.processes)
                DBOS.resume_workflows([j.workflow_id for j in jobs], queue_name=self._queues[-1])

    def _adopt_local_jobs(self) -> None:
        """Queue what programs with no server have submitted."""
        with self._database.reading() as session:
            batch_ids = batches_with_local_jobs(session) if self._queues else []
        for batch_id in batch_ids:
            with suppress(NotFoundError):
                with self._database.reading() as session:
                    batch, study = find_batch(session, batch_id)
                    measures = None
                    # If a predictor has been deleted, any worker can fail the tasks.
                    with suppress(InputError):
                        measures = plan_measures(session, batch.measures).measures
                    has_references = not lacks_a_reference(session, study.name)
                queue = self._route(measures_to_route(measures, has_references=has_references))
                with self._database.writing() as session:
                    study_for_writing(session, study.name)
                    self._enqueue(session, queue, reassign_local_jobs(session, batch_id))
                self._wake()

    def _clear_ended_workflows(self) -> None:
        from dbos import DBOS

        ended = DBOS.list_workflows(
            status=_ENDED, limit=_SWEEP_AT_ONCE, load_input=False, load_output=False
        )
        if not ended:
            return
        by_id = {workflow.workflow_id: workflow for workflow in ended}
        with self._database.reading() as session:
            unfinished = unfinished_jobs(session, list(by_id))
        for job_id in unfinished:
            try:
                began_alone = _BEGAN in DBOS.get_all_events(job_id)
                with suppress(NotFoundError), self._database.writing() as session:
                    self._queue_again(session, by_id[job_id], began_alone)
            except Exception:
                # It is kept for the next sweep, and must not hold up other studies' jobs.
                logger.exception("Job %s could not be queued again.", job_id)
                del by_id[job_id]
        DBOS.delete_workflows(list(by_id))

    def _queue_again(self, session: Session, workflow: "WorkflowStatus", began_alone: bool) -> None:
        """A job that keeps breaking is split, so that only the pair to blame is failed."""
        job = load_job(session, workflow.workflow_id)
        if job is None:
            return
        _, tasks = lock_job(session, job)
        item_ids = [task.item_id for task in tasks]
        if not item_ids:
            return
        if workflow.status == "SUCCESS":
            jobs = assign_jobs(session, tasks[0].batch_id, [item_ids])
        elif began_alone:
            finish_tasks(session, job, dict.fromkeys(item_ids, _BROKE_WORKERS))
            return
        else:
            singles = [[item_id] for item_id in item_ids]
            jobs = assign_jobs(session, tasks[0].batch_id, singles, prefix=_SUSPECT)
        self._enqueue(session, str(workflow.queue_name), jobs)
