"""Seeded simulations: intervals cover without being needlessly wide, and tests hold their level."""

import numpy as np
import pytest
from scipy import stats

from benchmarks import simulated_listeners, simulated_measures
from earbench.stats.accuracy import agreement
from earbench.stats.correlation import pearson_z, standardised
from earbench.stats.inference import Folds
from earbench.stats.measure_tests import compare_measures
from earbench.stats.p835 import regress_overall
from earbench.stats.predictor import fit_predictor
from earbench.stats.ratings import Ratings
from earbench.stats.scales import Scale

TRIALS = 400
LEAST_COVERAGE = 0.92
# 5%, and two standard errors of the simulation.
MOST_FALSE_ALARMS = 0.072
# Conditions, items in each, and the share of variance that lies between conditions.
DESIGNS = [(7, 16, 0.7), (24, 6, 0.5), (22, 1, 1.0)]


class Design:
    def __init__(self, conditions, items, share):
        self.random = np.random.default_rng(1)
        self.conditions = np.repeat(np.arange(conditions), items)
        self.share = share

    def draw(self):
        """Standard normal values, correlated within each condition."""
        between, within = self.random.normal(size=(2, len(self.conditions)))
        return np.sqrt(self.share) * between[self.conditions] + np.sqrt(1 - self.share) * within


@pytest.fixture(params=DESIGNS, ids=str)
def design(request):
    return Design(*request.param)


def coverage(intervals, truth):
    low, high = np.transpose(intervals)
    return np.mean((low <= truth) & (truth <= high))


def test_intervals_of_agreement(design):
    noise, ci95 = 0.6, 0.36
    r, k = 1 / np.hypot(1, noise), ci95 / noise
    truths = {
        "pearson": r,
        "spearman": 6 / np.pi * np.arcsin(r / 2),
        "kendall": 2 / np.pi * np.arcsin(r),
        "rmse": noise,
        "rmse_star": noise * np.sqrt(2 * ((1 + k * k) * stats.norm.sf(k) - k * stats.norm.pdf(k))),
        "outlier_ratio": 2 * stats.norm.sf(k),
    }
    results = []
    for _ in range(TRIALS):
        x = design.draw()
        ratings = Ratings.of(x + noise * design.draw(), ci95=np.full(len(x), ci95))
        results.append(agreement(x, ratings, design.conditions))
    # Allowing for heavy tails costs width. So does not knowing the spread of seven conditions.
    widest = 3 if design.conditions.max() < 10 else 1.8
    for name, truth in truths.items():
        intervals = [getattr(result, f"{name}_ci") for result in results]
        spread = np.ptp(np.quantile([getattr(each, name) for each in results], [0.025, 0.975]))
        assert coverage(intervals, truth) >= LEAST_COVERAGE, name
        assert np.median(np.diff(intervals)) <= widest * spread, name
    if design.share < 1:
        assert coverage([result.p1401.pearson_ci for result in results], r) < 0.85


def test_tests_of_measures_hold_their_level_and_have_power(design):
    unrelated, alike, unlike = [], [], []
    folds = Folds.deal(design.conditions)
    for _ in range(TRIALS):
        mos = design.draw()
        unrelated.append(pearson_z(standardised(design.draw()), standardised(mos), folds).p)
        noises = {"a": 0.7, "b": 0.7, "c": 0.2}
        scores = {name: mos + noise * design.draw() for name, noise in noises.items()}
        a_and_b, a_and_c, _ = compare_measures(scores, mos, design.conditions)
        alike.append(a_and_b.p)
        unlike.append(a_and_c.p)
    assert np.mean(np.less(unrelated, 0.05)) <= MOST_FALSE_ALARMS
    assert np.mean(np.less(alike, 0.05)) <= MOST_FALSE_ALARMS
    assert np.mean(np.less(unlike, 0.05)) >= 0.7


def test_intervals_of_the_p835_regression(design):
    intervals = []
    for _ in range(TRIALS):
        sig, bak = design.draw(), design.draw()
        ovrl = 0.7 * sig + 0.3 * bak + 0.3 * design.draw()
        intervals.append(regress_overall(ovrl, sig, bak, design.conditions).sig_ci)
    assert LEAST_COVERAGE <= coverage(intervals, 0.7) <= 0.99


def test_a_prediction_interval_holds_items_of_new_conditions(design):
    held, claims = [], []
    for _ in range(60):
        quality = design.draw()
        scores = {"useful": quality + 0.6 * design.draw(), "useless": design.draw()}
        fitted = fit_predictor(scores, 50 + quality, design.conditions, scale=Scale.MUSHRA)
        new, error, useless = design.random.normal(size=(3, 500))
        predicted = fitted.predict({"useful": new + 0.6 * error, "useless": useless})
        held.append(np.mean(np.abs(50 + new - predicted) <= fitted.margin))
        claims.append(fitted.validation.is_better)
    assert LEAST_COVERAGE <= np.mean(held) <= 0.98
    assert np.mean(claims) <= MOST_FALSE_ALARMS


@pytest.mark.parametrize("over", ["listeners", "talkers"])
@pytest.mark.parametrize("plan", simulated_listeners.DESIGNS)
def test_tests_of_conditions_hold_their_level(plan, over):
    # A few trials, whose tests share a reference. The benchmark gives the exact figures.
    worse, better, covered = simulated_listeners.errors_of_tests(plan, over, trials=30)
    assert 0.02 <= (worse + better) / 2 <= 0.08
    assert covered >= 0.9


@pytest.mark.parametrize("plan", simulated_listeners.DESIGNS)
def test_intervals_of_a_mos_cover(plan):
    assert simulated_listeners.coverage_of_mos(plan, trials=60) >= 0.9


def test_a_small_loss_among_many_conditions_is_found_as_often_as_by_the_paired_test():
    ours, paired = simulated_listeners.power(trials=20)
    assert ours == paired > 0.6


@pytest.mark.parametrize("name", ["4 talkers", "heavy tails"])
def test_figures_of_measures_allow_for_talkers_and_heavy_tails(name):
    [plan] = (each for each in simulated_measures.DESIGNS if each.name == name)
    assert min(simulated_measures.coverage(plan, trials=150).values()) >= LEAST_COVERAGE
    assert max(simulated_measures.false_alarms(plan, trials=250).values()) <= 0.08
