from dataclasses import replace

import numpy as np
import pytest
import scipy.stats

from earbench import Study
from earbench.errors import InputError
from earbench.scoring.records import Failure
from papers.figures import claims, correlation, least_sure_rise, margin, published, scores


def test_an_interval_is_students():
    figure = np.random.default_rng(0).normal(size=9)
    interval = scipy.stats.ttest_1samp(figure, 0).confidence_interval()
    assert figure.mean() + margin(figure) == pytest.approx(interval.high)


def test_a_claim_is_reproduced_only_if_its_interval_says_so():
    scatter = np.array([-0.1, 0, 0.1])
    assert claims({"a": scatter + 1, "b": scatter + 0.02, "c": scatter - 1}).splitlines() == [
        "- a: +1.00±0.25, **reproduced**",
        "- b: +0.02±0.25, **within noise**",
        "- c: -1.00±0.25, **not reproduced**",
    ]


def test_a_rise_is_judged_by_its_least_sure_step_and_not_its_smallest():
    small, wild = np.array([0.1, 0.11, 0.12]), np.array([-1.0, 1, 3])
    assert least_sure_rise([0 * small, small, small + wild]) == pytest.approx(wild)


def test_a_correlation_has_no_spread_if_talkers_differ_only_in_offset():
    figures = [mean + np.array([0.0, 1, 5]) for mean in (1, 3, 2)]
    assert correlation(figures, [1, 2, 3]) == "r = 0.50 (0.50 to 0.50)"


def test_figures_pair_by_talker_and_never_skip_a_failure(tmp_path):
    rows = ["1,a,bo,1", "2,a,ann,2", "3,a,ann,4", "4,b,ann,5", "5,b,bo,6", "6,c,bo,"]
    (tmp_path / "t.csv").write_text("\n".join(["item,condition,talker,score:x", *rows]))
    study = Study.from_table(tmp_path / "t.csv")
    assert [scores(study, "x", condition=c).tolist() for c in "ab"] == [[3, 1], [5, 6]]
    study.scores["x"] = replace(study.scores["x"], failures={5: Failure.of(InputError("Silent."))})
    with pytest.raises(InputError, match="6 has no x: Silent"):
        scores(study, "x", condition="c")


def test_published_means_are_the_papers():
    assert published("celp-bit-errors-acr", "mos", condition="uncoded") == pytest.approx(4.82, 1e-3)
