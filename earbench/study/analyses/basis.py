"""The data and options behind an analysis, which every format of it states."""

from dataclasses import replace
from typing import Self

import numpy as np
from pydantic import Field

from earbench.stats.options import Screening
from earbench.stats.records import Record
from earbench.study.view import View
from earbench.tables.writers import ResultTable, Row

_SCREENINGS: dict[Screening, str] = {
    "none": "no screening",
    "bs1534": "screened as in ITU-R BS.1534",
    "bt500": "screened as in ITU-R BT.500",
    "bt500_literal": "screened as in sureal's reading of ITU-R BT.500",
}


class Basis(Record):
    where: list[str] = Field(description="The filters.")
    panels: list[str] = Field(description="The named panels whose ratings are taken.")
    screening: Screening
    remove_bias: bool
    controls: list[str] = Field(description="The hidden reference and anchors, if left out.")
    items: int = Field(description="Those that pass the filters, less the controls.")
    study_items: int
    listeners: int | None = Field(description="The named ones that count. Null if unknown.")
    rejected: int | None = Field(description="Those that the screening left out.")
    votes: int | None = Field(description="Null unless every rating has a count.")
    method: str

    @classmethod
    def of(cls, view: View, method: str) -> Self:
        selection, counts = view.selection, view.rating_rows.values.votes
        is_screened = selection.screening != "none"
        return cls(
            where=view.filters,
            panels=list(filter(None, view.panels)),
            screening=selection.screening,
            remove_bias=selection.remove_bias,
            controls=list(view.controls),
            items=len(view.rows),
            study_items=len(view.study.items),
            listeners=sum(map(bool, view.votes.people.names)) or None,
            rejected=np.count_nonzero(view.screened.rejected) if is_screened else None,
            votes=counts.sum().round() or None,
            method=method,
        )

    def choices(self) -> list[str]:
        """For a title."""
        noun = "panel" if len(self.panels) == 1 else "panels"
        panels = [f"{noun} {', '.join(self.panels)}"] if self.panels else []
        return [*panels, *([f"only {', '.join(self.where)}"] if self.where else [])]

    def sentences(self) -> list[str]:
        """For the notes under a table."""
        share = "all" if self.items == self.study_items else f"{self.items:,} of"
        counts = {"listener": self.listeners, "vote": self.votes}
        known = [f"{n:,} {noun}{'s' if n > 1 else ''}" for noun, n in counts.items() if n]
        data = ", ".join([f"{share} {self.study_items:,} items", *known])
        method = [f"Method: {self.method}."] if self.method else []
        return [f"Data: {data}; {_SCREENINGS[self.screening]}.", *method]

    def columns(self) -> Row:
        """For a CSV file."""
        return {
            "filter": "; ".join(self.where),
            "panels": "; ".join(self.panels),
            "screening": self.screening,
            "remove_bias": self.remove_bias,
            "controls_left_out": "; ".join(self.controls),
            "total_listeners": self.listeners,
            "rejected_listeners": self.rejected,
            "method": self.method,
        }


def with_columns(table: ResultTable, columns: Row) -> ResultTable:
    """The same cells at the end of every row, except under a heading that the table has."""
    extra = {name: cell for name, cell in columns.items() if name not in next(iter(table.rows), ())}
    return replace(table, rows=[row | extra for row in table.rows])
