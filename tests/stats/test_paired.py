import numpy as np
import pytest
import scipy.stats

from earbench.stats.labels import Labels
from earbench.stats.paired import PairedDesign, SortedGains, worst_losses


def one_group(size):
    return Labels.repeat("", size)


def test_single_items_give_the_paired_t_test_in_each_group():
    changes = np.random.default_rng(0).normal(0.3, 1, 30)
    changes[4] = np.nan
    groups = Labels.of("abc" * 10)
    found = PairedDesign.of(groups).mean_changes(changes)
    for group in range(3):
        expected = scipy.stats.ttest_1samp(changes[group::3], 0, nan_policy="omit")
        assert found.p[group] == pytest.approx(expected.pvalue)
        assert (found.low[group], found.high[group]) == pytest.approx(
            tuple(expected.confidence_interval())
        )
    assert found.items.tolist() == [10, 9, 10]


def test_units_of_equal_size_give_the_t_test_on_their_means():
    changes = np.random.default_rng(1).normal(0.3, 1, (10, 4))
    talkers = Labels.of(np.repeat(np.arange(10), 4))
    found = PairedDesign.of(one_group(40), talkers).mean_changes(changes.ravel())
    assert found.units[0] == 10
    assert found.p[0] == pytest.approx(scipy.stats.ttest_1samp(changes.mean(axis=1), 0).pvalue)


def test_each_group_takes_the_coarsest_unit_of_which_it_has_enough():
    groups = Labels.of(np.repeat(["talkers", "references", "items"], 32))
    row = np.arange(32)
    talkers = Labels.of(np.concatenate([row // 4, row // 16, row // 16]))
    references = Labels.of(np.concatenate([row // 2, row // 2, row // 8]))
    found = PairedDesign.of(groups, talkers, references).mean_changes(np.zeros(96))
    assert found.units.tolist() == [8, 16, 32]


def test_references_are_the_units_where_no_talker_is_named():
    references = Labels.of(np.arange(32) // 4)
    found = PairedDesign.of(one_group(32), Labels.repeat("", 32), references).mean_changes(
        np.zeros(32)
    )
    assert found.units.tolist() == [8]


def test_errors_shared_by_a_talker_do_not_inflate_significance():
    random = np.random.default_rng(2)
    talker_of = np.repeat(np.arange(10), [2, 3, 4, 5, 6, 8, 10, 12, 14, 16])
    trials = 2000
    changes = random.normal(size=(trials, 10))[:, talker_of] + random.normal(size=(trials, 80))
    groups = Labels.of(np.repeat(np.arange(trials), 80))
    by_talker = PairedDesign.of(groups, Labels.of(np.tile(talker_of, trials)))
    assert np.mean(by_talker.mean_changes(changes.ravel()).p < 0.05) < 0.07
    assert np.mean(PairedDesign.of(groups).mean_changes(changes.ravel()).p < 0.05) > 0.3


@pytest.mark.parametrize(
    ("changes", "p"), [([0.0, 0.0], 1), ([-0.5, -0.5], 0), ([-0.5], np.nan), ([np.nan], np.nan)]
)
def test_sets_without_scatter(changes, p):
    found = PairedDesign.of(one_group(len(changes))).mean_changes(np.array(changes))
    assert found.p[0] == pytest.approx(p, nan_ok=True)


@pytest.mark.parametrize(
    ("gains", "scatter"),
    [
        ([0, 0, -2, 0, -0.9, np.nan], 0),
        ([-2], 0),
        ([0.3, -2, -1, 0.1, -0.2], 0.3),
        # A gain that most items share is no scatter.
        ([1.5, 1.6, 1.4, 1.5, -1.2], 0.1),
    ],
)
def test_the_scatter_is_the_largest_gain(gains, scatter):
    ranking = SortedGains.of(np.array(gains, float), one_group(len(gains)))
    assert ranking.scatter()[0] == pytest.approx(scatter)


def test_the_worst_items_are_those_of_the_group_that_lost_most():
    gains = np.array([-1, np.nan, -3, -9, 2, 0, -2, 1])
    assert worst_losses(gains, np.arange(0, 8, 2), 2).tolist() == [2, 6]
    assert worst_losses(gains, np.arange(1, 8, 2), 5).tolist() == [3]
