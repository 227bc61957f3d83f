import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from earbench.scoring.measures.quality.fitting import Anchors, ListeningTest, fit, left_out_scores
from earbench.scoring.measures.quality.opinion import BEST, WORST, fitted_weights, mos_of

ROOT = Path(__file__).parents[3]
TRUTH = np.linspace(0.5, 2, len(fitted_weights()))


def damage(count, seed):
    """Rows with a few faults each."""
    random = np.random.default_rng(seed)
    shape = (count, len(TRUTH))
    return random.uniform(0, 0.5, shape) * (random.random(shape) < 0.3)


def anchors_for(weights):
    return Anchors(damage(200, 0), mos_of(damage(200, 0), weights), np.ones(200))


def rated(weights):
    """A test on a scale of its own, from 0 to 100."""
    rows = damage(120, 1)
    return ListeningTest(rows, 25 * (mos_of(rows, weights) - 1))


def test_the_score_spans_the_scale_and_falls_with_every_indicator():
    rows = damage(50, 2)
    assert mos_of(0 * TRUTH, TRUTH) == pytest.approx(BEST)
    assert mos_of(100 * TRUTH, TRUTH) == pytest.approx(WORST)
    for step in 0.01 * np.eye(len(TRUTH)):
        assert (mos_of(rows + step, TRUTH) < mos_of(rows, TRUTH)).all()


def test_the_fit_recovers_known_weights():
    assert fit([rated(TRUTH)], anchors_for(TRUTH)) == pytest.approx(TRUTH, rel=0.02)


def test_ratings_pull_a_weight_part_of_the_way_from_the_anchors():
    harsher = TRUTH.copy()
    harsher[0] *= 4
    assert 1.2 * TRUTH[0] < fit([rated(harsher)], anchors_for(TRUTH))[0] < harsher[0]


def test_a_test_s_own_ratings_never_reach_its_left_out_scores():
    honest, other = rated(TRUTH), rated(TRUTH)
    spoilt = replace(honest, ratings=np.sqrt(honest.ratings))
    before, after = (
        left_out_scores([test, other], anchors_for(TRUTH)) for test in (honest, spoilt)
    )
    assert np.array_equal(after[0], before[0])
    assert after[1] != pytest.approx(before[1])


def test_the_command_refuses_a_manifest_with_too_few_items(speech_files, tmp_path):
    manifest = tmp_path / "manifest.csv"
    rows = "".join(f"{n},{speech_files[0]},{speech_files[1]},3\n" for n in range(6))
    manifest.write_text(f"item,reference,degraded,mos\n{rows}")
    folders = [f"--{name}={tmp_path}" for name in ("speech", "material", "work")]
    command = [sys.executable, "-m", "scripts.fit_quality", manifest, *folders]
    finished = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert finished.returncode == 1
    assert "needs 10 rated items, and has 6" in finished.stderr
