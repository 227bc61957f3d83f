from collections import defaultdict
from functools import reduce
from operator import add

import numpy as np
import pytest

from earbench.asr.enrolment import enrolling_utterances
from earbench.asr.librispeech import entries
from earbench.asr.speakers import Voice, identify, sphericity, voice_of
from tests.asr.helpers import read

both_kinds = pytest.mark.parametrize("kind", ["mel", "lp"])


def test_sphericity_is_the_log_of_the_arithmetic_over_the_harmonic_mean_of_the_eigenvalues():
    one, other = (Voice(np.cov(np.random.default_rng(s).normal(size=(6, 30))), 99) for s in (0, 1))
    eigenvalues = np.linalg.eigvals(one.scatter @ np.linalg.inv(other.scatter)).real
    expected = np.log(eigenvalues.mean() * (1 / eigenvalues).mean())
    assert sphericity(one, other) == sphericity(other, one) == pytest.approx(expected)
    assert sphericity(one, Voice(7 * one.scatter, 99)) == 0


@both_kinds
def test_a_voice_has_the_chosen_order_and_ignores_gain(kind, speech):
    voice = voice_of(speech, 16000, kind, 12)
    assert voice.scatter.shape == (12, 12)
    assert sphericity(voice, voice_of(speech * np.float32(-0.01), 16000, kind, 12)) < 1e-6


@both_kinds
def test_silence_and_a_moment_of_speech_are_nobody(kind, speech):
    enrolled = {"a": voice_of(speech, 16000, kind)}
    for samples in (np.zeros(16000, np.float32), speech[8000:11000], speech[:10]):
        assert identify(voice_of(samples, 16000, kind), enrolled) is None


@both_kinds
def test_half_the_frame_length_gives_twice_the_frames(kind, speech):
    short, usual, long = (voice_of(speech, 16000, kind, frame_ms=ms).frames for ms in (15, 30, 60))
    assert (short / usual, usual / long) == pytest.approx((2, 2), abs=0.3)


def test_the_longest_recordings_enrol_unless_told_otherwise():
    seconds = {**dict.fromkeys("abcde", 2.0), "z": 60.0}
    assert enrolling_utterances(seconds, 60) == ["z"]
    assert enrolling_utterances(seconds | {"z": 45.0}, 60) == ["z"]
    assert enrolling_utterances(seconds, 60, {"b": True, "z": False}) == ["b"]
    assert enrolling_utterances(seconds, 3, {"z": False}) == ["a", "b"]


def test_enrolment_stops_at_the_wanted_length_and_leaves_tests():
    seconds = dict.fromkeys("hgfedcba", 10.0)
    assert enrolling_utterances(seconds, 25) == ["a", "b", "c"]
    assert len(enrolling_utterances(seconds, 600)) == 6
    assert enrolling_utterances({"a": 5.0}, 60) == []


@both_kinds
def test_25_talkers_are_identified_from_a_minute_each(kind, data_dir):
    voices, seconds = {}, defaultdict(dict)
    for entry in (*entries(data_dir / "speech/train"), *entries(data_dir / "speech/dev")):
        if len(seconds[entry.talker]) < 10:
            samples, rate = read(entry.audio)
            voices[entry.audio.stem] = voice_of(samples, rate, kind)
            seconds[entry.talker][entry.audio.stem] = len(samples) / rate
    enrolled = {
        talker: reduce(add, map(voices.pop, enrolling_utterances(lengths, 60)))
        for talker, lengths in seconds.items()
    }
    right = [identify(voice, enrolled) == name.split("-")[0] for name, voice in voices.items()]
    assert len(enrolled) == 25
    assert np.mean(right) >= 0.9
