"""Who hears what: one listener's part of the material, and their trials in order.

Gold trials follow Microsoft's P.808 toolkit: the reference, or speech that is clipped and in
noise. Its traps are spoken instructions; ours are beeps to count, which suit any language.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from earbench.listening.design import Design, Material
from earbench.listening.material import Unit
from earbench.listening.methods import PROCEDURES
from earbench.listening.sound import MOST_BEEPS
from earbench.listening.trials import Signal, Trial
from earbench.listening.wording import EARS
from earbench.stats.labels import Indices, Labels
from earbench.stats.scales import Scale
from earbench.stats.screening import ANCHOR_CEILING, REFERENCE_FLOOR

T = TypeVar("T")

# The reference need only be fair or better, since it may be narrowband or synthetic.
_CLEAN = {Scale.DCR: (4, 5), Scale.CCR: (-1, 1), Scale.ACR: (3, 5), Scale.OVRL: (3, 5)}
_RUINED = {Scale.DCR: (1, 2), Scale.CCR: (-3, -2), Scale.ACR: (1, 2), Scale.OVRL: (1, 2)}
_BEEPS_IN_BOTH_EARS = 5


def choose_part(units: Sequence[Unit], votes: Indices, size: int, random: Generator) -> list[int]:
    """Evenly from the groups; then what has fewest votes; then sentences not yet in the part."""
    groups, sentences = Labels.of(u.group for u in units), Labels.of(u.sentence for u in units)
    of_group, of_sentence = np.zeros(len(groups.names)), np.zeros(len(sentences.names))
    left, part = random.permutation(len(units)), []
    for _ in range(size):
        best = left
        for counts, codes in (
            (of_group, groups.codes),
            (votes, None),
            (of_sentence, sentences.codes),
        ):
            so_far = counts[best if codes is None else codes[best]]
            best = best[so_far == so_far.min()]
        part.append(int(best[0]))
        of_group[groups.codes[best[0]]] += 1
        of_sentence[sentences.codes[best[0]]] += 1
        left = left[left != best[0]]
    return part


def trials_for(
    design: Design, material: Material, votes: Indices, random: Generator
) -> list[Trial]:
    """`votes` says how often each unit has been heard, or is about to be."""
    units, maker = material.units, _TrialMaker(design, random)
    part = choose_part(units, votes, design.part, random)
    # Orders alternate, so each group gets as many of one as of the other.
    part.sort(key=lambda index: units[index].group)
    rating = [trial for index in part for trial in maker.rating(units[index], index)]
    checks = maker.checks([units[index] for index in random.choice(part, design.checks)])
    rating = _spread(_shuffled(checks, random), _apart(_shuffled(rating, random)), random)

    practice = [maker.practice(units[index]) for index in _shuffled(material.training, random)]
    if design.checks:
        practice.append(maker.trap(units[part[0]]).model_copy(update={"stage": "practice"}))
    first = units[material.training[-1] if material.training else part[0]]
    setup = [Trial(stage="level", signals=[Signal(source=first.sources[0], sound="reference")])]
    if design.settings.both_ears:
        setup.append(_ears(random))
    return [*setup, *_numbered(practice), *_numbered(rating)]


class _TrialMaker:
    def __init__(self, design: Design, random: Generator) -> None:
        self._method, self._random = design.settings.method, random
        self._scales = PROCEDURES[self._method].scales
        self._is_turned = cycle(_shuffled([False, True], random))

    def rating(self, unit: Unit, index: int) -> Iterator[Trial]:
        rated = [Signal(source=source, is_rated=True) for source in unit.sources]
        reference = Signal(source=unit.sources[0], sound="reference")
        is_turned = next(self._is_turned)
        if self._method == "mushra":
            trials = [self._mushra(unit, reference, rated)]
        elif self._method == "ccr":
            old = [Signal(source=source) for source in unit.sources if source.is_old]
            trials = [self._trial(old[0] if old else reference, rated[0], is_turned)]
        else:
            trials = [self._trial(reference, signal, is_turned) for signal in rated]
        about = {"unit": index, "sentence": unit.sentence, "tags": unit.tags}
        return (trial.model_copy(update=about) for trial in trials)

    def practice(self, unit: Unit) -> Trial:
        trial = next(self.rating(unit, 0))
        return trial.model_copy(update={"stage": "practice", "right": {}, "unit": None})

    def checks(self, units: Sequence[Unit]) -> list[Trial]:
        """Traps and gold trials by turns. Two gold trials in three are ruined."""
        is_clean = cycle([False, True, False])
        return [
            self._gold(unit, next(is_clean) and unit.has_reference) if turn % 2 else self.trap(unit)
            for turn, unit in enumerate(units)
        ]

    def trap(self, unit: Unit) -> Trial:
        """The answers are numbered from the worst, and the number of beeps is the right one."""
        beeps = int(self._random.integers(1, MOST_BEEPS + 1))
        reference = Signal(source=unit.sources[0], sound="reference")
        is_turned = self._method == "p835" and next(self._is_turned)
        trial = self._trial(reference, Signal(source=unit.sources[0], beeps=beeps), is_turned)
        value = int(self._scales[-1].bounds[0]) + beeps - 1
        right = dict.fromkeys(range(len(self._scales)), (value, value))
        return trial.model_copy(update={"right": right})

    def _gold(self, unit: Unit, is_clean: bool) -> Trial:
        reference = Signal(source=unit.sources[0], sound="reference")
        gold = reference if is_clean else Signal(source=unit.sources[0], sound="ruined")
        trial = self._trial(reference, gold, self._random.random() < 0.5)
        low, high = (_CLEAN if is_clean else _RUINED)[self._scales[-1]]
        right = (low, high) if trial.signals[-1] == gold else (-high, -low)
        return trial.model_copy(update={"right": {len(self._scales) - 1: right}})

    def _trial(self, against: Signal, rated: Signal, is_turned: bool) -> Trial:
        signals = [against, rated] if PROCEDURES[self._method].needs_reference else [rated]
        questions = [scale.value for scale in self._scales]
        if is_turned and self._method == "p835":
            questions[:2] = questions[1::-1]
        elif is_turned and self._method == "ccr":
            signals.reverse()
        return Trial(stage="rating", signals=signals, questions=questions)

    def _mushra(self, unit: Unit, reference: Signal, rated: list[Signal]) -> Trial:
        controls = [
            reference.model_copy(update={"sound": sound, "is_rated": True})
            for sound in ("reference", *unit.anchors)
        ]
        hidden = _shuffled([*rated, *controls], self._random)
        sounds = [signal.sound for signal in hidden]
        right = {sounds.index("reference"): (REFERENCE_FLOOR, 100)}
        # Beyond BS.1534, whose rule alone would pass someone who gives everything 100.
        if unit.is_wideband:
            right[sounds.index("anchor35")] = (0, ANCHOR_CEILING)
        signals = [reference, *hidden]
        return Trial(stage="rating", signals=signals, questions=[Scale.MUSHRA], right=right)


def _ears(random: Generator) -> Trial:
    left = int(random.integers(1, _BEEPS_IN_BOTH_EARS))
    right = _BEEPS_IN_BOTH_EARS - left
    return Trial(
        stage="ears",
        questions=list(EARS),
        ears=_shuffled([0] * left + [1] * right, random),
        right={0: (left, left), 1: (right, right)},
    )


def _shuffled(values: Sequence[T], random: Generator) -> list[T]:
    return [values[index] for index in random.permutation(len(values))]


def _apart(trials: list[Trial]) -> list[Trial]:
    """No sentence twice in a row, while there is another to put between."""
    ordered = [trials.pop()]
    while trials:
        others = (at for at, trial in enumerate(trials) if trial.sentence != ordered[-1].sentence)
        ordered.append(trials.pop(next(others, 0)))
    return ordered


def _spread(checks: Sequence[Trial], trials: Sequence[Trial], random: Generator) -> list[Trial]:
    """One check at a random place in each of as many equal stretches."""
    of_checks = (np.arange(len(checks)) + random.random(len(checks))) / max(len(checks), 1)
    of_trials = (np.arange(len(trials)) + 0.5) / len(trials)
    both = [*checks, *trials]
    return [both[index] for index in np.argsort(np.append(of_checks, of_trials))]


def _numbered(trials: Sequence[Trial]) -> list[Trial]:
    return [
        trial.model_copy(update={"place": place, "of": len(trials)})
        for place, trial in enumerate(trials, 1)
    ]
