"""Each listener's bias, and whom a screening leaves out."""

from earbench.stats.listeners import Listener
from earbench.study.analyses.base import Analysis, VotesQuery, heading
from earbench.study.view import View
from earbench.tables.results import row_of
from earbench.tables.writers import ResultTable


class Listeners(Analysis):
    listeners: list[Listener]

    def tables(self) -> list[ResultTable]:
        rows = list(map(row_of, self.listeners))
        return [ResultTable(self.title("listeners"), rows, notes=self.notes)]


def listeners(view: View, query: VotesQuery) -> Listeners:
    return Listeners(**heading(view), listeners=view.screened.listeners)
