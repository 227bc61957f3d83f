"""A comparison as plain text, as Markdown for a pull request, and as JUnit XML."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from earbench.gate.records import Change, Comparison, Finding, RateQuality, Run, Trend
from earbench.tables.writers import Cell, Figure, ResultTable, to_markdown, to_text

Format = Literal["text", "markdown", "junit"]

_URGENCY = {"regression": 0, "undecided": 1, "improved": 2}
_JUNIT_ELEMENTS = {"regression": "failure", "undecided": "error"}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_MOST_ROWS = 60
_MOST_EXPLAINED = 10
_MOST_WORST = 3
# GitHub refuses a comment of more than 65,536 characters.
_LONGEST_MARKDOWN = 60_000


def as_text(comparison: Comparison) -> str:
    """The verdict comes last, where a terminal leaves it in sight."""
    return to_text(_table(comparison)) + "\n" + to_text(ResultTable(comparison.summary, []))


def as_markdown(comparison: Comparison) -> str:
    table = _table(comparison)
    whole = to_markdown(replace(table, title=f"{table.title}: {comparison.summary}"))
    return whole[: whole.rfind("\n", 0, _LONGEST_MARKDOWN) + 1]


def as_junit(comparison: Comparison) -> str:
    """A test case for each change and finding. A regression fails, and undecided is an error."""
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=_title(comparison))

    def add(group: str, name: str, verdict: str, message: str, details: Iterable[str]) -> None:
        case = ElementTree.SubElement(suite, "testcase", classname=f"earbench.{group}", name=name)
        tag = _JUNIT_ELEMENTS.get(verdict)
        body = ElementTree.SubElement(
            case, tag or "system-out", {"message": message} if tag else {}
        )
        body.text = "\n".join([message, *details])

    # CI systems merge test cases of one name.
    seen: Counter[str] = Counter()
    for finding in comparison.findings:
        seen[finding.code] += 1
        name = f"{finding.code} {seen[finding.code]}".removesuffix(" 1")
        add("items", name, finding.verdict, finding.message, finding.items)
    for change in comparison.changes:
        figures = _figures(change)
        message = change.explanation if change.reason else figures
        details = [figures, *_worst(change)] if change.reason else []
        add(change.measure, _condition(change), change.verdict, message, details)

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
    measures = dict.fromkeys(name for point in trend.items for name in point.means)
    rows: list[dict[str, Cell]] = [
        {
            "study": point.study,
            "commit": point.commit and _short(point.commit),
            "branch": point.branch,
            **{f"score:{name}": point.means.get(name) for name in measures},
            "verdict": point.verdict + (", accepted" if point.accepted else ""),
        }
        for point in points
    ]
    notes = [f"Pinned: {trend.series.pinned}."] if trend.series.pinned else []
    for name in measures:
        if len({version for point in points for version in point.versions.get(name, [])}) > 1:
            notes.append(f"{name} has several versions here, whose means are not comparable.")
    if trend.drift:
        notes.append(f"Added up, {_title(trend.drift)}: {trend.drift.summary}")
    title = f"{trend.series.name}: {len(points):,} of {trend.total:,} studies"
    return to_text(ResultTable(title, rows, notes=notes))


def _table(comparison: Comparison) -> ResultTable:
    changes = comparison.changes
    failing = sorted((change for change in changes if change.reason), key=_urgency)
    findings = [f for f in comparison.findings if f.items or f.message not in comparison.summary]
    notes = [
        *(_with_items(f.message, f.items) for f in sorted(findings, key=_urgency)),
        *(_with_items(c.explanation, _worst(c)[:_MOST_WORST]) for c in failing[:_MOST_EXPLAINED]),
        *map(_delta_rate, comparison.rate_quality),
        *comparison.notes,
    ]
    if len(changes) > _MOST_ROWS:
        notes.append(f"{len(changes) - _MOST_ROWS:,} more rows are in the JSON and JUnit reports.")
        changes = sorted(changes, key=lambda change: (_urgency(change), bool(change.condition)))
    return ResultTable(_title(comparison), list(map(_row, changes[:_MOST_ROWS])), notes=notes)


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
        "baseline": change.baseline,
        "candidate": change.candidate,
        "change [95%]": Figure(change.change, change.interval),
        "verdict": change.verdict.upper() if change.reason else change.verdict,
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


def _worst(change: Change) -> list[str]:
    return [f"{each.item} ({each.baseline:.5g} to {each.candidate:.5g})" for each in change.worst]


def _with_items(sentence: str, items: list[str]) -> str:
    return f"{sentence} See {', '.join(items)}." if items else sentence


def _delta_rate(curves: RateQuality) -> str:
    subject = f"delta rate{f' of {curves.codec}' if curves.codec else ''} by {curves.measure}"
    if curves.bd_rate_percent is None:
        return f"No {subject}. {curves.reason}"
    return f"Bjøntegaard {subject}: {curves.bd_rate_percent:+z.1f}% bits for equal quality."
