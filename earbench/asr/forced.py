"""Forced alignment: the best path through the phones of known words, with optional pauses."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from earbench.asr.hmm import STATES_PER_PHONE
from earbench.audio.arrays import Floats, Indices, Mask
from earbench.errors import InputError, LimitError

# Frames times states, at a byte each: about three minutes of speech.
MAX_CELLS = 200_000_000
_BATCH_CELLS = 16_000_000
_PAST_A_PAUSE = STATES_PER_PHONE + 1


@dataclass(frozen=True)
class StateChain:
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

    @property
    def word_starts(self) -> Indices:
        return np.flatnonzero(self.pauses[:-1] & ~self.pauses[1:]) + 1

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
        return next(align_each([(self, log_likelihoods)]))


def align_each(utterances: Iterable[tuple[StateChain, Floats]]) -> Iterator[Indices]:
    """`StateChain.align` of many utterances that are known to fit, which is faster together."""
    batch: list[tuple[StateChain, Floats]] = []
    states = frames = 0
    for chain, scores in utterances:
        states, frames = states + len(chain.states), max(frames, len(scores))
        if batch and states * frames > _BATCH_CELLS:
            yield from _best_paths(batch)
            batch, states, frames = [], len(chain.states), len(scores)
        batch.append((chain, scores))
    if batch:
        yield from _best_paths(batch)


def _best_paths(batch: Sequence[tuple[StateChain, Floats]]) -> Iterator[Indices]:
    """One Viterbi search over the chains, laid end to end with an impossible state before each."""
    width, frames = batch[0][1].shape[1] + 1, max(len(scores) for _, scores in batch)
    emitted = np.zeros((frames, len(batch), width), np.float32)
    emitted[:, :, -1] = -np.inf
    for index, (_, scores) in enumerate(batch):
        # Small sums lose little in single precision.
        emitted[: len(scores), index, :-1] = scores - scores.max(axis=1, keepdims=True)
    chains = [chain for chain, _ in batch]
    columns = np.concatenate(
        [index * width + np.append(width - 1, chain.states) for index, chain in enumerate(chains)]
    )
    ends = np.cumsum([1 + len(chain.states) for chain in chains])
    starts = np.append(0, ends[:-1]) + 1
    # The first word's skip leads from the impossible state, which is where every path begins.
    word_starts = np.concatenate(
        [start + chain.word_starts for start, chain in zip(starts, chains, strict=True)]
    )
    word_ends = word_starts - _PAST_A_PAUSE

    advances = np.zeros((frames, len(columns)), bool)
    skips = np.empty((frames, len(word_starts)), bool)
    best, before = np.full((2, len(columns)), -np.inf, np.float32)
    best[starts - 1] = 0
    finals = dict.fromkeys((len(scores) - 1 for _, scores in batch), best)
    for frame, row in enumerate(emitted.reshape(frames, -1)):
        before, best = best, before
        np.greater(before[:-1], before[1:], out=advances[frame, 1:])
        np.maximum(before[:-1], before[1:], out=best[1:])
        skipping, pausing = before[word_ends], best[word_starts]
        np.greater(skipping, pausing, out=skips[frame])
        best[word_starts] = np.maximum(skipping, pausing)
        best += row.take(columns, mode="clip")
        if frame in finals:
            finals[frame] = best.copy()

    word_at = {place: word for word, place in enumerate(word_starts.tolist())}
    for (chain, scores), start, end in zip(batch, starts, ends.tolist(), strict=True):
        final, place, places = finals[len(scores) - 1], end - 1, []
        if final[place - STATES_PER_PHONE] > final[place]:
            place -= STATES_PER_PHONE
        for frame in reversed(range(len(scores))):
            places.append(place)
            if place in word_at and skips.item(frame, word_at[place]):
                place -= _PAST_A_PAUSE
            else:
                place -= advances.item(frame, place)
        yield chain.states[np.array(places[::-1]) - start]
