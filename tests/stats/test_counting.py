import numpy as np
import pytest
from scipy import stats

from earbench.stats.correlation import RankCorrelations, Ranks
from earbench.stats.groups import Groups
from earbench.stats.inversions import count_inversions


@pytest.mark.parametrize("size", [0, 1, 2, 63, 64, 65, 129, 1000, 1025])
def test_inversions_are_those_of_every_pair(size):
    values = np.random.default_rng(size).integers(0, size + 1, size)
    assert count_inversions(values) == np.triu(values[:, None] > values).sum()
    assert count_inversions(np.arange(size)[::-1]) == size * (size - 1) // 2


@pytest.mark.parametrize("size", [5, 300, 70_000])
@pytest.mark.parametrize("decimals", [(9, 9), (0, 9), (9, 0), (1, 0)])
def test_kendall_is_scipys_with_and_without_ties(size, decimals):
    x, noise = np.random.default_rng(size).normal(size=(2, size))
    x, y = x.round(decimals[0]), (x + noise).round(decimals[1])
    found = RankCorrelations(Ranks(x), Ranks(y)).kendall
    assert found == pytest.approx(stats.kendalltau(x, y).statistic, abs=1e-14)


@pytest.mark.parametrize("run", [1, 50])
def test_sums_are_the_same_whether_or_not_groups_come_in_runs(run):
    codes, values = np.arange(5000) // run % 7, np.random.default_rng(0).normal(size=5000)
    for column in (values, values > 0, values > 9):
        assert Groups(codes, 9).sum(column) == pytest.approx(np.bincount(codes, column, 9))
