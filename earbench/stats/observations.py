"""What listeners said, a row for each vote or for each rating, with who said it of what."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from earbench.stats.inference import as_labels
from earbench.stats.labels import Floats, Indices, Labels, Mask, Names, combine
from earbench.stats.ratings import Ratings
from earbench.stats.records import as_column


@dataclass(frozen=True)
class Observations:
    """Single votes, which have `listeners`, or items' ratings, which have `ratings`.

    `sentences` names the speech material, so that items of two conditions can be paired. `talkers`
    groups the sentences; where they are unknown, each sentence stands for a talker.
    """

    values: Floats
    items: Labels
    conditions: Labels
    sentences: Labels
    talkers: Labels
    panels: Labels
    listeners: Labels | None = None
    ratings: Ratings | None = None

    @classmethod
    def of_votes(
        cls,
        votes: ArrayLike,
        conditions: Names,
        listeners: Names | None = None,
        sentences: Names | None = None,
        *,
        panels: Names | None = None,
    ) -> Self:
        """A listener's name stands for one person, whatever the panel."""
        values = as_column(votes, "votes")
        labels = as_labels(conditions, "conditions", len(values))
        material = as_labels(sentences, "sentences", len(values))
        groups = as_labels(panels, "panels", len(values))
        people = as_labels(listeners, "listeners", len(values))
        everything = cls(values, labels.join(material), labels, material, material, groups, people)
        return everything.take(~np.isnan(values))

    @classmethod
    def of_ratings(
        cls,
        mos: ArrayLike | Ratings,
        conditions: Names,
        sentences: Names | None = None,
        *,
        panels: Names | None = None,
    ) -> Self:
        ratings = Ratings.of(mos)
        items = Labels.numbered(np.arange(len(ratings)))
        labels = as_labels(conditions, "conditions", len(ratings))
        material = items if sentences is None else as_labels(sentences, "sentences", len(ratings))
        groups = as_labels(panels, "panels", len(ratings))
        everything = cls(ratings.mos, items, labels, material, material, groups, None, ratings)
        return everything.take(~np.isnan(ratings.mos))

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Indices | Mask) -> Self:
        if rows.dtype == bool and rows.all():
            return self
        return replace(
            self,
            values=self.values[rows],
            items=self.items.take(rows),
            conditions=self.conditions.take(rows),
            sentences=self.sentences.take(rows),
            talkers=self.talkers.take(rows),
            panels=self.panels.take(rows),
            listeners=None if self.listeners is None else self.listeners.take(rows),
            ratings=None if self.ratings is None else self.ratings.take(rows),
        )

    def as_ratings(self) -> Self:
        """A row for each item and panel."""
        if self.ratings is not None:
            return self
        stimuli = Labels.numbered(combine(self.items.codes, self.panels.codes))
        ratings = Ratings.from_votes(self.values, stimuli)
        first = self.take(stimuli.first_rows())
        return replace(first, values=ratings.mos, listeners=None, ratings=ratings)
