"""Votes, and the ratings of items, as columns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from earbench.stats.labels import Floats, Indices, Labels, Mask, combine
from earbench.stats.ratings import Ratings

# The endings of a panel's name, which carry these facts through exports and archives.
CHOSEN_SUBSET = " (chosen subset)"
AGAINST_BASELINE = " (against a baseline)"

OCCASION = ("vote_trial", "vote_order", "vote_time")
"""The listener's trial and the vote's place in it, both from 1, and seconds since 1970."""


@dataclass(frozen=True)
class Votes:
    """One entry a vote. `item` indexes the items; an empty listener is an anonymous one."""

    item: Indices
    scale: Labels
    panel: Labels
    listener: Labels
    value: Floats
    occasions: Floats | None = None
    """A row a vote and a column for each of `OCCASION`, NaN where unknown. None if all are."""

    @classmethod
    def none(cls) -> "Votes":
        nobody = Labels.of([])
        return cls(np.empty(0, np.intp), nobody, nobody, nobody, np.empty(0))

    def __len__(self) -> int:
        return len(self.value)

    def take(self, rows: Indices | Mask) -> "Votes":
        labels = (each.take(rows) for each in (self.scale, self.panel, self.listener))
        scale, panel, listener = labels
        occasions = None if self.occasions is None else self.occasions[rows]
        return Votes(self.item[rows], scale, panel, listener, self.value[rows], occasions)

    def followed_by(self, other: "Votes") -> "Votes":
        occasions = None
        if self.occasions is not None or other.occasions is not None:
            occasions = np.concatenate([self._all_occasions(), other._all_occasions()])
        return Votes(
            np.concatenate([self.item, other.item]),
            Labels.concatenate([self.scale, other.scale]),
            Labels.concatenate([self.panel, other.panel]),
            Labels.concatenate([self.listener, other.listener]),
            np.concatenate([self.value, other.value]),
            occasions,
        )

    def _all_occasions(self) -> Floats:
        unknown = np.full((len(self), len(OCCASION)), np.nan)
        return unknown if self.occasions is None else self.occasions

    @cached_property
    def stimuli(self) -> Labels:
        """What each vote is on: an item, on one scale, before one panel."""
        question = self.scale.codes * len(self.panel.names) + self.panel.codes
        return Labels.numbered(combine(self.item, question))

    @cached_property
    def people(self) -> Labels:
        """Listener 1 of one panel is not listener 1 of another."""
        if len(self.panel.names) < 2:
            return self.listener
        return self.listener.join(self.panel, "\n").rename(lambda n: "" if n[0] == "\n" else n)

    def ratings(self) -> "RatingRows":
        first = self.stimuli.first_rows()
        return RatingRows(
            self.item[first],
            self.scale.take(first),
            self.panel.take(first),
            Ratings.from_votes(self.value, self.stimuli),
            np.ones(len(first), dtype=bool),
        )


@dataclass(frozen=True)
class RatingRows:
    """One entry for each item, scale and panel that has a MOS. `item` indexes the items."""

    item: Indices
    scale: Labels
    panel: Labels
    values: Ratings
    from_votes: Mask

    def __len__(self) -> int:
        return len(self.item)

    def take(self, rows: Indices | Mask) -> "RatingRows":
        return RatingRows(
            self.item[rows],
            self.scale.take(rows),
            self.panel.take(rows),
            self.values.take(rows),
            self.from_votes[rows],
        )

    def without(self, others: "RatingRows") -> "RatingRows":
        """Those that are not on the item, scale and panel of any of `others`."""
        scales = Labels.concatenate([self.scale, others.scale])
        panels = Labels.concatenate([self.panel, others.panel])
        keys = combine(
            np.concatenate([self.item, others.item]), combine(scales.codes, panels.codes)
        )
        return self.take(~np.isin(keys[: len(self)], keys[len(self) :]))

    def followed_by(self, other: "RatingRows") -> "RatingRows":
        return RatingRows(
            np.concatenate([self.item, other.item]),
            Labels.concatenate([self.scale, other.scale]),
            Labels.concatenate([self.panel, other.panel]),
            self.values.followed_by(other.values),
            np.concatenate([self.from_votes, other.from_votes]),
        )
