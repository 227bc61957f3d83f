"""What a measure makes of pairs that listeners do and do not tell apart (Krasula et al., 2016).

Listeners tell two things apart when their MOS differ by more than twice its standard error.
"""

from functools import lru_cache

import numpy as np

from earbench.stats.labels import Floats, Indices, Labels
from earbench.stats.points import Points
from earbench.stats.ratings import Ratings
from earbench.stats.records import Record

STANDARD_ERRORS_APART = 2
# Every pair of up to 316 things; beyond that, a fixed sample of pairs.
MAX_PAIRS = 50_000
MIN_SIMILAR_PAIRS = 10
LISTED_PAIRS = 10


class WrongPair(Record):
    """Listeners prefer `better`, yet the measure prefers `worse`."""

    better: str
    worse: str
    better_mos: float
    worse_mos: float
    better_score: float
    worse_score: float


class Ranking(Record):
    """`pairs` lists the wrong ones with the largest gaps in MOS."""

    told_apart: int
    wrong: int
    sampled: bool
    pairs: list[WrongPair]


def rank_items(
    items: Points, higher_is_better: bool | None, listed: int = LISTED_PAIRS
) -> Ranking | None:
    """As `rank_conditions`, for one measure. With no direction, no order is wrong."""
    (scores,), ratings = items.scores, items.ratings
    if higher_is_better is None or items.obstacle("item", needed=2):
        return None
    return rank_conditions(
        scores, ratings, items.conditions, higher_is_better=higher_is_better, listed=listed
    )


def rank_conditions(
    scores: Floats,
    ratings: Ratings,
    conditions: Labels,
    *,
    higher_is_better: bool,
    listed: int = LISTED_PAIRS,
) -> Ranking | None:
    """The pairs of conditions that a measure puts the wrong way round, from finite item values.

    None where fewer than two conditions have a MOS of known precision.
    """
    mos, better, worse, sampled = _told_apart(ratings, conditions)
    if np.count_nonzero(~np.isnan(mos)) < 2:
        return None
    score = conditions.mean(scores)
    lead = (score[better] - score[worse]) * (1 if higher_is_better else -1)
    wrong = np.flatnonzero(lead < 0)
    worst = wrong[np.argsort(mos[worse[wrong]] - mos[better[wrong]])[:listed]]
    return Ranking(
        told_apart=len(better),
        wrong=len(wrong),
        sampled=sampled,
        pairs=[
            WrongPair(
                better=conditions.names[first],
                worse=conditions.names[second],
                better_mos=mos[first],
                worse_mos=mos[second],
                better_score=score[first],
                worse_score=score[second],
            )
            for first, second in zip(better[worst], worse[worst], strict=True)
        ],
    )


def smallest_backed_change(scores: Floats, ratings: Ratings) -> float | None:
    """The 95th percentile of a measure's difference over pairs that listeners find alike."""
    first, second = _alike(ratings)
    if len(first) < MIN_SIMILAR_PAIRS:
        return None
    gaps, place = np.abs(scores[first] - scores[second]), 0.95 * (len(first) - 1)
    # `np.percentile` selects several ranks at once, which takes five times as long.
    rank = int(place)
    gaps.partition(rank)
    return float(gaps[rank] + (place - rank) * (gaps[rank + 1 :].min() - gaps[rank]))


# What listeners make of each pair is the same for every measure, so the last answer is kept.
@lru_cache(maxsize=1)
def _told_apart(ratings: Ratings, conditions: Labels) -> tuple[Floats, Indices, Indices, bool]:
    """Conditions' MOS, NaN where unusable; each pair's better and worse; whether sampled."""
    pooled = ratings.pool(conditions)
    # Without votes, the spread of a condition's items is all that shows its precision.
    of_items = Ratings.from_votes(ratings.mos, conditions).standard_error
    error = np.where(np.isnan(pooled.standard_error), of_items, pooled.standard_error)
    is_usable = ~np.isnan(error) & [name != "" for name in conditions.names]
    usable = np.flatnonzero(is_usable)
    first, second = (usable[side] for side in _pairs(len(usable)))
    gap = pooled.mos[first] - pooled.mos[second]
    apart = np.abs(gap) > _threshold(error, first, second)
    better, worse = np.where(gap > 0, [first, second], [second, first])[:, apart]
    sampled = len(first) < len(usable) * (len(usable) - 1) // 2
    return np.where(is_usable, pooled.mos, np.nan), better, worse, sampled


@lru_cache(maxsize=1)
def _alike(ratings: Ratings) -> tuple[Indices, Indices]:
    first, second = _pairs(len(ratings))
    gap = np.abs(ratings.mos[first] - ratings.mos[second])
    alike = gap <= _threshold(ratings.standard_error, first, second)
    return first[alike], second[alike]


def _threshold(errors: Floats, first: Indices, second: Indices) -> Floats:
    return STANDARD_ERRORS_APART * np.sqrt(errors[first] ** 2 + errors[second] ** 2)


@lru_cache(maxsize=8)
def _pairs(count: int) -> tuple[Indices, Indices]:
    """Each pair once, lower index first."""
    total = count * (count - 1) // 2
    chosen = np.arange(min(total, MAX_PAIRS))
    if total > MAX_PAIRS:
        chosen = np.sort(np.random.default_rng(0).choice(total, MAX_PAIRS, replace=False))
    second = ((1 + np.sqrt(1 + 8 * chosen)) // 2).astype(np.intp)
    return chosen - second * (second - 1) // 2, second
