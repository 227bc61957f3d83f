"""A comparison as plain text, as Markdown for a pull request, as HTML and as JUnit XML."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from earbench.gate.records import (
    OPENINGS,
    Change,
    Comparison,
    Finding,
    RateQuality,
    Run,
    Trend,
    WorseItem,
)
from earbench.tables.writers import Cell, Figure, ResultTable, to_html, to_markdown, to_text

Format = Literal["text", "markdown", "junit"]

_URGENCY = {"regression": 0, "undecided": 1}
_JUNIT_ELEMENTS = {"regression": "failure", "undecided": "error"}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_MOST_ROWS = 30
_MOST_TOLD = 10
# GitHub refuses a comment of more than 65,536 characters.
_LONGEST_MARKDOWN = 60_000


def as_text(comparison: Comparison) -> str:
    """The verdict comes again at the end, where a terminal leaves it in sight."""
    command = [f"{comparison.next_step}\n"] if comparison.next_step else []
    verdict, *rest = map(to_text, _sections(comparison))
    return "\n".join([verdict, *command, *rest, f"{OPENINGS[comparison.verdict]}\n"])


def as_markdown(comparison: Comparison) -> str:
    command = [f"    {comparison.next_step}\n"] if comparison.next_step else []
    verdict, *rest = map(to_markdown, _sections(comparison))
    whole = "\n".join([verdict, *command, *rest])
    return whole[: whole.rfind("\n", 0, _LONGEST_MARKDOWN) + 1]


def as_html(comparison: Comparison) -> str:
    return "".join(map(to_html, _sections(comparison)))


def as_junit(comparison: Comparison) -> str:
    """A test case for each finding and judged change. Undecided is an error."""
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=_title(comparison))

    def add(group: str, name: str, verdict: str, message: str, details: Iterable[str]) -> None:
        case = ElementTree.SubElement(suite, "testcase", classname=f"earbench.{group}", name=name)
        tag = _JUNIT_ELEMENTS.get(verdict)
        body = ElementTree.SubElement(
            case, tag or "system-out", {"message": message} if tag else {}
        )
        body.text = "\n".join([message, *details])

    reasons = {each.item: _told(each) for each in comparison.worst}
    # CI systems merge test cases of one name.
    seen: Counter[str] = Counter()
    for finding in comparison.findings:
        seen[finding.code] += 1
        name = f"{finding.code} {seen[finding.code]}".removesuffix(" 1")
        items = [reasons.get(item, item) for item in finding.items]
        add("items", name, finding.verdict, finding.message, _and_more(items, finding.count))
    for change in comparison.changes:
        if comparison.measures[change.measure].role != "informs":
            message, details = _figures(change), []
            if change.reason:
                message, details = change.explanation, [message, *_worst_by(change)]
            if change.verdict == "undecided" and comparison.next_step:
                details.append(comparison.next_step)
            add(change.measure, _condition(change), change.verdict, message, details)
    told = [comparison.summary, *_worst_items(comparison), *comparison.notes]
    ElementTree.SubElement(suite, "system-out").text = "\n".join(told)

    for element in (root, suite):
        for count, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(count, str(len(list(suite.iter(tag)))))
    ElementTree.indent(root)
    document = _NOT_IN_XML.sub(" ", ElementTree.tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{document}\n'


class Writer(NamedTuple):
    write: Callable[[Comparison], str]
    media_type: str


REPORTS: dict[Format, Writer] = {
    "text": Writer(as_text, "text/plain"),
    "markdown": Writer(as_markdown, "text/markdown"),
    "junit": Writer(as_junit, "application/xml"),
}


def trend_as_text(trend: Trend) -> str:
    """Oldest first, and then what has added up."""
    points = trend.items[::-1]
    rows: list[dict[str, Cell]] = [
        {
            "study": point.study,
            "commit": point.commit and _short(point.commit),
            "branch": point.branch,
            **{f"score:{name}": point.means.get(name) for name in trend.shown},
            "verdict": point.verdict + (", accepted" if point.accepted else ""),
        }
        for point in points
    ]
    notes = [f"Pinned: {trend.series.pinned}."] if trend.series.pinned else []
    versioned = [
        name
        for name in trend.shown
        if len({version for point in points for version in point.versions.get(name, [])}) > 1
    ]
    if versioned:
        notes.append(f"Not comparable across their several versions: {', '.join(versioned)}.")
    if trend.drift:
        notes.append(f"Added up, {_title(trend.drift)}: {trend.drift.summary}")
    title = f"{trend.series.name}: {len(points):,} of {trend.total:,} studies"
    return to_text(ResultTable(title, rows, notes=notes))


def _sections(comparison: Comparison) -> Iterator[ResultTable]:
    settle = ["A listening test would settle it:"] if comparison.next_step else []
    yield ResultTable(comparison.summary, [], notes=[*_other_reasons(comparison), *settle])
    if comparison.worst:
        yield ResultTable("Worst items", [], notes=_worst_items(comparison))
    shown = _rows_that_matter(comparison)
    notes = [
        *(each.explanation for each in comparison.listened if each.verdict != "regression"),
        *(_delta_rate(c) for c in comparison.rate_quality if _judges(comparison, c.measure)),
        *comparison.notes,
    ]
    if len(shown) > _MOST_ROWS:
        notes.insert(0, f"{len(shown) - _MOST_ROWS:,} more rows are in the JSON and JUnit reports.")
    elsewhere = {change.measure for change in shown}
    kept = (c.measure for c in comparison.changes if c.n and c.measure not in elsewhere)
    if facts := [name for name in dict.fromkeys(kept) if comparison.measures[name].role == "fact"]:
        notes.insert(0, f"Within their margins: {', '.join(facts)}.")
    yield ResultTable(_title(comparison), list(map(_row, shown[:_MOST_ROWS])), notes=notes)


def _other_reasons(comparison: Comparison) -> list[str]:
    """What keeps it from passing, besides what the summary has said."""
    failing: list[Finding | Change] = [*comparison.findings]
    failing += [change for change in comparison.changes if change.reason]
    reasons = []
    for each in sorted(failing, key=_urgency):
        if isinstance(each, Change):
            reasons.append(each.explanation)
        elif each.items and each.code != "new_event":
            items = _and_more(each.items[:_MOST_TOLD], each.count)
            reasons.append(f"{each.message} See {', '.join(items)}.")
        else:
            reasons.append(each.message)
    reasons = [reason for reason in reasons if reason not in comparison.summary]
    return _and_more(reasons[:_MOST_TOLD], len(reasons))


def _worst_items(comparison: Comparison) -> list[str]:
    told = list(map(_told, comparison.worst[:_MOST_TOLD]))
    return _and_more(told, len(comparison.worst) + comparison.more_worst)


def _told(item: WorseItem) -> str:
    return f"{item.item}: {item.reason}"


def _rows_that_matter(comparison: Comparison) -> list[Change]:
    """What does not pass, each condition of the gated measures, and a row for one that informs."""
    firsts = {change.measure: change for change in reversed(comparison.changes)}

    def matters(change: Change) -> bool:
        if change.reason or _judges(comparison, change.measure):
            return True
        is_measure = comparison.measures[change.measure].role == "informs"
        has_moved = bool(change.worse or change.better)
        return change.verdict == "improved" or (
            is_measure and has_moved and change is firsts[change.measure]
        )

    return sorted(filter(matters, comparison.changes), key=_urgency)


def _judges(comparison: Comparison, measure: str) -> bool:
    return comparison.measures[measure].role in ("leads", "gated")


def _and_more(lines: list[str], count: int) -> list[str]:
    return [*lines, f"and {count - len(lines):,} more"] if count > len(lines) else lines


def _title(comparison: Comparison) -> str:
    def named(run: Run) -> str:
        commit = _short(run.commit or "")
        return run.name if commit in run.name else f"{run.name} ({commit})"

    against = f" against {named(comparison.baseline)}" if comparison.baseline else ""
    return named(comparison.study) + against


def _short(commit: str) -> str:
    return commit[:8] if re.fullmatch(r"[0-9a-f]{40,}", commit) else commit


def _urgency(judged: Change | Finding) -> int:
    return _URGENCY.get(judged.verdict, len(_URGENCY))


def _row(change: Change) -> dict[str, Cell]:
    return {
        "measure": change.measure,
        "condition": _condition(change),
        "n": change.n,
        "left_out": change.left_out or None,
        "worse": change.worse,
        "better": change.better,
        "baseline": change.baseline,
        "candidate": change.candidate,
        "change [95%]": Figure(change.change, change.interval),
        "verdict": change.verdict.upper() if change.rule else change.verdict,
    }


def _condition(change: Change) -> str:
    return "(all)" if change.condition is None else change.condition or "(none)"


def _figures(change: Change) -> str:
    if change.baseline is None:
        return f"{change.candidate:.4g}, with no baseline"
    figures = f"{change.baseline:.4g} to {change.candidate:.4g}, n = {change.n}"
    if change.interval:
        figures += ", 95% interval of the change {:+.4g} to {:+.4g}".format(*change.interval)
    return figures


def _worst_by(change: Change) -> list[str]:
    told = [f"{each.item}: {each.baseline:.4g} to {each.candidate:.4g}" for each in change.worst]
    return _and_more(told, change.worse)


def _delta_rate(curves: RateQuality) -> str:
    subject = f"delta rate{f' of {curves.codec}' if curves.codec else ''} by {curves.measure}"
    if curves.bd_rate_percent is None:
        return f"No {subject}. {curves.reason}"
    interval = " [{:+z.1f}, {:+z.1f}]".format(*curves.interval) if curves.interval else ""
    return (
        f"Bjøntegaard {subject}: {curves.bd_rate_percent:+z.1f}%{interval} bits for equal quality."
    )
