import numpy as np
import pytest
import soundfile
import soxr

from earbench.asr.detection import STEP_S, speech_chances, speech_steps
from tests.audio.helpers import RATE, bursts, low_passed, noise, noisy, vocoded

TIME = np.arange(8 * RATE) / RATE


def speaking(samples):
    return speech_steps(speech_chances(samples.astype(np.float32)))


@pytest.mark.parametrize(
    "damage",
    [np.copy, np.sign, vocoded, lambda x: x / 300, lambda x: noisy(low_passed(x, 3400), 0)],
)
def test_damaged_speech_is_speech(speech, damage):
    assert speaking(damage(speech)).mean() > 0.5


@pytest.mark.parametrize(
    "sound",
    [
        0 * TIME,
        noise(len(TIME)),
        np.cumsum(noise(len(TIME))),
        noise(len(TIME)) * (1 + np.sin(2 * np.pi * 4 * TIME)),
        bursts(16, 0.25, 0.25),
        np.sign(np.sin(2 * np.pi * 50 * TIME)),
        (np.sin(2 * np.pi * 440 * TIME) + np.sin(2 * np.pi * 480 * TIME)) * (TIME % 3 < 1),
        np.sin(2 * np.pi * 200 * TIME**2),
    ],
    ids=["silence", "white", "brown", "modulated", "bursts", "hum", "ringing", "sweep"],
)
def test_other_sounds_are_not(sound):
    assert not speaking(sound).any()


def test_one_sentence_is_found_in_a_minute_of_noise(speech):
    recording = 0.01 * noise(60 * RATE)
    recording[40 * RATE :][: len(speech)] += speech
    times = np.flatnonzero(speaking(recording)) * STEP_S
    assert [times[0], times[-1]] == pytest.approx([40, 40 + len(speech) / RATE], abs=0.5)


def test_recorded_noise_alone_and_with_speech(data_dir, speech):
    for file in sorted((data_dir / "material/noise").glob("*.ogg")):
        samples, rate = soundfile.read(file, frames=400_000, always_2d=True)
        sound = soxr.resample(samples[:, 0], rate, RATE)
        assert not speaking(sound).any(), file.name
        assert speaking(speech / speech.std() + sound[: len(speech)] / sound.std()).any(), file.name
