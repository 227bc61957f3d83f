"""One study against one baseline: did something break, does it sound worse, and can we tell?"""

import shlex
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from earbench.gate.changes import ChangeTable
from earbench.gate.columns import QUALITY
from earbench.gate.criteria import select_criteria
from earbench.gate.curves import rate_quality, unreadable_bitrates
from earbench.gate.doubts import find_doubts
from earbench.gate.events import NewEvents, find_new_events
from earbench.gate.listeners import listeners_findings, settle
from earbench.gate.pairing import ItemPairing
from earbench.gate.policy import Policy
from earbench.gate.records import (
    OPENINGS,
    Change,
    Comparison,
    Criterion,
    Finding,
    Listened,
    Run,
    Verdict,
)
from earbench.gate.wording import count_items
from earbench.gate.worst import WorstItems
from earbench.stats.labels import Labels
from earbench.stats.paired import PairedDesign
from earbench.study.study import Study

NO_BASELINE = Finding(
    code="no_baseline",
    message="There is no earlier, complete study in the series to compare with.",
)


def judge(
    candidate: Study,
    baseline: Study | None,
    policy: Policy,
    *,
    known: Sequence[Finding] = (),
    listened: Sequence[Listened] = (),
    is_brief: bool = False,
) -> Comparison:
    """With no baseline, only completeness and absolute limits are checked, and nothing passes.

    A brief one leaves out the changes that have no bearing on the verdict.
    """
    pairing = ItemPairing(candidate, baseline)
    criteria = select_criteria(pairing.baseline, policy)
    tables = _tabulate(pairing, criteria, policy)
    criteria = {name: c for name, c in criteria.items() if name in tables or _is_judge(c)}
    events = NewEvents()
    if QUALITY in tables:
        events = find_new_events(pairing, tables[QUALITY], policy.least_severity, policy.alpha)
    shown = _deciding(tables) if is_brief else tables
    changes = settle(list(_changes(pairing, shown, policy)), criteria, listened)
    worst = WorstItems(pairing, tables, events)
    findings = [
        *known,
        *pairing.findings,
        *worst.event_findings(),
        *listeners_findings(listened),
        *_check_setting(pairing, criteria, policy),
        *([NO_BASELINE] if baseline is None else []),
    ]
    verdict, summary = _conclude(pairing, findings, changes, criteria)
    return Comparison(
        verdict=verdict,
        summary=summary,
        next_step=_next_step(pairing, changes, criteria) if verdict == "undecided" else None,
        study=Run.model_validate(candidate),
        baseline=None if baseline is None else Run.model_validate(baseline),
        paired=int(pairing.is_paired.sum()),
        identical=int(pairing.is_identical.sum()),
        findings=findings,
        worst=worst.listed(),
        more_worst=worst.unlisted,
        more_worst_items=worst.unlisted_names(),
        notes=[*_put_down_to_chance(tables, changes, events), *pairing.notes],
        measures=criteria,
        changes=changes,
        listened=list(listened),
        rate_quality=[],
    )


def compare(
    candidate: Study,
    baseline: Study | None,
    policy: Policy,
    *,
    known: Sequence[Finding] = (),
    listened: Sequence[Listened] = (),
) -> Comparison:
    """The verdict, and the rate curves beside it."""
    comparison = judge(candidate, baseline, policy, known=known, listened=listened)
    if baseline is None:
        return comparison
    notes = [
        f"The bitrate {tag!r} is not a positive number, so its items are on no curve."
        for tag in unreadable_bitrates(candidate)[:1]
    ]
    curves = list(rate_quality(candidate, baseline, comparison.measures))
    return comparison.model_copy(update={"rate_quality": curves, "notes": comparison.notes + notes})


def creep(candidate: Study, accepted: Study, policy: Policy) -> list[Finding]:
    """Losses that were each within the margin, and together are not."""
    pairing = ItemPairing(candidate, accepted)
    criteria = select_criteria(accepted, policy)
    gated = {name: each for name, each in criteria.items() if each.role != "informs"}
    if not any(table.has_worse_mean for table in _tabulate(pairing, gated, policy).values()):
        return []
    changes = _changes(pairing, _deciding(_tabulate(pairing, criteria, policy)), policy)
    lost = [change for change in changes if change.rule == "mean" and change.reason]
    return [
        Finding(
            code="creep",
            verdict="regression",
            message=f"Added up since {accepted.name}, {change.explanation}",
        )
        for change in lost[:1]
    ]


def while_rescoring(comparison: Comparison, scores: int) -> Comparison:
    """In place of a verdict that was reached without scores that are still being made."""
    message = f"The baseline is being scored again: {count_items(scores, 'score')} to go."
    update = {
        "verdict": "undecided",
        "summary": f"{OPENINGS['undecided']} {message}",
        "findings": [Finding(code="pending", message=message, count=scores)],
        "next_step": None,
    }
    return comparison.model_copy(update=update)


def is_complete(comparison: Comparison) -> bool:
    """Whether a study that was judged with no baseline can start a series.

    A measure that it lacks altogether does not count. If it did, adding a measure to the policy
    would restart the series, and a regression in that same commit would become the baseline.
    """
    excused = ("no_baseline", "measure_absent", "unknown_condition")
    codes = (finding.code for finding in comparison.findings)
    return comparison.verdict != "regression" and all(code in excused for code in codes)


def listening_command(study: str, baseline: str) -> str:
    options = ["--study", study, "--method", "ccr", "--baseline", baseline]
    return shlex.join(["earbench", "listen", "create", f"{study}-vs-{baseline}", *options])


def _is_judge(criterion: Criterion) -> bool:
    return criterion.role in ("leads", "gated")


def _tabulate(
    pairing: ItemPairing, criteria: Mapping[str, Criterion], policy: Policy
) -> dict[str, ChangeTable]:
    """By condition, for each measure and fact that some item has."""
    values = {
        name: pairing.values(name, criterion, is_demanded=policy.demands(name))
        for name, criterion in criteria.items()
    }
    if any(map(_is_judge, criteria.values())):
        pairing.check_coverage()
    design = _design(pairing.candidate, pairing.candidate.conditions)
    tables: dict[str, ChangeTable] = {}
    for name, criterion in sorted(criteria.items(), key=lambda each: not _is_judge(each[1])):
        if not np.isnan(values[name].candidate).all():
            first = next(iter(tables.values()), None)
            lead = first if criterion.role == "fact" else None
            tables[name] = ChangeTable(name, criterion, values[name], design, policy, lead)
    for table in tables.values():
        if table.criterion.role == "leads":
            table.doubts = find_doubts(table, tables, pairing, policy.resolution)
    return tables


def _deciding(tables: Mapping[str, ChangeTable]) -> Mapping[str, ChangeTable]:
    return {name: t for name, t in tables.items() if t.may_fail or _is_judge(t.criterion)}


def _design(study: Study, groups: Labels) -> PairedDesign:
    return PairedDesign.of(groups, study.talkers, study.pairs.references)


def _changes(
    pairing: ItemPairing, tables: Mapping[str, ChangeTable], policy: Policy
) -> Iterator[Change]:
    """Measure by measure: all the conditions together, if there are several, and then each."""
    study = pairing.candidate
    conditions: list[str | None] = [*study.conditions.names]
    together = None
    if len(study.conditions.take(pairing.is_judged).names) > 1:
        together = _design(study, Labels.repeat("", len(study)))
    else:
        conditions = [name or None for name in conditions]
    for name, table in tables.items():
        rulings = table.rulings(pairing)
        if together:
            # If any condition is in doubt, so is the mean over all of them.
            role = "informs" if table.doubts else table.criterion.role
            criterion = table.criterion.model_copy(update={"role": role})
            pooled = ChangeTable(name, criterion, table.paired, together, policy)
            overall = pooled.pooled_rulings()
            if any(ruling.verdict == "regression" for ruling in rulings.values()):
                # The conditions that fail say why.
                overall = {group: ruling._replace(reason=None) for group, ruling in overall.items()}
            yield from pooled.rows(pairing, [None], overall, table.is_broken)
        yield from table.rows(pairing, conditions, rulings, table.is_broken)


def _check_setting(
    pairing: ItemPairing, criteria: Mapping[str, Criterion], policy: Policy
) -> Iterator[Finding]:
    """Findings that keep a comparison from passing when it judged nothing."""
    for study in (pairing.candidate, pairing.baseline):
        if not len(study):
            yield Finding(code="empty", message=f"{study.name} has no items.")
            return
    is_chosen = any(map(policy.demands, criteria)) or any(map(_is_judge, criteria.values()))
    if not (is_chosen or pairing.findings):
        message = "No measure is gated. Score the baseline with one, or name one in the policy."
        yield Finding(code="no_measure", message=message)
    conditions = set(pairing.candidate.conditions.names)
    for name, criterion in criteria.items():
        for limit in (criterion.floor, criterion.ceiling):
            if isinstance(limit, dict) and (unknown := sorted(limit.keys() - conditions)):
                message = f"The policy limits {name} on {unknown[0]!r}, which is not a condition."
                yield Finding(code="unknown_condition", message=message)


def _put_down_to_chance(
    tables: Mapping[str, ChangeTable], changes: list[Change], events: NewEvents
) -> Iterator[str]:
    """Notes on the losses that were put down to chance."""
    failing = {change.measure for change in changes if change.rule}
    excused = [
        name
        for name, table in tables.items()
        if table.criterion.role != "informs" and name not in failing and table.has_excused_loss
    ]
    said = [f"a loss in {', '.join(excused)}"] if excused else []
    if events.by_chance:
        said.append(f"new events in {count_items(len(events.by_chance))}")
    if said:
        yield (
            f"Put down to chance: {' and '.join(said)}. More items would tell. "
            "If the output is not random, set chance = false in the policy."
        )


def _next_step(
    pairing: ItemPairing, changes: list[Change], criteria: Mapping[str, Criterion]
) -> str | None:
    is_open = any(c.verdict == "undecided" and criteria[c.measure].role == "leads" for c in changes)
    if not (is_open and pairing.has_both_recordings.any()):
        return None
    return listening_command(pairing.candidate.name, pairing.baseline.name)


def _conclude(
    pairing: ItemPairing,
    findings: list[Finding],
    changes: list[Change],
    criteria: Mapping[str, Criterion],
) -> tuple[Verdict, str]:
    """A regression is worth knowing of even if something else could not be judged."""
    identical, heard = int(pairing.is_identical.sum()), int(pairing.has_both_recordings.sum())
    files = []
    if identical:
        files = [f"{count_items(identical, 'file')} identical, {heard - identical:,} changed."]
    # Findings and facts name a cause, the most widespread first. Measures name the effect.
    ranked: list[tuple[bool, bool, int, str, str]]
    ranked = [(f.code == "creep", False, -f.count, f.verdict, f.message) for f in findings]
    ranked += [
        (False, criteria[c.measure].role != "fact", -c.worse, c.verdict, c.explanation)
        for c in changes
        if c.reason
    ]
    ranked.sort(key=lambda each: each[:3])
    for verdict in ("regression", "undecided"):
        reasons = [reason for *_, own_verdict, reason in ranked if own_verdict == verdict]
        if reasons:
            more = [f"And {len(reasons) - 1:,} more."] if len(reasons) > 1 else []
            return verdict, " ".join([OPENINGS[verdict], *files, reasons[0], *more])
    judges = [name for name, criterion in criteria.items() if _is_judge(criterion)] or criteria
    passed = f"No regression in {count_items(pairing.is_paired.sum())}, by {', '.join(judges)}."
    return "pass", " ".join([OPENINGS["pass"], passed, *files])
