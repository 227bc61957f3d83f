"""The conditions that listeners tell apart and a measure ranks the wrong way."""

from collections.abc import Iterator, Mapping

from pydantic import Field

from earbench.stats.correlation import pearson
from earbench.stats.pairs import Ranking, rank_conditions
from earbench.stats.points import Points
from earbench.study.analyses.base import (
    Analysis,
    MeasuresQuery,
    chosen_measures,
    heading,
)
from earbench.study.view import View
from earbench.tables.results import row_of
from earbench.tables.writers import ResultTable, Row

MAX_WRONG_PAIRS = 200


class WrongPairs(Analysis):
    measures: dict[str, Ranking | None] = Field(description="Null without two rated conditions.")

    def tables(self) -> list[ResultTable]:
        rows, counts = list(wrong_pair_rows(self.measures)), wrong_counts(self.measures)
        return [self.table("conditions ranked the wrong way", rows, *counts)]


def wrong_pairs(view: View, query: MeasuresQuery) -> WrongPairs:
    view = view.without_controls()

    def rank(name: str) -> Ranking | None:
        points = Points.of([view.scores(name)], view.ratings, view.conditions)
        if points.obstacle("item", needed=2):
            return None
        (x,), rising = points.scores, view.study.score(name).higher_is_better
        if rising is None:
            rising = pearson(x, points.ratings.mos) >= 0
        return rank_conditions(
            x, points.ratings, points.conditions, higher_is_better=rising, listed=MAX_WRONG_PAIRS
        )

    ranked = {name: rank(name) for name in chosen_measures(view, query.measures)}
    return WrongPairs(**heading(view), measures=ranked)


def wrong_pair_rows(
    rankings: Mapping[str, Ranking | None], most: int | None = None
) -> Iterator[Row]:
    for name, ranking in rankings.items():
        for pair in ranking.pairs[:most] if ranking else ():
            yield {"measure": name} | row_of(pair)


def wrong_counts(rankings: Mapping[str, Ranking | None]) -> Iterator[str]:
    for name, ranking in rankings.items():
        if ranking:
            pairs = "sampled pairs" if ranking.sampled else "pairs"
            yield f"{name} has {ranking.wrong:,} of {ranking.told_apart:,} {pairs} wrong."
