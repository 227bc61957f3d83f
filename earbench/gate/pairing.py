"""Finds each item's counterpart in the baseline, and all that keeps a pair from being judged."""

import json
import os.path
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from earbench.gate.columns import Column, column_of
from earbench.gate.policy import DIAGNOSTICS
from earbench.gate.records import Finding, FindingCode, Verdict
from earbench.scoring.catalogue import catalogue
from earbench.stats.labels import Floats, Indices, Labels, Mask
from earbench.study.study import Study

_MOST_NAMED = 10
_UNPAIRED = -1
# The failures that a reference can cause by itself, such as by its rate or its length.
_INAPPLICABLE = ("not_applicable", "too_short")


@dataclass(frozen=True)
class Paired:
    """One measure on each of the candidate's items."""

    candidate: Floats
    baseline: Floats
    """NaN where the two cannot be compared."""


class Pairing:
    """Masks and arrays run over the candidate's items. An item is reported for one cause only."""

    def __init__(self, candidate: Study, baseline: Study | None) -> None:
        """With no baseline, the candidate is checked against itself, and nothing is paired."""
        self.candidate = candidate
        self.baseline = candidate if baseline is None else baseline
        self.findings: list[Finding] = []
        self.notes: list[str] = []
        self.counterpart = self._match_names()
        self.is_paired: Mask = (self.counterpart != _UNPAIRED) & (baseline is not None)
        self._is_sound = np.ones(len(candidate), np.bool_)
        self._is_scored = np.zeros(len(candidate), np.bool_)

        self._check_states(candidate, lambda mask: mask, "", silence="regression")
        self._is_usable = self._is_sound.copy()
        self._check_states(self.baseline, self._across, " in the baseline", silence="undecided")
        self._check_inputs()

    def values(self, name: str, *, is_demanded: bool) -> Paired:
        """Pair one measure's scores. `is_demanded` if the policy names it."""
        ours, theirs = column_of(self.candidate, name), column_of(self.baseline, name)
        comparable = self._is_sound & ours.known & self._across(theirs.known)
        if not self._is_absent(name, ours, theirs):
            self._check_scored(name, ours, theirs, is_demanded)
        unlike = comparable & self._differs(ours.versions, theirs.versions)
        self._report(
            "versions_differ",
            unlike,
            f"Scored with another version of {name}",
            lambda row: f"{theirs.versions[self.counterpart[row]]} and {ours.versions[row]}",
        )
        if name not in DIAGNOSTICS:
            self._is_scored |= ours.known
        before = np.append(theirs.values, np.nan)[self.counterpart]
        return Paired(
            np.where(self._is_usable, ours.values, np.nan),
            np.where(comparable & ~unlike & self.is_paired, before, np.nan),
        )

    def check_coverage(self) -> None:
        """Once every measure is paired: an item that all of them excused has not been judged."""
        if not self.findings:
            self._report("unscored", ~self._is_scored, "Scored by none of the gated measures")

    def _match_names(self) -> Indices:
        ours, theirs = self.candidate.items, self.baseline.items
        if set(ours).isdisjoint(theirs):
            our_prefix, their_prefix = _prefix(self.candidate), _prefix(self.baseline)
            if our_prefix is not None and their_prefix is not None:
                ours = [their_prefix + name.removeprefix(our_prefix) for name in ours]
                if not set(ours).isdisjoint(theirs):
                    self.notes.append(f"Items {our_prefix}* are paired with {their_prefix}*.")
        row_of = {name: row for row, name in enumerate(theirs)}
        counterpart = np.array([row_of.pop(name, _UNPAIRED) for name in ours], np.intp)
        if row_of:
            self.findings.append(
                Finding(
                    code="missing",
                    message=f"Missing, though the baseline has them: {count_items(len(row_of))}.",
                    count=len(row_of),
                    items=list(row_of)[:_MOST_NAMED],
                )
            )
        if new := np.count_nonzero(counterpart == _UNPAIRED):
            self.notes.append(f"Not in the baseline, and so not compared: {count_items(new)}.")
        return counterpart

    def _check_states(
        self, study: Study, align: Callable[[Mask], Mask], where: str, *, silence: Verdict
    ) -> None:
        def error_of(row: int) -> str:
            return study.pairs.errors[row if study is self.candidate else self.counterpart[row]]

        untried = study.pairs.has_audio & np.isnan(study.pairs.numbers("missing_speech"))
        self._set_aside(
            "left_behind",
            align(study.pairs.left_behind),
            f"Left over from an earlier submission{where}",
            lambda _: "submit the whole set again, or under a new name",
        )
        self._set_aside(
            "silent", align(study.pairs.numbers("silent") == 1), f"Silent{where}", verdict=silence
        )
        self._set_aside("pending", align(study.pairs.pending), f"Still pending{where}")
        unreadable = align(~study.pairs.errors.equals(""))
        self._set_aside("unreadable", unreadable, f"Unreadable{where}", error_of)
        self._set_aside("unscored", align(untried), f"Cancelled before being scored{where}")

    def _check_inputs(self) -> None:
        other_reference = self._differs(
            self.candidate.pairs.references, self.baseline.pairs.references
        )
        self._set_aside(
            "references_differ", other_reference, "Not on the baseline's reference file"
        )
        ours, theirs = (
            each.pairs.options.rename(_settings) for each in (self.candidate, self.baseline)
        )
        self._set_aside(
            "options_differ",
            self._differs(ours, theirs),
            "Scored with other options than the baseline",
            lambda row: f"{theirs[self.counterpart[row]]} and {ours[row]}",
        )

    def _is_absent(self, name: str, ours: Column, theirs: Column) -> bool:
        """Report a measure that a whole study lacks."""
        for study, column in ((self.candidate, ours), (self.baseline, theirs)):
            if self._is_sound.any() and not (column.known | column.tried).any():
                message = f"{study.name} was not scored with {name}."
                self.findings.append(Finding(code="measure_absent", message=message))
                return True
        return False

    def _check_scored(self, name: str, ours: Column, theirs: Column, is_demanded: bool) -> None:
        measure = catalogue().get(name)
        lowest_rate = measure.min_reference_rate if measure else 0
        may_lack = (self.candidate.pairs.numbers("reference_rate") < lowest_rate) | (
            not is_demanded
        )
        if name in DIAGNOSTICS:
            may_lack = ~self.candidate.pairs.has_audio
        is_new = self.counterpart == _UNPAIRED
        excused = (
            (_is_inapplicable(ours) | (may_lack & ~ours.tried))
            & (is_new | self._across(_is_inapplicable(theirs) | ~theirs.tried))
            & ours.known.any()
        )
        due = self._is_sound & ~excused
        self._report(
            "unscored", due & ~ours.known, f"No {name}", lambda row: _failure_of(ours, row)
        )
        self._report(
            "unscored",
            self._is_sound & ours.known & self._across(~theirs.known),
            f"No {name} in the baseline",
            lambda row: _failure_of(theirs, self.counterpart[row]),
        )
        if measure and measure.needs_transcript:
            our_text, their_text = (
                each.pairs.options.rename(_transcript) for each in (self.candidate, self.baseline)
            )
            unlike = self._is_sound & self._differs(our_text, their_text)
            self._report("options_differ", unlike, f"Scored by {name} on another transcript")

    def _across(self, mask: Mask) -> Mask:
        """A mask over the baseline's items, as one over the candidate's."""
        return np.append(mask, False)[self.counterpart]

    def _differs(self, ours: Labels, theirs: Labels) -> Mask:
        code_of = {name: code for code, name in enumerate(ours.names)}
        in_our_codes = np.array([code_of.get(name, -1) for name in theirs.names], np.intp)
        theirs_by_item = np.append(in_our_codes[theirs.codes], -1)[self.counterpart]
        return np.asarray((self.counterpart != _UNPAIRED) & (theirs_by_item != ours.codes))

    def _set_aside(
        self,
        code: FindingCode,
        mask: Mask,
        what: str,
        detail: Callable[[int], str] | None = None,
        *,
        verdict: Verdict = "undecided",
    ) -> None:
        self._report(code, mask & self._is_sound, what, detail, verdict=verdict)
        self._is_sound &= ~mask

    def _report(
        self,
        code: FindingCode,
        mask: Mask,
        what: str,
        detail: Callable[[int], str] | None = None,
        *,
        verdict: Verdict = "undecided",
    ) -> None:
        """`detail` explains one item, and is asked about the first."""
        rows = np.flatnonzero(mask).tolist()
        if not rows:
            return
        example = detail(rows[0]).rstrip(".") if detail else ""
        self.findings.append(
            Finding(
                code=code,
                verdict=verdict,
                message=f"{what}: {count_items(len(rows))}{f' ({example})' if example else ''}.",
                count=len(rows),
                items=[self.candidate.items[row] for row in rows[:_MOST_NAMED]],
            )
        )


def count_items(count: int | np.integer) -> str:
    return "1 item" if count == 1 else f"{count:,} items"


def _prefix(study: Study) -> str | None:
    """The folder that begins every name in a study of one condition. None if it has several."""
    if len(study.conditions.names) != 1:
        return None
    shared = os.path.commonprefix(study.items)  # noqa: RUF071 (names are not paths)
    by_condition = study.conditions.names[0] + "/"
    return by_condition if shared.startswith(by_condition) else shared[: shared.rfind("/") + 1]


def _settings(options: str) -> str:
    """The options that can change any score. A transcript matters to a few measures only."""
    settings = json.loads(options or "{}")
    said = (
        f"{key}={settings[key]}" for key in sorted(settings.keys() - {"transcript", "evidence"})
    )
    return ", ".join(said) or "the defaults"


def _transcript(options: str) -> str:
    return str(json.loads(options or "{}").get("transcript", ""))


def _is_inapplicable(column: Column) -> Mask:
    rows = [row for row, failure in column.failures.items() if failure.code in _INAPPLICABLE]
    return np.isin(np.arange(len(column.values)), rows)


def _failure_of(column: Column, row: int | np.integer) -> str:
    failure = column.failures.get(int(row))
    return failure.message if failure else ""
