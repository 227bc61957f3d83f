"""Sound around the reference, several plays of it, and a drifting clock."""

import json
from statistics import fmean

import numpy as np
import pytest
import scipy.signal

import earbench
from earbench.audio.resample import resample
from earbench.errors import LimitError
from tests.audio.helpers import RATE, delayed, noise, noisy, sentences, vocoded
from tests.scoring.helpers import values

BEST = pytest.approx(4.8, abs=0.01)


@pytest.fixture(scope="module")
def talk(speech_files):
    return sentences(speech_files[::2])


@pytest.fixture(scope="module")
def phrase(talk):
    """Three seconds with a short pause at each end."""
    return np.pad(talk[0][:45_000] * np.minimum(np.arange(45_000, 0, -1) / 800, 1), 1500).astype(
        "f4"
    )


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def ringing():
    """Two rings at -20 dBov, from 0 to 2 s and from 4 to 6 s of 8."""
    time = np.arange(2 * RATE) / RATE
    ring = 0.1 * (np.sin(2 * np.pi * 440 * time) + np.sin(2 * np.pi * 480 * time))
    return np.tile(np.r_[ring, silence(2)], 2).astype(np.float32)


def score(reference, pieces, measures=(), **options):
    return earbench.score(reference, np.concatenate(pieces), RATE, list(measures), **options)


def times(found):
    return [time for sound in found.outside_sounds for time in (sound.start_s, sound.end_s)]


def drifting(samples, ppm):
    """The same sound on a clock that runs fast by `ppm`."""
    padded = np.pad(samples, (0, 1_000_000 - len(samples)))
    slower = scipy.signal.resample(padded, 1_000_000 + ppm)
    return slower[: round(len(samples) * (1 + ppm / 1e6))].astype(np.float32)


@pytest.mark.parametrize("is_before", [True, False])
def test_a_burst_beside_the_speech_is_damage_and_is_reported(phrase, is_before):
    burst = 0.3 * noise(RATE // 20)
    result = score(phrase, [burst, phrase] if is_before else [phrase, burst], ["quality"])
    assert result.scores["quality"].value < 4.3
    assert times(result.diagnostics) == pytest.approx([0, 0.05] if is_before else [3, 3.05])
    assert result.diagnostics.outside_sounds[0].level_db == pytest.approx(-10.5, abs=0.5)
    assert result.diagnostics.edge_sound_db > 0
    assert "sound outside the reference" in result.warnings[-1]


def test_a_pop_shorter_than_a_frame_is_reported(phrase):
    found = score(phrase, [[0.8], silence(0.004), phrase]).diagnostics
    assert found.edge_sound_db > -10


@pytest.mark.parametrize("options", [{}, {"delay_ms": 8000}], ids=["found", "declared"])
@pytest.mark.parametrize("tail_s", [0, 3])
def test_every_measure_judges_the_speech_and_not_the_ringing(phrase, tail_s, options):
    pytest.importorskip("pesq")
    measures, degraded = ["quality", "pesq_wb", "stoi"], noisy(phrase, 30)
    result = score(phrase, [ringing(), degraded, silence(tail_s)], measures, **options)
    assert {name: each.value for name, each in result.scores.items()} == pytest.approx(
        values(phrase, degraded, measures), abs=1e-4
    )
    found = result.diagnostics
    assert (found.delay_ms, found.plays, found.outside_seconds) == (8000, 1, 4)
    assert times(found) == pytest.approx([0, 2, 4, 6])
    assert [sound.level_db for sound in found.outside_sounds] == pytest.approx([-20, -20], abs=0.1)
    assert found.edge_sound_db == -35
    assert len(result.warnings) == 1


def test_ringing_is_left_out_of_a_recording_as_long_as_the_reference(phrase):
    result = score(np.r_[phrase, silence(8)], [ringing(), phrase])
    assert np.array_equal(result.parts.all[0].pair.degraded.samples, phrase)


def test_a_burst_beside_speech_that_is_cut_out_still_counts(phrase):
    result = score(phrase, [ringing(), phrase, 0.3 * noise(1600), silence(1)], ["quality"])
    assert result.scores["quality"].value < 4.3
    assert [event.kind for event in result.events] == ["outside_speech"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda x: delayed(x, 2 * RATE),
        lambda x: noisy(np.pad(x, (2 * RATE, RATE)), 15),
        lambda x: np.pad(x + 0.02, RATE),
        lambda x: scipy.signal.fftconvolve(
            x, np.r_[1, noise(8000) * 0.999 ** np.arange(8000) / 50]
        ),
    ],
    ids=["delay", "steady noise", "offset", "room"],
)
def test_an_ordinary_pair_is_left_whole_with_nothing_outside(phrase, damage):
    result = score(phrase, [damage(phrase)])
    assert [part.pair for part in result.parts.all] == [result.pair]
    assert (result.diagnostics.outside_sounds, result.diagnostics.drift_ppm) == ((), 0)


@pytest.mark.parametrize("gap_s", [0, 1, 4])
def test_each_play_is_scored_as_it_would_be_alone(phrase, gap_s):
    pytest.importorskip("pesq")
    measures, plays = ["quality", "pesq_wb"], [phrase, noisy(phrase, 10), noisy(phrase, 0)]
    result = score(phrase, [each for play in plays for each in (play, silence(gap_s))], measures)
    alone = [values(phrase, play, measures) for play in plays]
    for name, found in result.scores.items():
        listed = found.details["plays"]
        assert [each["start_s"] for each in listed] == [0, 3 + gap_s, 6 + 2 * gap_s]
        assert [each["value"] for each in listed] == pytest.approx([each[name] for each in alone])
        assert found.value == pytest.approx(fmean(each[name] for each in alone))
    assert (result.diagnostics.plays, result.diagnostics.outside_sounds) == (3, ())


def test_plays_are_found_without_the_waveform_and_among_other_speech(phrase, talk):
    coded = vocoded(phrase)
    pieces = [talk[1], silence(1), coded, silence(1), talk[2], silence(1), coded, talk[3]]
    starts = np.cumsum([0, *map(len, pieces)])[[2, 6]] / RATE
    found = score(phrase, pieces).diagnostics
    assert [part.delay_ms / 1000 for part in found.parts] == pytest.approx(starts, abs=0.005)


def test_a_fault_in_one_play_is_placed(phrase):
    broken = phrase * (np.arange(len(phrase)) // 4000 != 5)
    result = score(phrase, [phrase, silence(1), broken], ["quality"])
    assert {event.play for event in result.events} == {1}
    assert result.warnings[0].startswith("In the play at 4.0 s: ")
    assert result.diagnostics.missing_speech == result.diagnostics.parts[1].missing_speech > 0.05


def test_plays_that_the_recorder_cut_off_are_reported_and_not_scored(phrase):
    result = score(phrase, [phrase[RATE:], phrase, phrase, phrase[: 2 * RATE]], ["quality"])
    assert (result.diagnostics.plays, result.scores["quality"].value) == (2, BEST)
    assert sum("cut off" in warning for warning in result.warnings) == 2


def test_a_reference_that_repeats_itself_is_not_split(phrase):
    twice = np.tile(phrase, 2)
    for plays in (1, 2):
        assert (
            score(twice, [silence(2), np.tile(twice, plays), silence(2)]).diagnostics.plays == plays
        )


def test_a_long_stall_is_one_play(phrase):
    found = score(phrase, [phrase[:24_000], silence(2), phrase[24_000:]]).diagnostics
    assert (found.plays, [change.jump_ms for change in found.delay_changes]) == (1, [2000])


def test_plays_are_found_in_each_channel_at_another_rate(phrase):
    looped = resample(np.tile(np.r_[phrase, silence(1)], 2), RATE, 8000)
    result = earbench.score(phrase, [looped, looped / 2], RATE, ["stoi"], degraded_rate=8000)
    assert [len(each["plays"]) for each in result.scores["stoi"].details["channels"]] == [2, 2]
    assert result.scores["stoi"].value > 0.99


@pytest.mark.parametrize("gains", [(1, 1, 0), (0, 1, 1), (1, 0, 0)])
@pytest.mark.parametrize("hiss", [0, 1e-3])
def test_a_play_that_one_channel_loses_is_scored_as_damage(phrase, gains, hiss):
    left, right = (np.concatenate([gain * phrase for gain in each]) for each in ((1, 1, 1), gains))
    result = score(phrase, [np.c_[left, right + hiss * noise(len(right))]], ["quality"])
    plays = result.scores["quality"].details["channels"][1]["plays"]
    assert [play["value"] > 2 for play in plays] == list(map(bool, gains))
    assert any("of channel 1" in warning for warning in result.warnings)


def test_channels_that_play_at_different_times_lose_nothing(phrase):
    left, right = np.r_[phrase, 0 * phrase, phrase], np.r_[0 * phrase, phrase, 0 * phrase]
    assert score(phrase, [np.c_[left, right]], ["quality"]).scores["quality"].value == BEST


def test_without_alignment_the_files_are_scored_as_they_lie(phrase):
    result = score(phrase, [phrase, noisy(phrase, 0)], ["snr"], align=False)
    assert (result.diagnostics.plays, result.scores["snr"].value) == (1, 100)
    assert result.diagnostics.outside_seconds > 1


@pytest.mark.parametrize("ppm", [20, 100, -100, 1000])
def test_a_drift_is_reported_and_resampled_away(phrase, ppm):
    result = score(phrase, [silence(0.1), drifting(phrase, ppm)], ["si_sdr", "lsd_hb"])
    assert result.scores["si_sdr"].value > 30
    assert result.scores["lsd_hb"].value < 0.5
    assert result.diagnostics.drift_ppm == pytest.approx(ppm, abs=2)
    assert result.diagnostics.delay_ms == pytest.approx(100, abs=0.01)
    (warning,) = result.warnings
    assert "resampled away" in warning


@pytest.mark.parametrize(("damage", "ppm"), [(lambda x: noisy(x, 0), 100), (vocoded, 1500)])
def test_a_drift_is_found_through_damage(talk, damage, ppm):
    reference = np.concatenate(talk)
    found = score(reference, [damage(drifting(reference, ppm))]).diagnostics
    assert (found.drift_ppm, found.delay_changes) == (pytest.approx(ppm, rel=0.1), ())


def test_a_jump_is_told_from_the_drift_around_it(talk):
    reference = np.concatenate(talk)
    degraded, at = drifting(reference, 200), len(talk[0])
    found = score(reference, [degraded[:at], silence(0.04), degraded[at:]]).diagnostics
    assert found.drift_ppm == pytest.approx(200, abs=1)
    assert [change.jump_ms for change in found.delay_changes] == pytest.approx([40], abs=0.05)


def test_one_slipped_sample_is_no_drift(phrase):
    assert score(phrase, [phrase[:24_000], phrase[23_999:]]).diagnostics.drift_ppm == 0


def test_each_play_loses_its_drift(phrase):
    result = score(
        phrase, [drifting(np.r_[ringing(), phrase, silence(1), phrase], 300)], ["si_sdr"]
    )
    assert min(each["value"] for each in result.scores["si_sdr"].details["plays"]) > 30


def test_a_drift_is_left_in_if_the_delay_is_declared(phrase):
    result = score(phrase, [drifting(phrase, 100)], ["si_sdr"], delay_ms=0)
    assert result.scores["si_sdr"].value < 20
    assert "left in" in " ".join(result.warnings)


@pytest.mark.parametrize(("count", "gains"), [(4, [1]), (2, [1, 0.5])])
def test_too_many_plays_are_refused(phrase, monkeypatch, count, gains):
    for module in ("plays", "parts"):
        monkeypatch.setattr(f"earbench.scoring.{module}.MOST_PLAYS", 3)
    with pytest.raises(LimitError, match="more than 3 times"):
        earbench.score(phrase, np.outer(gains, np.tile(phrase, count)), RATE, [])


@pytest.mark.parametrize("seed", range(40))
def test_any_mixture_of_odd_signals_gets_a_report(phrase, seed):
    random = np.random.default_rng(seed)

    def piece():
        length = int(random.choice([1700, 5000, 20_000]))
        kinds = (phrase[2000:], noise(length) / 9, ringing(), silence(2), silence(2) + 0.2)
        return kinds[random.integers(len(kinds))][:length]

    reference = np.r_[piece(), phrase[8000:9700], piece()][: random.choice([None, 22_000])]
    pieces = [reference if random.random() < 0.4 else piece() for _ in range(random.integers(1, 7))]
    rate = int(random.choice([8000, 11_025, RATE]))
    degraded = resample(np.concatenate(pieces), RATE, rate)
    channels = np.outer(random.choice([1, -0.5, 0], random.integers(1, 4)), degraded)
    options = [{}, {}, {"delay_ms": random.uniform(-4000, 4000)}][seed % 3]
    result = earbench.score(reference, channels, RATE, ["snr"], degraded_rate=rate, **options)
    assert result.scores["snr"].error is None
    assert "NaN" not in json.dumps(result.report().model_dump())
