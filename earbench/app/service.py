"""The parts that one process of the service runs on."""

from functools import partial

from earbench.app.jobs.queue import JobQueue
from earbench.app.jobs.runner import JobRunner
from earbench.app.metrics import Metrics
from earbench.app.scorer import Scorer
from earbench.app.workers.pool import Pool
from earbench.audio.decode import Limits
from earbench.db.audio import note_damage
from earbench.db.database import Database
from earbench.db.migrate import migrate
from earbench.db.store import AudioStore
from earbench.settings import Settings


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings.database())
        migrate(self.database)
        self.store = AudioStore(settings.storage(), partial(note_damage, self.database))
        self.metrics = Metrics()
        self.pool = Pool(
            settings.processes,
            timeout_s=settings.measure_timeout_s,
            most_waiting=settings.max_waiting_posts,
        )
        limits = Limits(max_bytes=settings.max_audio_bytes, max_seconds=settings.max_audio_seconds)
        self.scorer = Scorer(self.pool, limits, self.metrics)
        runner = JobRunner(self.database, self.store, self.pool, self.scorer)
        self.jobs = JobQueue(settings, self.database, runner)

    def close(self) -> None:
        self.jobs.stop()
        self.pool.close()
        self.database.close()
