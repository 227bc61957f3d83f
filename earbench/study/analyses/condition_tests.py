"""Whether listeners rate each condition better than, or worse than, a reference condition."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import Field

from earbench.documents.base import Name
from earbench.errors import InputError
from earbench.stats.condition_tests import ConditionTest, Tested, against_one
from earbench.stats.options import Confidence, Correction, Over
from earbench.stats.scales import Scale
from earbench.study.analyses.base import Analysis, VotesQuery, heading
from earbench.study.opinions import contrasts_of
from earbench.study.view import View
from earbench.tables.results import row_of
from earbench.tables.writers import ResultTable, Row

_TESTS = {
    ("paired", "listeners"): "t-test paired over listeners",
    ("paired", "items"): "t-test paired over items",
    ("linked", "listeners"): "t-test with listeners' biases fitted on all that they heard",
    ("unpaired", "listeners"): "Welch's t-test over listeners",
    ("unpaired", "items"): "Welch's t-test on the items' MOS",
    ("one sample", "listeners"): "one-sample t-test over listeners",
    ("one sample", "items"): "one-sample t-test on the items' MOS",
}
MARGIN = 'The largest loss that "not worse" allows. Default: 0.3, or 7.5 on MUSHRA.'
VERDICT_COLUMNS = ("mos", "difference", "t", "df", "p_better", "p_worse", "verdict", "test", "n")


class DifferencesQuery(VotesQuery):
    over: Over = Field(
        default="listeners", description="`talkers`: a verdict holds for other talkers as well."
    )

    @property
    def reads_pairs(self) -> bool:
        return True


class ConditionTestQuery(DifferencesQuery):
    reference: Name | None = Field(
        default=None, description="The condition to test against. Default, for CCR alone: zero."
    )
    correction: Correction = Field(default="holm", description="Applies to gains only.")
    confidence: Confidence = Field(default=95, description="In percent.")
    margin: float | None = Field(default=None, ge=0, le=100, description=MARGIN)


class Differences(Analysis):
    """What every test between conditions reports."""

    over: Over
    paired_by: list[str] = Field(description="The tags that matched items, `reference` or `name`.")


class ConditionTests(Differences):
    reference: str | None = Field(description="Null for a CMOS against zero.")
    correction: Correction
    confidence: float
    margin: float
    conditions: list[ConditionTest]

    def tables(self) -> list[ResultTable]:
        what = f"one-sided t-tests against {self.reference or 'zero'} at {self.confidence:g}%"
        rows = list(map(row_of, self.conditions))
        brackets = f"Brackets hold two-sided {self.confidence:g}% intervals."
        notes = [brackets, *reasons(rows, "condition")]
        return [self.table(what, rows, *notes, parts=[["condition", *VERDICT_COLUMNS]])]

    def context(self) -> Row:
        settings: Row = {"confidence": self.confidence, "margin": self.margin}
        return {"reference": self.reference} | settings | super().context()


def condition_tests(view: View, query: ConditionTestQuery) -> ConditionTests:
    check_reference(view, query.reference)
    margin, contrasts = margin_of(view, query.margin), contrasts_of(view, query.over)
    tests = against_one(contrasts, query.reference, query.correction, query.confidence, margin)
    gains = "Holm's correction of gains alone" if query.correction == "holm" else "uncorrected"
    return ConditionTests(
        **differences_heading(view, query.over, tests, gains, margin_words(margin)),
        reference=query.reference,
        correction=query.correction,
        confidence=query.confidence,
        margin=margin,
        conditions=tests,
    )


def check_reference(view: View, reference: str | None) -> None:
    if reference is None and view.scale is not Scale.CCR:
        known = ", ".join(filter(None, view.conditions.names[:20])) or "none"
        raise InputError(
            f"Only a CMOS is tested against zero, so name a `reference`. There are: {known}."
        )


def margin_of(view: View, stated: float | None) -> float:
    return (view.scale or Scale.ACR).margin if stated is None else stated


def margin_words(margin: float) -> str:
    return f'"not worse" needs an interval that rules out a loss over {margin:g}'


def differences_heading(
    view: View, over: Over, tests: Sequence[Tested], *methods: str
) -> dict[str, Any]:
    """The fields of `Differences`."""
    tags = view.partners.tags
    used = " or ".join(dict.fromkeys(_TESTS[test.test, test.unit] for test in tests))
    holds = "for other talkers too" if over == "talkers" else ""
    if not holds and any(test.unit == "listeners" for test in tests):
        holds = "for these talkers"
    matched = f"items matched by {' and '.join(tags)}" if tags else "items not matched"
    if all(test.test == "one sample" for test in tests):
        matched = ""
    method = "; ".join(filter(None, [", ".join(filter(None, [used, holds])), matched, *methods]))
    notes = []
    if unpaired := sum(test.left_out > 0 for test in tests):
        notes.append(
            f"In {unpaired:,} of {len(tests):,} tests, votes or ratings with no partner are left "
            "out, so the difference is not that of the two MOS."
        )
    return heading(view, *notes, method=method) | {"over": over, "paired_by": tags}


def reasons(rows: Sequence[Row], *keys: str) -> Iterator[str]:
    """Each reason once, after the rows that have it."""
    names: dict[object, list[str]] = {}
    for row in rows:
        if row["reason"]:
            name = " against ".join(str(row[key] or "zero") for key in keys)
            names.setdefault(row["reason"], []).append(name)
    return (f"{', '.join(some)}: {reason}." for reason, some in names.items())
