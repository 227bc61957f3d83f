"""The points of a scatter plot: items, or conditions, that have both scores and a rating."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from earbench.stats import correlation
from earbench.stats.groups import Groups
from earbench.stats.inference import Folds, as_labels, clusters_of
from earbench.stats.labels import Floats, Indices, Labels, Names, renumber
from earbench.stats.mapping import FITTED_PARAMETERS
from earbench.stats.options import Level, MappingKind
from earbench.stats.ratings import Ratings
from earbench.stats.records import as_column
from earbench.stats.talker_effects import TalkerEffects

MIN_POINTS = 3


@dataclass(frozen=True)
class Points:
    """`rows` says which of the caller's items each point is, or begins with."""

    scores: list[Floats]
    ratings: Ratings
    conditions: Labels
    talkers: Labels
    rows: Indices
    left_out: int

    @classmethod
    def of(
        cls,
        scores: list[ArrayLike],
        mos: ArrayLike | Ratings,
        conditions: Names | None,
        talkers: Names | None = None,
    ) -> "Points":
        ratings = Ratings.of(mos)
        columns = [as_column(column, "scores", len(ratings)) for column in scores]
        labels = as_labels(conditions, "conditions", len(ratings))
        complete = np.flatnonzero(~np.isnan([ratings.mos, *columns]).any(axis=0))
        voices = as_labels(talkers, "talkers", len(ratings))
        return cls(columns, ratings, labels, voices, np.arange(len(ratings)), 0).take(complete)

    @property
    def clusters(self) -> Groups:
        return _clusters_and_folds(self.conditions)[0]

    @property
    def folds(self) -> Folds:
        return _clusters_and_folds(self.conditions)[1]

    @property
    def talker_effects(self) -> TalkerEffects | None:
        return _talker_effects(self.talkers, self.conditions)

    def take(self, kept: Indices) -> "Points":
        if len(kept) == len(self.rows):
            return self
        return Points(
            [column[kept] for column in self.scores],
            self.ratings.take(kept),
            self.conditions.take(kept),
            self.talkers.take(kept),
            self.rows[kept],
            self.left_out + len(self.rows) - len(kept),
        )

    def at(self, level: Level) -> "Points":
        """A condition's score and MOS are plain means over the same items.

        An item with no condition stands for itself.
        """
        if level == "item" or not len(self.rows):
            return self
        codes = renumber(self.conditions.or_own_row())
        groups = Labels.numbered(codes)
        first = groups.first_rows()
        return Points(
            [groups.mean(column) for column in self.scores],
            self.ratings.pool(groups),
            self.conditions.take(first),
            Labels.repeat("", len(first)),
            self.rows[first],
            self.left_out,
        )

    def obstacle(self, level: Level, needed: int = MIN_POINTS) -> str | None:
        """Why these points have no correlation, if they have none."""
        if len(self.rows) < needed:
            return f"needs {needed} {level}s with a score and a rating, and has {len(self.rows)}"
        if any(map(correlation.is_constant, self.scores)):
            return f"every {level} has the same score"
        if correlation.is_constant(self.ratings.mos):
            return f"every {level} has the same rating"
        return None

    def obstacle_to_mapping(
        self, level: Level, mapping: MappingKind, same_scale: bool | None
    ) -> str | None:
        """Why the scores cannot be taken as predictions of the MOS, if they cannot."""
        if len(self.rows) <= FITTED_PARAMETERS[mapping]:
            return f"a {mapping} mapping needs {FITTED_PARAMETERS[mapping] + 1} {level}s"
        if mapping == "none" and same_scale is False:
            return "errors need a mapping, since the scores are not on the listeners' scale"
        return None


# These are the same for every measure that has all its scores, so the last answers are kept.
@lru_cache(maxsize=2)
def _clusters_and_folds(conditions: Labels) -> tuple[Groups, Folds]:
    clusters = clusters_of(conditions)
    return Groups.of(clusters), Folds.deal(clusters)


_talker_effects = lru_cache(maxsize=2)(TalkerEffects.of)
