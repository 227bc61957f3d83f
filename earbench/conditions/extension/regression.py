"""Envelopes by regression on a joint mixture of features and envelopes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from earbench.audio.arrays import Floats
from earbench.audio.framing import blocks
from earbench.conditions.extension.joint import JointMixture

_NEWTON_STEPS = 6


@dataclass(frozen=True)
class Regression:
    projection: Floats
    """From a frame in its context to what the mixture sees."""

    mixture: JointMixture

    @classmethod
    def fit(cls, rows: Floats, envelopes: Floats, projection: Floats, components: int) -> Self:
        joint = np.hstack([rows @ projection, envelopes])
        return cls(projection, JointMixture.fit(joint, components))

    def estimate(self, rows: Floats, penalty: float = 1) -> Floats:
        """The envelopes, where too high a level costs `penalty` times as much as too low a one."""
        known = rows @ self.projection
        return np.concatenate([self._estimate(known[b], penalty) for b in blocks(len(known), 64)])

    def mutual_information(self, rows: Floats, envelopes: Floats) -> float:
        """Bits a frame: the mean of log2 p(x, y) / p(x) p(y) under the mixture."""
        known = rows @ self.projection
        joint = np.hstack([known, envelopes])

        def mean_log(part: slice) -> float:
            marginal = self.mixture.marginal(part)
            logs = (marginal.log_likelihoods(joint[b, part]).sum() for b in blocks(len(joint), 64))
            return float(sum(logs) / len(joint))

        size = known.shape[1]
        nats = mean_log(slice(None)) - mean_log(slice(size)) - mean_log(slice(size, None))
        return float(nats / np.log(2))

    def _estimate(self, known: Floats, penalty: float) -> Floats:
        if penalty == 1:
            return self.mixture.expected(known)
        # As in Nilsson and Kleijn: first the level, then the shape that goes with that level.
        weights, means, covariances = self.mixture.given(known)
        level = cheapest_level(weights, means[..., 0], np.sqrt(covariances[:, 0, 0]), penalty)
        return np.column_stack([level, self.mixture.expected(np.column_stack([known, level]))])


def cheapest_level(weights: Floats, means: Floats, deviations: Floats, penalty: float) -> Floats:
    """For each row's mixture, the guess with the least squared error, counting excess more."""
    expected = np.vecdot(weights, means)
    level: Floats = expected.copy()
    for _ in range(_NEWTON_STEPS):
        z = (level[:, None] - means) / deviations
        below = scipy.special.ndtr(z)
        excess = deviations * (z * below + np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi))
        slope = level - expected + (penalty - 1) * np.vecdot(weights, excess)
        level -= slope / (1 + (penalty - 1) * np.vecdot(weights, below))
    return level


def with_deltas(projection: Floats, reach: int) -> Floats:
    """From a frame in its context to its own `projection`, and the slope of that."""
    offsets = np.arange(-reach, reach + 1)
    in_time = np.column_stack([offsets == 0, offsets / np.sum(offsets**2)])
    return np.kron(in_time, projection)


def principal_projection(rows: Floats, count: int) -> Floats:
    """The principal components of the standardised features."""
    _, axes = np.linalg.eigh(np.corrcoef(rows, rowvar=False))
    projection: Floats = axes[:, -count:] / rows.std(axis=0)[:, None]
    return projection
