"""Monophone GMM-HMMs from a flat start, by Viterbi training and mixture splitting as in HTK."""

import numpy as np

from earbench.asr import features
from earbench.asr.forced import StateChain, align_each
from earbench.asr.hmm import STATES_PER_PHONE
from earbench.asr.mixtures import Mixture
from earbench.asr.training.corpus import Corpus, Progress
from earbench.audio.arrays import Indices, Samples

MAX_COMPONENTS = 32

_SINGLE_GAUSSIAN_PASSES = 8
_STEPS_AFTER_A_SPLIT = 4
# Mixtures stop growing before the average component has fewer frames than this.
_FRAMES_PER_COMPONENT = 80
# HCompV's customary floor, as a share of the global variance.
_VARIANCE_FLOOR = 0.01


def train_mixtures(corpus: Corpus, progress: Progress) -> tuple[Mixture, list[Indices]]:
    """A mixture for each state, stacked, and the state path of each training utterance."""
    observations, paths = [], []
    for utterance in corpus.training:
        powers = features.mel_powers(utterance.samples)
        observations.append(features.mfccs(features.log_mels(powers)))
        paths.append(_even_path(utterance.chain, features.activity(powers)))
    rows = np.concatenate(observations)
    overall = Mixture.single(rows)
    floor = _VARIANCE_FLOOR * overall.variances
    mixtures = [overall] * (STATES_PER_PHONE * len(corpus.phones))

    def reestimate(steps: int) -> None:
        states = np.concatenate(paths)
        for state in range(len(mixtures)):
            own = rows[states == state]
            for _ in range(steps):
                mixtures[state] = mixtures[state].reestimated(own, floor)

    def realign() -> None:
        scores = map(Mixture.stack(mixtures).log_likelihoods, observations)
        paths[:] = align_each(zip((each.chain for each in corpus.training), scores, strict=True))

    progress("Aligning from a flat start.")
    for _ in range(_SINGLE_GAUSSIAN_PASSES):
        reestimate(1)
        realign()

    components = min(MAX_COMPONENTS, len(rows) // (len(mixtures) * _FRAMES_PER_COMPONENT))
    while (size := 2 * len(mixtures[0].weights)) <= components:
        progress(f"Splitting to {size} Gaussians a state.")
        mixtures = [mixture.doubled() for mixture in mixtures]
        reestimate(_STEPS_AFTER_A_SPLIT)
        # The largest mixtures cost most to align with, and hardly move the boundaries.
        if size < MAX_COMPONENTS:
            realign()
    reestimate(_STEPS_AFTER_A_SPLIT)
    return Mixture.stack(mixtures), paths


def _even_path(chain: StateChain, activity: Samples) -> Indices:
    """The first guess: quiet frames are silence, and the phones share the others equally."""
    spoken = chain.states[~chain.pauses]
    loud = activity > 0.3
    path = np.arange(len(activity)) % STATES_PER_PHONE
    path[loud] = spoken[np.linspace(0, len(spoken), loud.sum(), endpoint=False, dtype=np.intp)]
    return path
