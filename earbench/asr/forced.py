"""Forced alignment: the best path through the phones of known words, with optional pauses.

hmmlearn would treat this chain as a full matrix, at a cost of its length squared for each frame.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from earbench.asr.hmm import STATES_PER_PHONE
from earbench.audio.arrays import Floats, Indices, Mask
from earbench.compiled import compiled
from earbench.errors import InputError, LimitError

# Frames times states, at a byte each: about three minutes of speech.
MAX_CELLS = 200_000_000
_PAST_A_PAUSE = STATES_PER_PHONE + 1


@dataclass(frozen=True)
class Chain:
    """The states of an utterance in order, with a pause around every word."""

    states: Indices
    pauses: Mask

    @classmethod
    def of(cls, words: Sequence[Sequence[int]], silence: int) -> Self:
        """Each word is the numbers of its phones."""
        phones, pauses = [silence], [True]
        for word in words:
            phones += [*word, silence]
            pauses += [False] * len(word) + [True]
        states = STATES_PER_PHONE * np.array(phones)[:, None] + np.arange(STATES_PER_PHONE)
        return cls(states.ravel(), np.repeat(pauses, STATES_PER_PHONE))

    @property
    def least_frames(self) -> int:
        return max(STATES_PER_PHONE, int(np.count_nonzero(~self.pauses)))

    def align(self, log_likelihoods: Floats) -> Indices:
        """The state of each frame, given (frames, states) emission scores."""
        frames = len(log_likelihoods)
        if frames < self.least_frames:
            raise InputError(
                f"The transcript needs at least {self.least_frames} frames of 10 ms, "
                f"and the recording has {frames}."
            )
        if frames * len(self.states) > MAX_CELLS:
            raise LimitError("Forced alignment takes about three minutes of speech at a time.")
        word_starts = np.flatnonzero(self.pauses[:-1] & ~self.pauses[1:]) + 1
        scores = np.ascontiguousarray(log_likelihoods, np.float32)
        places: Indices = _best_places(scores, self.states, word_starts[1:])
        return self.states[places]


@compiled()
def _best_places(scores: Floats, states: Indices, later_word_starts: Indices) -> Indices:
    frames, length = len(scores), len(states)
    advances = np.zeros((frames, length), np.uint8)
    best = np.full(length, -np.inf)
    for place in range(0, min(length, _PAST_A_PAUSE), STATES_PER_PHONE):
        best[place] = scores[0, states[place]]

    before = np.empty(length)
    for frame in range(1, frames):
        before, best = best, before
        best[0] = before[0]
        for place in range(1, length):
            advances[frame, place] = before[place - 1] > before[place]
            best[place] = max(before[place - 1], before[place])
        for place in later_word_starts:
            if before[place - _PAST_A_PAUSE] > best[place]:
                advances[frame, place] = _PAST_A_PAUSE
                best[place] = before[place - _PAST_A_PAUSE]
        for place in range(length):
            best[place] += scores[frame, states[place]]

    place = length - 1
    if length > STATES_PER_PHONE and best[place - STATES_PER_PHONE] > best[place]:
        place -= STATES_PER_PHONE
    places = np.empty(frames, np.intp)
    for frame in range(frames - 1, -1, -1):
        places[frame] = place
        place -= advances[frame, place]
    return places
