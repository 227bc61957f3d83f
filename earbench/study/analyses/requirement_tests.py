"""A test's terms of reference: what each condition must be, against which reference."""

from collections import Counter
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from earbench.stats.condition_tests import RequirementTest, judge_requirement
from earbench.stats.options import Confidence, Requirement, Texts, listed
from earbench.study.analyses.condition_tests import (
    MARGIN,
    VERDICT_COLUMNS,
    Differences,
    DifferencesQuery,
    check_reference,
    differences_heading,
    margin_of,
    margin_words,
    reasons,
)
from earbench.study.opinions import contrasts_of
from earbench.study.view import View
from earbench.tables.results import row_of
from earbench.tables.writers import ResultTable, Row

MOST_TERMS = 500
_TERM = ("condition", "reference", "requirement", "confidence", "outcome")


class RequirementsQuery(DifferencesQuery):
    """The columns of the table of terms. One that has a single value holds for every row."""

    condition: Texts = Field(min_length=1, max_length=MOST_TERMS, description="Repeatable.")
    reference: Texts = Field(default=[""], description="Empty, for CCR alone: zero.")
    requirement: Annotated[list[Requirement], BeforeValidator(listed)] = Field(
        default=["not worse"], description="`better` or `not worse`; also `BT` and `NWT`."
    )
    confidence: Annotated[list[Confidence], BeforeValidator(listed)] = Field(
        default=[95], description="In percent."
    )
    margin: float | None = Field(default=None, ge=0, le=100, description=MARGIN)

    @model_validator(mode="after")
    def _columns_match(self) -> Self:
        for name in ("reference", "requirement", "confidence"):
            if (found := len(getattr(self, name))) not in (1, len(self.condition)):
                raise ValueError(f"{name} has {found} values; give one, or one for each condition")
        return self


class RequirementTests(Differences):
    margin: float
    terms: list[RequirementTest]

    def tables(self) -> list[ResultTable]:
        rows = [_row(term) | {"confidence": f"{term.confidence:g}%"} for term in self.terms]
        counts = Counter(term.outcome for term in self.terms)
        tally = ", ".join(f"{counts[name]} {name}" for name in ("pass", "fail", "undecided"))
        notes = [
            f"Of {len(rows)} requirements: {tally}.",
            "Brackets hold intervals at each row's confidence.",
            *reasons(rows, "condition", "reference"),
        ]
        parts = [[*_TERM, *(name for name in VERDICT_COLUMNS if name != "verdict")]]
        return [self.table("terms of reference", rows, *notes, parts=parts)]

    def plain_table(self) -> ResultTable:
        context: Row = {"margin": self.margin} | self.context()
        return ResultTable(self.study, [_row(term) | context for term in self.terms])


def _row(term: RequirementTest) -> Row:
    figures = row_of(term)
    return {name: figures[name] for name in _TERM} | figures


def requirement_tests(view: View, query: RequirementsQuery) -> RequirementTests:
    margin, contrasts = margin_of(view, query.margin), contrasts_of(view, query.over)
    terms = []
    for row, condition in enumerate(query.condition):
        reference = query.reference[row % len(query.reference)] or None
        requirement = query.requirement[row % len(query.requirement)]
        confidence = query.confidence[row % len(query.confidence)]
        check_reference(view, reference)
        terms.append(
            judge_requirement(contrasts, condition, reference, requirement, confidence, margin)
        )
    methods = ("one-sided and uncorrected", margin_words(margin))
    return RequirementTests(
        **differences_heading(view, query.over, terms, *methods), margin=margin, terms=terms
    )
