"""Three-state monophone HMMs joined in a loop by a phone bigram, and their Viterbi decoder.

State 3 p + k is the k-th state of phone p. A model may take a step every few frames; its
transitions are then counted at that step, so it learns to skip states of short phones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from earbench.audio.arrays import Floats, Indices

STATES_PER_PHONE = 3

# A long signal is decoded in windows, to bound memory. Paths merge well within the look-ahead.
_WINDOW_STEPS = 8000
_LOOK_AHEAD_STEPS = 500
_UNSEEN_COUNT = 0.1


@dataclass(frozen=True)
class PhoneLoop:
    """The network of states. The last two fields are HVite's `-s` and `-p` in effect."""

    moves: Floats  # (phones, 3, 4): from a state to each state of its phone, or out of it
    entries: Floats  # (phones, 3): the state in which a phone begins
    bigram: Floats  # (phones, phones)
    acoustic_scale: float = 1.0
    insertion_penalty: float = 0.0

    @classmethod
    def estimate(cls, paths: Sequence[Indices], phone_count: int, step: int = 1) -> Self:
        """Count the transitions of state paths that have one state a frame."""
        moves = np.zeros((phone_count, STATES_PER_PHONE, STATES_PER_PHONE + 1))
        entries = np.zeros((phone_count, STATES_PER_PHONE))
        bigram = np.full((phone_count, phone_count), _UNSEEN_COUNT)
        for path in (path[offset::step] for path in paths for offset in range(step)):
            phones, states = np.divmod(path, STATES_PER_PHONE)
            leaves = _starts_phone(path)[1:]
            targets = np.where(leaves, STATES_PER_PHONE, states[1:])
            np.add.at(moves, (phones[:-1], states[:-1], targets), 1)
            np.add.at(entries, (phones[1:][leaves], states[1:][leaves]), 1)
            np.add.at(bigram, (phones[:-1][leaves], phones[1:][leaves]), 1)

        # However rare a phone was, there is a way through it.
        first = np.arange(STATES_PER_PHONE)
        moves[:, first, first] += _UNSEEN_COUNT
        moves[:, first, first + 1] += _UNSEEN_COUNT
        entries[:, 0] += _UNSEEN_COUNT
        return cls(_normalised(moves), _normalised(entries), _normalised(bigram))

    @cached_property
    def transitions(self) -> Floats:
        """The weight of going from each state to each other, with the insertion penalty."""
        exits = self.moves[:, :, -1] * np.exp(-self.insertion_penalty)
        weights = np.einsum("pi,pq,qj->piqj", exits, self.bigram, self.entries)
        forward = np.triu(np.ones((STATES_PER_PHONE, STATES_PER_PHONE), bool))
        for phone, moves in enumerate(self.moves):
            np.copyto(weights[phone, :, phone], moves[:, :-1], where=forward)
        matrix: Floats = weights.reshape(self.entries.size, self.entries.size)
        return matrix

    def best_path(self, log_likelihoods: Floats) -> Indices:
        """The likeliest state at each step, given (steps, states) emission scores."""
        path = np.empty(len(log_likelihoods), np.intp)
        initial = self.entries.ravel() / len(self.entries)
        for start in range(0, len(path), _WINDOW_STEPS):
            stop = start + _WINDOW_STEPS
            window = log_likelihoods[start : stop + _LOOK_AHEAD_STEPS]
            scaled = np.multiply(window, self.acoustic_scale, dtype=np.float64)
            path[start:stop] = self._viterbi(initial, scaled)[:_WINDOW_STEPS]
            initial = self.transitions[path[:stop][-1]]
        return path

    def _viterbi(self, initial: Floats, scores: Floats) -> list[int]:
        """Only the best scores are kept, and the steps are found again from them."""
        with np.errstate(divide="ignore"):
            scores[0] += np.log(initial)
            arrivals = np.log(self.transitions.T)
            moves = np.log(self.moves.transpose(1, 2, 0).copy())
            entries = np.log(self.entries.T.copy())
            bigram = np.log(self.bigram) - self.insertion_penalty
        # Moving within phones and then between them takes a seventh of the full matrix's sums.
        by_place = scores.reshape(len(scores), -1, STATES_PER_PHONE).transpose(0, 2, 1).copy()
        highest = np.maximum.reduce
        for before, now in zip(by_place[:-1, :, None], by_place[1:], strict=True):
            moved = highest(before + moves)
            now += np.maximum(moved[:-1], highest(moved[-1, :, None] + bigram) + entries)

        best = by_place.transpose(0, 2, 1).reshape(scores.shape)
        path = [int(best[-1].argmax())]
        for before in best[-2::-1]:
            path.append(int((before + arrivals[path[-1]]).argmax()))
        return path[::-1]


def segments(path: Indices) -> tuple[Indices, Indices]:
    """The phones along a state path, and the step at which each begins."""
    starts = np.flatnonzero(_starts_phone(path))
    return path[starts] // STATES_PER_PHONE, starts


def _starts_phone(path: Indices) -> np.ndarray:
    changes = np.diff(path // STATES_PER_PHONE, prepend=-1) != 0
    starts: np.ndarray = changes | (np.diff(path, prepend=0) < 0)
    return starts


def _normalised(counts: Floats) -> Floats:
    shares: Floats = counts / counts.sum(axis=-1, keepdims=True)
    return shares
