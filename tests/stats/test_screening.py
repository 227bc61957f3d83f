from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from earbench.stats.controls import anchors, hidden_references, mid_anchors
from earbench.stats.labels import Labels
from earbench.stats.options import Selection
from earbench.stats.screening import listener_bias, screen_bs1534, screen_bt500, screen_mid_anchor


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
def test_the_literal_bt500_agrees_with_sureal(seed):
    matrix = panel(seed)
    expected = sureal_result(matrix, subject_rejection=True)
    rejected, stray = screen_bt500(*long_form(matrix), literal=True)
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


def test_bt500_takes_the_standard_deviation_over_n_less_one():
    matrix = panel(0)
    deviations = matrix - matrix.mean(axis=1, keepdims=True)
    kurtosis = np.mean(deviations**4, axis=1) / np.mean(deviations**2, axis=1) ** 2
    factor = np.where((kurtosis >= 2) & (kurtosis <= 4), 2, np.sqrt(20))
    expected = np.mean(abs(deviations) >= (factor * matrix.std(axis=1, ddof=1))[:, None], axis=0)
    assert screen_bt500(*long_form(matrix))[1] == approx(expected)
    assert expected.sum() < screen_bt500(*long_form(matrix), literal=True)[1].sum()


def test_an_anchor_that_fools_over_a_quarter_of_the_listeners_counts_against_nobody():
    matrix = np.full((10, 8), 60.0)
    matrix[:2, :3] = 95
    matrix[2:4, 6:] = [91, 90]
    votes, stimuli, listeners = long_form(matrix)
    rejected, missed = screen_mid_anchor(votes, np.ones(80, bool), stimuli, listeners)
    assert np.flatnonzero(rejected).tolist() == [6]
    assert missed.tolist() == [0] * 6 + [2 / 8, 0]


def test_controls_are_known_by_their_usual_names():
    references = ["Reference", "ref", "hidden reference", "Hidden_Ref"]
    mid = ["anchor70", "Anchor 7 kHz", "LP7000", "7kHz low-pass", "mid-anchor"]
    low = ["Anchor", "anchor35", "LP 3.5 kHz", "low anchor"]
    names = [*references, *mid, *low, "refined", "AMR ref decoder", "LPCNet 7", "lp", "7 kHz"]
    assert hidden_references(names, Selection()) == references
    assert mid_anchors(names, Selection()) == mid
    assert set(anchors(names, Selection())) == {*mid, *low}
