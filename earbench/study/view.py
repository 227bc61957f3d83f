"""One way of looking at a study: some of its items, one scale, a panel, perhaps screened votes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from earbench.errors import InputError
from earbench.scoring.catalogue import catalogue
from earbench.stats.controls import anchors, hidden_references
from earbench.stats.labels import Floats, Indices, Labels, Mask, combine
from earbench.stats.listeners import Screened, screen_listeners
from earbench.stats.options import Selection
from earbench.stats.ratings import Ratings
from earbench.stats.scales import Scale
from earbench.stats.votes import AGAINST_BASELINE, CHOSEN_SUBSET, RatingRows, Votes
from earbench.study.pairing import SentencePairing, find_pairing, pairing_without_tags

if TYPE_CHECKING:
    from earbench.study.study import Study

_NO_MEASURE_FOLLOWS = "{!r} rated the change from another build, so no measure is judged by it."


@dataclass(frozen=True)
class View:
    study: "Study"
    selection: Selection
    controls: tuple[str, ...] = ()
    """The conditions that are left out, whatever the filters say."""

    panels_left_out: tuple[str, ...] = ()
    """Those whose ratings have been taken out of `study`."""

    judges_measures: bool = False
    """If so, a rating counts only if listeners heard the audio that was scored."""

    def but(self, **changes: object) -> "View":
        return replace(self, selection=self.selection.model_copy(update=changes))

    def without_controls(self) -> "View":
        """For judging measures. Any measure gets a hidden reference right, which flatters it."""
        if len(self.study.outdated_ratings) and not self.judges_measures:
            return replace(self, judges_measures=True).without_controls()
        if changes := tuple(filter(rates_change, self.study.ratings.panel.names)):
            if self.panel in changes:
                raise InputError(_NO_MEASURE_FOLLOWS.format(self.panel))
            ratings = self.study.ratings.take(~self.study.ratings.panel.isin(changes))
            study = replace(self.study, ratings=ratings)
            return replace(self, study=study, panels_left_out=changes).without_controls()
        if self.selection.keep_controls:
            return self
        names = self.study.conditions.names
        references = hidden_references(names, self.selection)
        if self.scale is not Scale.MUSHRA and not self.selection.hidden_reference:
            references = list(filter(self._is_unprocessed, references))
        controls = {*references, *anchors(names, self.selection)}
        present = tuple(name for name in self.conditions.names if name in controls)
        return replace(self, controls=present) if present else self

    @cached_property
    def rows(self) -> Indices:
        """The items that pass the filters. Every array below has one entry for each."""
        passed = matching_items(self.study, self.filters)
        return np.flatnonzero(passed & ~self.study.conditions.isin(self.controls))

    @cached_property
    def places(self) -> Indices:
        """For each of the study's items, its place in `rows`, or -1."""
        places = np.full(len(self.study.items), -1)
        places[self.rows] = np.arange(len(self.rows))
        return places

    @property
    def filters(self) -> list[str]:
        return self._filters[0]

    @property
    def panel(self) -> str | None:
        """As asked; None for all."""
        return self._filters[1]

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
        panel = self.panel
        if panel is not None and panel not in stored:
            known = ", ".join(filter(None, stored)) or "none"
            raise InputError(f"Study {self.study.name!r} has no panel {panel!r}. It has: {known}.")
        if panel is None:
            return [name for name in stored if not rates_change(name)] or stored
        return [panel]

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
        if not len(votes := self._stored_votes):
            raise InputError(f"Study {self.study.name!r} has no single votes on this scale.")
        return screen_listeners(votes, self.study.conditions, self.selection)

    @cached_property
    def votes(self) -> Votes:
        """Those on `rows` that screening leaves. There are none unless they were loaded."""
        votes = self.screened.votes if self.selection.changes_votes else self._stored_votes
        is_taken = self.places[votes.item] >= 0
        return votes if is_taken.all() else votes.take(is_taken)

    @cached_property
    def rating_rows(self) -> RatingRows:
        """Those on `rows`, one for each item and panel."""
        ratings = self._stored_ratings
        if self.selection.changes_votes:
            ratings = ratings.take(~ratings.from_votes).followed_by(self.screened.votes.ratings())
        if self.judges_measures:
            ratings = ratings.without(self.study.outdated_ratings)
        is_taken = self.places[ratings.item] >= 0
        return ratings if is_taken.all() else ratings.take(is_taken)

    @cached_property
    def ratings(self) -> Ratings:
        """Several panels' ratings of an item are pooled as their votes would be."""
        values, items = self.rating_rows.values, self.rating_rows.item
        if len(self.panels) > 1:
            groups = Labels.of(items.tolist())
            values, items = values.pool(groups, by_votes=True), items[groups.first_rows()]
        return values.scatter(self.places[items], len(self.rows))

    @cached_property
    def pairing(self) -> SentencePairing:
        """Which items of different conditions are the same sentence, by their tags."""
        if self.selection.pair_by:
            return SentencePairing.by(self.paired_tags, len(self.rows))
        tags = {name: self.labels(name) for name in self.study.tags}
        return find_pairing(tags, self.conditions, self.ratings.mos)

    @cached_property
    def partners(self) -> SentencePairing:
        """For tests of conditions: by tags, or else by references or names."""
        if self.selection.pair_by or self.pairing.tags:
            return self.pairing
        references = self.study.pairs.references.take(self.rows)
        return pairing_without_tags(self.labels("item"), self.conditions, references)

    @cached_property
    def talkers(self) -> Labels:
        """What recurs in every condition and may bias a measure: talkers, or else sentences."""
        if self.selection.pair_by:
            return Labels.numbered(self.pairing.sentences)
        tags = (self.study.talkers, self.study.tag("sentence"), self.study.tag("utterance"))
        for tag in tags:
            if len((taken := tag.take(self.rows)).names) > 1:
                return taken
        by_name = pairing_without_tags(self.labels("item"), self.conditions)
        return Labels.numbered(by_name.sentences)

    def is_on_scale(self, name: str) -> bool | None:
        """Whether the scores stand for ratings on this scale as they are. None if they may."""
        column = self.study.score(name)
        if self.scale is None:
            return False
        if column.predicts:
            is_overall = {column.predicts, self.scale} <= {Scale.ACR, Scale.OVRL}
            is_named_for_it = not self.scale.is_overall and column.measure.endswith(self.scale)
            return column.predicts is self.scale or is_overall or is_named_for_it
        if column.measure in catalogue() or column.higher_is_better is False:
            return False
        scores, (low, high) = self.scores(name), self.scale.bounds
        least, most = np.fmin.reduce(scores, initial=high), np.fmax.reduce(scores, initial=low)
        is_within = max(low - least, most - high) <= (high - low) / 4
        reaches_the_ratings = most > np.fmin.reduce(self.ratings.mos, initial=high)
        return None if is_within and reaches_the_ratings else False

    @property
    def paired_tags(self) -> dict[str, Labels]:
        """Those that `pair_by` names."""
        names = filter(None, map(str.strip, ",".join(self.selection.pair_by).split(",")))
        return {name: self.labels(name) for name in names if name != "none"}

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
            if not self._panels_rated_alike():
                notes.append(
                    "The panels rated different conditions, so a gap in MOS may be the panels'. "
                    "Tests of conditions allow for that."
                )
        notes += map(_NO_MEASURE_FOLLOWS.format, self.panels_left_out)
        for panel in self.panels:
            if panel.endswith(CHOSEN_SUBSET):
                notes.append(
                    f"{panel!r} heard a chosen subset, the sentences that the measures dispute "
                    "most, so its results do not stand for the whole study."
                )
            elif rates_change(panel):
                notes.append(f"{panel!r} compared this build with another, not with the reference.")
        notes += self._notes_on_outdated_ratings()
        notes += self.notes_on_items
        if self.selection.screening != "none":
            listeners = self.screened.listeners
            rejected = sum(listener.rejected for listener in listeners)
            notes.append(f"Screening left out {rejected} of {len(listeners)} listeners.")
        if self.selection.remove_bias:
            notes.append("Each listener's bias is removed, as in ITU-T P.913.")
        return notes

    @property
    def notes_on_items(self) -> list[str]:
        notes = []
        if self.controls:
            notes.append(
                f"The hidden reference and anchors ({', '.join(self.controls)}) are left out, "
                "since they flatter any measure; `keep_controls` keeps them."
            )
        elif not len(self.rows) and self.selection.where:
            notes.append(f"No item has {' and '.join(self.selection.where)}.")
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
    def _stored_ratings(self) -> RatingRows:
        ratings = self.study.ratings
        return ratings.take(
            ratings.scale.equals(self.scale or "") & ratings.panel.isin(self.panels)
        )

    @cached_property
    def _stored_votes(self) -> Votes:
        votes = self.study.votes
        is_taken = votes.scale.equals(self.scale or "") & votes.panel.isin(self.panels)
        return votes if is_taken.all() else votes.take(is_taken)

    def _notes_on_outdated_ratings(self) -> list[str]:
        outdated = self.study.outdated_ratings
        is_taken = outdated.scale.equals(self.scale or "") & outdated.panel.isin(self.panels)
        items = np.unique(outdated.item[is_taken & (self.places[outdated.item] >= 0)])
        if not len(items):
            return []
        more = f" and {len(items) - 1:,} more" if len(items) > 1 else ""
        effect = (
            "Those ratings are left out. If they still hold, import them again with "
            "`existing` set to `replace`."
            if self.judges_measures
            else "The ratings are of the old audio, and the scores of the new."
        )
        return [f"Other audio came for {self.study.items[items[0]]}{more} after rating. {effect}"]

    def _panels_rated_alike(self) -> bool:
        rows = self.rating_rows
        conditions = self.study.conditions.take(rows.item)
        cells = combine(conditions.codes, rows.panel.codes).max(initial=-1) + 1
        return bool(cells == len(conditions.names) * len(rows.panel.names))

    def _is_unprocessed(self, reference: str) -> bool:
        """Outside MUSHRA, `reference` may be a codec to beat. Listeners then prefer others."""
        stored = self._stored_ratings
        rated = self.study.conditions.take(stored.item)
        means = dict(zip(rated.names, rated.mean(stored.values.mos).tolist(), strict=True))
        is_hidden = "hidden" in reference.lower()
        return is_hidden or (reference in means and means[reference] == max(means.values()))


def rates_change(panel: str) -> bool:
    """Whether its votes compare the study with an older build, and not with the reference."""
    return panel.endswith(AGAINST_BASELINE)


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
