import numpy as np
import pytest

import earbench
from earbench.audio.resample import resample
from tests.audio.helpers import RATE, delayed, low_passed, noise, noisy, sentences, vocoded


def examine(reference, degraded, **options):
    result = earbench.score(reference, degraded, RATE, [], **options)
    return result.diagnostics, " ".join(result.warnings)


def test_a_delayed_copy_has_nothing_else_to_report(speech):
    found, warnings = examine(speech, delayed(speech, 104))
    assert (found.delay_ms, found.delay_method, found.delay_changes) == (6.5, "waveform", ())
    assert (found.gain_db, found.polarity, found.missing_speech) == (0, "normal", 0)
    assert found.degraded_bandwidth_hz == found.reference_bandwidth_hz > 7000
    assert found.delay_confidence > 0.95
    assert warnings == ""


def test_a_quiet_inverted_copy(speech):
    found, warnings = examine(speech, -speech / 100)
    assert (found.gain_db, found.polarity, found.silent) == (-40, "inverted", False)
    assert found.degraded_level_db == pytest.approx(found.reference_level_db - 40, abs=0.05)
    assert found.missing_speech == 0
    assert "40.0 dB quieter" in warnings
    assert "inverted" in warnings


def test_noise_in_long_pauses_is_not_a_change_of_gain(speech):
    reference = np.pad(speech, (0, 8 * RATE))
    assert examine(reference, noisy(reference, 10))[0].gain_db == pytest.approx(0, abs=0.3)


def test_a_vocoder_loses_no_speech_or_band(speech):
    found, _ = examine(speech, vocoded(speech))
    assert found.missing_speech < 0.01
    assert found.degraded_bandwidth_hz > 0.95 * found.reference_bandwidth_hz
    assert found.polarity == "unknown"


def test_clipping_is_seen_below_full_scale(speech):
    limit = np.quantile(np.abs(speech), 0.98).astype(np.float32)
    found, warnings = examine(speech, speech.clip(-limit, limit))
    assert (found.reference_clipping, found.degraded_clipping) == pytest.approx((0, 0.02), abs=1e-3)
    assert "degraded file is clipped in 2.0%" in warnings


@pytest.mark.parametrize("hertz", [3400, 5000])
def test_a_lost_band(speech, hertz):
    found, warnings = examine(speech, low_passed(speech, hertz))
    assert found.degraded_bandwidth_hz == pytest.approx(hertz, abs=150)
    assert found.missing_speech == 0
    assert "bandwidth" in warnings


def test_a_narrowband_file(speech):
    found, _ = examine(speech, resample(speech, RATE, 8000), degraded_rate=8000)
    assert 3600 < found.degraded_bandwidth_hz <= 4000
    assert (found.delay_ms, found.degraded_rate) == (0, 8000)


@pytest.mark.parametrize("share", [0.1, 0.75])
def test_the_share_of_missing_speech_is_measured_and_leaves_the_gain_alone(share):
    reference = 0.1 * noise(4 * RATE)
    found, warnings = examine(reference, reference[: round((1 - share) * len(reference))] / 2)
    assert found.missing_speech == pytest.approx(share, abs=0.005)
    assert found.gain_db == pytest.approx(-6.02, abs=0.05)
    assert f"{share:.0%} of the reference's speech is missing" in warnings


def test_lost_frames_are_missing_speech(speech):
    kept = np.arange(len(speech)) // 320 % 10 != 0
    assert examine(speech, speech * kept)[0].missing_speech == pytest.approx(0.1, abs=0.03)


@pytest.mark.parametrize("idle", [0, 0.01, np.sign(noise(RATE)) / 32768], ids=["0", "DC", "dither"])
def test_silence_is_flagged(speech, idle):
    found, warnings = examine(speech, np.zeros(RATE) + idle)
    assert (found.silent, found.missing_speech, found.gain_db) == (True, 1, None)
    assert "silent" in warnings


def test_unrelated_recordings(speech_files):
    found, warnings = examine(*sentences(speech_files[:2]))
    assert found.delay_method == "not_found"
    assert "No alignment was found" in warnings
    assert "missing" not in warnings


@pytest.mark.parametrize("seconds", [2.6, 20, -7])
def test_a_recorder_that_was_started_early(speech, seconds):
    reference, degraded = (delayed(speech, round(max(s, 0) * RATE)) for s in (-seconds, seconds))
    result = earbench.score(reference, degraded, RATE, ["snr"])
    assert (result.diagnostics.delay_ms, result.scores["snr"].value) == (1000 * seconds, 100)
    assert result.warnings == []


def test_a_short_excerpt_is_placed_to_the_sample_with_its_polarity(speech_files):
    reference = np.concatenate(sentences(speech_files[:4]))
    found, _ = examine(reference, -reference[10 * RATE + 7 : 12 * RATE])
    assert (found.delay_ms, found.delay_method) == (-10_000.4375, "waveform")
    assert found.polarity == "inverted"


def test_a_wrong_sample_rate_shows_as_drift(speech):
    _, warnings = examine(speech, resample(speech, RATE, 44_100), degraded_rate=48_000)
    drift = float(warnings.partition("It drifts by ")[2].split()[0])
    assert drift == pytest.approx(1000 * (44_100 / 48_000 - 1), rel=0.1)


def test_an_offset_is_warned_of_unless_both_files_share_it(speech):
    assert "and 0.02 in the degraded file" in examine(speech, speech + 0.02)[1]
    assert examine(speech + 0.02, (speech + 0.02) * 0.7)[1] == ""


@pytest.mark.parametrize("delay_ms", [-50, -50.03])
def test_an_offset_does_not_click_where_the_degraded_file_has_no_audio(speech, delay_ms):
    result = earbench.score(speech, speech[800:-800] + 0.05, RATE, [], delay_ms=delay_ms)
    aligned = result.pair.aligned()[1]
    assert np.r_[aligned[:1600], aligned[-1600:]] == pytest.approx(0.05, abs=1e-3)


def test_floats_beyond_full_scale_are_warned_of(speech):
    loud = 2 * speech / np.abs(speech).max()
    assert "The degraded file peaks 6.0 dB above full scale" in examine(speech, loud)[1]


def test_jumps_are_listed(speech_files):
    first, second = sentences(speech_files[:2])
    found, warnings = examine(np.r_[first, second], np.r_[first, delayed(second, 640)])
    (change,) = found.delay_changes
    assert (change.jump_ms, change.delay_ms) == (40, 40)
    assert change.time_s == pytest.approx(len(first) / RATE, abs=0.3)
    assert "delay changes once by +40.0 ms" in warnings


def test_a_declared_delay_overrides_the_search(speech):
    result = earbench.score(speech, delayed(speech, 5 * RATE), RATE, ["snr"], delay_ms=5000)
    assert (result.diagnostics.delay_ms, result.diagnostics.delay_method) == (5000, "declared")
    assert result.scores["snr"].value == 100
    assert result.warnings == []


def test_a_delay_left_in_is_warned_of(speech):
    found, warnings = examine(speech, delayed(speech, 160), align=False)
    assert (found.delay_ms, found.delay_method) == (0, "off")
    assert "delay of 10.0 ms" in warnings


def test_mixed_channels_are_warned_of_by_role(speech):
    _, warnings = examine(speech, np.stack([speech, speech / 2]), channel="mix")
    assert warnings.startswith("The degraded file has 2 channels that differ")


def test_a_gap_in_the_background_counts_and_its_removal_does_not(speech):
    clean = np.pad(speech, (0, 32000))
    background = np.random.default_rng(0).normal(0, speech.std() / 100, len(clean))
    gated = np.where(np.arange(len(clean)) < len(clean) - 8000, 1, 0.1) * background

    def gap_db(kept):
        return examine(clean + background, clean + kept)[0].background_gap_db

    assert gap_db(background) == 0
    assert gap_db(gated) == pytest.approx(20, abs=1)
    assert gap_db(background / 2) < 4


@pytest.mark.parametrize(("hertz", "rate"), [(7500, RATE), (11_000, 48_000)])
def test_a_whistle_that_measures_miss_is_added_treble(speech, hertz, rate):
    copy = resample(speech, RATE, rate)
    phase = 2 * np.pi * hertz / rate * np.arange(len(copy))
    whistle = np.sqrt(2 / 10) * speech.std() * np.sin(phase)

    def treble_db(degraded):
        result = earbench.score(speech, degraded, RATE, [], degraded_rate=rate)
        return result.diagnostics.added_treble_db

    assert treble_db(copy + whistle) == pytest.approx(-10, abs=1)
    hiss = np.random.default_rng(0).normal(0, speech.std() / 3, len(copy))
    assert treble_db(copy) == treble_db(copy + hiss) == -40


def test_an_offset_is_given(speech):
    assert examine(speech, speech)[0].degraded_offset == 0
    assert examine(speech, speech - 0.05)[0].degraded_offset == pytest.approx(-0.05, abs=0.002)


def test_an_extension_of_a_narrowband_reference_is_warned_of_but_not_a_resampling(speech):
    narrow = resample(speech[: 2 * RATE], RATE, 8000)

    def is_warned(degraded):
        found = earbench.score(narrow, degraded, 8000, measures=["snr"], degraded_rate=RATE)
        return any("reference ends at 4.0 kHz" in warning for warning in found.warnings)

    assert is_warned(speech[: 2 * RATE])
    assert not is_warned(resample(narrow, 8000, RATE))
