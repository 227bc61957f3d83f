"""Runs one job: a few pairs of a batch. Running a job twice changes nothing."""

import logging
import threading
from functools import partial

from earbench.db.batches import Job, finish_tasks, load_job
from earbench.db.cached_scores import remember
from earbench.db.database import Database
from earbench.db.outages import OUTAGES
from earbench.db.store import AudioStore
from earbench.errors import InputError, NotFoundError, UnavailableError
from earbench.execution.pairs import PairScores
from earbench.scoring.records import Failure
from earbench.scratch import scratch_folder
from earbench.service.measures import plan_measures
from earbench.service.scorer import Scored, Scorer

_PAUSE_AFTER_OUTAGE_S = 2

logger = logging.getLogger(__name__)


class JobRunner:
    def __init__(self, database: Database, store: AudioStore, scorer: Scorer) -> None:
        self.stopping = threading.Event()
        self.pool = scorer.pool
        self._database = database
        self._store = store
        self._scorer = scorer

    def run(self, job_id: str) -> None:
        """Tasks that are left pending, by an outage or a shutdown, are queued again later."""
        try:
            with self._database.reading() as session:
                job = load_job(session, job_id)
            if job is None:
                return
            scored = self._score(job)
            found = (r if isinstance(r, PairScores) else Failure.of(r) for r in scored.results)
            results = dict(zip(job.pairs, found, strict=False))
            with self._database.writing() as session:
                finish_tasks(session, job, results)
                remember(session, scored.computed)
        except NotFoundError:
            logger.info("Job %s ended after its study was deleted.", job_id)
        except (*OUTAGES, UnavailableError) as error:
            logger.warning("Job %s was interrupted: %s", job_id, error)
            self.stopping.wait(_PAUSE_AFTER_OUTAGE_S)

    def _score(self, job: Job) -> Scored:
        try:
            with self._database.reading() as session:
                plan = plan_measures(session, job.measures)
            with scratch_folder() as scratch:
                locate = partial(self._store.local_path, scratch=scratch)
                return self._scorer.score([*job.pairs.values()], plan, locate, until=self.stopping)
        except InputError as error:
            # A predictor has been deleted, or this machine does not know a measure.
            return Scored([error] * len(job.pairs))
