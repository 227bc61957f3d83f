"""The one way to score pairs in child processes: for a post, a job and `score_many`."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable

from earbench.audio.decode import Limits
from earbench.errors import EarbenchError, InputError, LimitError, NotFoundError
from earbench.execution.child_scoring import Finished, Planned, Progress, Started, score_in_child
from earbench.execution.memory import MemoryNeededError
from earbench.execution.pairs import Known, Locate, PairInput, PairReader, PairScores
from earbench.execution.pool import Lease, Pool
from earbench.execution.process import ChildLostError, ChildProcess
from earbench.scoring.catalogue import catalogue
from earbench.scoring.records import Score

_TRIES = 3

OnScore = Callable[[str, Score, float], None]
"""Is told of each computed score: its measure, the score, and the seconds that it took."""

logger = logging.getLogger(__name__)


def score_pairs(
    pairs: Iterable[tuple[PairInput, Known | None]],
    measures: list[str] | None,
    *,
    pool: Pool,
    locate: Locate,
    limits: Limits,
    urgent: bool = False,
    on_score: OnScore | None = None,
) -> Generator[PairScores | EarbenchError, None, None]:
    """For each pair, its scores, or why it cannot be read. Only what is not known is computed.

    One child does them all in turn. A measure that hangs, or keeps crashing, fails alone.
    """
    with pool.lease(urgent=urgent) as lease:
        for pair, known in pairs:
            if known and not known.missing:
                yield known.cached
                continue
            try:
                reader = PairReader.of(pair, locate, limits)
            except NotFoundError as lost_audio:
                yield lost_audio
                continue
            # The caller of an urgent request is waiting, and can ask again.
            scoring = _Scoring(reader, measures, known, 1 if urgent else _TRIES, on_score)
            result = scoring.run(lease)
            lease.release_memory()
            yield result


class _Scoring:
    """One pair, through as many children as it takes."""

    _child: ChildProcess
    _reference_rate: int | None

    def __init__(
        self,
        reader: PairReader,
        measures: list[str] | None,
        known: Known | None,
        measure_tries: int,
        on_score: OnScore | None,
    ) -> None:
        self._reader = reader
        self._asked = measures
        # Only the child can say what a panel comes to, once it has read the pair.
        self._wanted = known.wanted if known else None
        self._scores = dict(known.cached.scores) if known else {}
        self._measure_tries = measure_tries
        self._on_score = on_score
        self._running: str | None = None
        self._started_at = 0.0

    def run(self, lease: Lease) -> PairScores | EarbenchError:
        names = self._reader.pair.names
        losses: Counter[str | None] = Counter()
        while True:
            self._child, self._running = lease.child(), None
            left = self._asked
            if self._wanted is not None:
                left = [name for name in self._wanted if name not in self._scores]
            try:
                diagnostics, warnings = self._child.call(
                    score_in_child, self._reader, left, on_progress=self._update
                )
            except MemoryNeededError as need:
                try:
                    lease.wait_for_memory(need)
                except LimitError as too_large:
                    return too_large
            except ChildLostError as lost:
                lease.pool.raise_if_closed()
                losses[self._running] += 1
                if self._running:
                    self._blame(self._running, lost, losses[self._running])
                elif losses[None] == _TRIES:
                    return InputError(f"{names} cannot be analysed. {lost}", code=lost.code)
            except EarbenchError as unreadable:
                return unreadable
            except Exception as bug:
                logger.exception("%s could not be analysed.", names)
                cause = f"earbench failed on {names} with {type(bug).__name__}."
                return EarbenchError(cause, code="internal_error")
            else:
                scores = {name: self._scores[name] for name in self._wanted or ()}
                return PairScores(self._reference_rate, diagnostics, warnings, scores)

    def _blame(self, measure: str, lost: ChildLostError, losses: int) -> None:
        if losses == self._measure_tries or lost.code == "timeout":
            score = catalogue()[measure].failed(self._reader.pair.options, lost.code, str(lost))
            self._update(Finished(measure, score))

    def _update(self, progress: Progress) -> None:
        match progress:
            case Planned(reference_rate, seconds, measures):
                self._reference_rate = reference_rate
                self._wanted = self._wanted or measures
                # No measure is slower than real time.
                self._child.timeout_s += seconds
            case Started(measure):
                self._running, self._started_at = measure, time.perf_counter()
            case Finished(measure, score):
                self._running, self._scores[measure] = None, score
                if self._on_score:
                    self._on_score(measure, score, time.perf_counter() - self._started_at)
