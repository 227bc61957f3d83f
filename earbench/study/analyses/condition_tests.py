"""Whether listeners rate each condition better than, or worse than, a reference condition."""

from pydantic import Field

from earbench.documents.base import Name
from earbench.stats.options import Correction
from earbench.stats.subjective import ConditionTest, compare_conditions
from earbench.study.analyses.base import Analysis, VotesQuery, heading
from earbench.study.view import View
from earbench.tables.results import INTERVALS, row_of
from earbench.tables.writers import ResultTable


class ConditionTestQuery(VotesQuery):
    reference: Name = Field(description="The condition that the others are tested against.")
    correction: Correction = "holm"


class ConditionTests(Analysis):
    reference: str
    correction: Correction
    conditions: list[ConditionTest]

    def tables(self) -> list[ResultTable]:
        correction = "with Holm's correction" if self.correction == "holm" else "uncorrected"
        title = self.title(f"one-sided t-tests against {self.reference}, {correction}")
        rows = list(map(row_of, self.conditions))
        return [ResultTable(title, rows, notes=[INTERVALS, *self.notes])]


def condition_tests(view: View, query: ConditionTestQuery) -> ConditionTests:
    reference, correction = query.reference, query.correction
    tests = compare_conditions(view.observations[0], reference, correction=correction)
    return ConditionTests(
        **heading(view), reference=reference, correction=correction, conditions=tests
    )
