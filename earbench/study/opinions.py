"""A view's votes and ratings, in the form that the statistics of listening tests take."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from earbench.stats.differences import Contrasts
from earbench.stats.labels import Floats, Indices, Labels
from earbench.stats.observations import Observations
from earbench.stats.options import Over
from earbench.study.pairing import SentencePairing
from earbench.study.view import View


@dataclass(frozen=True)
class Opinions:
    """`vote_places` and `item_places` give each observation's place in the view's rows."""

    view: View
    pairing: SentencePairing

    @cached_property
    def vote_places(self) -> Indices:
        return self.view.places[self.view.votes.item]

    @cached_property
    def votes(self) -> Observations:
        votes = self.view.votes
        about = self._about(self.vote_places)
        return Observations(votes.value, **about, panels=votes.panel, listeners=votes.people)

    @property
    def as_cast(self) -> Floats:
        """The values of `votes`, with the listeners' biases left in."""
        if not (self.view.selection.remove_bias and len(self.votes)):
            return self.votes.values
        screened = self.view.screened
        return screened.as_cast[self.view.places[screened.votes.item] >= 0]

    @cached_property
    def item_places(self) -> Indices:
        return np.flatnonzero(~np.isnan(self.view.ratings.mos))

    @cached_property
    def items(self) -> Observations:
        """A row for each rated item, with its panels pooled."""
        ratings = self.view.ratings.take(self.item_places)
        about, pooled = self._about(self.item_places), Labels.repeat("", len(ratings))
        return Observations(ratings.mos, **about, panels=pooled, ratings=ratings)

    @property
    def ratings(self) -> Observations:
        """A row for each rated item and panel."""
        rows = self.view.rating_rows
        about = self._about(self.view.places[rows.item])
        return Observations(rows.values.mos, **about, panels=rows.panel, ratings=rows.values)

    def _about(self, places: Indices) -> dict[str, Any]:
        if np.array_equal(places, np.arange(len(self.view.rows))):
            return self._labels
        return {name: labels.take(places) for name, labels in self._labels.items()}

    @cached_property
    def _labels(self) -> dict[str, Labels]:
        view = self.view
        sentences = Labels.numbered(self.pairing.sentences)
        talkers = view.study.talkers.take(view.rows)
        if len(talkers.names) < 2 or "" in talkers.names:
            talkers = sentences
        return {
            "items": view.labels("item"),
            "conditions": view.conditions,
            "sentences": sentences,
            "talkers": talkers,
        }


def contrasts_of(view: View, over: Over) -> Contrasts:
    """Pairing removes each listener's bias. Removing it first would hide a real uncertainty."""
    as_cast = view.but(remove_bias=False) if view.selection.remove_bias else view
    opinions = Opinions(as_cast, view.partners)
    return Contrasts(opinions.votes, opinions.ratings, over=over)
