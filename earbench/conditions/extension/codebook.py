"""Envelopes from a hidden Markov model whose states are the entries of a codebook (Jax, 2002)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from earbench.asr.mixtures import Mixture
from earbench.audio.arrays import Floats, Indices
from earbench.conditions.extension.bands import ORDER
from earbench.conditions.extension.joint import grown_mixture

_COMPONENTS = 8
_LLOYD_STEPS = 5
_UNSEEN_COUNT = 0.5
# A departure. Neighbouring frames are not the independent evidence that the model takes them for,
# and at full weight it clings to a wrong state, which costs 1 dB of log-spectral distance.
_TRANSITION_WEIGHT = 0.25
# Bauer et al. make it easier to leave /s/ and /z/, and any state, but do not say by how much.
_LEAVING_FRICATIVES = 1.5
_STAYING = 0.8
# With these weights on its squares, distance between envelopes is their log-spectral distance.
_DISTANCE_WEIGHTS = np.array([1] + [2] * ORDER)


@dataclass(frozen=True)
class CodebookHmm:
    projection: Floats
    """The linear discriminants of a frame in its context."""

    codebook: Floats
    joint: Floats
    """The weight of each state being followed by each other."""

    emissions: Mixture

    @classmethod
    def fit(
        cls, rows: Floats, targets: Floats, states: Indices, dimensions: int, sibilants: int = 0
    ) -> Self:
        """Each state's entry is the mean of its targets. The first `sibilants` are /s/ and /z/."""
        # A state with too few frames to model is dropped, with its frames.
        usable = np.bincount(states)[states] >= 2 * _COMPONENTS
        rows, targets = rows[usable], targets[usable]
        kept, states = np.unique(states[usable], return_inverse=True)

        joint = np.full((len(kept), len(kept)), _UNSEEN_COUNT)
        np.add.at(joint, (states[:-1], states[1:]), 1)
        chance = np.outer(joint.sum(axis=1), joint.sum(axis=0))
        joint = joint**_TRANSITION_WEIGHT * chance ** (1 - _TRANSITION_WEIGHT)
        if sibilants:
            hissing = kept < sibilants
            joint[np.ix_(hissing, ~hissing)] *= _LEAVING_FRICATIVES
            joint[np.diag_indices_from(joint)] *= _STAYING

        projection = _discriminants(rows, states, dimensions)
        seen = rows @ projection
        members = [states == state for state in range(len(kept))]
        emissions = Mixture.stack([grown_mixture(seen[m], _COMPONENTS) for m in members])
        return cls(projection, _centroids(targets, states), joint, emissions)

    def estimate(self, rows: Floats) -> Floats:
        """The codebook, weighted by the forward probabilities: no later frame is waited for."""
        logs = self.emissions.log_likelihoods(rows @ self.projection).astype(np.float64)
        posteriors = np.exp(logs - logs.max(axis=1, keepdims=True))
        transitions = self.joint / self.joint.sum(axis=1, keepdims=True)
        prior = self.joint.sum(axis=1)
        for posterior in posteriors:
            posterior *= prior
            posterior /= posterior.sum()
            prior = posterior @ transitions
        estimates: Floats = posteriors @ self.codebook
        return estimates


def lbg(envelopes: Floats, size: int) -> Floats:
    """A codebook by Linde, Buzo and Gray's splitting. Cells that fall empty are dropped."""
    codebook: Floats = envelopes.mean(axis=0, keepdims=True)
    nudge = 0.01 * envelopes.std(axis=0)
    for _ in range(size.bit_length() - 1):
        codebook = np.concatenate([codebook - nudge, codebook + nudge])
        for _ in range(_LLOYD_STEPS):
            codebook = _centroids(envelopes, nearest(envelopes, codebook))
    return codebook


def nearest(envelopes: Floats, codebook: Floats) -> Indices:
    weighted = codebook * _DISTANCE_WEIGHTS
    cells: Indices = np.argmin(np.vecdot(weighted, codebook) - 2 * envelopes @ weighted.T, axis=1)
    return cells


def _centroids(rows: Floats, cells: Indices) -> Floats:
    return np.stack([rows[cells == cell].mean(axis=0) for cell in np.unique(cells)])


def _discriminants(rows: Floats, states: Indices, count: int) -> Floats:
    centres = _centroids(rows, states)[states]
    within = np.cov(rows - centres, rowvar=False)
    within += 1e-6 * np.diag(np.diag(within))
    whitening = np.linalg.inv(np.linalg.cholesky(within)).T
    _, axes = np.linalg.eigh(np.cov(centres @ whitening, rowvar=False))
    discriminants: Floats = whitening @ axes[:, -count:]
    return discriminants
