"""One way of looking at a study: some of its items, one scale, a panel, perhaps screened votes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from earbench.errors import InputError
from earbench.stats.labels import Floats, Indices, Labels, Mask, combine
from earbench.stats.listeners import Screened, screen_listeners
from earbench.stats.options import Selection
from earbench.stats.ratings import Ratings
from earbench.stats.scales import Scale
from earbench.stats.subjective import Observations
from earbench.stats.votes import RatingRows

if TYPE_CHECKING:
    from earbench.study.study import Study


@dataclass(frozen=True)
class View:
    study: "Study"
    selection: Selection

    def but(self, **changes: object) -> "View":
        return replace(self, selection=self.selection.model_copy(update=changes))

    @cached_property
    def rows(self) -> Indices:
        """The items that pass the filters. Every array below has one entry for each."""
        return np.flatnonzero(matching_items(self.study, self._filters[0]))

    @cached_property
    def scale(self) -> Scale | None:
        """As asked, or else the one with the most ratings of overall quality."""
        stored = self.study.ratings.scale
        counts = dict(zip(map(Scale, stored.names), stored.count().tolist(), strict=True))
        if (asked := self.selection.scale) and counts and asked not in counts:
            raise InputError(
                f"Study {self.study.name!r} has no ratings on the {asked} scale. "
                f"It has: {', '.join(counts)}."
            )
        present = [scale for scale in Scale if scale in counts]
        return asked or max(present, key=lambda s: (s.is_overall, counts[s]), default=None)

    @cached_property
    def panels(self) -> list[str]:
        """Those whose ratings are taken. The empty name is that of ratings with no panel."""
        ratings = self.study.ratings
        stored = ratings.panel.take(ratings.scale.equals(self.scale or "")).names
        panel = self._filters[1]
        if panel is not None and panel not in stored:
            known = ", ".join(filter(None, stored)) or "none"
            raise InputError(f"Study {self.study.name!r} has no panel {panel!r}. It has: {known}.")
        return stored if panel is None else [panel]

    def labels(self, name: str) -> Labels:
        return self.study.labels(name).take(self.rows)

    def scores(self, name: str) -> Floats:
        return self.study.score(name).values[self.rows]

    @cached_property
    def conditions(self) -> Labels:
        return self.labels("condition")

    @cached_property
    def screened(self) -> Screened:
        """Listeners are judged on all that they heard, whichever items the filters pass."""
        votes = self.study.votes
        votes = votes.take(votes.scale.equals(self.scale or "") & votes.panel.isin(self.panels))
        if not len(votes):
            raise InputError(f"Study {self.study.name!r} has no single votes on this scale.")
        return screen_listeners(votes, self.study.conditions, self.selection)

    @cached_property
    def ratings(self) -> Ratings:
        """Several panels' ratings of an item are pooled as their votes would be."""
        stored = self._rating_rows
        values, items = stored.values, stored.item
        if self.selection.changes_votes:
            given, derived = stored.take(~stored.from_votes), self.screened.votes.ratings()
            values = given.values.followed_by(derived.values)
            items = np.concatenate([given.item, derived.item])
        if len(self.panels) > 1:
            groups = Labels.of(items.tolist())
            values, items = values.pool(groups, by_votes=True), items[groups.first_rows()]
        return values.scatter(items, len(self.study.items)).take(self.rows)

    @cached_property
    def observations(self) -> tuple[Observations, Indices]:
        """The votes if every rating has them, else the ratings; and each one's place in `rows`."""
        place = np.full(len(self.study.items), -1)
        place[self.rows] = np.arange(len(self.rows))
        from_votes = self._rating_rows.from_votes[place[self._rating_rows.item] >= 0]
        items, sentences = self.labels("item"), self._sentences()
        if not (from_votes.any() and from_votes.all()):
            everything = Observations(
                self.ratings.mos, items, self.conditions, sentences, ratings=self.ratings
            )
            rated = np.flatnonzero(~np.isnan(self.ratings.mos))
            return everything.take(rated), rated
        votes = self.screened.votes
        votes = votes.take(place[votes.item] >= 0)
        at = place[votes.item]
        labels = items.take(at), self.conditions.take(at), sentences.take(at)
        return Observations(votes.value, *labels, listeners=votes.people), at

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.scale is None:
            notes.append("The study has no ratings.")
        elif others := [name for name in self.study.ratings.scale.names if name != self.scale]:
            notes.append(f"The study also has ratings on {', '.join(others)}; `scale` chooses.")
        if len(self.panels) > 1:
            names = ", ".join(name or "unnamed" for name in self.panels)
            notes.append(f"The panels ({names}) are pooled; `panel` chooses one.")
        if not len(self.rows) and self.selection.where:
            notes.append(f"No item has {' and '.join(self.selection.where)}.")
        if self.selection.screening != "none":
            listeners = self.screened.listeners
            rejected = sum(listener.rejected for listener in listeners)
            notes.append(f"Screening left out {rejected} of {len(listeners)} listeners.")
        if self.selection.remove_bias:
            notes.append("Each listener's bias is removed, as in ITU-T P.913.")
        return notes

    @cached_property
    def _filters(self) -> tuple[list[str], str | None]:
        """A panel belongs to ratings, not to items, yet `where=panel=...` is a natural request."""
        where, panel = [], self.selection.panel
        for clause in self.selection.where:
            name, _, value = clause.partition("=")
            if name.strip() == "panel" and "panel" not in self.study.tags:
                panel = panel or value.strip()
            else:
                where.append(clause)
        return where, panel

    @cached_property
    def _rating_rows(self) -> RatingRows:
        ratings = self.study.ratings
        return ratings.take(
            ratings.scale.equals(self.scale or "") & ratings.panel.isin(self.panels)
        )

    def _sentences(self) -> Labels:
        """Items of different conditions share a sentence when their tags, such as talker, agree.

        That is trusted only if the tags tell apart all the items of each condition.
        """
        conditions, own = self.conditions, np.arange(len(self.rows))
        shared, is_tagged = np.zeros_like(own), np.zeros(len(own), bool)
        for tag in map(self.labels, self.study.tags):
            combinations = combine(tag.codes, conditions.codes).max(initial=0) + 1
            # It varies within a condition, and its values recur in others.
            if combinations > max(len(conditions.names), len(tag.names)):
                shared, is_tagged = combine(shared, tag.codes), is_tagged | ~tag.equals("")
        shared = np.where(is_tagged, shared + len(own), own)
        tells_apart = combine(shared, conditions.codes).max(initial=0) + 1 == len(own)
        return Labels.numbered(combine(shared, np.zeros_like(own)) if tells_apart else own)


def matching_items(study: "Study", where: Iterable[str]) -> Mask:
    """Clauses are `tag=value` or `tag!=value`. Of several values for one tag, any will do."""
    wanted, kept = defaultdict(list), np.ones(len(study.items), bool)
    for clause in where:
        name, is_clause, value = (part.strip() for part in clause.partition("="))
        if not is_clause:
            raise InputError(f"A filter is tag=value or tag!=value, not {clause!r}.")
        if name.endswith("!"):
            kept &= ~study.labels(name[:-1].strip()).equals(value)
        else:
            wanted[name].append(value)
    for name, values in wanted.items():
        kept &= study.labels(name).isin(values)
    return kept
