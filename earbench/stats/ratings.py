"""Items' mean opinion scores with what is known of their precision, and ways to pool them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from earbench.stats.correlation import Ranks, standardised
from earbench.stats.inference import t_critical
from earbench.stats.labels import Floats, Indices, Labels, Mask
from earbench.stats.records import as_column

NORMAL_CRITICAL = 1.959963984540054  # At 1 - ALPHA / 2.


@dataclass(frozen=True, eq=False)
class Ratings:
    """One entry an item, NaN where unknown. `std` is of the votes, over n - 1."""

    mos: Floats
    std: Floats
    votes: Floats
    ci95: Floats

    @classmethod
    def of(
        cls,
        mos: "ArrayLike | Ratings",
        *,
        std: ArrayLike | None = None,
        votes: ArrayLike | None = None,
        ci95: ArrayLike | None = None,
    ) -> "Ratings":
        """Where `ci95` is not given, it is Student's, from `std` and `votes`."""
        if isinstance(mos, Ratings):
            return mos
        means = as_column(mos, "mos")
        spread, count = as_column(std, "std", len(means)), as_column(votes, "votes", len(means))
        count[count < 1] = np.nan
        given = as_column(ci95, "ci95", len(means))
        derived = t_critical(count - 1) * spread / np.sqrt(count)
        return cls(means, spread, count, np.where(np.isnan(given), derived, given))

    @classmethod
    def from_votes(cls, values: Floats, items: Labels) -> "Ratings":
        count, mos = items.count(), items.mean(values)
        squares = items.sum((values - mos[items.codes]) ** 2)
        std = np.sqrt(squares / np.where(count > 1, count - 1, np.nan))
        return cls.of(mos, std=std, votes=count)

    def __len__(self) -> int:
        return len(self.mos)

    def take(self, rows: Indices | Mask) -> "Ratings":
        return Ratings(*(column[rows] for column in self._columns))

    def followed_by(self, other: "Ratings") -> "Ratings":
        return Ratings(*np.concatenate([self._columns, other._columns], axis=1))

    def scatter(self, places: Indices, size: int) -> "Ratings":
        """These entries at `places` among `size` that are otherwise unknown."""
        columns = np.full((len(self._columns), size), np.nan)
        columns[:, places] = self._columns
        return Ratings(*columns)

    @property
    def _columns(self) -> tuple[Floats, ...]:
        return self.mos, self.std, self.votes, self.ci95

    @cached_property
    def standard_error(self) -> Floats:
        from_votes = self.std / np.sqrt(self.votes)
        return np.where(np.isnan(from_votes), self.ci95 / NORMAL_CRITICAL, from_votes)

    @cached_property
    def df(self) -> Floats:
        """Of the standard error."""
        return np.where(self.votes > 1, self.votes - 1, np.inf)

    @cached_property
    def standard(self) -> Floats:
        return standardised(self.mos)

    @cached_property
    def ranks(self) -> Ranks:
        return Ranks(self.mos)

    def pool(self, groups: Labels, *, by_votes: bool = False) -> "Ratings":
        """Each group's rating, with P.1401's interval over all of its votes.

        Entries count equally, or `by_votes` wherever all of a group's counts are known.
        """
        size, votes = groups.count(), groups.sum(self.votes)
        with np.errstate(invalid="ignore", divide="ignore"):
            of_all_votes = groups.sum(self.votes * self.mos) / votes
            mos = groups.mean(self.mos)
            if by_votes:
                mos = np.where(np.isnan(of_all_votes), mos, of_all_votes)
            within = np.where(self.votes == 1, 0, (self.votes - 1) * self.std**2)
            between = self.votes * (self.mos - of_all_votes[groups.codes]) ** 2
            std = np.sqrt(groups.sum(within + between) / (votes - 1))
            combined = np.sqrt(groups.sum(self.ci95**2)) / size
        alone = size == 1
        return Ratings.of(
            np.where(alone, groups.sum(self.mos), mos),
            std=np.where(alone, groups.sum(self.std), std),
            votes=votes,
            ci95=np.where(alone | np.isnan(std), combined, np.nan),
        )
