"""A Gaussian mixture with full covariances, whose first dimensions can predict the others."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from earbench.asr.mixtures import Mixture
from earbench.audio.arrays import Floats
from earbench.audio.framing import blocks

# The share of the data's own variance below which no component may shrink.
_VARIANCE_FLOOR = 1e-3
_STEPS_A_SPLIT = 3
_FULL_STEPS = 10


def grown_mixture(rows: Floats, components: int) -> Mixture:
    """A diagonal mixture, split until it has this many components (a power of two)."""
    mixture = Mixture.single(rows)
    floor = _VARIANCE_FLOOR * mixture.variances[0]
    while len(mixture.weights) < components:
        mixture = mixture.doubled()
        for _ in range(_STEPS_A_SPLIT):
            mixture = mixture.reestimated(rows, floor)
    return mixture


@dataclass(frozen=True)
class JointMixture:
    weights: Floats
    means: Floats
    covariances: Floats

    @classmethod
    def fit(cls, rows: Floats, components: int) -> Self:
        """Expectation-maximisation, started from a diagonal mixture."""
        start = grown_mixture(rows.astype(np.float32), components)
        mixture = cls(start.weights, start.means, start.variances[:, None] * np.eye(rows.shape[1]))
        for _ in range(_FULL_STEPS):
            mixture = mixture._reestimated(rows)
        return mixture

    def marginal(self, part: slice) -> Self:
        return type(self)(self.weights, self.means[:, part], self.covariances[:, part, part])

    def log_likelihoods(self, rows: Floats) -> Floats:
        result: Floats = scipy.special.logsumexp(_products(rows) @ self._coefficients(), axis=1)
        return result

    def given(self, known: Floats) -> tuple[Floats, Floats, Floats]:
        """The mixture over the other dimensions, for each row of the first ones.

        Returns weights (rows, components), means (rows, components, others) and covariances
        (components, others, others).
        """
        first, rest = slice(known.shape[1]), slice(known.shape[1], None)
        logs = _products(known) @ self.marginal(first)._coefficients()
        crossed = self.covariances[:, first, rest]
        slopes = np.linalg.solve(self.covariances[:, first, first], crossed)
        offsets = self.means[:, rest] - np.einsum("ki,kij->kj", self.means[:, first], slopes)
        means = np.tensordot(known, slopes, axes=(1, 1)) + offsets
        spreads = self.covariances[:, rest, rest] - crossed.mT @ slopes
        return scipy.special.softmax(logs, axis=1), means, spreads

    def expected(self, known: Floats) -> Floats:
        """The other dimensions, with the least mean squared error."""
        weights, means, _ = self.given(known)
        expected: Floats = np.einsum("nk,nkj->nj", weights, means)
        return expected

    def _coefficients(self) -> Floats:
        """What turns `_products` into the log density of each weighted component."""
        size = self.means.shape[1]
        centring = np.concatenate(
            [np.broadcast_to(np.eye(size), self.covariances.shape), -self.means[..., None]], axis=2
        )
        forms = -0.5 * centring.mT @ np.linalg.solve(self.covariances, centring)
        volumes = np.linalg.slogdet(2 * np.pi * self.covariances).logabsdet
        forms[:, -1, -1] += np.log(self.weights) - volumes / 2
        left, right = np.triu_indices(size + 1)
        coefficients: Floats = (forms[:, left, right] * np.where(left == right, 1, 2)).T
        return coefficients

    def _reestimated(self, rows: Floats) -> Self:
        coefficients = self._coefficients()
        sums = np.zeros(coefficients.T.shape)
        for block in blocks(len(rows), rows.shape[1] * 4):
            products = _products(rows[block])
            logs = products @ coefficients
            # Below this, exp() is subnormal and many times slower.
            shares = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -60))
            sums += (shares / shares.sum(axis=1, keepdims=True)).T @ products

        left, right = np.triu_indices(rows.shape[1] + 1)
        moments = np.empty((len(sums), rows.shape[1] + 1, rows.shape[1] + 1))
        moments[:, left, right] = moments[:, right, left] = sums / sums[:, -1:]
        means = moments[:, -1, :-1]
        covariances = moments[:, :-1, :-1] - means[:, :, None] * means[:, None, :]
        floor = np.diag(_VARIANCE_FLOOR * rows.var(axis=0))
        return type(self)(sums[:, -1] / len(rows), means, covariances + floor)


def _products(rows: Floats) -> Floats:
    """Each pair of a row's values, and a 1, multiplied. A log density is linear in these."""
    columns = np.vstack([rows.T, np.ones(len(rows))])
    left, right = np.triu_indices(len(columns))
    products: Floats = (columns[left] * columns[right]).T
    return products
