import io
from statistics import fmean

import numpy as np
import pytest

import earbench
from earbench.audio.recording import recording_from_array
from earbench.errors import InputError
from earbench.scoring.catalogue import catalogue
from earbench.scoring.engine import evaluate
from tests.audio.helpers import RATE, delayed, encoded, noise, noisy, sentences
from tests.scoring.helpers import score_of, values

BEST = pytest.approx(4.8, abs=0.01)


@pytest.fixture(scope="module")
def talkers(speech_files):
    return [each[: 2 * RATE] for each in sentences([speech_files[0], speech_files[-1]])]


def score(reference, degraded, measures=("quality",), **options):
    """Of two files, each given as its channels."""
    files = (encoded(np.stack(each, axis=1), subtype="FLOAT") for each in (reference, degraded))
    return earbench.score(*files, measures=list(measures), **options)


def by_channel(found):
    return {each["channel"]: each["value"] for each in found.details["channels"]}


def test_each_channel_scores_as_it_would_alone_and_the_value_is_their_mean(talkers):
    damaged = [noisy(talkers[0], 20), delayed(noisy(talkers[1], 5), 40)[: 2 * RATE]]
    measures = ["quality", "stoi", "snr"]
    alone = [values(*pair, measures) for pair in zip(talkers, damaged, strict=True)]
    for name, found in score(talkers, damaged, measures).scores.items():
        assert by_channel(found) == {0: alone[0][name], 1: alone[1][name]}
        assert found.value == fmean(each[name] for each in alone)


def test_swapped_channels_score_low(talkers):
    result = score(talkers, talkers[::-1])
    assert result.scores["quality"].value < 2
    assert "may be swapped" in " ".join(result.warnings)


def test_one_talker_swapped_to_the_other_side_shows_in_the_image(talkers):
    panned = [talkers[0], delayed(talkers[0], 8)[: 2 * RATE] / 2]
    found = score(panned, panned[::-1], []).diagnostics
    assert found.channel_level_change_db == pytest.approx(12.04, abs=0.05)
    assert found.channel_delay_change_ms == pytest.approx(-1, abs=0.01)


@pytest.mark.parametrize("copies", [1, 2])
def test_stereo_collapsed_to_mono_scores_low(talkers, copies):
    result = score(talkers, [sum(talkers) / 2] * copies)
    assert result.scores["quality"].value < 3
    assert result.diagnostics.channel_correlation_change > 0.9
    assert (result.diagnostics.reference_channels, result.diagnostics.degraded_channels) == (
        2,
        copies,
    )


def test_noise_that_cancels_in_the_mix_is_heard(talkers):
    speech, side = talkers[0], noise(2 * RATE) * talkers[0].std() / 2
    files = [speech], [speech + side, speech - side]
    assert max(by_channel(score(*files).scores["quality"]).values()) < 3
    assert score(*files, channel="mix").scores["quality"].value == BEST


def test_a_dead_channel_lowers_the_score_and_is_named(talkers):
    speech = talkers[0]
    result = score([speech], [speech, 0 * speech])
    assert by_channel(result.scores["quality"]) == {0: BEST, 1: 1}
    found = result.diagnostics
    assert (found.silent, found.silent_channels, found.missing_speech) == (False, 1, 1)
    assert found.channel_level_change_db == -60
    assert result.warnings[0].startswith("In channel 1: The degraded file is silent")


def test_a_measure_with_no_value_for_one_channel_has_none_for_the_pair(talkers):
    pytest.importorskip("pesq")
    speech = talkers[0]
    found = score([speech], [speech, 0 * speech], ["pesq_wb"]).scores["pesq_wb"]
    assert (found.value, found.error.code) == (None, "silent")
    assert "channel 1" in found.error.message
    assert by_channel(found) == {0: pytest.approx(4.64, abs=0.01), 1: None}


def test_channels_in_anti_phase_are_scored(talkers):
    opposed = [talkers[0], -talkers[0]]
    result = score(opposed, opposed)
    assert result.scores["quality"].value == BEST
    assert result.warnings == []


def test_one_inverted_channel_shows_in_the_diagnostics(talkers):
    found = score(talkers, [talkers[0], -talkers[1]], []).diagnostics
    assert (found.polarity, found.inverted_channels) == ("inverted", 1)
    assert [part.polarity for part in found.parts] == ["normal", "inverted"]
    from_mono = score(talkers[:1], [talkers[0], -talkers[0]], []).diagnostics
    assert from_mono.channel_correlation_change == -2


def test_a_channel_that_the_reference_leaves_silent_is_left_out_or_reported(talkers):
    one_sided = [0 * talkers[0], talkers[0]]
    quiet = score(one_sided, one_sided)
    assert by_channel(quiet.scores["quality"]) == {1: BEST}
    assert (quiet.warnings, quiet.diagnostics.leakage_db) == ([], -60)

    leaking = score(one_sided, [talkers[0] / 10, talkers[0]])
    assert leaking.diagnostics.leakage_db == pytest.approx(-20, abs=0.01)
    assert "There is sound in channel 0" in leaking.warnings[0]


def test_a_call_with_the_reference_on_one_side_names_the_option(talkers):
    files = talkers[1:], [talkers[0], noisy(talkers[1], 30)]
    assert "set `channel` to 1" in " ".join(score(*files).warnings)
    picked = score(*files, channel=1)
    assert picked.scores["quality"].value == score_of("quality", talkers[1], files[1][1]).value
    assert picked.warnings == []


def test_dual_mono_is_scored_once_as_mono(talkers):
    reference, degraded = talkers[0], noisy(talkers[0], 20)
    dual = score([reference] * 2, [degraded] * 2)
    assert dual.scores == score([reference], [degraded]).scores
    assert len(dual.parts.all) == 1


def test_unequal_numbers_of_channels_are_refused(talkers):
    with pytest.raises(InputError, match=r"has 2 channels and .* has 3"):
        score(talkers, [*talkers, talkers[0]])


@pytest.mark.parametrize("shape", [(40, -1), (40, 1, -1)])
def test_a_batch_gets_the_mean_of_its_rows(talkers, shape):
    references = np.stack([talkers[row % 2][row * 100 :][:RATE] for row in range(40)])
    degraded = np.stack([noisy(each, row, row) for row, each in enumerate(references)])
    found = score_of("snr", references.reshape(shape), degraded.reshape(shape))
    assert list(by_channel(found).values()) == pytest.approx(range(40), abs=0.2)
    assert found.value == pytest.approx(19.5, abs=0.05)


def test_an_event_names_its_channel(talkers):
    clicked = talkers[1].copy()
    clicked[RATE : RATE + 8] = 0.9
    (event,) = score(talkers, [talkers[0], clicked]).report().events
    assert (event.channel, event.start_s) == (1, pytest.approx(1, abs=0.02))


def test_counts_are_added_so_that_a_study_can_pool_them(talkers):
    found = score(talkers, talkers, ["phone_accuracy"]).scores["phone_accuracy"]
    assert found.details["hits"] == sum(each["hits"] for each in found.details["channels"]) > 0


def test_a_stereo_reference_can_be_reused_whole_or_by_channel(talkers):
    kept = score(talkers, talkers, []).pair.reference
    degraded = io.BytesIO(
        encoded(np.stack([talkers[0], noisy(talkers[1], 10)], 1), subtype="FLOAT")
    )
    assert by_channel(score_of("snr", kept, degraded)) == pytest.approx({0: 100, 1: 10}, abs=0.1)
    assert score_of("snr", kept, talkers[1], channel=1).value == 100


def test_a_measure_is_started_for_each_channel_and_finished_once(talkers):
    seen = []

    class Observer:
        def started(self, name):
            seen.append(name)

        def finished(self, name, score):
            seen.append(score.value)

    stereo = recording_from_array(talkers, RATE)
    evaluate(stereo, stereo, ["snr"], observer=Observer())
    assert seen == ["snr", "snr", catalogue()["snr"].range[1]]


def test_warnings_that_differ_only_in_their_figures_are_given_once(talkers):
    speech = talkers[0]
    warnings = score([speech], [speech / divisor for divisor in range(3, 11)], []).warnings
    (quieter,) = (warning for warning in warnings if "quieter" in warning)
    assert quieter.startswith("In channel 0: The degraded file is 9.5 dB quieter")
    assert quieter.endswith("Likewise in channel 1, channel 2, channel 3, channel 4 and 3 more.")


def test_the_hiss_of_an_unused_input_is_not_scored(talkers):
    speech = talkers[0]
    files = ([speech, noise(2 * RATE, seed) * speech.std() / 300] for seed in (0, 1))
    result = score(*files)
    assert (by_channel(result.scores["quality"]), result.warnings) == ({0: BEST}, [])
