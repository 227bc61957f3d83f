import numpy as np
import pytest

from earbench.asr.comparison import compare
from earbench.asr.models import load_model
from earbench.asr.transcripts import read_transcript
from earbench.audio.resample import resample
from tests.asr.helpers import noisy, read, scored, text_of

both_models = pytest.mark.parametrize("model", ["hybrid", "gaussian"])


@both_models
@pytest.mark.parametrize(("delay", "gain"), [(0, 1), (80, 1), (12345, 1), (0, 0.01), (333, -3)])
def test_a_delayed_or_rescaled_copy_is_perfect(model, delay, gain, speech):
    copy = gain * np.pad(speech, (delay, 0))
    assert scored(speech, copy, phone_model=model).value == 100
    assert scored(speech, copy, "speaker_distance").value == pytest.approx(0, abs=1e-6)


@both_models
def test_noise_lowers_accuracy(model, speech):
    values = [scored(speech, noisy(speech, snr), phone_model=model).value for snr in (35, 10, -5)]
    assert values[0] > values[1] + 5 > values[2] + 10


@pytest.mark.parametrize("cepstra", ["mel", "lp"])
def test_noise_moves_the_voice(cepstra, speech):
    near, far = (
        scored(speech, noisy(speech, snr), "speaker_distance", speaker_cepstra=cepstra).value
        for snr in (40, 10)
    )
    assert 0 < near < far


def test_a_narrowband_pair_is_scored(speech):
    narrow = resample(speech, 16000, 8000)
    assert scored(narrow, narrow, rate=8000).value == 100
    assert scored(narrow, narrow, "speaker_distance", rate=8000).value == 0


def test_missing_speech_is_deleted_and_silence_keeps_its_counts(speech):
    whole = scored(speech, speech).details["n"]
    cut = scored(speech, speech[: len(speech) // 2]).details
    assert cut["n"] == whole
    assert cut["deletions"] > whole / 3
    silent = scored(speech, np.zeros_like(speech))
    assert (silent.value, silent.details["deletions"]) == (0, whole)


def test_evidence_adds_up_to_the_counts(speech):
    degraded = noisy(speech, 10)
    assert "alignment" not in scored(speech, degraded).details
    score = scored(speech, degraded, evidence=True)
    details = score.details
    kinds = [step["kind"] for step in details["alignment"]]
    for kind in ("hit", "deletion", "substitution", "insertion"):
        by_class = sum(counts[f"{kind}s"] for counts in details["classes"].values())
        assert kinds.count(kind) == details[f"{kind}s"] == by_class
    starts = [step["said"]["start_s"] for step in details["alignment"] if step["said"]]
    assert starts == sorted(starts)
    assert score.value == 100 * (details["hits"] - details["insertions"]) / details["n"]
    assert scored(speech, degraded, "phone_correct").value == 100 * details["hits"] / details["n"]


def test_the_version_names_the_model_and_the_cepstra(speech):
    assert "model=hybrid-" in scored(speech, speech).version
    assert "model=gaussian-" in scored(speech, speech, phone_model="gaussian").version
    assert "order=12" in scored(speech, speech, "speaker_distance", speaker_order=12).version
    assert scored(speech, speech, phone_model="absent").error.code == "unavailable"


def test_accuracy_against_text(speech, speech_files):
    def against(transcript):
        return scored(speech, speech, "phone_accuracy_text", transcript=transcript)

    text = text_of(speech_files[0])
    right = against(text)
    assert right.value > 60 > 30 > against(text_of(speech_files[3])).value
    assert against(text.upper()).value == right.value

    first, _, *rest = text.split()
    unknown = against(" ".join([first, "Zorblaxian", *rest]))
    assert unknown.details["unknown_words"] == ["zorblaxian"]
    assert "zorblaxian" in unknown.warnings[0]
    assert unknown.details["insertions"] <= right.details["insertions"]
    assert against("zorblax").error.code == against("?!").error.code == "no_words"
    assert against(None).error.code == "needs_transcript"


def test_a_moment_of_speech_has_no_voice(speech):
    moment = speech[8000:12000]
    assert scored(moment, moment, "speaker_distance").error.code == "too_short"


def test_only_a_transcript_is_compared_with_the_help_of_ngrams(speech_files):
    clean, text, model = (
        resample(*read(speech_files[0]), 16000),
        text_of(speech_files[0]),
        load_model(),
    )
    damaged = noisy(clean, 10)
    plain = (model.recognise(each, 16000, ngrams=False).phones for each in (clean, damaged))
    assert scored(clean, damaged).value == pytest.approx(compare(*plain).counts.accuracy)
    counts = read_transcript(text, model).compare(model.recognise(damaged, 16000).labels).counts
    found = scored(clean, damaged, "phone_accuracy_text", transcript=text)
    assert found.value == pytest.approx(counts.accuracy)
