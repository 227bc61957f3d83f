"""The parts that one process of the service runs on."""

from collections.abc import Callable
from functools import cache, partial
from typing import TypeVar, cast

from earbench.audio.decode import Limits
from earbench.db.audio import note_damage
from earbench.db.database import Database
from earbench.db.migrate import migrate
from earbench.db.store import AudioStore
from earbench.execution.pool import Pool
from earbench.service.jobs.queue import JobQueue
from earbench.service.jobs.runner import JobRunner
from earbench.service.metrics import Metrics
from earbench.service.scorer import Scorer
from earbench.settings import Settings

T = TypeVar("T")

_LONGEST_WORK_S = 3600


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
        # Apart from the scoring processes, so that neither kind of work waits for the other.
        self._study_pool = Pool(size, timeout_s=_LONGEST_WORK_S, most_waiting=waiting)
        self.scorer = Scorer(self.database, self.pool, self.limits, self.metrics)
        runner = JobRunner(self.database, self.store, self.scorer)
        self.jobs = JobQueue(settings, self.database, runner, is_private=is_private)

    def run(self, work: Callable[..., T], *arguments: object, is_large: bool) -> T:
        """`work(database, *arguments)`, in a child process if it would hold up other requests."""
        if is_large:
            url = self.settings.database()
            return cast(T, self._study_pool.call(_in_child, url, work, *arguments))
        return work(self.database, *arguments)

    def close(self) -> None:
        self.jobs.stop()
        self.pool.close()
        self._study_pool.close()
        self.database.close()


_connect = cache(Database)


def _in_child(url: str, work: Callable[..., T], *arguments: object) -> T:
    return work(_connect(url), *arguments)
