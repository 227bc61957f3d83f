"""The parts that one process of the service runs on."""

import threading
from functools import partial
from typing import TYPE_CHECKING

from earbench.db.audio import note_damage
from earbench.db.database import Database
from earbench.db.migrate import migrate
from earbench.db.store import AudioStore
from earbench.execution.pool import Pool
from earbench.service.metrics import Metrics
from earbench.service.study_work import StudyWork
from earbench.settings import Settings

if TYPE_CHECKING:
    from earbench.audio.decode import Limits
    from earbench.service.jobs.own_batches import OwnBatches
    from earbench.service.jobs.queue import JobQueue
    from earbench.service.scorer import Scorer


class Service:
    def __init__(self, settings: Settings, *, is_private: bool = False) -> None:
        self.settings = settings
        self.database = Database(settings.database())
        migrate(self.database)
        self.store = AudioStore(settings.storage(), partial(note_damage, self.database))
        self.metrics = Metrics()
        size, waiting = settings.processes, settings.max_waiting_posts
        self.pool = Pool(
            size,
            timeout_s=settings.measure_timeout_s,
            most_waiting=waiting,
            memory_bytes=settings.max_memory_bytes,
        )
        self._study_work = StudyWork(settings, self.database, is_private=is_private)
        self.run = self._study_work.run
        self._is_private = is_private
        self._scoring: tuple[Scorer, OwnBatches | JobQueue] | None = None
        self._making_scoring = threading.Lock()

    @property
    def limits(self) -> "Limits":
        return self.scorer.limits

    @property
    def scorer(self) -> "Scorer":
        return self._scorer_and_jobs()[0]

    @property
    def jobs(self) -> "OwnBatches | JobQueue":
        return self._scorer_and_jobs()[1]

    def expect_batch(self) -> None:
        """A command's children start while its files are stored. A server keeps its own warm."""
        if self._is_private and self.settings.run_batches:
            self.pool.start_early()

    def close(self) -> None:
        if self._scoring:
            self.jobs.stop()
        self.pool.close()
        self._study_work.close()
        self.database.close()

    def _scorer_and_jobs(self) -> "tuple[Scorer, OwnBatches | JobQueue]":
        """Made on first use, since they load slowly and most commands score nothing."""
        from earbench.audio.decode import Limits
        from earbench.service.jobs.own_batches import OwnBatches
        from earbench.service.jobs.queue import JobQueue
        from earbench.service.jobs.runner import JobRunner
        from earbench.service.scorer import Scorer

        with self._making_scoring:
            if self._scoring is None:
                limits = Limits(self.settings.max_audio_bytes, self.settings.max_audio_seconds)
                scorer = Scorer(self.database, self.pool, limits, self.metrics)
                runner = JobRunner(self.database, self.store, scorer)
                kind = OwnBatches if self._is_private else JobQueue
                self._scoring = scorer, kind(self.settings, self.database, runner)
            return self._scoring
