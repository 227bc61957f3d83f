"""Which study of a series is each one's baseline.

Nothing here depends on who asked for a comparison before. Whether an earlier study passed is
worked out from its scores, so a failure that nobody looked at is still a failure.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from earbench.gate.records import Finding
from earbench.gate.trunk import choose_trunk, is_named_like_a_trunk


class Member(NamedTuple):
    """A stored study, without its content. They sort from the oldest to the newest."""

    created_at: datetime
    id: int
    name: str
    revision: str
    commit: str | None
    branch: str | None

    policy: str | None
    """The TOML that it was last judged under, if that is not the series' own."""


class Pins(NamedTuple):
    accepted: list[Member]
    """Those that were ever pinned and still have the audio that they had then."""

    held: Member | None


class VerdictBasis(NamedTuple):
    """What a study is judged against."""

    baseline: Member | None

    accepted: Member | None = None
    """The last study that was pinned, else the first. Small losses add up from it."""

    findings: tuple[Finding, ...] = ()
    """What is already known to be wrong."""


class Judged(NamedTuple):
    verdict: str
    is_complete: bool


@dataclass(frozen=True)
class JudgedMember:
    study: Member
    basis: VerdictBasis
    verdict: str
    is_complete: bool
    is_sound: bool
    """Whether it is on the trunk and passed, or was accepted, or starts the series."""


Judge = Callable[[Member, VerdictBasis], Judged]


class History:
    """A series under one policy."""

    def __init__(
        self, series: str, members: Sequence[Member], pins: Pins, trunk: str | None, judge: Judge
    ) -> None:
        self.series = series
        self.members = sorted(members)
        self.pins = pins
        self.trunk = trunk or choose_trunk(series, [study.branch for study in self.members]).branch
        self._judge = judge

    def basis_of(self, candidate: Member) -> VerdictBasis:
        """As `walk` finds it. For a study outside the series, a newer pin holds too."""
        held = self.pins.held
        if held and held != candidate and (held < candidate or candidate not in self.members):
            return self._pinned(held)
        basis = VerdictBasis(None)
        for step in self.walk(self._eligible([s for s in self.members if s < candidate])):
            basis = self._after(basis, step)
        return basis

    def promoted_without(self, leaving: Member) -> Member | None:
        """A study that is no baseline now, and would be one if `leaving` were gone."""
        eligible = self._eligible(self.members)
        if leaving not in eligible[:-1]:
            return None
        now = {step.study: step for step in self.walk(eligible)}
        if not now[leaving].is_sound:
            return None
        for step in self.walk([study for study in eligible if study != leaving]):
            if step.is_sound and not now[step.study].is_sound:
                return step.study
        return None

    def _eligible(self, studies: Sequence[Member]) -> list[Member]:
        """Nothing before an accepted study matters, and nothing on a branch."""
        start = max((at for at, s in enumerate(studies) if s in self.pins.accepted), default=0)
        return [s for s in studies[start:] if self.is_on_trunk(s) or s in self.pins.accepted]

    def is_on_trunk(self, study: Member) -> bool:
        return study.branch in (None, self.trunk)

    def walk(self, studies: Sequence[Member]) -> Iterator[JudgedMember]:
        """Judge studies from the oldest on. A pin holds for those that are newer than it."""
        held, rolling = self.pins.held, VerdictBasis(None)
        for study in studies:
            basis = self._pinned(held) if held and held < study else rolling
            judged = self._judge(study, basis)
            is_good = judged.verdict == "pass" if basis.baseline else judged.is_complete
            is_sound = study in self.pins.accepted or (is_good and self.is_on_trunk(study))
            step = JudgedMember(study, basis, *judged, is_sound)
            rolling = self._after(rolling, step)
            yield step

    def _after(self, basis: VerdictBasis, step: JudgedMember) -> VerdictBasis:
        if not step.is_sound:
            return basis
        starts_anew = basis.accepted is None or step.study in self.pins.accepted
        return VerdictBasis(step.study, step.study if starts_anew else basis.accepted)

    def _pinned(self, held: Member) -> VerdictBasis:
        if held in self.pins.accepted:
            return VerdictBasis(held, held)
        message = f"{held.name} was given other items or audio after it was pinned."
        return VerdictBasis(held, held, (Finding(code="pin_changed", message=message),))

    def explain_choice(
        self, study: Member, baseline: Member | None, is_complete: bool
    ) -> list[str]:
        notes = []
        if study == self.pins.held:
            notes.append("This study is pinned: the series' newer studies are compared with it.")
        if not self.is_on_trunk(study) and is_named_like_a_trunk(self.series, str(study.branch)):
            notes.append(
                f"The trunk of {self.series} is {self.trunk}, so this study will be no baseline. "
                "A policy's `trunk` changes that."
            )
        if baseline is None:
            if study in self.members and self.is_on_trunk(study) and is_complete:
                notes.append(f"It starts {self.series}, and is the baseline of the next study.")
        elif baseline == self.pins.held:
            notes.append(f"The baseline is pinned in {self.series}.")
        elif passed_over := sum(
            self.is_on_trunk(other) and baseline < other < study for other in self.members
        ):
            notes.append(
                f"Studies newer than the baseline that did not pass: {passed_over:,}. "
                "Pin a study to accept its changes."
            )
        return notes
