"""Scores a baseline again when it lacks a gated measure, or has an older version of it.

The new scores go to the score cache and not into the study, which keeps what it was given.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import TypeVar

import numpy as np

from earbench.db.cached_scores import recall, remember
from earbench.db.database import Database, in_lists
from earbench.db.study_values import StudyParts
from earbench.errors import NotFoundError, UnavailableError
from earbench.execution.pairs import PairInput, PairScores, is_reusable
from earbench.gate.history import Member
from earbench.gate.outdated import outdated_scores, pair_at, with_results
from earbench.gate.policy import Policy
from earbench.scratch import scratch_folder
from earbench.service.context import Service
from earbench.service.measures import MeasurePlan
from earbench.service.studies import load_study
from earbench.stats.labels import Mask
from earbench.study.study import Study

T = TypeVar("T")

# A proxy may cut a longer request short. The next one goes on where this one stopped.
_LONGEST_WAIT_S = 20
_PAIRS_AT_A_TIME = 8

Wanted = dict[str, set[PairInput]]
"""By measure, the pairs whose scores the cache lacks."""


class GateStudies:
    """Reads studies for the gate, with cached scores in place of outdated ones."""

    def __init__(self, database: Database) -> None:
        self.database = database
        # A walk along a series needs a run, its baseline and the accepted run again and again.
        self.load = lru_cache(4)(self._load)
        self.wanted: Wanted = defaultdict(set)

        self.misses = 0
        """How many scores were missing. A verdict that lacked one must not be cached."""

    def _load(self, study: Member) -> Study:
        try:
            return load_study(self.database, study.name, StudyParts(pairs=True, events=True))
        except NotFoundError:
            message = f"{study.name} was deleted during the comparison."
            raise UnavailableError(message, code="changed") from None

    def load_alike(self, study: Member, baseline: Member, policy: Policy) -> tuple[Study, Study]:
        ours, theirs = self.load(study), self.load(baseline)
        outdated = outdated_scores(ours, theirs, policy)
        return self._updated(ours, outdated.candidate), self._updated(theirs, outdated.baseline)

    def _updated(self, study: Study, outdated: Mapping[str, Mask]) -> Study:
        for measure, mask in outdated.items():
            results: dict[int, PairScores] = {}
            for rows in in_lists(np.flatnonzero(mask).tolist()):
                pairs = [pair_at(study, row) for row in rows]
                with self.database.reading() as session:
                    recalled = recall(session, pairs, [measure])
                for row, pair, known in zip(rows, pairs, recalled, strict=True):
                    if known and not known.missing:
                        results[row] = known.cached
                    else:
                        self.wanted[measure].add(pair)
                        self.misses += 1
            if results:
                study = with_results(study, measure, results)
        return study


def run_with_rescoring(
    service: Service, work: Callable[..., T], *arguments: object, is_large: bool
) -> tuple[T, int]:
    """`work(GateStudies, *arguments)`, and how many scores there was no time to make for it."""
    deadline = time.monotonic() + _LONGEST_WAIT_S
    failed: Wanted = defaultdict(set)
    while True:
        result, wanted = service.run(_noting_what_is_wanted, work, *arguments, is_large=is_large)
        due = {measure: [*pairs - failed[measure]] for measure, pairs in wanted.items()}
        left = sum(map(len, due.values()))
        if not left:
            return result, 0
        has_scored = False
        for measure, pairs in due.items():
            pairs.sort(key=lambda pair: pair.reference or "")
            for start in range(0, len(pairs), _PAIRS_AT_A_TIME):
                # Each request scores at least one pair, or a client would ask again for ever.
                if has_scored and time.monotonic() > deadline:
                    return result, left
                some = pairs[start : start + _PAIRS_AT_A_TIME]
                unscored = _score(service, some, measure)
                failed[measure].update(unscored)
                has_scored |= len(unscored) < len(some)
                left -= len(some)


def _noting_what_is_wanted(
    database: Database, work: Callable[..., T], *arguments: object
) -> tuple[T, Wanted]:
    studies = GateStudies(database)
    return work(studies, *arguments), studies.wanted


def _score(service: Service, pairs: Sequence[PairInput], measure: str) -> list[PairInput]:
    """Returns those that could not be scored, as when their audio is lost."""
    with scratch_folder() as scratch:
        locate = partial(service.store.local_path, scratch=scratch)
        scored = service.scorer.score(pairs, MeasurePlan([measure], [measure], []), locate)
    with service.database.writing() as session:
        remember(session, scored.computed)
    return [
        pair
        for pair, result in zip(pairs, scored.results, strict=True)
        if not (isinstance(result, PairScores) and is_reusable(result.scores[measure]))
    ]
