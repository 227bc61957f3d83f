import numpy as np
import pytest
from pytest import approx

from earbench.errors import InputError
from earbench.stats.predictor import fit_predictor

GROUPS = np.repeat(np.arange(20), 6)


@pytest.fixture
def scores():
    return dict(zip("ab", np.random.default_rng(0).uniform(-1, 1, (2, 120)), strict=True))


def test_measures_that_complement_each_other_beat_either(scores):
    fitted = fit_predictor(scores, 3 + scores["a"] - 0.7 * scores["b"], GROUPS)
    assert fitted.validation.is_better
    assert fitted.validation.best_single_measure == "a"
    prediction = fitted.predict_one({"a": 0.5, "b": 0.5})
    assert prediction.mos == approx(3.15, abs=0.02)
    assert prediction.interval[0] < 3.15 < prediction.interval[1]
    assert prediction.extrapolated == []

    far_off = fitted.predict_one({"a": 9, "b": 0})
    assert (far_off.mos, far_off.extrapolated) == (5, ["a"])


def test_accuracy_is_that_of_fits_without_the_group(scores):
    x = scores["a"]
    mos = 3 + x + 0.3 * scores["b"]
    predicted = np.concatenate(
        [
            np.polyval(np.polyfit(x[g != GROUPS], mos[g != GROUPS], 1), x[g == GROUPS])
            for g in range(20)
        ]
    )
    validation = fit_predictor({"a": x}, mos, GROUPS).validation
    assert validation.predictor.rmse == approx(np.sqrt(np.mean((mos - predicted) ** 2)))
    assert validation.verdict.startswith("No better than a alone")


def test_learning_the_groups_by_heart_earns_nothing():
    random = np.random.default_rng(0)
    of_groups = random.normal(size=(19, 20))[:, GROUPS]
    scores = {f"m{index}": values for index, values in enumerate(of_groups[1:])}
    validation = fit_predictor(scores, 3 + 0.5 * of_groups[0], GROUPS).validation
    assert not validation.is_better
    assert "guessing the mean" in validation.verdict


def test_a_measure_that_is_not_an_input_can_be_the_best_single_one(scores):
    fitted = fit_predictor(scores, 3 + scores["b"], GROUPS, measures=["a"])
    assert fitted.validation.best_single_measure == "b"


def test_too_few_groups_are_refused(scores):
    with pytest.raises(InputError, match="120 in 2"):
        fit_predictor(scores, 3 + scores["a"], GROUPS % 2)


def test_a_better_measure_that_lacks_a_score_is_still_the_rival(scores):
    mos = 3 + scores["a"] - 0.7 * scores["b"] + np.random.default_rng(1).normal(0, 0.2, 120)
    rivals = {"best": np.append(mos[:-1], np.nan), "rare": np.where(GROUPS < 2, mos, np.nan)}
    validation = fit_predictor(scores | rivals, mos, GROUPS, measures=["a", "b"]).validation
    assert (validation.best_single_measure, validation.is_better) == ("best", False)
    assert "over the 119 items that best scored" in validation.verdict
    assert validation.verdict.endswith("too few of these items: rare.")


def test_the_folds_reported_are_those_used(scores):
    validation = fit_predictor(scores, 3 + scores["a"], np.arange(120) % 54).validation
    assert (validation.groups, validation.folds) == (54, 25)
