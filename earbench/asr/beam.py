"""Beam search of the phone loop with n-grams in place of its bigram.

An exact search would need the loop once for each history. A network leaves only a few states in
doubt at each step, so a few hypotheses suffice, and plain Python is quicker on so few than NumPy.
"""

from operator import itemgetter
from typing import TypeAlias

import numpy as np

from earbench.asr.hmm import STATES_PER_PHONE, PhoneLoop
from earbench.asr.ngrams import Ngrams
from earbench.audio.arrays import Floats, Indices

# A step tries this many states at most, of those whose emission score is this near the best.
_MOST_STATES = 6
_STATE_BEAM = 4.0
# The same for the hypotheses that it keeps, by their whole score.
_MOST_HYPOTHESES = 10
_BEAM = 8.0
# So that pruning never leaves a hypothesis without a way on.
_LEAST_CHANCE = 1e-6

# The score, the state, the history of phones, and the hypothesis of the step before.
Hypothesis: TypeAlias = "tuple[float, int, str, Hypothesis | None]"


def best_path(log_likelihoods: Floats, loop: PhoneLoop, ngrams: Ngrams) -> Indices:
    """The likeliest state at each step, given (steps, states) emission scores."""
    moves = np.log(loop.moves + _LEAST_CHANCE).reshape(-1, STATES_PER_PHONE + 1).tolist()
    entries = (np.log(loop.entries.ravel() + _LEAST_CHANCE) - loop.insertion_penalty).tolist()
    follow = ngrams.follow

    # The search starts as if the first phone, silence, had just ended.
    beam: list[Hypothesis] = [(0.0, STATES_PER_PHONE - 1, "", None)]
    for candidates in _candidates(log_likelihoods, loop.acoustic_scale):
        extended: dict[tuple[int, str], Hypothesis] = {}
        floor = -np.inf
        for hypothesis in beam:
            before, last, history, _ = hypothesis
            for state, phone, place, emitted in candidates:
                if state - place <= last <= state:
                    score, after = before + emitted + moves[last][place], history
                else:
                    score = before + emitted + moves[last][-1] + entries[state]
                    if score < floor:
                        continue
                    chance, after = follow(history, phone)
                    score += chance
                if score < floor:
                    continue
                rival = extended.get((state, after))
                if rival is None or score > rival[0]:
                    extended[state, after] = score, state, after, hypothesis
                    if score - _BEAM > floor:
                        floor = score - _BEAM
        ranked = sorted(extended.values(), key=itemgetter(0), reverse=True)
        beam = [each for each in ranked[:_MOST_HYPOTHESES] if each[0] >= floor]

    path, best = [], beam[0]
    while best[3] is not None:
        path.append(best[1])
        best = best[3]
    return np.array(path[::-1], np.intp)


def _candidates(log_likelihoods: Floats, scale: float) -> list[list[tuple[int, int, int, float]]]:
    """Each step's likeliest states, best first: the state, its phone and place there, its score."""
    near = log_likelihoods >= log_likelihoods.max(axis=1, keepdims=True) - _STATE_BEAM
    steps, states = np.nonzero(near)
    scores = scale * log_likelihoods[steps, states]
    order = np.lexsort((-scores, steps))
    columns = (states, *np.divmod(states, STATES_PER_PHONE), scores)
    rows = list(zip(*(column[order].tolist() for column in columns), strict=True))
    counts = near.sum(axis=1)
    starts = np.cumsum(counts) - counts
    stops = starts + np.minimum(counts, _MOST_STATES)
    return [rows[start:stop] for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)]
