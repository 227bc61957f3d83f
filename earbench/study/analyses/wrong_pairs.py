"""The conditions that listeners tell apart and a measure ranks the wrong way."""

from collections.abc import Iterator, Mapping

from pydantic import Field

from earbench.stats.pairs import Ranking, rank_items
from earbench.stats.points import Points
from earbench.study.analyses.base import (
    Analysis,
    MeasuresQuery,
    chosen_measures,
    heading,
)
from earbench.study.view import View
from earbench.tables.directions import unknown_direction_note
from earbench.tables.results import row_of
from earbench.tables.writers import ResultTable, Row

MAX_WRONG_PAIRS = 200


class WrongPairs(Analysis):
    measures: dict[str, Ranking | None] = Field(description="Null if it could not be checked.")

    def tables(self) -> list[ResultTable]:
        rows, counts = list(wrong_pair_rows(self.measures)), wrong_counts(self.measures)
        return [self.table("conditions ranked the wrong way", rows, *counts)]


def wrong_pairs(view: View, query: MeasuresQuery) -> WrongPairs:
    view, names = view.without_controls(), chosen_measures(view, query.measures)
    directions = {name: view.study.score(name).higher_is_better for name in names}

    def rank(name: str) -> Ranking | None:
        points = Points.of([view.scores(name)], view.ratings, view.conditions)
        return rank_items(points, directions[name], MAX_WRONG_PAIRS)

    notes = unknown_direction_note([name for name in directions if directions[name] is None])
    method = "listeners tell conditions apart when their MOS differ by two standard errors"
    ranked = {name: rank(name) for name in directions}
    return WrongPairs(**heading(view, *notes, method=method), measures=ranked)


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
    if unchecked := [name for name, ranking in rankings.items() if not ranking]:
        yield (
            f"The order was not checked for {', '.join(unchecked)}. That needs a known direction "
            "and two scored conditions, each with votes, an interval or several items."
        )
