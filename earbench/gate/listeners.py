"""What a listening test of the two builds does to a comparison."""

from collections.abc import Iterator, Mapping, Sequence

from earbench.gate.records import Change, Criterion, Finding, Listened


def settle(
    changes: list[Change], criteria: Mapping[str, Criterion], listened: Sequence[Listened]
) -> list[Change]:
    """Listeners settle an undecided verdict, but never overturn a regression."""

    def settled(change: Change) -> Change:
        heard = {each.verdict for each in listened if each.condition == (change.condition or None)}
        is_open = change.verdict == "undecided" and criteria[change.measure].role == "leads"
        if is_open and "regression" in heard:
            update = {"verdict": "regression", "reason": "listeners heard it as worse"}
            return change.model_copy(update={**update, "rule": "listeners"})
        if is_open and "pass" in heard:
            return change.model_copy(update={"verdict": "pass", "rule": None, "reason": None})
        return change

    return list(map(settled, changes))


def listeners_findings(listened: Sequence[Listened]) -> Iterator[Finding]:
    """A loss that people heard fails, whatever the measures say."""
    losses = [each for each in listened if each.verdict == "regression"]
    for each in [each for each in losses if each.condition] or losses:
        yield Finding(code="listeners", verdict="regression", message=each.explanation)
