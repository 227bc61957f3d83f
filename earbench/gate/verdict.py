"""One study against one baseline."""

from collections.abc import Iterator, Mapping, Sequence

from earbench.gate.changes import judge_changes
from earbench.gate.criteria import select_criteria
from earbench.gate.curves import rate_quality, unreadable_bitrates
from earbench.gate.pairing import Pairing, count_items
from earbench.gate.policy import DIAGNOSTICS, Policy
from earbench.gate.records import Change, Comparison, Criterion, Finding, Run, Verdict
from earbench.study.study import Study

NO_BASELINE = Finding(
    code="no_baseline",
    message="There is no earlier, complete study in the series to compare with.",
)


def judge(
    candidate: Study, baseline: Study | None, policy: Policy, *, known: Sequence[Finding] = ()
) -> Comparison:
    """With no baseline, only completeness and absolute limits are checked, and nothing passes."""
    pairing = Pairing(candidate, baseline)
    gated = select_criteria(pairing.baseline, policy)
    criteria = gated.criteria
    values = {name: pairing.values(name, is_demanded=policy.demands(name)) for name in criteria}
    if criteria.keys() - DIAGNOSTICS.keys():
        pairing.check_coverage()
    changes = judge_changes(pairing, values, criteria, policy.alpha)
    findings = [*known, *pairing.findings, *_check_setting(pairing, criteria, policy)]
    if baseline is None:
        findings.append(NO_BASELINE)

    paired = int(pairing.is_paired.sum())
    verdict, summary = _conclude(findings, changes, paired)
    return Comparison(
        verdict=verdict,
        summary=summary,
        study=Run.model_validate(candidate),
        baseline=None if baseline is None else Run.model_validate(baseline),
        paired=paired,
        findings=findings,
        notes=[*_doubts(changes, criteria), *pairing.notes, *gated.notes],
        measures=criteria,
        changes=changes,
        rate_quality=[],
    )


def compare(
    candidate: Study, baseline: Study | None, policy: Policy, *, known: Sequence[Finding] = ()
) -> Comparison:
    """The verdict, and the rate curves beside it."""
    comparison = judge(candidate, baseline, policy, known=known)
    if baseline is None:
        return comparison
    notes = [
        f"The bitrate {tag!r} is not a positive number, so its items are on no curve."
        for tag in unreadable_bitrates(candidate)[:1]
    ]
    curves = list(rate_quality(candidate, baseline, comparison.measures))
    return comparison.model_copy(update={"rate_quality": curves, "notes": comparison.notes + notes})


def is_complete(comparison: Comparison) -> bool:
    """Whether a study that was judged with no baseline can start a series.

    A measure that it lacks altogether does not count. If it did, adding a measure to the policy
    would restart the series, and a regression in that same commit would become the baseline.
    """
    excused = ("no_baseline", "measure_absent", "unknown_condition")
    codes = (finding.code for finding in comparison.findings)
    return comparison.verdict != "regression" and all(code in excused for code in codes)


def _check_setting(
    pairing: Pairing, criteria: Mapping[str, Criterion], policy: Policy
) -> Iterator[Finding]:
    """What would otherwise let a comparison pass by judging nothing."""
    for study in (pairing.candidate, pairing.baseline):
        if not len(study):
            yield Finding(code="empty", message=f"{study.name} has no items.")
            return
    is_chosen = any(map(policy.demands, criteria))
    if not (is_chosen or criteria.keys() - DIAGNOSTICS.keys() or pairing.findings):
        message = "No measure is gated. Score the baseline with one, or name one in the policy."
        yield Finding(code="no_measure", message=message)
    conditions = set(pairing.candidate.conditions.names)
    for name, criterion in criteria.items():
        for limit in (criterion.floor, criterion.ceiling):
            if isinstance(limit, dict) and (unknown := sorted(limit.keys() - conditions)):
                message = f"The policy limits {name} on {unknown[0]!r}, which is not a condition."
                yield Finding(code="unknown_condition", message=message)


def _doubts(changes: list[Change], criteria: Mapping[str, Criterion]) -> list[str]:
    """A loss beyond the margin that passes for lack of significance should still be seen."""
    doubted: dict[str, None] = {}
    for change in changes:
        criterion = criteria[change.measure]
        loss = (change.change or 0) * (-1 if criterion.higher_is_better else 1)
        if change.verdict == "pass" and loss > criterion.margin:
            doubted[change.measure] = None
    note = f"Beyond the margin but within chance: {', '.join(doubted)}. More items would tell."
    return [note] if doubted else []


def _conclude(findings: list[Finding], changes: list[Change], paired: int) -> tuple[Verdict, str]:
    """A regression is worth knowing of even if something else could not be judged."""
    openings: dict[Verdict, str] = {"regression": "Regression", "undecided": "Could not judge"}
    for verdict, opening in openings.items():
        reasons = [finding.message for finding in findings if finding.verdict == verdict]
        reasons += [change.explanation for change in changes if change.verdict == verdict]
        if reasons:
            more = f" And {len(reasons) - 1:,} more." if len(reasons) > 1 else ""
            return verdict, f"{opening}. {reasons[0]}{more}"
    return "pass", f"Pass. No regression in {count_items(paired)}."
