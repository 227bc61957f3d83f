"""Applies screening and bias removal to a study's votes, each panel by itself."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from pydantic import Field

from earbench.errors import InputError
from earbench.stats.controls import hidden_references, mid_anchors
from earbench.stats.labels import Floats, Labels, Mask, combine
from earbench.stats.options import Selection
from earbench.stats.records import Record
from earbench.stats.scales import Scale
from earbench.stats.screening import listener_bias, screen_bs1534, screen_bt500, screen_mid_anchor
from earbench.stats.votes import Votes


class Listener(Record):
    name: str
    panel: str | None
    votes: int
    bias: float = Field(description="P.913: the mean difference from the panel's MOS.")
    stray: float | None = Field(description="The share of votes that the screening faults.")
    rejected: bool
    stray_anchors: float | None = Field(description="BS.1534: the share of 7 kHz anchors over 90.")


@dataclass(frozen=True)
class Screened:
    """`votes` are those that remain. The arrays have an entry for each of `original.people`."""

    votes: Votes
    original: Votes
    bias: Floats
    stray: Floats
    stray_anchors: Floats
    rejected: Mask

    @property
    def as_cast(self) -> Floats:
        """The values of `votes` before any bias was removed."""
        return self.original.value[~self.rejected[self.original.people.codes]]

    @cached_property
    def listeners(self) -> list[Listener]:
        people, counts = self.original.people, self.original.people.count()
        return [
            Listener(
                name=self.original.listener[row],
                panel=self.original.panel[row] or None,
                votes=counts[person],
                bias=self.bias[person],
                stray=self.stray[person],
                stray_anchors=self.stray_anchors[person],
                rejected=bool(self.rejected[person]),
            )
            for person, row in enumerate(people.first_rows())
            if people.names[person]
        ]


def screen_listeners(votes: Votes, conditions: Labels, selection: Selection) -> Screened:
    """`votes` are on one scale, and `conditions` has an entry for each item.

    BS.1534 judges the votes as cast. BT.500 judges them after any bias removal, as P.913 says.
    """
    people = votes.people
    if selection.changes_votes and "" in people.names:
        raise InputError("Screening and bias removal need every vote to name its listener.")
    bias = listener_bias(votes.value, votes.stimuli, people)
    values = votes.value
    if selection.remove_bias:
        values = values - (bias * _has_known_bias(votes, conditions))[people.codes]

    rejected, (stray, stray_anchors) = np.zeros(len(bias), bool), np.full((2, len(bias)), np.nan)
    if selection.screening == "bs1534":
        if votes.scale.names != [Scale.MUSHRA]:
            raise InputError("BS.1534 screening is for MUSHRA votes; bt500 suits any scale.")
        heard = conditions.take(votes.item)
        references = hidden_references(heard.names, selection)
        if not references:
            raise InputError(
                "BS.1534 screening needs the hidden reference: name its condition in "
                f"`hidden_reference`. There are votes on: {', '.join(heard.names[:20])}."
            )
        rejected, stray = screen_bs1534(votes.value, heard.isin(references), people)
        is_anchor = heard.isin(mid_anchors(heard.names, selection))
        fooled, stray_anchors = screen_mid_anchor(votes.value, is_anchor, votes.stimuli, people)
        rejected |= fooled
    elif selection.screening != "none":
        for panel in map(votes.panel.equals, votes.panel.names):
            members = np.unique(people.codes[panel])
            rejected[members], stray[members] = screen_bt500(
                values[panel],
                votes.stimuli.take(panel),
                people.take(panel),
                literal=selection.screening == "bt500_literal",
            )
    kept = (
        replace(votes, value=values).take(~rejected[people.codes])
        if selection.changes_votes
        else votes
    )
    return Screened(kept, votes, bias, stray, stray_anchors, rejected)


def _has_known_bias(votes: Votes, conditions: Labels) -> Mask:
    """A listener who heard only one condition keeps their bias: it may be their opinion."""
    heard = conditions.or_own_row()[votes.item]
    cells = combine(votes.people.codes, heard)
    counts = votes.people.sum(1 / np.bincount(cells)[cells]).round()
    return np.asarray((counts > 1) | (np.ptp(heard) == 0))
