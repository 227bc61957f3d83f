"""How often the intervals and tests of measures err, on simulated scores whose truth is known.

Two equally good measures err by condition, by talker and by item. The truth is what `agreement`
finds in 200,000 items that share no condition and no talker.
"""

import argparse
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from earbench.stats.accuracy import agreement
from earbench.stats.labels import Labels
from earbench.stats.measure_tests import compare_measures
from earbench.stats.ratings import Ratings

FIGURES = ("r", "spearman", "kendall", "rmse", "rmse_star", "outlier_ratio")


@dataclass
class Design:
    """`talker_bias` is a standard deviation, as are 0.4 by condition and 0.3 by item."""

    name: str
    conditions: int
    talkers: int
    talker_bias: float
    heavy_tails: bool = False
    missing: float = 0.0
    mapping: str = "linear"

    def study(self, random):
        condition, talker = np.indices((self.conditions, self.talkers)).reshape(2, -1)
        kept = random.random(len(condition)) >= self.missing
        condition, talker = condition[kept], talker[kept]
        labels = Labels.of(condition.tolist()), Labels.of(talker.tolist())
        return *self.draw(random, condition, talker), *labels

    def draw(self, random, condition, talker):
        def effect(size, of):
            count = of.max() + 1
            if self.heavy_tails:
                return size * np.sqrt(3 / 5) * random.standard_t(5, count)[of]
            return random.normal(0, size, count)[of]

        item = np.arange(len(condition))
        quality = random.normal(0, 0.9, condition.max() + 1)[condition]
        quality += random.normal(0, 0.3, len(item))
        scores = {
            name: quality
            + effect(0.4, condition)
            + effect(self.talker_bias, talker)
            + effect(0.3, item)
            for name in "ab"
        }
        mos = np.tanh(quality) if self.mapping == "cubic" else quality
        mos = mos + effect(self.talker_bias / 2, talker) + effect(0.1, item)
        return scores, Ratings.of(mos, ci95=np.full(len(item), 0.3))

    @cached_property
    def truth(self):
        alone = np.arange(200_000)
        scores, ratings = self.draw(np.random.default_rng(0), alone, alone)
        return agreement(scores["a"], ratings, mapping=self.mapping)


DESIGNS = (
    Design("no talker bias", 24, 4, 0.0),
    Design("4 talkers", 96, 4, 0.25),
    Design("4 talkers, strong bias", 48, 4, 0.35),
    Design("16 talkers, 7 conditions", 7, 16, 0.3),
    Design("unbalanced", 40, 8, 0.25, missing=0.4),
    Design("heavy tails", 24, 6, 0.0, heavy_tails=True),
    Design("heavy tails and talker bias", 48, 6, 0.2, heavy_tails=True),
    Design("cubic mapping", 24, 6, 0.15, mapping="cubic"),
)


def coverage(design, trials):
    """For each figure, the share of its intervals that hold the truth."""
    random, results = np.random.default_rng(1), []
    for _ in range(trials):
        scores, ratings, conditions, talkers = design.study(random)
        results.append(
            agreement(scores["a"], ratings, conditions, talkers=talkers, mapping=design.mapping)
        )
    covered = {}
    for name in FIGURES:
        low, high = np.transpose([getattr(result, f"{name}_ci") for result in results])
        truth = getattr(design.truth, name)
        covered[name] = np.mean((low <= truth) & (truth <= high))
    return covered


def false_alarms(design, trials):
    """For each test, how often it finds one of the two measures better."""
    random, found = np.random.default_rng(1), []
    for _ in range(trials):
        scores, ratings, conditions, talkers = design.study(random)
        [pair] = compare_measures(
            scores, ratings, conditions, talkers=talkers, mapping=design.mapping
        )
        found.append(
            [test.p < 0.05 for test in (pair, pair.rmse, pair.rmse_star, pair.outlier_ratio)]
        )
    return dict(zip(("r", *FIGURES[3:]), np.mean(found, axis=0), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    trials = parser.parse_args().trials
    for design in DESIGNS:
        for what, simulate in (("intervals cover", coverage), ("false alarms", false_alarms)):
            shares = (f"{name} {share:.1%}" for name, share in simulate(design, trials).items())
            print(f"{design.name}, {what}: {', '.join(shares)}")


if __name__ == "__main__":
    main()
