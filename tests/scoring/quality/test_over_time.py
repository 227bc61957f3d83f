"""A recording of minutes."""

import numpy as np
import pytest

from tests.scoring.quality.helpers import RATE, scored


def test_a_long_recording_is_judged_ten_seconds_at_a_time(speech):
    reference = np.resize(speech, 64 * RATE)
    reference[40 * RATE : 50 * RATE] = 0
    degraded = reference.copy()
    degraded[10 * RATE : 20 * RATE] += 0.02 * np.random.default_rng(0).standard_normal(10 * RATE)
    degraded[30 * RATE : 40 * RATE] = 0

    score = scored(reference, degraded, delay_ms=0)
    stretches = score.details["over_time"]
    assert [each["start_s"] for each in stretches] == [0, 10, 20, 30, 40, 50]
    assert stretches[-1]["end_s"] == 64
    first, noisy, third, lost, unspoken, last = (each["value"] for each in stretches)
    assert min(first, third) > 4.3
    assert last == pytest.approx(4.8, abs=0.01)
    assert lost < noisy < 3
    assert lost < score.value < third
    assert unspoken is None


def test_a_sentence_has_one_value(speech):
    assert "over_time" not in scored(speech, speech).details
