"""The installed model against public listening tests."""

import numpy as np
import pytest

from benchmarks.quality_enhancers import agreement, mean_scores
from benchmarks.quality_events import read_references
from earbench.conditions import Chain
from earbench.scoring.measures.quality.naturalness import installed_network
from earbench.scoring.measures.quality.opinion import fitted_weights, mos_of
from scripts.fit_quality import listening_test

LEAST_R = {"neural-codecs-mushra": 0.72, "noise-p835": 0.85, "lpcnet-mushra": 0.93}


@pytest.mark.parametrize("name", LEAST_R)
def test_the_installed_model_still_suits_the_tests_that_it_was_fitted_to(data_dir, name):
    test = listening_test(data_dir / "rated" / name / "manifest.csv", installed_network())
    scores = mos_of(test.indicators, fitted_weights())
    assert np.corrcoef(scores, test.ratings)[0, 1] >= LEAST_R[name]


def test_enhancers_are_ordered_as_well_as_covl_orders_them(data_dir):
    pytest.importorskip("pesq")
    narrow = Chain.parse("resample:8000")
    speech = [narrow.apply(each) for each in read_references([data_dir / "speech/dev"], 3, 3)]
    noises = [data_dir / f"material/noise/{name}.ogg" for name in ("coffee-shop", "train", "city")]
    means = mean_scores(speech, noises, ["quality", "covl"])
    assert agreement(means["quality"]) >= agreement(means["covl"])
