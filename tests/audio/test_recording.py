import numpy as np
import pytest

from earbench.audio.decode import Limits, read_recording
from earbench.audio.recording import recording_from_array
from earbench.errors import InputError, LimitError
from tests.audio.helpers import RATE, encoded


def file_of(*channels, rate=RATE):
    return encoded(np.stack(channels, axis=1), rate, subtype="FLOAT")


def test_identical_channels_are_mono(speech):
    recording = read_recording(file_of(speech, speech, speech))
    assert np.array_equal(recording.audio, speech)
    assert (len(recording.channels), recording.source_channels) == (1, 3)
    assert recording.warnings == ()


def test_differing_channels_are_kept_mixed_or_chosen(speech):
    stereo = file_of(0 * speech, speech)
    kept, mixed, right = (read_recording(stereo, channel=each) for each in (None, "mix", 1))
    assert np.array_equal(kept.audio, [0 * speech, speech])
    assert [channel.silent for channel in kept.channels] == [True, False]
    assert np.array_equal(mixed.audio, speech / 2)
    assert "mixed to mono" in mixed.warnings[0]
    assert np.array_equal(right.audio, speech)
    assert right.warnings == ()
    with pytest.raises(InputError, match="channels 0 to 1"):
        read_recording(stereo, channel=2)


def test_channels_that_differ_only_midway_are_kept_whole(speech):
    left = np.resize(speech, 30 * RATE)
    right = left.copy()
    right[12 * RATE] = 0.9
    assert np.array_equal(read_recording(file_of(left, right)).audio, [left, right])


def test_channels_that_cancel_are_not_silent(speech):
    assert not recording_from_array([speech, -speech], RATE).silent


def test_the_limit_on_length_counts_the_channels_that_are_held(speech):
    second = speech[:48_000]
    limits = Limits(max_seconds=1)
    four = file_of(second, -second, second, second, rate=48_000)
    with pytest.raises(LimitError, match=r"0\.5 s for 4 channels"):
        read_recording(four, limits=limits)
    assert read_recording(four, limits=limits, channel=1).is_mono
    assert read_recording(file_of(*[second] * 4, rate=48_000), limits=limits).is_mono
