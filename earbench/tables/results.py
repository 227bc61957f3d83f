"""A result that can be laid out as tables."""

from abc import abstractmethod

from pydantic import BaseModel

from earbench.stats.options import Format
from earbench.stats.records import Record
from earbench.tables.writers import Figure, ResultTable, Row, to_csv, to_latex, to_markdown, to_text

INTERVALS = "Brackets hold 95% intervals."


class Tabular(Record):
    @abstractmethod
    def tables(self) -> list[ResultTable]:
        """A CSV file holds the first; the other formats hold them all."""

    def render(self, format: Format = "text") -> str:
        if format == "json":
            return self.model_dump_json()
        if format == "csv":
            return to_csv(self.tables()[0])
        write = {"markdown": to_markdown, "latex": to_latex, "text": to_text}[format]
        return "\n".join(map(write, self.tables()))

    def __str__(self) -> str:
        return self.render().rstrip()


def row_of(record: BaseModel, without: str = "") -> Row:
    """A record's fields, each joined with its interval if it has one."""
    fields = dict(record)
    return {
        name: Figure(value, fields[f"{name}_ci"]) if f"{name}_ci" in fields else value
        for name, value in fields.items()
        if name != without and not name.endswith("_ci")
    }
