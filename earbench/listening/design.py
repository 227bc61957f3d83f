"""Sizes a test: how much each listener hears, and how many listeners a difference needs."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import scipy

from earbench.documents.base import LONGEST_NAME, Document
from earbench.documents.listening import MOST_LISTENERS, ListeningSettings, Plan
from earbench.errors import InputError, LimitError
from earbench.listening.material import Builds, Selected, Unit
from earbench.listening.methods import PROCEDURES
from earbench.listening.wording import page_text, questions
from earbench.stats.inference import ALPHA, t_critical
from earbench.stats.votes import AGAINST_BASELINE, CHOSEN_SUBSET

MOST_ITEMS = 20_000
MOST_TRIALS = 500

_SETUP_S = 90
_POWER = 0.8
_FEWEST_LISTENERS = 8
# Of listeners who answer at random, about one in a hundred passes this many checks.
_FEWEST_CHECKS = 6
_TRIALS_PER_CHECK = 6
_LEAST_CAP, _CAP_PER_PLANNED = 100, 4
# Leaves room for a suffix on the panel's name.
_LONGEST_PANEL = LONGEST_NAME - 50
_LEAD_MEASURE = "quality"


class Design(Document):
    settings: ListeningSettings
    plan: Plan
    channels: int
    part: int
    """How many units each listener gets."""

    checks: int
    unheard: list[str]
    """Conditions that the test cannot clear, since some of their changed items are left out."""

    alpha: float = ALPHA
    """The level at which a verdict on a baseline is reached."""
    audio_digest: str = ""
    """Of both builds, when the test was made."""


class Material(Document):
    units: list[Unit]
    training: list[int]


def design_test(
    name: str,
    builds: Builds,
    settings: ListeningSettings,
    reference_names: Mapping[str, str],
    random: np.random.Generator,
    earlier_tests: int = 0,
) -> tuple[Design, Material]:
    """Each earlier test of the same two builds halves this one's level. However often a test is
    repeated, a wrong verdict is then at most twice as likely as in one test.
    """
    alpha = ALPHA / 2**earlier_tests
    selected = Selected(builds, settings)
    unheard = selected.unheard
    conditions = selected.study.conditions
    before_sampling = set(conditions.take(selected.is_kept).names)
    if settings.pick == "disagreement":
        size = _Size(selected, selected.units(reference_names), settings, alpha)
        selected.keep_disputed_sentences(settings.sentences or size.sentences_for_one)
    elif settings.sentences:
        selected.sample_sentences(settings.sentences, random)
    units = selected.units(reference_names)
    size = _Size(selected, units, settings, alpha)
    listeners = settings.listeners or size.listeners_needed
    if builds.old is not None:
        # Then either every changed item is heard, or no two listeners share one. In both cases
        # the scatter between listeners holds all the chance that there is in the sample.
        units = _sample(units, min(listeners * size.part, MOST_ITEMS // size.sources), random)
    elif not settings.listeners:
        listeners = min(max(listeners, math.ceil(len(units) / size.part)), MOST_LISTENERS)

    notes = [*selected.notes]
    if earlier_tests:
        notes.append(
            f"These builds have been tested before, so a verdict needs {100 - 100 * alpha:.4g}% "
            "confidence. Otherwise a test could be repeated until it passed by chance."
        )
    plan = _plan(name, builds, settings, units, size, listeners, notes)
    # Wrong wording is refused now, and not when the first listener comes.
    page_text(settings, plan.minutes)
    questions(settings)
    sampled = {source.condition for unit in units for source in unit.sources}
    design = Design(
        settings=settings,
        plan=plan,
        channels=int(selected.channels[selected.is_kept].max()),
        part=size.part,
        checks=size.checks(size.part),
        alpha=alpha,
        unheard=sorted({*unheard, *(before_sampling - sampled)}),
    )
    return design, Material(units=units, training=_training(builds, units, size.training))


class _Size:
    """One listener's part, as large as the minutes allow."""

    def __init__(
        self, selected: Selected, units: Sequence[Unit], settings: ListeningSettings, alpha: float
    ) -> None:
        self._settings, self._units, self._alpha = settings, units, alpha
        self._procedure = procedure = PROCEDURES[settings.method]
        self.sources = max(len(unit.sources) for unit in units)
        self.difference = settings.difference or procedure.scales[-1].margin
        training = procedure.training if settings.training is None else settings.training
        self.training = min(training, len(units))

        signals = 2 if procedure.needs_reference else 1
        self.trials_per_unit = 1 if settings.method in ("ccr", "mushra") else self.sources
        if settings.method == "mushra":
            signals += max(len(unit.sources) + len(unit.anchors) for unit in units)
        seconds = float(selected.seconds[selected.is_kept].mean())
        self._trial_s = signals * (procedure.plays * seconds + procedure.thinking_s)
        parts = range(1, min(len(units), MOST_TRIALS // self.trials_per_unit) + 1)
        self.part = max((n for n in parts if self.minutes(n) <= settings.minutes), default=1)

    def checks(self, part: int) -> int:
        """In MUSHRA, every trial has its own."""
        if self._settings.method == "mushra":
            return 0
        usual = max(_FEWEST_CHECKS, part * self.trials_per_unit // _TRIALS_PER_CHECK)
        return usual if self._settings.checks is None else self._settings.checks

    def trials(self, part: int) -> int:
        return part * self.trials_per_unit + self.checks(part)

    def minutes(self, part: int) -> float:
        practice = self.training + bool(self.checks(part))
        return (_SETUP_S + (practice + self.trials(part)) * self._trial_s) / 60

    @property
    def sentences_for_one(self) -> int:
        sentences = len({unit.sentence for unit in self._units})
        return max(self.part * sentences // len(self._units), min(sentences, 2))

    @property
    def listeners_needed(self) -> int:
        counts = np.arange(_FEWEST_LISTENERS, MOST_LISTENERS + 1)
        enough = counts[self.resolved_by(counts) <= self.difference]
        if not len(enough):
            raise InputError(
                f"A difference of {self.difference:g} needs over {MOST_LISTENERS:,} listeners."
            )
        return int(enough[0])

    def resolved_by(self, listeners: np.ndarray | int) -> np.ndarray:
        """The difference that Student's test over listeners finds with 80% power.

        Against a baseline, that must hold for all the conditions at once.
        """
        groups = Counter(unit.group for unit in self._units)
        each = min(self.part / len(groups), *groups.values())
        hearing = np.maximum(listeners * min(each, 1), 2)
        procedure = self._procedure
        variance = procedure.listener_spread**2 + procedure.vote_spread**2 / max(each, 1)
        power = _POWER
        if self._settings.baseline:
            power **= 1 / len({source.condition for u in self._units for source in u.sources})
        elif self._settings.method == "ccr":
            # Two conditions are each compared with the reference, and then with each other.
            variance *= 2
        quantiles = t_critical(hearing - 1, self._alpha) + scipy.special.stdtrit(hearing - 1, power)
        return np.asarray(quantiles * np.sqrt(variance / hearing))


def _plan(
    name: str,
    builds: Builds,
    settings: ListeningSettings,
    units: Sequence[Unit],
    size: _Size,
    listeners: int,
    notes: list[str],
) -> Plan:
    new = [source for unit in units for source in unit.sources if not source.is_old]
    if len(new) > MOST_ITEMS:
        raise LimitError(
            f"A test takes {MOST_ITEMS:,} items, not {len(new):,}: set `sentences` or `conditions`."
        )
    cap = min(max(_LEAST_CAP, _CAP_PER_PLANNED * listeners), MOST_LISTENERS)
    if (most_listeners := settings.most_listeners or cap) < listeners:
        raise InputError(f"The test needs {listeners} listeners, so most_listeners is too low.")

    panel = settings.panel or name[:_LONGEST_PANEL]
    if settings.pick == "disagreement":
        panel += CHOSEN_SUBSET
        notes = [*notes, "The sentences are a chosen subset: those that the measures dispute most."]
    if builds.old is not None and settings.method == "ccr":
        panel += AGAINST_BASELINE
    minutes, resolved = size.minutes(size.part), float(size.resolved_by(listeners))
    if resolved > size.difference:
        notes = [*notes, f"A difference of {size.difference:g} needs more listeners than that."]
    what = "changed item" if settings.baseline else "item"
    summary = (
        f"Each listener gets {_counted(size.trials(size.part), 'trial')}, in about "
        f"{max(round(minutes), 1)} min, from {_counted(len(new), what)}. "
        f"{listeners} listeners find a difference of {resolved:.2g} "
        f"{'between the builds' if settings.baseline else 'between two conditions'} "
        "with 80% power."
    )
    return Plan(
        panel=panel,
        conditions=len({source.condition for source in new}),
        sentences=len({unit.sentence for unit in units}),
        items=len(new),
        trials=size.trials(size.part),
        minutes=round(minutes, 1),
        listeners=listeners,
        most_listeners=most_listeners,
        difference=size.difference,
        summary=summary,
        notes=notes,
    )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _sample(units: Sequence[Unit], most: int, random: np.random.Generator) -> list[Unit]:
    """At random, and as many of each group as it has to give."""
    taken: Counter[str] = Counter()
    turns = {}
    for index in random.permutation(len(units)).tolist():
        turns[index] = taken[units[index].group]
        taken[units[index].group] += 1
    return [units[index] for index in sorted(sorted(turns, key=turns.__getitem__)[:most])]


def _training(builds: Builds, units: Sequence[Unit], count: int) -> list[int]:
    """Spread from the worst to the best, so that listeners meet the whole range first."""
    order = np.arange(len(units))
    if column := builds.new.scores.get(_LEAD_MEASURE):
        scores = dict(zip(builds.new.items, column.values.tolist(), strict=True))
        order = np.argsort([scores[unit.sources[0].item] for unit in units])
    return [
        int(order[place]) for place in np.linspace(0, len(units) - 1, count).round().astype(int)
    ]
