"""Finding the weights of `mos_of`, and how well they do on a test that they never saw.

Each listening test gets a linear rescaling of its own, so ratings settle only how faults compare.
Anchors, which are generated conditions with a target score, settle the scale and the faults that no
test holds.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from earbench.audio.arrays import Floats
from earbench.scoring.measures.quality.opinion import mos_of

# The anchors' mean squared error in MOS counts as much as this many tests. Tests count alike
# whatever their size, since the items of one codec all say much the same about the weights.
_ANCHOR_TESTS = 3
# The cost of moving a weight, by a factor of e, from where the anchors alone put it.
_SHRINKAGE = 0.015


@dataclass(frozen=True)
class Anchors:
    indicators: Floats
    targets: Floats
    trust: Floats
    """How much each counts, beside the others."""


@dataclass(frozen=True)
class ListeningTest:
    indicators: Floats
    ratings: Floats


def fit(tests: Sequence[ListeningTest], anchors: Anchors) -> Floats:
    """The weights that suit the anchors, then moved as far as the ratings justify."""
    guess = 0.3 / np.maximum(anchors.indicators.max(axis=0), 1e-6)
    unrated = _least_squares([], anchors, guess, _SHRINKAGE / 100)
    return _least_squares(tests, anchors, unrated, _SHRINKAGE) if tests else unrated


def left_out_scores(tests: Sequence[ListeningTest], anchors: Anchors) -> list[Floats]:
    """Each test's scores, from weights that were fitted without it."""
    return [
        mos_of(test.indicators, fit([other for other in tests if other is not test], anchors))
        for test in tests
    ]


def _least_squares(
    tests: Sequence[ListeningTest], anchors: Anchors, start: Floats, shrinkage: float
) -> Floats:
    def residuals(log_factors: Floats) -> Floats:
        weights = start * np.exp(log_factors)
        missed = mos_of(anchors.indicators, weights) - anchors.targets
        return np.concatenate(
            [
                *(_unexplained(test, weights) for test in tests),
                missed * np.sqrt(_ANCHOR_TESTS * anchors.trust / anchors.trust.sum()),
                log_factors * np.sqrt(shrinkage),
            ]
        )

    weights: Floats = start * np.exp(least_squares(residuals, np.zeros(len(start))).x)
    return weights


def _unexplained(test: ListeningTest, weights: Floats) -> Floats:
    """Residuals about the best rising line. Their squares sum to 1 - r squared."""
    scores, ratings = _standardised(mos_of(test.indicators, weights)), _standardised(test.ratings)
    residuals: Floats = ratings - np.maximum(scores @ ratings, 0) * scores
    return residuals


def _standardised(values: Floats) -> Floats:
    centred = values - values.mean()
    unit: Floats = centred / (np.linalg.norm(centred) + 1e-12)
    return unit
