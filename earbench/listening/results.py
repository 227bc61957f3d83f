"""How far a test has come, what its listeners have said, and its verdict on a baseline."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import numpy as np
from pydantic import Field

from earbench.documents.listening import ListeningTest
from earbench.listening.design import Design
from earbench.listening.methods import PROCEDURES
from earbench.listening.trials import Ballot, Trial
from earbench.stats.condition_tests import ConditionTest, compare_conditions
from earbench.stats.inference import holm
from earbench.stats.mos import mean_opinion_scores
from earbench.stats.observations import Observations
from earbench.stats.records import Interval, Record
from earbench.stats.scales import Scale
from earbench.tables.results import INTERVALS, Tabular, row_of
from earbench.tables.writers import ResultTable

Verdict = Literal["pass", "regression", "undecided"]

_NO_CONDITION = "(none)"


class ListenerStatus(Record):
    name: str
    participant: str | None
    state: Literal["started", "finished", "screened out", "withdrawn"]
    answered: int
    trials: int
    checks_met: int
    checks_missed: int
    seen_at: datetime


@dataclass(frozen=True)
class Answered:
    """A trial that gave votes, by a listener who is not screened out."""

    listener: str
    trial: Trial
    ballots: list[Ballot]


class Opinion(Record):
    condition: str | None
    scale: Scale
    mean: float = Field(description="With a baseline, the new build's less the old one's.")
    mean_ci: Interval | None
    listeners: int
    verdict: Verdict | None = Field(default=None, description="Once the planned number is in.")


class ListeningStatus(ListeningTest, Tabular):
    finished: int = Field(description="The listeners who finished and passed the checks.")
    votes: int
    coverage: tuple[int, int] = Field(description="The fewest and the most votes of any item.")
    is_outdated: bool = Field(description="Whether either build has been given other audio since.")
    opinions: list[Opinion]
    overall: Opinion | None = Field(description="With a baseline: all the conditions together.")
    summary: str
    listeners: list[ListenerStatus]

    def tables(self) -> list[ResultTable]:
        renamed = {"mean": "change"} if self.baseline else {}
        unused = "" if self.baseline else "verdict"
        rows = [
            {renamed.get(key, key): cell for key, cell in row_of(each, without=unused).items()}
            for each in self.opinions
        ]
        people = [
            row_of(each) | {"seen_at": f"{each.seen_at:%Y-%m-%d %H:%M} UTC"}
            for each in self.listeners
        ]
        against = f" against {self.baseline}" if self.baseline else ""
        title = f"{self.name}: {self.method.upper()} test of {self.study}{against}"
        notes = [self.summary, self.plan.summary, *self.plan.notes, *([INTERVALS] if rows else [])]
        results = ResultTable(title, rows, notes=notes)
        return [results, ResultTable("Listeners", people)] if people else [results]


def status_of(
    test: ListeningTest,
    design: Design,
    listeners: Sequence[ListenerStatus],
    answered: Sequence[Answered],
    *,
    is_outdated: bool,
) -> ListeningStatus:
    """Only the first listeners to finish count for a verdict, so looking early cannot bias it."""
    finished = sorted(
        (one for one in listeners if one.state == "finished"), key=lambda x: x.seen_at
    )
    overall = None
    if test.baseline:
        counted = {one.name for one in finished[: test.plan.listeners]}
        is_due = len(counted) == test.plan.listeners and not is_outdated
        opinions, overall = _changes([a for a in answered if a.listener in counted], design, is_due)
    else:
        opinions = list(_means(answered, PROCEDURES[test.method].scales))
    ballots = [ballot for each in answered for ballot in each.ballots]
    scale = PROCEDURES[test.method].scales[-1]
    by_item = Counter(
        b.item for b in ballots if b.scale is scale and not (b.is_old or b.is_control)
    )
    fewest = min(by_item.values()) if len(by_item) == test.plan.items else 0
    return ListeningStatus(
        **dict(test),
        finished=len(finished),
        votes=len(ballots),
        coverage=(fewest, max(by_item.values(), default=0)),
        is_outdated=is_outdated,
        opinions=opinions,
        overall=overall,
        summary=_summary(test, listeners, len(finished), overall, is_outdated),
        listeners=list(listeners),
    )


def _means(answered: Sequence[Answered], scales: Sequence[Scale]) -> Iterator[Opinion]:
    for scale in scales:
        votes = sorted(
            (ballot.condition, each.listener, ballot.item, ballot.value)
            for each in answered
            for ballot in each.ballots
            if ballot.scale is scale
        )
        if not votes:
            continue
        conditions, listeners, items, values = zip(*votes, strict=True)
        heard_by = Counter(condition for condition, _ in {vote[:2] for vote in votes})
        for group in mean_opinion_scores(
            Observations.of_votes(values, conditions, listeners, items)
        ):
            mean, reach = group.mos or 0.0, group.ci95
            yield Opinion(
                condition=group.name or None,
                scale=scale,
                mean=mean,
                mean_ci=None if reach is None else (mean - reach, mean + reach),
                listeners=heard_by[group.name],
            )


def _changes(
    answered: Sequence[Answered], design: Design, is_due: bool
) -> tuple[list[Opinion], Opinion | None]:
    """A condition passes if its interval rules out a loss beyond the planned difference.

    Otherwise it is a regression if a loss is shown, after Holm's correction, or else undecided.
    """
    scale = PROCEDURES[design.settings.method].scales[-1]
    differences = _differences(answered, scale)
    if not differences:
        return [], None
    conditions, listeners, values = zip(*sorted(differences), strict=True)
    votes = Observations.of_votes(values, conditions, listeners)
    shown = compare_conditions(votes, None)
    tests = compare_conditions(votes, None, confidence=100 - 100 * design.alpha)
    [pooled] = compare_conditions(Observations.of_votes(values, "*" * len(values), listeners), None)

    verdicts: list[Verdict] = []
    p_values = np.array([test.p_worse for test in tests], np.float64)
    unheard = {name or _NO_CONDITION for name in design.unheard}
    for test, p_worse in zip(tests, holm(p_values), strict=True):
        if test.difference_ci and test.difference_ci[0] >= -design.plan.difference:
            verdicts.append("undecided" if test.condition in unheard else "pass")
        else:
            verdicts.append("regression" if p_worse < design.alpha else "undecided")
    is_whole = not unheard and len(tests) == design.plan.conditions
    worst: Verdict = "pass" if is_whole and set(verdicts) == {"pass"} else "undecided"
    if "regression" in verdicts:
        worst = "regression"

    def opinion(test: ConditionTest, verdict: Verdict) -> Opinion:
        return Opinion(
            condition=None if test is pooled or test.condition == _NO_CONDITION else test.condition,
            scale=scale,
            mean=test.difference,
            mean_ci=test.difference_ci,
            listeners=test.n,
            verdict=verdict if is_due else None,
        )

    return list(map(opinion, shown, verdicts)), opinion(pooled, worst)


def _differences(answered: Sequence[Answered], scale: Scale) -> list[tuple[str, str, float]]:
    """New less old, for each condition, listener and unit. A CCR vote is one already."""
    sums: dict[tuple[str, str, int | None], list[int]] = defaultdict(lambda: [0, 0])
    for each in answered:
        for ballot in each.ballots:
            if ballot.scale is scale and not ballot.is_control:
                entry = sums[ballot.condition or _NO_CONDITION, each.listener, each.trial.unit]
                entry[0] += -ballot.value if ballot.is_old else ballot.value
                entry[1] += not ballot.is_old
    return [(name, listener, total / count) for (name, listener, _), (total, count) in sums.items()]


def _summary(
    test: ListeningTest,
    listeners: Sequence[ListenerStatus],
    finished: int,
    overall: Opinion | None,
    is_outdated: bool,
) -> str:
    states = Counter(one.state for one in listeners if one.state != "finished")
    others = ", ".join(f"{count} {state}" for state, count in sorted(states.items()))
    planned = test.plan.listeners
    said = f"{min(finished, planned)} of {planned} listeners have finished"
    if finished > planned:
        said += f", and {finished - planned} more"
        said += " whom the verdict leaves out" if test.baseline else ""
    said += f" ({others})." if others else "."
    if test.closed_at:
        said += " The test is closed."
    if is_outdated and not test.baseline:
        return (
            f"{said} The study's audio has changed since the test was made. Votes on a replaced "
            "item are on its old audio, and a listener who comes to one cannot go on."
        )
    if is_outdated:
        return (
            f"{said} The audio has been replaced since the test was made, so it gives no verdict."
        )
    if not test.baseline:
        return said
    loss = f"a loss of more than {test.plan.difference:g}"
    conclusions: dict[Verdict | None, str] = {
        None: "There is no verdict without the planned number.",
        "pass": f"Pass: they rule out {loss}.",
        "regression": "Regression: they hear the new build as worse.",
        "undecided": f"Undecided: {loss} remains possible.",
    }
    return f"{said} {conclusions[overall.verdict if overall else None]}"
