"""Applies screening and bias removal to a study's votes, each panel by itself."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from pydantic import Field

from earbench.errors import InputError
from earbench.stats.labels import Floats, Labels, Mask
from earbench.stats.options import Selection
from earbench.stats.records import Record
from earbench.stats.scales import Scale
from earbench.stats.screening import listener_bias, screen_bs1534, screen_bt500
from earbench.stats.votes import Votes

REFERENCE_NAMES = ("reference", "ref", "hiddenreference", "hiddenref")


class Listener(Record):
    name: str
    panel: str | None
    votes: int
    bias: float = Field(description="P.913: the mean difference from the panel's MOS.")
    stray: float | None = Field(description="The share of votes that the screening faults.")
    rejected: bool


@dataclass(frozen=True)
class Screened:
    """`votes` are those that remain. The arrays have an entry for each of `original.people`."""

    votes: Votes
    original: Votes
    bias: Floats
    stray: Floats
    rejected: Mask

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
    values = votes.value - bias[people.codes] if selection.remove_bias else votes.value

    rejected, stray = np.zeros(len(bias), bool), np.full(len(bias), np.nan)
    if selection.screening == "bs1534":
        if votes.scale.names != [Scale.MUSHRA]:
            raise InputError("BS.1534 screening is for MUSHRA votes; bt500 suits any scale.")
        heard = conditions.take(votes.item)
        is_reference = heard.equals(_hidden_reference(heard, selection.hidden_reference))
        rejected, stray = screen_bs1534(votes.value, is_reference, people)
    elif selection.screening != "none":
        for panel in map(votes.panel.equals, votes.panel.names):
            members = np.unique(people.codes[panel])
            rejected[members], stray[members] = screen_bt500(
                values[panel],
                votes.stimuli.take(panel),
                people.take(panel),
                literal=selection.screening == "bt500_literal",
            )
    kept = replace(votes, value=values).take(~rejected[people.codes])
    return Screened(kept, votes, bias, stray, rejected)


def _hidden_reference(conditions: Labels, stated: str | None) -> str:
    found = [
        name
        for name in conditions.names
        if name == stated
        or (stated is None and "".join(filter(str.isalpha, name.lower())) in REFERENCE_NAMES)
    ]
    if len(found) != 1:
        raise InputError(
            "BS.1534 screening needs the hidden reference: name its condition in "
            f"`hidden_reference`. There are votes on: {', '.join(conditions.names[:20])}."
        )
    return found[0]
