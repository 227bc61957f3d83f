"""How often the tests of conditions err, on simulated votes whose truth is known.

Every vote has its listener's bias, the listener's taste for the condition, its talker's effect,
that talker's effect on the condition, and heavy-tailed noise (Student's t on 5 degrees of freedom).
"""

import argparse
from dataclasses import dataclass

import numpy as np
from scipy import stats

from earbench.stats.condition_tests import compare_conditions
from earbench.stats.mos import mean_opinion_scores
from earbench.stats.observations import Observations

REFERENCE = "0"


@dataclass
class Plan:
    """Who votes on what. `offset` is what a strict laboratory or a hard sentence takes off."""

    listener: np.ndarray
    talker: np.ndarray
    condition: np.ndarray
    offset: np.ndarray
    panel: np.ndarray | None = None


def complete(random, conditions=12):
    listener, talker, condition = np.indices((24, 4, conditions)).reshape(3, -1)
    return Plan(listener, talker, condition, np.zeros(len(listener)))


def unbalanced(random):
    """Strict listeners leave halfway, some conditions lack the hard talker, and votes are lost."""
    listener, talker, condition = np.indices((24, 5, 12)).reshape(3, -1)
    is_strict, is_hard = listener >= 16, talker == 4
    kept = ~(is_strict & (condition >= 6)) & ~(is_hard & (condition % 3 == 1))
    kept &= random.random(len(kept)) > 0.05
    offset = -1.0 * is_strict - 0.8 * is_hard
    return Plan(listener[kept], talker[kept], condition[kept], offset[kept])


def two_laboratories(random):
    """Each has the reference and half of the rest, and one is stricter by a point."""
    listener, talker, condition = np.indices((48, 4, 13)).reshape(3, -1)
    laboratory = listener // 24
    kept = (condition == 0) | (condition % 2 == laboratory)
    return Plan(listener[kept], talker[kept], condition[kept], -laboratory[kept], laboratory[kept])


def sparse_crowd(random):
    """Each of 300 workers casts ten votes. The stricter half gets other conditions."""
    listener = np.repeat(np.arange(300), 10)
    is_strict = listener % 2
    condition = 1 + 2 * random.integers(20, size=len(listener)) + is_strict
    condition[random.random(len(listener)) < 0.05] = 0
    return Plan(listener, random.integers(8, size=len(listener)), condition, -0.6 * is_strict)


def own_listeners(random):
    """Each condition has 16 listeners of its own."""
    listener, talker, condition = np.indices((16, 4, 12)).reshape(3, -1)
    return Plan(listener + 16 * condition, talker, condition, np.zeros(len(listener)))


DESIGNS = (complete, unbalanced, two_laboratories, sparse_crowd, own_listeners)


def cast_votes(random, plan, over):
    """No condition differs: on these talkers or, `over` talkers, on all that might be drawn."""
    listeners, talkers, conditions = (
        each.max() + 1 for each in (plan.listener, plan.talker, plan.condition)
    )
    on_condition = random.normal(0, 0.2, (talkers, conditions))
    if over == "listeners":
        is_heard = np.zeros(on_condition.shape, bool)
        is_heard[plan.talker, plan.condition] = True
        on_condition -= on_condition.mean(axis=0, where=is_heard)
        on_condition[:, 0] = 0
    return (
        plan.offset
        + random.normal(0, 0.4, listeners)[plan.listener]
        + random.normal(0, 0.2, (listeners, conditions))[plan.listener, plan.condition]
        + random.normal(0, 0.3, talkers)[plan.talker]
        + on_condition[plan.talker, plan.condition]
        + 0.7 * np.sqrt(3 / 5) * random.standard_t(5, len(plan.listener))
    )


def observe(votes, plan):
    return Observations.of_votes(
        votes,
        plan.condition.tolist(),
        plan.listener.tolist(),
        plan.talker.tolist(),
        panels=plan.panel,
    )


def errors_of_tests(design, over, trials):
    """The shares of false "worse" and false "better" verdicts, and of intervals that cover."""
    random, tests = np.random.default_rng(1), []
    for _ in range(trials):
        plan = design(random)
        votes = observe(cast_votes(random, plan, over), plan)
        tests += compare_conditions(votes, REFERENCE, correction="none", over=over)
    return (
        np.mean([test.verdict == "worse" for test in tests]),
        np.mean([test.verdict == "better" for test in tests]),
        np.mean([test.difference_ci[0] <= 0 <= test.difference_ci[1] for test in tests]),
    )


def coverage_of_mos(design, trials):
    random, covered = np.random.default_rng(1), []
    for _ in range(trials):
        plan = design(random)
        votes = observe(cast_votes(random, plan, "talkers"), plan)
        truths = votes.conditions.mean(plan.offset.astype(float))
        groups = zip(mean_opinion_scores(votes), truths, strict=True)
        covered += [abs(group.mos - truth) <= group.ci95 for group, truth in groups]
    return np.mean(covered)


def power(trials, loss=0.3):
    """How often a loss in one of 40 conditions is found: by earbench, and by SciPy."""
    random, found = np.random.default_rng(1), []
    for _ in range(trials):
        plan = complete(random, conditions=41)
        votes = cast_votes(random, plan, "listeners") - loss * (plan.condition == 1)
        means = votes.reshape(24, 4, 41).mean(axis=1)
        paired = stats.ttest_rel(means[:, 1], means[:, 0], alternative="less")
        ours = compare_conditions(observe(votes, plan), REFERENCE)[0]
        found.append((ours.verdict == "worse", paired.pvalue < 0.05))
    return np.mean(found, axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    trials = parser.parse_args().trials
    for design in DESIGNS:
        for over in ("listeners", "talkers"):
            worse, better, covered = errors_of_tests(design, over, trials)
            print(
                f"{design.__name__}, over {over}: false losses {worse:.1%}, "
                f"false gains {better:.1%}, intervals cover {covered:.1%}"
            )
        print(
            f"{design.__name__}: intervals of the MOS cover {coverage_of_mos(design, trials):.1%}"
        )
    ours, paired = power(trials)
    print(f"A loss of 0.3 among 40 conditions is found in {ours:.1%}; by SciPy in {paired:.1%}")


if __name__ == "__main__":
    main()
