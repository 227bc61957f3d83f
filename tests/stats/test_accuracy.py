import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import optimize, stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportions_ztest

from earbench.errors import InputError
from earbench.stats.accuracy import agreement
from earbench.stats.correlation_matrix import intercorrelations
from earbench.stats.inference import holm
from earbench.stats.mapping import fit_mapping
from earbench.stats.measure_tests import compare_measures, williams_p
from earbench.stats.pairs import smallest_backed_change
from earbench.stats.ratings import Ratings


@pytest.fixture
def data():
    random = np.random.default_rng(0)
    mos = random.uniform(1, 5, 60).round(1)
    return (mos + random.normal(0, 0.6, 60)).round(1), mos


def test_correlations_agree_with_scipy(data):
    found, pearson = agreement(*data), stats.pearsonr(*data)
    assert (found.pearson, found.pearson_p) == approx(tuple(pearson), rel=1e-9, abs=0)
    assert found.spearman == approx(stats.spearmanr(*data).statistic)
    assert found.kendall == approx(stats.kendalltau(*data).statistic)
    assert found.p1401.pearson_ci == approx(tuple(pearson.confidence_interval()))


def test_the_linear_mapping_and_its_errors_agree_with_statsmodels(data):
    x, mos = data
    fit = sm.OLS(mos, sm.add_constant(x)).fit()
    found = agreement(x, Ratings.of(mos, std=np.full(60, 0.8), votes=np.full(60, 24)))
    assert found.mapping.coefficients == approx(fit.params)
    assert found.rmse == approx(np.sqrt(fit.scale))
    assert found.p1401.rmse_ci == approx(np.sqrt(fit.ssr / stats.chi2.ppf([0.975, 0.025], 58)))
    excess = np.abs(fit.resid) - stats.t.ppf(0.975, 23) * 0.8 / np.sqrt(24)
    assert found.rmse_star == approx(np.sqrt(np.sum(excess[excess > 0] ** 2) / 58))
    assert found.outlier_ratio == np.mean(excess > 0)


@pytest.mark.parametrize(("mapping", "d"), [("none", 0), ("linear", 2), ("cubic", 4)])
def test_errors_are_over_n_less_the_mappings_parameters(data, mapping, d):
    x, mos = data
    found = agreement(x, Ratings.of(mos, ci95=np.full(60, 0.2)), mapping=mapping, same_scale=True)
    errors = np.abs(mos - found.mapping(x))
    assert found.rmse**2 == approx(np.sum(errors**2) / (60 - d))
    assert found.rmse_star**2 == approx(np.sum((errors[errors > 0.2] - 0.2) ** 2) / (60 - d))
    assert found.rmse_raw**2 == approx(np.mean((mos - x) ** 2))


@pytest.mark.parametrize("name", ["pearson", "spearman", "kendall"])
def test_intervals_are_the_jackknife_over_conditions(data, name):
    x, mos = data
    conditions = np.arange(60) // 6
    statistic = {"pearson": stats.pearsonr, "spearman": stats.spearmanr}.get(name, stats.kendalltau)
    z = np.arctanh(statistic(x, mos).statistic)
    without = [statistic(x[conditions != c], mos[conditions != c]).statistic for c in range(10)]
    margin = stats.t.ppf(0.975, 9) * np.sqrt(0.9 * np.sum((np.arctanh(without) - z) ** 2))
    found = getattr(agreement(x, mos, conditions), f"{name}_ci")
    assert found == approx(np.tanh([z - margin, z + margin]))


def test_a_monotonic_cubic_is_recovered_exactly():
    x = np.linspace(10, 14, 30)
    assert fit_mapping(x, 5 - 0.05 * (x - 9) ** 3, "cubic")(x) == approx(5 - 0.05 * (x - 9) ** 3)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("seed", range(4))
def test_the_cubic_is_the_best_one_that_is_monotonic(seed, sign):
    random = np.random.default_rng(seed)
    x = random.uniform(-1, 1, 40)
    y = sign * (x + np.sin((2 + seed) * x + seed) + random.normal(0, 0.1, 40))
    grid = np.linspace(x.min(), x.max(), 400)
    mapping = fit_mapping(x, y, "cubic")
    steps = np.diff(mapping(grid))
    assert (steps >= -1e-12).all() or (steps <= 1e-12).all()

    slopes = np.array([0 * grid, 1 + 0 * grid, 2 * grid, 3 * grid**2]).T
    terms = np.vander(x, 4, increasing=True)
    best = min(
        optimize.minimize(
            lambda c: np.sum((y - terms @ c) ** 2),
            np.zeros(4),
            constraints=optimize.LinearConstraint(direction * slopes, 0),
        ).fun
        for direction in (1, -1)
    )
    assert np.sum((y - mapping(x)) ** 2) == approx(best, rel=1e-3)


def test_a_falling_measure_differs_only_in_sign(data):
    x, mos = data
    rising, falling = (agreement(scores, mos, mapping="cubic") for scores in (x, 100 - 3 * x))
    assert (falling.pearson, falling.rmse) == approx((-rising.pearson, rising.rmse))
    assert falling.higher_is_better is False


def test_a_condition_is_the_mean_of_the_items_that_have_both_values():
    scores = [1, 3, 9, 2, 4, 5, None]
    mos = [1, 2, None, 3, 2, 5, 1]
    found = agreement(scores, mos, list("aaabbcc"), level="condition", same_scale=True)
    assert (found.n, found.left_out) == (3, 2)
    assert found.pearson == approx(stats.pearsonr([2, 3, 5], [1.5, 2.5, 5]).statistic)
    assert found.rmse_raw == approx(np.sqrt(0.5 / 3))


@pytest.mark.parametrize(
    ("scores", "mos", "reason"),
    [
        ([], [], "needs 3 items"),
        ([1, 2, None], [1, 2, 3], "needs 3 items"),
        ([0.1 + 0.2, 0.3, 0.3], [1, 2, 3], "same score"),
        ([1, 2, 3], [4, 4, 4], "same rating"),
    ],
)
def test_no_correlation_is_a_null_and_a_reason(scores, mos, reason):
    found = agreement(scores, mos)
    assert (found.pearson, found.rmse) == (None, None)
    assert reason in found.reason


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mapping", ["none", "linear", "cubic"])
def test_tiny_tied_and_perfect_studies_give_numbers_or_nulls(mapping):
    random = np.random.default_rng(0)
    for n in np.repeat(np.arange(3, 9), 12):
        x, y, conditions = random.integers(1, 4, (3, n))
        y = x if n % 4 == 0 else y
        found = agreement(x, Ratings.of(y, ci95=np.full(n, 0.2)), conditions, mapping=mapping)
        for name in ("pearson", "spearman", "kendall", "rmse", "rmse_star", "outlier_ratio"):
            if interval := getattr(found, f"{name}_ci"):
                assert interval[0] - 1e-9 <= getattr(found, name) <= interval[1] + 1e-9
        compare_measures({"x": x, "z": random.integers(1, 4, n)}, y, conditions, mapping=mapping)


def test_unequal_lengths_are_refused():
    with pytest.raises(InputError, match="needs 3 values"):
        agreement([1, 2], [1, 2, 3])


def test_only_pairs_that_listeners_tell_apart_can_be_wrong():
    ratings = Ratings.of([1.0, 3.0, 3.1, 4.5], ci95=[0.2] * 4)
    ranking = agreement([1, 3.5, 3, 3.2], ratings, list("abcd"), higher_is_better=True).ranking
    assert (ranking.told_apart, ranking.wrong) == (5, 1)
    assert (ranking.pairs[0].better, ranking.pairs[0].worse) == ("d", "b")


def test_the_smallest_backed_change_is_a_percentile_of_pairs_that_sound_alike():
    scores = np.random.default_rng(0).normal(0, 0.1, 2000) + np.repeat([0, 5], 1000)
    ratings = Ratings.of(np.repeat([2.0, 4.0], 1000), ci95=np.full(2000, 0.2))
    assert smallest_backed_change(scores, ratings) == approx(1.96 * 0.1 * np.sqrt(2), rel=0.05)


def test_williams_test_by_hand():
    # The determinant is 1 - 0.25 - 0.16 - 0.01 + 0.04 = 0.62.
    t = 0.1 * np.sqrt(102 * 1.1 / (2 * 0.62 * 102 / 100 + 0.45**2 * 0.9**3))
    assert williams_p(0.5, 0.4, 0.1, 103) == approx(2 * stats.t.sf(t, 100))


def test_the_better_measure_is_named_and_a_backward_one_is_not(data):
    x, mos = data
    scores = {"good": x, "copy": 2 * x, "backward": -mos}
    pairs = compare_measures(scores, mos, higher_is_better={"backward": True})
    assert [pair.better for pair in pairs] == [None, "good", "copy"]


def test_p1401s_tests_of_errors_agree_with_scipy_and_statsmodels(data):
    x, mos = data
    ratings = Ratings.of(mos, ci95=np.full(60, 0.3))
    scores = {"rough": x, "fine": mos + np.random.default_rng(1).normal(0, 0.3, 60)}
    rough, fine = (agreement(column, ratings, mapping="cubic") for column in scores.values())
    [pair] = compare_measures(scores, ratings, mapping="cubic")
    for name in ("rmse", "rmse_star", "outlier_ratio"):
        test, figures = getattr(pair, name), (getattr(rough, name), getattr(fine, name))
        assert (test.first, test.second, test.better) == (*map(approx, figures), "fine")
        if name == "outlier_ratio":
            expected = proportions_ztest(60 * np.array(figures), [60, 60])[1]
        else:
            expected = stats.f.sf((figures[0] / figures[1]) ** 2, 56, 56)
        assert test.p1401_p == approx(expected)
    [linear] = compare_measures(scores, ratings)
    errors = (mos - fit_mapping(column, mos)(column) for column in scores.values())
    assert linear.rmse.p == approx(stats.ttest_rel(*(each**2 for each in errors)).pvalue)


def test_holm_agrees_with_statsmodels():
    p = [0.01, 0.04, 0.03, 0.005, 0.6]
    assert holm([*p, np.nan])[:-1] == approx(multipletests(p, method="holm")[1])


def test_intercorrelations_take_the_items_that_both_measures_scored(data):
    x, y = data
    found = intercorrelations({"x": np.where(y > 4, np.nan, x), "y": y, "flat": np.full(60, 0.1)})
    assert found.pearson[0][1] == approx(stats.pearsonr(x[y <= 4], y[y <= 4]).statistic)
    assert found.n[0][1] == np.sum(y <= 4)
    assert found.pearson[2] == [None] * 3


@pytest.mark.parametrize(("repeats", "reading"), [(1, "unproven"), (10, "misleads")])
def test_a_few_points_that_lean_the_wrong_way_prove_nothing(repeats, reading):
    found = agreement([1, 2, 3, 4] * repeats, [3, 2, 4, 1] * repeats, higher_is_better=True)
    assert (found.r, found.reading) == (approx(-0.4), reading)
