"""Verdicts on conditions: better than, not worse than or worse than a reference."""

import math
from typing import Literal

from pydantic import Field

from earbench.errors import InputError
from earbench.stats.differences import Contrasts, Difference, Pairing
from earbench.stats.inference import holm, t_critical
from earbench.stats.observations import Observations
from earbench.stats.options import Correction, Over, Requirement
from earbench.stats.records import Interval, Record
from earbench.stats.scales import Scale

Verdict = Literal["better", "not worse", "worse", "undecided"]
Outcome = Literal["pass", "fail", "undecided"]


class Tested(Record):
    """How a difference was taken."""

    test: Pairing
    unit: Literal["listeners", "items"] = Field(description="What the test takes as independent.")
    n: int = Field(description="Of those: the pairs, or else the smaller side's.")
    left_out: int = Field(description="Votes or ratings of either condition that had no partner.")


class Verdicts(Record):
    condition: str
    mos: float = Field(description="Over all of its ratings, paired or not.")
    difference: float = Field(description="Over what is paired.")
    difference_ci: Interval | None = Field(description="Two-sided and uncorrected.")
    t: float | None
    df: float | None
    p_better: float | None = Field(description="One-sided, after any correction.")
    p_worse: float | None = Field(description="One-sided, and never corrected.")
    verdict: Verdict
    reason: str | None


class ConditionTest(Tested, Verdicts):
    """A condition against its reference."""


class RequirementTest(ConditionTest):
    reference: str | None = Field(description="Null for a CMOS against zero.")
    requirement: Requirement
    confidence: float = Field(description="In percent.")
    outcome: Outcome


def compare_conditions(
    observations: Observations,
    reference: str | None,
    *,
    correction: Correction = "holm",
    over: Over = "listeners",
    confidence: float = 95,
    margin: float = Scale.ACR.margin,
) -> list[ConditionTest]:
    """Test each condition against the reference or, with None, its CMOS against zero.

    "Not worse" means that no loss is shown, and that the interval rules out one beyond `margin`.
    Only gains are corrected for their number, or more conditions would make passing easier.

    >>> votes = Observations.of_votes([4, 5, 4, 5, 3, 3, 2, 4], [*"aaaabbbb"], [*"12341234"])
    >>> compare_conditions(votes, "a")[0].verdict
    'worse'
    """
    contrasts = Contrasts(observations, over=over)
    return against_one(contrasts, reference, correction, confidence, margin)


def against_one(
    contrasts: Contrasts,
    reference: str | None,
    correction: Correction,
    confidence: float,
    margin: float,
) -> list[ConditionTest]:
    if reference is not None:
        contrasts.check(reference)
    names = [name for name in contrasts.conditions if name != reference]
    differences = [contrasts.between(name, reference) for name in names]
    gains = [difference.p(1) for difference in differences]
    if correction == "holm":
        gains = holm(gains).tolist()
    return [
        judge(name, contrasts.mos(name), difference, p_better, confidence, margin)
        for name, difference, p_better in zip(names, differences, gains, strict=True)
    ]


def judge(
    condition: str,
    mos: float,
    difference: Difference,
    p_better: float,
    confidence: float,
    margin: float,
) -> ConditionTest:
    alpha = 1 - confidence / 100
    interval, p_worse = difference.interval(alpha), difference.p(-1)
    verdict: Verdict = "undecided"
    reason = difference.obstacle
    if not reason:
        if p_worse < alpha:
            verdict = "worse"
        elif p_better < alpha:
            verdict = "better"
        elif interval[0] >= -margin:
            verdict = "not worse"
        if difference.is_constant:
            reason = f"all {difference.unit} differ by the same amount, so p is the sign test's"
        elif verdict == "undecided":
            settling = _settling(difference, -margin, alpha)
            reason = f"a loss of {-interval[0]:.2f} remains possible; {settling}"
    return ConditionTest(
        condition=condition,
        mos=mos,
        difference=difference.value,
        difference_ci=interval,
        t=difference.t,
        df=math.nan if math.isnan(difference.t) else difference.df,
        p_better=p_better,
        p_worse=p_worse,
        verdict=verdict,
        reason=reason,
        **dict(how_tested(difference)),
    )


def how_tested(difference: Difference) -> Tested:
    unit, n, left_out = difference.unit, difference.n, difference.left_out
    return Tested(test=difference.pairing, unit=unit, n=n, left_out=left_out)


def judge_requirement(
    contrasts: Contrasts,
    condition: str,
    reference: str | None,
    requirement: Requirement,
    confidence: float,
    margin: float,
) -> RequirementTest:
    """One of a test's terms of reference, which each stand alone and so are not corrected.

    A gain that is not shown fails once the interval rules out one beyond `margin`.
    """
    if condition == reference:
        raise InputError(f"{condition!r} cannot be its own reference")
    for name in filter(None, (condition, reference)):
        contrasts.check(name)
    difference = contrasts.between(condition, reference)
    mos, alpha = contrasts.mos(condition), 1 - confidence / 100
    test = judge(condition, mos, difference, difference.p(1), confidence, margin)
    outcome: Outcome = "undecided"
    reason, most = test.reason, difference.interval(alpha)[1]
    if test.verdict in ("better", requirement):
        outcome = "pass"
    elif test.verdict == "worse":
        outcome = "fail"
    elif requirement == "better" and not difference.obstacle:
        if most <= margin:
            outcome, reason = "fail", None
        elif not difference.is_constant:
            reason = (
                f"a gain of {most:.2f} remains possible; {_settling(difference, margin, alpha)}"
            )
    return RequirementTest(
        **dict(test) | {"reason": reason},
        reference=reference,
        requirement=requirement,
        confidence=confidence,
        outcome=outcome,
    )


def _settling(difference: Difference, limit: float, alpha: float) -> str:
    """How much larger the test must be for the interval to exclude `limit` or zero."""
    error, value = difference.standard_error, difference.value
    two_sided, one_sided = (float(t_critical(difference.df, a)) for a in (alpha, 2 * alpha))
    to_limit = two_sided * error / max(abs(value - limit), 1e-9)
    to_zero = one_sided * error / max(abs(value), 1e-9)
    return (
        f"a test about {max(min(to_limit, to_zero) ** 2, 1.1):.1f} times as large would settle it"
    )
