"""A result that can be laid out as tables."""

from abc import abstractmethod
from typing import TYPE_CHECKING

from pydantic import BaseModel

from earbench.stats.options import Format
from earbench.stats.records import Record
from earbench.tables.writers import (
    Figure,
    ResultTable,
    Row,
    flat_rows,
    to_csv,
    to_html,
    to_latex,
    to_markdown,
    to_text,
)

if TYPE_CHECKING:
    from pandas import DataFrame

INTERVALS = "Brackets hold 95% intervals."


class Tabular(Record):
    @abstractmethod
    def tables(self) -> list[ResultTable]:
        """As people read it."""

    def plain_table(self) -> ResultTable:
        """As programs read it, in a CSV file or a frame."""
        return self.tables()[0]

    def to_frame(self) -> "DataFrame":
        import pandas as pd

        return pd.DataFrame(flat_rows(self.plain_table()))

    def render(self, format: Format = "text") -> str:
        if format == "json":
            return self.model_dump_json()
        if format == "csv":
            return to_csv(self.plain_table())
        write = {"markdown": to_markdown, "latex": to_latex, "text": to_text}[format]
        return "\n".join(map(write, self.tables()))

    def __str__(self) -> str:
        return self.render().rstrip()

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return "".join(map(to_html, self.tables()))


def row_of(record: BaseModel, without: str = "") -> Row:
    """A record's fields, each joined with its interval if it has one."""
    fields = dict(record)
    return {
        name: Figure(value, fields[f"{name}_ci"]) if f"{name}_ci" in fields else value
        for name, value in fields.items()
        if name != without and not name.endswith("_ci")
    }
