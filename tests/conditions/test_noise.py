import os

import numpy as np
import pytest
import soundfile

from earbench.audio.level import active_level
from earbench.conditions import degrade
from earbench.errors import InputError
from tests.conditions.helpers import RATE, band_db, power_db, snr_db, white


@pytest.mark.parametrize("band", ["nb", "wb"])
@pytest.mark.parametrize("q", [5, 25, 45])
def test_the_mnru_gives_the_q_that_was_asked_for(speech, band, q):
    clean, noisy = (degrade(speech, RATE, f"mnru:{each}:{band}") for each in (200, q))
    assert snr_db(clean, noisy) == pytest.approx(q, abs=0.5)


def test_the_wideband_mnru_is_refused_where_its_q_would_be_wrong(speech):
    with pytest.raises(InputError, match="needs 16000 Hz"):
        degrade(speech, RATE, "resample:8000,mnru:20:wb")


def test_mnru_noise_stops_with_the_speech_and_at_the_band_edge(speech):
    noisy = degrade(speech, RATE, "mnru:5:nb")
    assert power_db(noisy[: RATE // 10]) < power_db(noisy) - 50
    assert band_db(noisy, 4000, 8000) < band_db(noisy, 2000, 3000) - 60


@pytest.mark.parametrize("colour", ["white", "pink", "brown", "speech"])
def test_the_snr_is_by_active_level_however_long_the_pause(speech, colour):
    clean = np.pad(speech, (0, 10 * RATE))
    noise = degrade(clean, RATE, f"noise:7:{colour}") - clean
    assert active_level(speech, RATE).level_db - power_db(noise) == pytest.approx(7, abs=0.2)


@pytest.mark.parametrize(("colour", "per_octave"), [("white", 3), ("pink", 0), ("brown", -3)])
def test_colours_have_their_slopes(speech, colour, per_octave):
    noise = degrade(speech, RATE, f"noise:0:{colour}") - speech
    rise = band_db(noise, 2000, 4000) - band_db(noise, 500, 1000)
    assert rise == pytest.approx(2 * per_octave, abs=0.5)


def test_speech_shaped_noise_has_the_same_snr_in_every_band(speech):
    noise = degrade(speech, RATE, "noise:0:speech") - speech
    snrs = [band_db(speech, f, 2 * f) - band_db(noise, f, 2 * f) for f in (300, 1000, 3000)]
    assert np.ptp(snrs) < 1


def test_a_short_noise_file_at_another_rate_is_resampled_and_looped(speech, tmp_path):
    soundfile.write(tmp_path / "hum.wav", 0.1 * np.sin(np.arange(24000) * np.pi / 24), 48000)
    noise = degrade(speech, RATE, f"noise:10:file='{tmp_path}/hum.wav'") - speech
    assert band_db(noise, 950, 1050) == pytest.approx(band_db(noise, 0, 8000), abs=0.1)
    assert power_db(noise[-RATE:]) == pytest.approx(active_level(speech, RATE).level_db - 10, 0.01)


@pytest.mark.skipif(os.name == "nt", reason="Windows gives no time of a file's last change")
def test_a_noise_file_that_is_replaced_keeping_its_size_and_time_is_read_again(speech, tmp_path):
    def with_hum(period):
        hum = tmp_path / "hum.wav"
        soundfile.write(hum, 0.1 * np.sin(np.arange(RATE) * 2 * np.pi / period), RATE)
        os.utime(hum, (0, 0))
        return degrade(speech, RATE, f"noise:10:file='{hum}'")

    assert not np.array_equal(with_hum(16), with_hum(32))


def test_a_silent_noise_file_is_refused(tmp_path):
    soundfile.write(tmp_path / "none.wav", np.zeros(RATE), RATE)
    with pytest.raises(InputError, match=r"none\.wav is silent"):
        degrade(white(), RATE, f"noise:10:file='{tmp_path}/none.wav'")


def test_a_competing_talker_is_set_by_active_level(speech, speech_files):
    other = degrade(speech, RATE, f"talker:12:'{speech_files[-1]}'") - speech
    difference = active_level(speech, RATE).level_db - active_level(other, RATE).level_db
    assert difference == pytest.approx(12, abs=0.2)
