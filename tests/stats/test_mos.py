import numpy as np
import statsmodels.api as sm
from pytest import approx
from scipy import stats

from earbench.stats.labels import Labels
from earbench.stats.mos import mean_opinion_scores
from earbench.stats.observations import Observations
from earbench.stats.p835 import regress_overall
from earbench.stats.ratings import Ratings

A = np.array([4.0, 5, 3, 4, 4, 5, 2, 4])
B = np.array([3.0, 4, 3, 2, 4, 3, 1, 4])
CONDITIONS = ["a"] * 8 + ["b"] * 8


def test_with_one_vote_a_listener_the_interval_is_students():
    group = mean_opinion_scores(Observations.of_votes([*A, *B], CONDITIONS))[0]
    margin = stats.t.ppf(0.975, 7) * stats.sem(A)
    assert (group.mos, group.std, group.votes) == approx((A.mean(), A.std(ddof=1), 8))
    assert (group.ci95, group.ci95_p1401) == approx((margin, margin))


def test_repeating_each_vote_narrows_only_the_textbook_interval():
    once = mean_opinion_scores(Observations.of_votes(A, ["a"] * 8, range(8)))[0]
    twice = mean_opinion_scores(Observations.of_votes([*A, *A], ["a"] * 16, [*range(8)] * 2))[0]
    assert twice.ci95 == approx(once.ci95)
    assert twice.ci95_p1401 < 0.7 * once.ci95_p1401


def test_items_that_happen_to_agree_keep_the_uncertainty_of_their_votes():
    ratings = Ratings.of([4, 4], std=[1, 1], votes=[8, 8])
    [group] = mean_opinion_scores(Observations.of_ratings(ratings, ["a", "a"]))
    assert group.ci95 == approx(stats.t.ppf(0.975, 14) / 4)


def test_one_vote_has_no_interval():
    observations = Observations.of_votes([4, 3], ["a", "b"])
    assert mean_opinion_scores(observations)[0].ci95 is None


def test_quartiles_agree_with_numpy():
    random = np.random.default_rng(0)
    votes, conditions = random.integers(0, 101, 60), random.integers(0, 9, 60)
    for group in mean_opinion_scores(Observations.of_votes(votes, conditions, range(60))):
        own = votes[conditions == int(group.name)]
        assert (group.q1, group.median, group.q3) == approx(np.percentile(own, [25, 50, 75]))
        assert group.listeners == len(own)


def test_pooled_summaries_equal_the_summary_of_pooled_votes():
    votes = np.concatenate([A, B[:3], [5]])
    parts = Ratings.from_votes(votes, Labels.of([0] * 8 + [1] * 3 + [2]))
    pooled = parts.pool(Labels.repeat("all", 3), by_votes=True)
    assert (pooled.mos[0], pooled.std[0]) == approx((votes.mean(), votes.std(ddof=1)))


def test_the_p835_regression_agrees_with_statsmodels():
    random = np.random.default_rng(0)
    sig, bak, noise = random.uniform(1, 5, (3, 40))
    ovrl, conditions = 0.6 * sig + 0.3 * bak + 0.1 * noise, np.arange(40) // 5
    model = sm.OLS(ovrl, sm.add_constant(np.column_stack([sig, bak])))
    fit, found = model.fit(), regress_overall(ovrl, sig, bak, conditions)
    assert (found.intercept, found.sig, found.bak) == approx(fit.params)
    assert (found.pearson**2, found.rmse**2) == approx((fit.rsquared, fit.scale))
    assert "move as one" in regress_overall(ovrl, sig, 2 * sig).reason
