import numpy as np
import pytest

from earbench.audio import pitch
from tests.audio.helpers import RATE, delayed, noise
from tests.scoring.helpers import score_of, values

BOTH = ["f0_rmse", "voicing_error"]


def vowel(cents=0):
    """Two seconds of harmonics on a pitch that glides from 110 to 165 Hz."""
    phase = 2 * np.pi * np.cumsum(np.linspace(110, 165, 2 * RATE) * 2 ** (cents / 1200)) / RATE
    return (0.1 * sum(np.sin(k * phase) / k for k in range(1, 12))).astype(np.float32)


@pytest.mark.parametrize("cents", [0, 50, -200, 1200])
def test_a_shift_of_pitch_is_measured_in_cents(cents):
    found = values(vowel(), vowel(cents), BOTH, align=False)
    assert found == {
        "f0_rmse": pytest.approx(abs(cents), abs=3),
        "voicing_error": pytest.approx(0, abs=1),
    }


def test_lost_voicing_is_counted_and_a_lost_pitch_is_no_null():
    half = np.concatenate([vowel()[:RATE], 0.1 * noise(RATE)])
    assert values(vowel(), half, BOTH, align=False)["voicing_error"] == pytest.approx(50, abs=3)
    assert values(vowel(), np.diff(noise(2 * RATE)), BOTH, align=False)["f0_rmse"] > 1000
    assert score_of("f0_rmse", np.diff(noise(RATE)), vowel()).error.code == "no_speech"


def test_delay_gain_and_polarity_move_nothing(speech):
    assert values(speech, delayed(-speech / 4, 777), BOTH) == dict.fromkeys(BOTH, 0)


def test_decoding_in_pieces_gives_the_same_track(speech, monkeypatch):
    whole = pitch.track_pitch(speech)
    monkeypatch.setattr(pitch, "_PIECE_FRAMES", 70)
    np.testing.assert_array_equal(pitch.track_pitch(speech), whole)
