"""Each listener's bias, and whom a screening leaves out."""

from earbench.stats.listeners import Listener
from earbench.study.analyses.base import Analysis, VotesQuery, heading
from earbench.study.view import View
from earbench.tables.results import row_of
from earbench.tables.writers import ResultTable


class Listeners(Analysis):
    listeners: list[Listener]

    def tables(self) -> list[ResultTable]:
        return [self.table("listeners", list(map(row_of, self.listeners)))]


def listeners(view: View, query: VotesQuery) -> Listeners:
    """Listeners are judged on all that they heard, so no filter applies."""
    whole = view.but(where=[], panel=view.panel)
    method = "bias as in ITU-T P.913"
    return Listeners(**heading(whole, method=method), listeners=whole.screened.listeners)
