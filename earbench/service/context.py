"""The parts that one process of the service runs on."""

from functools import partial

from earbench.audio.decode import Limits
from earbench.db.audio import note_damage
from earbench.db.database import Database
from earbench.db.migrate import migrate
from earbench.db.store import AudioStore
from earbench.execution.pool import Pool
from earbench.service.jobs.own_batches import OwnBatches
from earbench.service.jobs.queue import JobQueue
from earbench.service.jobs.runner import JobRunner
from earbench.service.metrics import Metrics
from earbench.service.scorer import Scorer
from earbench.service.study_work import StudyWork
from earbench.settings import Settings


class Service:
    def __init__(self, settings: Settings, *, is_private: bool = False) -> None:
        self.settings = settings
        self.database = Database(settings.database())
        migrate(self.database)
        self.store = AudioStore(settings.storage(), partial(note_damage, self.database))
        self.metrics = Metrics()
        self.limits = Limits(settings.max_audio_bytes, settings.max_audio_seconds)
        size, waiting = settings.processes, settings.max_waiting_posts
        self.pool = Pool(
            size,
            timeout_s=settings.measure_timeout_s,
            most_waiting=waiting,
            memory_bytes=settings.max_memory_bytes,
        )
        self._study_work = StudyWork(settings, self.database, is_private=is_private)
        self.run = self._study_work.run
        self.scorer = Scorer(self.database, self.pool, self.limits, self.metrics)
        runner = JobRunner(self.database, self.store, self.scorer)
        self.jobs = (OwnBatches if is_private else JobQueue)(settings, self.database, runner)

    def close(self) -> None:
        self.jobs.stop()
        self.pool.close()
        self._study_work.close()
        self.database.close()
