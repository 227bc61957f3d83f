import itertools

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import multivariate_normal

from earbench.asr import beam, hmm
from earbench.asr.forced import StateChain, align_each
from earbench.asr.hmm import PhoneLoop, segments
from earbench.asr.mixtures import Mixture
from earbench.asr.ngrams import Ngrams
from earbench.errors import InputError


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def loop(rng):
    states = (3 * rng.integers(4, size=(200, 1)) + np.arange(3)).ravel()
    return PhoneLoop.estimate([np.repeat(states, rng.integers(1, 4, len(states)))], 4)


def test_the_path_is_that_of_hmmlearns_public_decoder(loop, rng):
    class GivenScores(pytest.importorskip("hmmlearn.base").BaseHMM):
        def _compute_log_likelihood(self, scores):
            return scores

    scores = rng.normal(0, 3, (300, 12))
    model = GivenScores(12)
    model.startprob_, model.transmat_ = loop.entries.ravel() / 4, loop.transitions
    assert loop.best_path(scores).tolist() == model.predict(scores).tolist()


def test_decoding_in_windows_gives_the_same_path(loop, rng, monkeypatch):
    scores = rng.normal(0, 3, (1000, 12))
    whole = loop.best_path(scores)
    monkeypatch.setattr(hmm, "_WINDOW_STEPS", 130)
    monkeypatch.setattr(hmm, "_LOOK_AHEAD_STEPS", 60)
    assert loop.best_path(scores).tolist() == whole.tolist()


def log_chance(ngrams, phones):
    total, history = 0, ""
    for phone in phones:
        chance, history = ngrams.follow(history, phone)
        total += chance
    return total


def test_ngrams_share_out_all_probability_and_remember_three_phones(rng):
    spoken = [[0, 1, 2, 3], [3, 1, 2, 0]] * 20 + [rng.integers(4, size=9).tolist()]
    ngrams = Ngrams.estimate(spoken, phone_count=5)
    every = itertools.product(range(5), repeat=5)
    assert logsumexp([log_chance(ngrams, phones) for phones in every]) == pytest.approx(0, abs=1e-9)
    assert log_chance(ngrams, [0, 1, 2, 3]) > log_chance(ngrams, [0, 1, 2, 0]) + 2


def test_a_wide_beam_finds_the_best_of_all_paths(rng, monkeypatch):
    for name in ("_MOST_STATES", "_STATE_BEAM", "_MOST_HYPOTHESES", "_BEAM"):
        monkeypatch.setattr(beam, name, 1000)
    moves, entries = np.triu(rng.uniform(0.1, 1, (2, 3, 4))), rng.uniform(0.1, 1, (2, 3))
    loop = PhoneLoop(moves, entries, np.ones((2, 2)), 1.5, -1.0)
    ngrams = Ngrams.estimate([rng.integers(2, size=30).tolist()], phone_count=2)
    paths = np.array(list(itertools.product(range(6), repeat=4)))
    # Each path follows the last state of silence, which it does not stay in.
    paths = paths[paths[:, 0] != 2]
    priors = np.log(loop.transitions[np.insert(paths[:, :-1], 0, 2, axis=1), paths]).sum(axis=1)
    priors += [log_chance(ngrams, segments(path)[0].tolist()) for path in paths]
    for _ in range(20):
        scores = rng.normal(size=(4, 6))
        scores[0, 2] = -100
        best = paths[(priors + 1.5 * scores[np.arange(4), paths].sum(axis=1)).argmax()]
        assert beam.best_path(scores, loop, ngrams).tolist() == best.tolist()


def test_a_repeated_phone_is_two_segments():
    phones, starts = segments(np.array([3, 4, 4, 5, 3, 4, 5, 0]))
    assert (phones.tolist(), starts.tolist()) == ([1, 1, 0], [0, 4, 7])


def test_forced_alignment_finds_the_best_of_all_paths(rng):
    def paths(frames):
        for before, between, after in itertools.product([[], [0, 1, 2]], repeat=3):
            states = [*before, 3, 4, 5, *between, 6, 7, 8, *after]
            for cuts in itertools.combinations(range(1, frames), len(states) - 1):
                yield np.repeat(states, np.diff([0, *cuts, frames]))

    candidates = np.array(list(paths(13)))
    for _ in range(20):
        scores = rng.normal(size=(13, 9)).astype(np.float32)
        best = candidates[scores[np.arange(13), candidates].sum(axis=1).argmax()]
        assert StateChain.of([[1], [2]], silence=0).align(scores).tolist() == best.tolist()


def test_utterances_align_together_as_they_do_alone(rng):
    chains = [StateChain.of(rng.integers(1, 4, (words, 2)).tolist(), 0) for words in (3, 0, 1, 5)]
    utterances = [(chain, rng.normal(size=(rng.integers(30, 60), 12))) for chain in chains]
    for (chain, scores), path in zip(utterances, align_each(utterances), strict=True):
        assert path.tolist() == chain.align(scores).tolist()


def test_forced_alignment_needs_a_frame_for_each_state():
    with pytest.raises(InputError, match="at least 6 frames"):
        StateChain.of([[1, 2]], silence=0).align(np.zeros((5, 9)))


def test_mixture_densities_agree_with_scipy(rng):
    def mixture():
        return Mixture(rng.dirichlet([1] * 3), rng.normal(size=(3, 4)), rng.uniform(0.5, 2, (3, 4)))

    mixtures, rows = [mixture(), mixture()], rng.normal(size=(50, 4))
    found = Mixture.stack(mixtures).log_likelihoods(rows)
    for column, each in zip(found.T, mixtures, strict=True):
        parts = zip(each.means, each.variances, strict=True)
        logs = [multivariate_normal(mean, np.diag(spread)).logpdf(rows) for mean, spread in parts]
        assert column == pytest.approx(logsumexp(logs, axis=0, b=each.weights[:, None]), abs=1e-4)


def test_splitting_and_reestimation_find_two_clusters(rng):
    rows = np.concatenate([rng.normal(-3, 1, (3000, 2)), rng.normal(4, 0.5, (1000, 2))])
    mixture = Mixture.single(rows).doubled()
    for _ in range(20):
        mixture = mixture.reestimated(rows, 0.01)
    assert mixture.weights == pytest.approx([0.75, 0.25], abs=0.01)
    assert mixture.means[:, 0] == pytest.approx([-3, 4], abs=0.1)
    assert mixture.variances[:, 0] == pytest.approx([1, 0.25], abs=0.1)
