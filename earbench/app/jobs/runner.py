"""Runs one job: a few pairs of a batch. Running a job twice changes nothing."""

import logging
import threading
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from earbench.app.problems import OUTAGES
from earbench.app.scorer import TRIES, Scorer
from earbench.app.workers.pool import Pool
from earbench.db.batches import Job, finish_tasks, load_job
from earbench.db.database import Database
from earbench.db.pairs import Outcome, PairInput, recall, remember
from earbench.db.predictors import plan_measures
from earbench.db.store import AudioStore, LostAudioError
from earbench.errors import EarbenchError, InputError, NotFoundError, UnavailableError
from earbench.scoring.records import Failure

_PAUSE_AFTER_OUTAGE_S = 2

logger = logging.getLogger(__name__)


class JobRunner:
    def __init__(self, database: Database, store: AudioStore, pool: Pool, scorer: Scorer) -> None:
        self.stopping = threading.Event()
        self.pool = pool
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
            try:
                results, computed = self._score(job)
            except InputError as error:
                # A predictor has been deleted, or this machine does not know a measure.
                results, computed = dict.fromkeys(job.pairs, _failure(error)), []
            with self._database.writing() as session:
                finish_tasks(session, job, results)
                remember(session, computed)
        except NotFoundError:
            logger.info("Job %s ended after its study was deleted.", job_id)
        except (*OUTAGES, UnavailableError) as error:
            logger.warning("Job %s was interrupted: %s", job_id, error)
            self.stopping.wait(_PAUSE_AFTER_OUTAGE_S)

    def _score(
        self, job: Job
    ) -> tuple[dict[int, Outcome | Failure], list[tuple[PairInput, Outcome]]]:
        """Each item's result, and the outcomes that the cache did not have."""
        with self._database.reading() as session:
            plan = plan_measures(session, job.measures)
            cache = recall(session, list(job.pairs.values()), plan.measures)
        results: dict[int, Outcome | Failure] = {}
        computed = []
        with (
            TemporaryDirectory(prefix="earbench-") as scratch,
            self.pool.lease(urgent=False) as lease,
        ):
            locate = partial(self._store.local_path, scratch=Path(scratch))
            for (item_id, pair), known in zip(job.pairs.items(), cache, strict=True):
                if self.stopping.is_set():
                    break
                try:
                    outcome = self._scorer.score(
                        pair, plan.measures, known, lease=lease, locate=locate, measure_tries=TRIES
                    )
                except (InputError, LostAudioError) as error:
                    results[item_id] = _failure(error)
                    continue
                results[item_id] = replace(outcome, scores=plan.complete(outcome.scores))
                if known is None or known.missing:
                    computed.append((pair, outcome))
        return results, computed


def _failure(error: EarbenchError) -> Failure:
    return Failure(code=error.code, message=str(error))
