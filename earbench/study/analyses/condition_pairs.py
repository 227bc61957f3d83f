"""Every pair of conditions, and the groups within which listeners hear no difference."""

from pydantic import Field

from earbench.stats.condition_pairs import ConditionPair, RankedCondition, compare_all
from earbench.stats.options import Confidence, Correction
from earbench.study.analyses.basis import with_columns
from earbench.study.analyses.condition_tests import (
    Differences,
    DifferencesQuery,
    differences_heading,
    reasons,
)
from earbench.study.opinions import contrasts_of
from earbench.study.view import View
from earbench.tables.results import row_of
from earbench.tables.writers import ResultTable, Row

_SHOWN = ("first", "second", "difference", "t", "df", "p", "p_adjusted", "differ", "test", "n")


class ConditionPairsQuery(DifferencesQuery):
    correction: Correction = "holm"
    confidence: Confidence = Field(default=95, description="In percent.")


class ConditionPairs(Differences):
    correction: Correction
    confidence: float
    conditions: list[RankedCondition] = Field(description="From the highest MOS to the lowest.")
    pairs: list[ConditionPair]

    def tables(self) -> list[ResultTable]:
        ranked = [row_of(each) | {"groups": " ".join(each.groups)} for each in self.conditions]
        letters = "Conditions that share a letter are not shown to differ."
        rows = list(map(row_of, self.pairs))
        notes = [f"Brackets hold {self.confidence:g}% intervals.", *reasons(rows, *_SHOWN[:2])]
        what = f"two-sided t-tests of all pairs at {self.confidence:g}%"
        return [
            self.table(what, rows, *notes, parts=[_SHOWN]),
            self.table("groups of conditions that do not differ", ranked, letters),
        ]

    def plain_table(self) -> ResultTable:
        groups = {each.condition: " ".join(each.groups) for each in self.conditions}
        rows: list[Row] = [
            row_of(pair)
            | {"first_groups": groups[pair.first], "second_groups": groups[pair.second]}
            for pair in self.pairs
        ]
        table = ResultTable(self.study, rows)
        return with_columns(table, {"confidence": self.confidence} | self.context())


def condition_pairs(view: View, query: ConditionPairsQuery) -> ConditionPairs:
    contrasts = contrasts_of(view, query.over)
    conditions, pairs = compare_all(contrasts, query.correction, query.confidence)
    correction = "Holm's correction over all pairs" if query.correction == "holm" else "uncorrected"
    return ConditionPairs(
        **differences_heading(view, query.over, pairs, correction),
        correction=query.correction,
        confidence=query.confidence,
        conditions=conditions,
        pairs=pairs,
    )
