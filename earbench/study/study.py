"""A study: items with their scores, diagnostics, ratings and votes."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

import numpy as np

from earbench.errors import InputError
from earbench.stats.labels import Labels
from earbench.stats.votes import RatingRows, Votes
from earbench.study.pairs import Pairs
from earbench.study.scores import ScoreColumn


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """A value, which nothing changes. Every column is in the order of `items`."""

    name: str
    items: list[str]
    conditions: Labels
    tags: dict[str, Labels]
    scores: dict[str, ScoreColumn]
    """By the name that results show: `NAME`, `NAME@imported` or `NAME@VERSION`."""

    ratings: RatingRows
    votes: Votes
    pairs: Pairs
    commit: str | None = None
    branch: str | None = None
    created_at: datetime = field(default_factory=partial(datetime.now, UTC))

    def __len__(self) -> int:
        return len(self.items)

    def labels(self, name: str) -> Labels:
        """Each item's `item`, `condition` or value of a tag."""
        if name == "condition":
            return self.conditions
        if name == "item":
            return Labels(self.items, np.arange(len(self)))
        # Tables store their headers in lower case, with underscores.
        for spelling in (name, "_".join(name.lower().split())):
            if spelling in self.tags:
                return self.tags[spelling]
        known = ", ".join(["item", "condition", *self.tags])
        raise InputError(f"Study {self.name!r} has no tag {name!r}. It has: {known}.")

    def tag(self, name: str) -> Labels:
        """Blank if no item has it."""
        return self.tags.get(name) or Labels.repeat("", len(self))

    @property
    def talkers(self) -> Labels:
        return self.tag("talker").fill(self.tag("speaker"))

    def score(self, name: str) -> ScoreColumn:
        if name not in self.scores:
            known = ", ".join(self.scores) or "none"
            raise InputError(f"Study {self.name!r} has no scores named {name!r}. It has: {known}.")
        return self.scores[name]
