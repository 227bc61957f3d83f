"""Scores pairs for a post or a job: from the cache where it can, and with predictors on top."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from earbench.audio.decode import Limits
from earbench.db.cached_scores import recall
from earbench.db.database import Database
from earbench.errors import EarbenchError, UnavailableError
from earbench.execution.pairs import Locate, PairInput, PairScores
from earbench.execution.pool import Pool
from earbench.execution.scoring import score_pairs
from earbench.service.measures import MeasurePlan
from earbench.service.metrics import Metrics


@dataclass(frozen=True)
class Scored:
    results: list[PairScores | EarbenchError] = field(default_factory=list)
    computed: list[tuple[PairInput, PairScores]] = field(default_factory=list)
    """What the cache lacked. The caller remembers it, in the transaction that stores the rest."""


@dataclass(frozen=True)
class Scorer:
    database: Database
    pool: Pool
    limits: Limits
    metrics: Metrics

    def score(
        self,
        pairs: Sequence[PairInput],
        plan: MeasurePlan,
        locate: Locate,
        *,
        urgent: bool = False,
        until: threading.Event | None = None,
    ) -> Scored:
        """Once `until` is set, the pairs that have not been begun get no result."""
        with self.database.reading() as session:
            work = list(zip(pairs, recall(session, pairs, plan.measures), strict=True))
        results = score_pairs(
            (each for each in work if not (until and until.is_set())),
            plan.measures,
            pool=self.pool,
            locate=locate,
            limits=self.limits,
            urgent=urgent,
            on_score=self.metrics.count_score,
        )
        scored = Scored()
        with closing(results):
            for (pair, known), result in zip(work, _until_closed(results, until), strict=False):
                if isinstance(result, PairScores):
                    if known is None or known.missing:
                        scored.computed.append((pair, result))
                    result = replace(result, scores=plan.complete(result.scores))
                scored.results.append(result)
        return scored


def _until_closed(
    results: Iterator[PairScores | EarbenchError], stopping: threading.Event | None
) -> Iterator[PairScores | EarbenchError]:
    """On a shutdown only the current pair is lost. Earlier results are kept."""
    try:
        yield from results
    except UnavailableError:
        if not (stopping and stopping.is_set()):
            raise
