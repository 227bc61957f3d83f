from types import SimpleNamespace

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats

from earbench.errors import InputError
from earbench.stats.labels import Labels
from earbench.stats.p835 import regress_overall
from earbench.stats.ratings import Ratings
from earbench.stats.screening import listener_bias, screen_bs1534, screen_bt500
from earbench.stats.subjective import Observations, compare_conditions, mean_opinion_scores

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
    [test] = compare_conditions(observations, "a")
    assert (test.difference, test.verdict) == (-1, None)
    assert test.reason


@pytest.mark.parametrize(
    ("observations", "expected"),
    [
        (Observations.of_votes([*A, *B], CONDITIONS, [*range(8)] * 2), stats.ttest_rel(A, B)),
        (Observations.of_ratings([*A, *B], CONDITIONS, [*range(8)] * 2), stats.ttest_rel(A, B)),
        (Observations.of_votes([*A, *B], CONDITIONS), stats.ttest_ind(A, B, equal_var=False)),
        (Observations.of_ratings([*A, *B], CONDITIONS), stats.ttest_ind(A, B, equal_var=False)),
        (
            Observations.of_ratings(
                Ratings.of([A.mean(), B.mean()], std=[A.std(ddof=1), B.std(ddof=1)], votes=[8, 8]),
                ["a", "b"],
            ),
            stats.ttest_ind(A, B, equal_var=False),
        ),
    ],
    ids=["same listeners", "same sentences", "anonymous", "other sentences", "summaries"],
)
def test_t_tests_agree_with_scipy(observations, expected):
    [test] = compare_conditions(observations, "b")
    assert (test.t, test.df, test.p_better) == approx(
        (expected.statistic, expected.df, expected.pvalue / 2)
    )
    assert test.difference_ci == approx(tuple(expected.confidence_interval()))


def test_verdicts():
    votes = [*B, *A, *B[::-1], *(B - A / 4)]
    observations = Observations.of_votes(votes, np.repeat(list("rabc"), 8), [*range(8)] * 4)
    verdicts = [test.verdict for test in compare_conditions(observations, "r")]
    assert verdicts == ["better", "not worse", "worse"]
    with pytest.raises(InputError, match="there are: r, a, b, c"):
        compare_conditions(observations, "x")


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


def sureal_result(matrix, **preprocessing):
    """`matrix` has a row for each stimulus and a column for each listener."""
    reader = pytest.importorskip("sureal.dataset_reader")
    model = pytest.importorskip("sureal.subjective_model")
    dataset = SimpleNamespace(
        ref_videos=[{"content_id": 0, "content_name": "speech", "path": ""}],
        dis_videos=[
            {"content_id": 0, "asset_id": index, "os": row.tolist(), "path": ""}
            for index, row in enumerate(matrix)
        ],
    )
    return model.MosModel(reader.RawDatasetReader(dataset)).run_modeling(**preprocessing)


def panel(seed, careless=4):
    random = np.random.default_rng(seed)
    matrix = random.uniform(30, 70, (150, 1)) + random.normal(0, 1, 20)
    matrix += random.normal(0, 7, (150, 20)) * np.where(np.arange(20) < careless, 2.2, 1)
    return matrix.round()


def long_form(matrix):
    stimuli, listeners = np.nonzero(~np.isnan(matrix))
    return matrix[stimuli, listeners], Labels.numbered(stimuli), Labels.numbered(listeners)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("seed", range(3))
def test_bt500_agrees_with_sureal(seed):
    matrix = panel(seed)
    expected = sureal_result(matrix, subject_rejection=True)
    rejected, stray = screen_bt500(*long_form(matrix))
    assert rejected.any()
    assert rejected.tolist() == expected["observer_rejected"]
    assert stray == approx(expected["observer_rejected_1st_stats"])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_unanimity_counts_against_listeners_only_in_the_literal_reading():
    matrix = panel(0, careless=0)
    matrix[:5], matrix[30:, 5] = 100, np.nan
    expected = sureal_result(matrix, subject_rejection=True)["observer_rejected"]
    assert screen_bt500(*long_form(matrix), literal=True)[0].tolist() == expected
    assert sum(expected) > 10
    assert screen_bt500(*long_form(matrix))[0].sum() < 5


def test_bias_removal_agrees_with_sureal():
    matrix = panel(0)
    matrix[np.random.default_rng(0).random(matrix.shape) < 0.3] = np.nan
    votes, stimuli, listeners = long_form(matrix)
    corrected = votes - listener_bias(votes, stimuli, listeners)[listeners.codes]
    assert stimuli.mean(corrected) == approx(
        sureal_result(matrix, bias_offset=True)["quality_scores"]
    )


def test_bs1534_allows_15_percent_of_references_under_90():
    votes = np.array([89] * 3 + [90] * 17 + [89] * 4 + [100] * 16, dtype=float)
    rejected, _ = screen_bs1534(votes, np.ones(40, bool), Labels.of(np.repeat(["a", "b"], 20)))
    assert rejected.tolist() == [False, True]
