"""The routes that show and play an item."""

import io

import numpy as np
import pytest
import soundfile
import soxr

from earbench.documents.signals import Phones, Spectrograms
from tests.dashboard.helpers import write_long_pair, write_table

RATE = 16000
ITEM = "/v1/studies/s/items/i"


@pytest.fixture
def post(client, tmp_path):
    def post_pair(reference, degraded, measures=("lsd",), rate=RATE, **options):
        files = tmp_path / "reference.wav", tmp_path / "degraded.wav"
        for file, samples in zip(files, (reference, degraded), strict=True):
            soundfile.write(file, samples, rate, subtype="FLOAT")
        return client.evaluate(*files, measures=measures, study="s", item="i", **options)

    return post_pair


def pictures(http, **query):
    answer = http.get(f"{ITEM}/spectrograms", params=query)
    return Spectrograms.model_validate_json(answer.raise_for_status().content)


def levels(found, side):
    codes = np.frombuffer(getattr(found, side), np.uint8).reshape(found.columns, found.rows)
    return found.floor_db + found.step_db * codes


def test_audio_is_aligned_and_its_windows_join_exactly(http, post, speech):
    post(speech, np.concatenate([np.zeros(800), speech / 2]))
    windows = [{"end_s": 1.5}, {"start_s": 1.5, "end_s": 20}]
    files = [io.BytesIO(http.get(f"{ITEM}/audio", params=each).content) for each in windows]
    joined = np.concatenate([soundfile.read(file, dtype="float32")[0] for file in files])
    np.testing.assert_array_equal(joined[:, 0], speech)
    np.testing.assert_allclose(joined[:, 1], speech / 2, atol=1e-3)


@pytest.mark.parametrize("rate", [8000, 48000])
def test_a_tone_shows_at_its_time_frequency_and_level(http, post, rate):
    time = np.arange(2 * rate) / rate
    tone = 0.1 * np.sin(2 * np.pi * 3000 * time) * (time >= 1)
    post(tone, tone / 10, rate=rate)
    found = pictures(http, columns=20)
    reference, degraded = levels(found, "reference"), levels(found, "degraded")

    assert (reference[:9] == found.floor_db).all()
    row = reference[15].argmax()
    assert row == pytest.approx(3000 / (rate / 2) * found.rows, abs=1)
    # It lies on the edge between two bands, each of which is a mean of bins.
    assert -24 <= reference[15, row] <= -20
    assert reference[15, row] - degraded[15, row] == pytest.approx(20, abs=found.step_db)


def test_the_distances_average_to_lsd_and_a_coarse_view_keeps_the_worst_frame(http, post, speech):
    damaged = speech + np.random.default_rng(0).normal(scale=1e-4, size=speech.size)
    damaged[24000:24400] = 0
    lsd = post(speech, damaged).scores["lsd"].value
    coarse, fine = pictures(http, columns=1), pictures(http, columns=2000)
    assert coarse.distance_db == [pytest.approx(lsd, abs=0.01)]
    assert coarse.peak_distance_db == [max(fine.peak_distance_db)]

    end = pictures(http, start_s=coarse.seconds - 0.001)
    assert (end.columns, len(end.distance_db)) == (1, 1)


def test_phones_are_those_of_the_score_and_the_item_is_left_alone(client, http, post, speech):
    noisy = speech + np.random.default_rng(0).normal(scale=0.02, size=speech.size)
    counts = post(speech, noisy, ["phone_accuracy"]).scores["phone_accuracy"].details
    before = client.item("s", "i")
    whole = Phones.model_validate(http.get(f"{ITEM}/phones").json()).steps
    part = Phones.model_validate(http.get(f"{ITEM}/phones?start_s=1&end_s=2").json()).steps

    for kind in ("hit", "deletion", "substitution", "insertion"):
        assert sum(step.kind == kind for step in whole) == counts[f"{kind}s"]
    assert 0 < len(part) < len(whole) / 2
    assert client.item("s", "i") == before


def test_a_replaced_pair_is_shown_anew(http, post, speech):
    post(speech, speech)
    assert max(pictures(http).peak_distance_db) == 0
    post(speech, np.zeros_like(speech))
    found = pictures(http)
    assert (levels(found, "degraded") == found.floor_db).all()


def test_a_long_item_is_sent_at_a_bounded_size(client, http, speech, tmp_path):
    files = write_long_pair(tmp_path, speech, seconds=61)
    client.evaluate(*files, measures=["snr"], study="s", item="i")
    whole, part = pictures(http), pictures(http, start_s=40, end_s=45)
    assert len(whole.reference) == len(part.reference) == 1000 * whole.rows
    for route in ("audio", "phones"):
        assert "at most 60 s" in http.get(f"{ITEM}/{route}").json()["detail"]


def test_a_bad_window_is_refused(http, post, speech):
    post(speech, speech)
    for query in (
        *("start_s=99", "start_s=2&end_s=1", "start_s=-1", "end_s=0", "end_s=nan"),
        *("columns=9999", "clock=mine", "pad=true&start_s=2&end_s=1", "x=1"),
    ):
        assert http.get(f"{ITEM}/spectrograms?{query}").status_code == 422, query


def test_an_item_from_a_table_has_no_signals(client, http, tmp_path):
    client.import_table("s", write_table(tmp_path / "table.csv", [{"item": "i", "mos": 3}]))
    answer = http.get(f"{ITEM}/audio")
    assert (answer.status_code, answer.json()["code"]) == (404, "no_audio")


def audio(http, **query):
    answer = http.get(f"{ITEM}/audio", params=query).raise_for_status()
    return soundfile.read(io.BytesIO(answer.content), dtype="float32")[0].T


def test_each_channel_and_play_can_be_heard(http, post, speech):
    stereo = speech[:, None] * [1, 0.5]
    post(stereo, np.concatenate([stereo, stereo / 2]))
    assert np.array_equal(audio(http), [speech, speech])
    assert np.array_equal(audio(http, channel=1, play=1), [speech / 2, speech / 4])
    assert np.array_equal(audio(http, stereo=True, play=1), np.outer([1, 0.5, 0.5, 0.25], speech))
    whole = np.concatenate([speech, speech, speech / 2, speech / 4]).reshape(2, -1)
    assert np.array_equal(audio(http, clock="degraded", channel=1), whole * [[0.5], [1]])
    for missing in ({"channel": 2}, {"play": 2}):
        assert "channels 0 to 1 and plays 0 to 1" in http.get(f"{ITEM}/audio", params=missing).text


def test_sound_in_a_channel_that_was_not_scored_can_be_heard(http, post, speech):
    post(speech[:, None] * [0, 1], np.pad(speech, (800, 0))[:, None] * [0.25, 1])
    assert np.array_equal(audio(http, stereo=True), np.outer([0, 0.25, 1, 1], speech))
    assert pictures(http, channel=0).distance_db == []


def test_as_recorded_all_of_the_file_is_there_with_the_reference_in_step(http, post, speech):
    beep = np.float32(0.1 * np.sin(np.arange(3200)))
    before, after = speech[:24000], speech[24000:]
    recorded = np.concatenate([beep, before, beep, after, beep])
    post(speech, recorded)
    reference, degraded = audio(http, clock="degraded")
    assert np.array_equal(degraded, recorded)
    expected = np.concatenate([0 * beep, before, 0 * beep, after, 0 * beep])
    assert np.mean(np.abs(reference - expected) > 1e-3) < 0.01
    assert pictures(http, clock="degraded").seconds == len(recorded) / RATE

    padded = audio(http, clock="degraded", start_s=-0.5, end_s=len(recorded) / RATE + 1, pad=True)
    assert np.array_equal(padded[1], np.pad(recorded, (RATE // 2, RATE)))


def test_as_recorded_the_reference_follows_a_drifting_clock(http, post, speech):
    found = post(speech, np.pad(soxr.resample(speech, 1, 1.001), 800)).diagnostics
    assert found.drift_ppm == pytest.approx(1000, abs=20)
    assert np.corrcoef(audio(http, clock="degraded"))[0, 1] > 0.99


def test_a_post_can_mix_channels_and_declare_each_headerless_file(http, speech):
    pcm = (speech * 32767).astype("<i2")
    files = {"reference": ("a.raw", pcm.tobytes()), "degraded": ("b.raw", pcm.byteswap().tobytes())}
    layout = {"raw_rate": RATE, "raw_encoding": "pcm16", "raw_byte_order": "little"}
    fields = layout | {"degraded_raw_byte_order": "big", "channel": "mix", "measures": "snr"}
    snr = http.post("/v1/evaluations", files=files, data=fields).json()["scores"]["snr"]
    assert (snr["value"], snr["version"]) == (100, "1+channel=mix")
