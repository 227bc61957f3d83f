"""Finds each item's counterpart in the baseline, and all that keeps a pair from being judged."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from earbench.gate.columns import Column, column_of
from earbench.gate.counterparts import UNPAIRED, judged_items, match_names
from earbench.gate.facts import FACTS
from earbench.gate.records import MOST_NAMED, Criterion, Finding, FindingCode, Verdict
from earbench.gate.wording import count_items
from earbench.scoring.catalogue import catalogue
from earbench.stats.labels import Floats, Indices, Labels, Mask
from earbench.stats.paired import SortedGains
from earbench.study.study import Study

# The failures that a reference can cause by itself, such as by its rate or its length.
_INAPPLICABLE = ("not_applicable", "too_short")
_NO_SPEECH = ("silent", "no_speech")
# Changes are rounded, so that 4.1 less 4.2 is not beyond a margin of 0.1.
DECIMALS = 12


@dataclass(frozen=True)
class Paired:
    """One measure on each of the candidate's items."""

    candidate: Floats
    baseline: Floats
    """NaN where the two cannot be compared."""

    is_other_audio: Mask

    @cached_property
    def changes(self) -> Floats:
        return self.candidate - self.baseline

    @cached_property
    def rounded_changes(self) -> Floats:
        return self.changes.round(DECIMALS)


class ItemPairing:
    """Masks and arrays run over the candidate's items. An item is reported for one cause only."""

    def __init__(self, candidate: Study, baseline: Study | None) -> None:
        """With no baseline, the candidate is checked against itself, and nothing is paired."""
        self.candidate = candidate
        self.baseline = candidate if baseline is None else baseline
        self.findings: list[Finding] = []
        self.notes: list[str] = []
        self.wrecked: dict[int, str] = {}
        """What is wrong with each item that fails before any score is compared."""
        self.is_judged = judged_items(candidate)
        self.counterpart = self._match_names()
        self._is_in_step = np.array_equal(self.counterpart, np.arange(len(self.baseline)))
        self.is_paired: Mask = (self.counterpart != UNPAIRED) & (baseline is not None)
        ours, theirs = candidate.pairs, self.baseline.pairs
        self.has_both_recordings = self.is_paired & ours.has_audio & self._across(theirs.has_audio)
        self.is_identical = self.has_both_recordings & ~self._differs(
            ours.degraded, theirs.degraded
        )
        self._is_sound = self.is_judged.copy()
        self._is_scored = ~self.is_judged

        self._check_states(candidate, lambda mask: mask, "", silence="regression")
        self._is_usable = self._is_sound.copy()
        self._check_states(self.baseline, self._across, " in the baseline", silence="undecided")
        self._check_inputs()

    def values(self, name: str, criterion: Criterion, *, is_demanded: bool) -> Paired:
        """Pair one measure or fact. `is_demanded` if the policy names it."""
        ours = column_of(self.candidate, name)
        is_required = is_demanded or criterion.role in ("leads", "gated")
        if not (is_required or ours.known.any()):
            return Paired(ours.values, ours.values, ~self.is_identical)
        theirs = column_of(self.baseline, name)
        comparable = self._is_sound & ours.known & self._across(theirs.known)
        unlike = comparable & self._differs(ours.versions, theirs.versions)
        if is_required:
            if not self._is_absent(name, ours, theirs):
                self._check_scored(name, ours, theirs, is_demanded)
            self._report(
                "versions_differ",
                unlike,
                f"Scored with another version of {name}",
                lambda row: f"{theirs.versions[self.counterpart[row]]} and {ours.versions[row]}",
            )
            self._is_scored |= ours.known & (criterion.role != "fact")
        compared = comparable & ~unlike & self.is_paired
        before = np.where(compared, self.of_counterparts(theirs.values), np.nan)
        if name in FACTS and FACTS[name].needs_steady_baseline and not is_demanded:
            before = self._where_steady(name, before, criterion.margin)
        return Paired(np.where(self._is_usable, ours.values, np.nan), before, ~self.is_identical)

    def of_counterparts(self, values: Floats) -> Floats:
        """The baseline's values in the order of the candidate's items."""
        return values if self._is_in_step else np.append(values, np.nan)[self.counterpart]

    def counterpart_name(self, row: int) -> str | None:
        return self.baseline.items[self.counterpart[row]] if self.is_paired[row] else None

    def check_coverage(self) -> None:
        """Report the items that no measure judged. Call it after every measure is paired."""
        if not self.findings:
            self._report("unscored", ~self._is_scored, "Scored by none of the gated measures")

    def _match_names(self) -> Indices:
        counterpart, prefixes = match_names(self.candidate, self.baseline)
        if prefixes:
            self.notes.append("Items {}* are paired with {}*.".format(*prefixes))
        is_missing = np.append(judged_items(self.baseline), False)
        is_missing[counterpart] = False
        if missing := np.flatnonzero(is_missing).tolist():
            self.findings.append(
                Finding(
                    code="missing",
                    message=f"Missing, though the baseline has them: {count_items(len(missing))}.",
                    count=len(missing),
                    items=[self.baseline.items[row] for row in missing[:MOST_NAMED]],
                )
            )
        if new := np.count_nonzero(self.is_judged & (counterpart == UNPAIRED)):
            self.notes.append(f"Not in the baseline, and so not compared: {count_items(new)}.")
        return counterpart

    def _where_steady(self, name: str, before: Floats, margin: float) -> Floats:
        """A fact is steady if the middle half of a condition's items span under half the margin."""
        if np.isnan(before).all():
            return before
        conditions = self.candidate.conditions
        low, high = (SortedGains.of(way * before, conditions).quantile(0.25) for way in (1, -1))
        varies = -high - low > margin / 2
        if varies.any():
            self.notes.append(f"{name} is not judged where it varies within the baseline.")
        return np.where(varies[conditions.codes], np.nan, before)

    def _check_states(
        self, study: Study, align: Callable[[Mask], Mask], where: str, *, silence: Verdict
    ) -> None:
        def error_of(row: int) -> str:
            return study.pairs.errors[row if study is self.candidate else self.counterpart[row]]

        untried = study.pairs.has_audio & np.isnan(study.pairs.numbers("silent"))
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
        if measure and measure.needs_reference:
            may_lack |= self.candidate.pairs.has_audio & self.candidate.pairs.references.equals("")
        if name in FACTS:
            may_lack = self._across(~theirs.known)
        lost = (*_NO_SPEECH, "too_short") if measure and not measure.needs_reference else _NO_SPEECH
        self._set_aside(
            "silent",
            _failed_with(ours, lost) & self._across(theirs.known),
            f"Too little speech for {name}, though the baseline had enough",
            verdict="regression",
        )
        is_new = self.counterpart == UNPAIRED
        excused = (
            (_failed_with(ours, _INAPPLICABLE) | (may_lack & ~ours.tried))
            & (is_new | self._across(_failed_with(theirs, _INAPPLICABLE) | ~theirs.tried))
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
        return mask if self._is_in_step else np.append(mask, False)[self.counterpart]

    def _differs(self, ours: Labels, theirs: Labels) -> Mask:
        if len(ours.names) == 1 and ours.names == theirs.names:
            return np.zeros(len(ours), np.bool_)
        our_names, their_names = (np.array(each.names, object) for each in (ours, theirs))
        rows = np.flatnonzero(self.counterpart != UNPAIRED)
        differs = np.zeros(len(ours), np.bool_)
        their_codes = theirs.codes[self.counterpart[rows]]
        differs[rows] = our_names[ours.codes[rows]] != their_names[their_codes]
        return differs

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
        if verdict == "regression":
            rows = np.flatnonzero(mask & self._is_sound).tolist()
            self.wrecked |= dict.fromkeys(rows, what[0].lower() + what[1:])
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
                items=[self.candidate.items[row] for row in rows[:MOST_NAMED]],
            )
        )


def _settings(options: str) -> str:
    """The options that can change any score. A transcript matters to a few measures only."""
    settings = json.loads(options or "{}")
    said = (
        f"{key}={settings[key]}" for key in sorted(settings.keys() - {"transcript", "evidence"})
    )
    return ", ".join(said) or "the defaults"


def _transcript(options: str) -> str:
    return str(json.loads(options or "{}").get("transcript", ""))


def _failed_with(column: Column, codes: tuple[str, ...]) -> Mask:
    rows = [row for row, failure in column.failures.items() if failure.code in codes]
    failed = np.zeros(len(column.values), np.bool_)
    failed[rows] = True
    return failed


def _failure_of(column: Column, row: int | np.integer) -> str:
    failure = column.failures.get(int(row))
    return failure.message if failure else ""
