import json
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from earbench.asr.counts import Counts
from earbench.audio.resample import resample
from earbench.client import LocalPair
from earbench.client.recognition import RecognitionCalls
from earbench.documents.recognition import IdentificationQuery
from earbench.errors import InputError
from earbench.scoring.records import Options
from tests.asr.helpers import read


@pytest.fixture
def calls(client):
    with RecognitionCalls(retries=0) as connected:
        yield connected


@pytest.fixture(scope="module")
def spoken_pairs(speech_files, tmp_path_factory):
    """Each sentence as a quieter copy and as silence."""
    folder, pairs = tmp_path_factory.mktemp("spoken"), []
    for file in speech_files:
        samples = resample(*read(file), 16000)
        for condition, gain in (("copy", 0.5), ("silent", 0)):
            degraded = folder / f"{file.stem}-{condition}.wav"
            soundfile.write(degraded, gain * samples, 16000)
            tags = {"talker": file.stem.partition("-")[0]}
            pairs.append(LocalPair(degraded.stem, file, degraded, condition, tags=tags))
    return pairs


def submit(client, pairs, measures=("snr",), **options):
    client.wait(client.submit("s", pairs, measures=measures, options=Options(**options)))


def test_counts_are_pooled_and_silence_is_deleted(client, calls, cli, spoken_pairs):
    submit(client, spoken_pairs[:6], ["phone_accuracy", "phone_correct"], evidence=True)
    (pooled,) = calls.recognition_counts("s").measures
    each = [Counts(**item.scores["phone_accuracy"].details) for item in client.items("s")]
    assert pooled.overall.counts == sum(each, Counts())
    assert pooled.overall.counts == sum(pooled.overall.classes.values(), Counts())
    assert pooled.conditions["silent"].counts == Counts(deletions=pooled.overall.counts.n // 2)
    assert calls.recognition_counts("s", where=["talker=john"]).measures[0].overall.items == 2

    printed = cli("counts", "s").out
    assert pooled.overall.counts.summary() in printed
    assert "fricative" in printed


def test_models_are_not_pooled_and_failures_are_counted(client, calls, noisy_pairs):
    submit(client, noisy_pairs[:2], ["phone_accuracy"])
    submit(
        client, noisy_pairs[2:3], ["phone_accuracy", "phone_accuracy_text"], phone_model="gaussian"
    )
    found = [
        (m.measure, m.overall.items, m.overall.left_out)
        for m in calls.recognition_counts("s").measures
    ]
    assert found == [
        ("phone_accuracy", 2, 0),
        ("phone_accuracy", 1, 0),
        ("phone_accuracy_text", 0, 1),
    ]


def test_talkers_are_identified_in_each_condition(client, calls, cli, spoken_pairs):
    submit(client, [*spoken_pairs, replace(spoken_pairs[0], item="untagged", tags={})])
    found = calls.identification("s")
    assert [talker.test_utterances for talker in found.talkers.values()] == [1, 1, 1]
    assert (found.reference.tests, found.reference.rate) == (3, 100)
    assert {name: each.rate for name, each in found.conditions.items()} == {
        "copy": 100,
        "silent": 0,
    }
    assert "no talker tag" in found.warnings[0]
    assert json.loads(cli("speakers", "s", "--json").out) == found.model_dump()
    assert "100.0%  3 of 3" in cli("speakers", "s", "--cepstra", "lp", "--order", "16").out

    matched = calls.identification("s", IdentificationQuery(enrol="condition")).conditions
    assert (matched["copy"].rate, matched["silent"].rate, matched["silent"].left_out) == (
        100,
        None,
        3,
    )


def test_test_speech_is_never_enrolled(client, calls, tmp_path):
    """Each recording is noise with a covariance of its own, so only a leak could identify it."""
    rng, pairs = np.random.default_rng(0), []
    for number in range(24):
        file = tmp_path / f"{number}.wav"
        colours = rng.normal(size=(3, 12))
        bursts = [np.convolve(rng.normal(size=4000), colour) for colour in colours]
        soundfile.write(file, 0.02 * np.concatenate(bursts), 16000)
        tags = {"talker": str(number // 2)}
        pairs += [LocalPair(f"{number}{name}", file, file, name, tags=tags) for name in "ab"]
    submit(client, pairs)
    for enrol in ("reference", "condition"):
        rate = calls.identification("s", IdentificationQuery(enrol=enrol)).conditions["b"]
        assert rate.tests == 12
        assert rate.correct <= 5


def test_the_longest_recording_enrols_unless_a_tag_says_which(client, calls, spoken_pairs):
    copies = spoken_pairs[::2]
    submit(client, copies)
    query = IdentificationQuery(enrol_seconds=1)
    for talker, enrolment in calls.identification("s", query).talkers.items():
        own = [soundfile.info(p.reference).duration for p in copies if p.tags["talker"] == talker]
        assert enrolment.seconds == pytest.approx(max(own), abs=0.01)

    shortest = min(copies, key=lambda pair: soundfile.info(pair.reference).duration)
    submit(client, [replace(shortest, tags=shortest.tags | {"enrol": "Yes"})])
    enrolment = calls.identification("s").talkers[shortest.tags["talker"]]
    assert enrolment.seconds == pytest.approx(soundfile.info(shortest.reference).duration, abs=0.01)

    submit(client, [replace(shortest, tags=shortest.tags | {"enrol": "maybe"})])
    with pytest.raises(InputError, match="yes or no"):
        calls.identification("s")


def test_an_extension_of_narrowband_references_is_heard(client, calls, tmp_path):
    """The talkers differ only above 5 kHz, which the references lack."""
    rng, pairs = np.random.default_rng(0), []
    seconds = np.arange(24000) / 16000
    for number in range(12):
        talker, narrow = number % 4, rng.normal(0, 0.02, 12000).astype(np.float32)
        whistle = np.sin(2 * np.pi * (5000 + 700 * talker) * seconds) * (seconds % 0.4 < 0.2)
        files = [tmp_path / f"{number}{side}.wav" for side in "rd"]
        soundfile.write(files[0], narrow, 8000)
        soundfile.write(files[1], resample(narrow, 8000, 16000) + 0.01 * whistle, 16000)
        pairs.append(LocalPair(str(number), *files, "extended", tags={"talker": str(talker)}))
    submit(client, pairs, ["speaker_distance"])
    # The pair's warning and not the score's, so that summaries and CSV show it.
    assert "The reference ends at 4.0 kHz" in " ".join(next(client.items("s")).warnings)

    found = calls.identification("s", IdentificationQuery(enrol="condition", frame_ms=15))
    extended = found.conditions["extended"]
    assert (extended.sample_rate, found.reference.sample_rate) == (16000, 8000)
    assert extended.by_talker == dict.fromkeys("0123", 100)
    assert not found.warnings
    assert "'extended' may hold above 4 kHz" in calls.identification("s").warnings[0]


def test_identification_says_what_it_lacks(client, http, noisy_pairs):
    assert http.get("/v1/studies/s/speakers").status_code == 404
    submit(client, noisy_pairs[:4])
    answer = http.get("/v1/studies/s/speakers")
    assert answer.status_code == 422
    assert "two or more different references" in answer.json()["detail"]
    assert http.get("/v1/studies/s/speakers?order=99").status_code == 422
