from itertools import combinations

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats

from earbench.errors import InputError
from earbench.stats.condition_pairs import compare_all
from earbench.stats.condition_tests import compare_conditions
from earbench.stats.differences import Contrasts
from earbench.stats.observations import Observations
from earbench.stats.ratings import Ratings

A = np.array([4.0, 5, 3, 4, 4, 5, 2, 4])
B = np.array([3.0, 4, 3, 2, 4, 3, 1, 4])
CONDITIONS = ["a"] * 8 + ["b"] * 8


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


def in_long_form(votes):
    """From an array of listeners by talkers by conditions, with NaN for no vote."""
    listener, talker, condition = np.indices(votes.shape).reshape(3, -1).tolist()
    return Observations.of_votes(votes.ravel(), condition, listener, talker)


def laboratory_test(qualities, listeners=24, seed=0):
    random = np.random.default_rng(seed)
    bias, talker = random.normal(0, 0.4, (listeners, 1, 1)), random.normal(0, 0.3, (4, 1))
    noise = random.normal(0, 0.6, (listeners, 4, len(qualities)))
    return np.clip(np.round(qualities + bias + talker + noise), 1, 5)


def test_the_default_is_scipys_paired_test_with_losses_uncorrected():
    votes = laboratory_test(np.linspace(3.6, 2, 96))
    means = votes.mean(axis=1)
    expected = stats.ttest_rel(means[:, 1:], means[:, :1], alternative="less")
    interval = stats.ttest_rel(means[:, 1:], means[:, :1]).confidence_interval(0.99)
    tests = compare_conditions(in_long_form(votes), "0")
    assert [test.p_worse for test in tests] == approx(expected.pvalue, rel=1e-9)
    assert [test.verdict == "worse" for test in tests] == list(expected.pvalue < 0.05)
    assert {(t.test, t.unit, t.n, round(t.df)) for t in tests} == {("paired", "listeners", 24, 23)}
    strict = compare_conditions(in_long_form(votes), "0", confidence=99)
    assert [test.difference_ci for test in strict] == approx(np.transpose(interval))


def test_a_loss_that_depends_on_the_talker_is_undecided_for_other_talkers():
    votes = laboratory_test([4, 4])
    votes[:, 0, 1] -= 2
    assert compare_conditions(in_long_form(votes), "0")[0].verdict == "worse"
    [test] = compare_conditions(in_long_form(votes), "0", over="talkers")
    assert (test.verdict, test.df) == ("undecided", approx(3, abs=0.5))
    [test] = compare_conditions(in_long_form(votes[:, :1]), "0", over="talkers")
    assert "needs several talkers" in test.reason


def test_not_worse_needs_an_interval_within_the_margin():
    votes = [*B, *A, *B[::-1], *(B - A / 4)]
    observations = Observations.of_votes(votes, np.repeat(list("rabc"), 8), [*range(8)] * 4)
    tests = compare_conditions(observations, "r")
    assert [test.verdict for test in tests] == ["better", "undecided", "worse"]
    assert "times as large would settle it" in tests[1].reason
    assert compare_conditions(observations, "r", margin=2)[1].verdict == "not worse"
    with pytest.raises(InputError, match="there are: r, a, b, c"):
        compare_conditions(observations, "x")


def test_one_vote_settles_nothing():
    [test] = compare_conditions(Observations.of_votes([4, 3], ["a", "b"]), "a")
    assert (test.difference, test.verdict, test.t) == (-1, "undecided", None)
    assert "needs several" in test.reason


@pytest.mark.parametrize(
    ("listeners", "change", "verdict"),
    [(8, -1, "worse"), (3, -1, "undecided"), (8, 0, "not worse"), (3, 0, "undecided")],
)
def test_constant_differences_get_the_sign_test(listeners, change, verdict):
    votes = np.stack([A, A + change], axis=1)[:listeners, None] + 0.1
    [test] = compare_conditions(in_long_form(votes), "0")
    assert (test.t, test.verdict) == (None, verdict)
    assert test.p_worse == (0.5**listeners if change else 1)


def test_what_one_condition_lacks_is_left_out_of_the_other():
    votes = laboratory_test([3, 3])
    votes[:, 3] -= 2
    votes[18:] -= 1
    votes[:, 3, 1] = votes[18:, :, 1] = np.nan
    [test] = compare_conditions(in_long_form(votes), "0")
    expected = stats.ttest_rel(*votes[:18, :3].mean(axis=1).T[::-1])
    assert (test.t, test.n, test.left_out) == approx((expected.statistic, 18, 96 - 54))


def test_a_sentence_that_few_heard_in_one_condition_is_paired_listener_by_listener():
    votes = np.zeros((24, 4, 2)) + np.array([4, 4, 4, 1])[:, None]
    votes[2:, 3, 1] = np.nan
    assert compare_conditions(in_long_form(votes), "0")[0].difference == 0


def test_a_sparse_crowd_gets_the_least_squares_difference():
    random = np.random.default_rng(0)
    listener = np.repeat(np.arange(150), 4)
    condition = np.concatenate([random.choice(20, 4, replace=False) for _ in range(150)])
    votes = random.normal(0, 1, 150)[listener] + random.normal(0, 0.5, 600)
    fit = sm.OLS(votes, np.hstack([np.eye(20)[condition, 1:], np.eye(150)[listener]])).fit()
    tests = compare_conditions(Observations.of_votes(votes, condition, listener), "0")
    tests.sort(key=lambda test: int(test.condition))
    assert {test.test for test in tests} == {"linked"}
    assert [test.difference for test in tests] == approx(fit.params[:19])
    errors = [test.difference / test.t for test in tests]
    assert np.mean(errors / fit.bse[:19]) == approx(1, abs=0.1)


def test_unpaired_listeners_are_compared_within_their_panel():
    panels = ["kind"] * 12 + ["strict"] * 4 + ["kind"] * 4 + ["strict"] * 12
    votes = np.tile([0, 1], 16) + np.where(np.equal(panels, "kind"), 4, 1)
    conditions = np.repeat(["a", "b"], 16)
    observations = Observations.of_votes(votes, conditions, range(32), panels=panels)
    [test] = compare_conditions(observations, "a")
    assert (test.test, test.difference) == ("unpaired", approx(0))
    apart = Observations.of_votes(votes, conditions, range(32), panels=conditions)
    [test] = compare_conditions(apart, "a")
    assert (test.verdict, test.reason[:19]) == ("undecided", "no panel rated both")


def test_a_cmos_is_tested_against_zero_over_listeners():
    votes = laboratory_test([3.4, 2.6]) - 3
    tests = compare_conditions(in_long_form(votes), None)
    assert [test.t for test in tests] == approx(stats.ttest_1samp(votes.mean(axis=1), 0).statistic)
    assert [test.verdict for test in tests] == ["better", "worse"]


@pytest.mark.parametrize("seed", range(3))
def test_conditions_share_a_letter_just_when_they_do_not_differ(seed):
    votes = laboratory_test(np.linspace(2, 4, 30), listeners=12, seed=seed)
    ranked, pairs = compare_all(Contrasts(in_long_form(votes)))
    means = votes.mean(axis=1)
    for (one, other), pair in zip(combinations(ranked, 2), pairs, strict=True):
        assert one.groups
        assert set(one.groups).isdisjoint(other.groups) == pair.differ
    for pair in pairs[::40]:
        expected = stats.ttest_rel(means[:, int(pair.first)], means[:, int(pair.second)])
        assert pair.p == approx(expected.pvalue)
    assert 0 < sum(pair.differ for pair in pairs) < sum(pair.p < 0.05 for pair in pairs)
