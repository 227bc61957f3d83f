"""Generated damage, on talkers that the fit never heard."""

import shutil

import numpy as np
import pytest
import soundfile
import soxr

import earbench
from earbench.scoring.measures.quality.opinion import SUB_SCORES
from tests.scoring.quality.helpers import RATE, after, scored

LADDERS = {
    "noise": ["noise:40", "noise:25", "noise:15", "noise:0"],
    "mnru": ["mnru:40", "mnru:30", "mnru:20", "mnru:5"],
    "bandwidth": ["lowpass:6000", "lowpass:4000", "lowpass:2000", "lowpass:1000"],
    "loss": ["loss:1", "loss:5", "loss:15", "loss:40"],
    "clipping": ["clip:-14", "clip:-20", "clip:-28", "clip:-40"],
    "echo": [f"echo:150:{loss_db}" for loss_db in (35, 22, 12, 3)],
    "talker": [f"talker:{snr}:'{{other}}'" for snr in (40, 25, 12, 0)],
    "room": [f"room:{rt60}:drr={drr}" for rt60, drr in ((0.2, 15), (0.4, 8), (0.8, 2), (2, -5))],
    "bit rate": ["opus:32", "opus:12", "opus:8", "opus:5"],
}


def check_ladders(files, other):
    """Every talker's score falls down each ladder, and no mild case is under a severe one."""
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    for file in files:
        speech = soxr.resample(*soundfile.read(file), RATE)[: 6 * RATE]
        scores = np.array(
            [
                [after(chain.format(other=other), speech).value for chain in ladder]
                for ladder in LADDERS.values()
            ]
        )
        named = dict(zip(LADDERS, scores.round(2).tolist(), strict=True))
        assert (np.diff(scores) < 0).all(), (file.name, named)
        assert scores[:, 0].min() > scores[:, -1].max(), (file.name, named)


def test_severity_on_synthetic_talkers(speech_files):
    check_ladders(speech_files[2::3], other=speech_files[0])


def test_severity_on_real_talkers(data_dir):
    talkers = sorted(folder for folder in (data_dir / "speech/dev").iterdir() if folder.is_dir())
    other = min((data_dir / "speech/train").rglob("*.flac"))
    check_ladders([min(folder.rglob("*.flac")) for folder in talkers], other)


@pytest.mark.parametrize(
    ("chain", "culprit"),
    [
        ("noise:20", "noisiness"),
        ("mnru:20", "noisiness"),
        ("echo:200:15", "noisiness"),
        ("telephone", "colouration"),
        ("loss:10", "discontinuity"),
    ],
)
def test_the_lowest_sub_score_names_the_fault(speech, chain, culprit):
    score = after(chain, speech)
    assert min(SUB_SCORES, key=score.details.get) == culprit
    assert score.value <= score.details[culprit] + 1e-3


def test_a_severe_fault_hides_a_mild_one(speech):
    alone = 4.8 - after("noise:40", speech).value
    on_top = after("loss:20", speech).value - after("loss:20,noise:40", speech).value
    assert abs(on_top) < alone / 3


def test_losing_more_of_the_end_is_always_worse(speech):
    values = [scored(speech, speech[: int(kept * len(speech))]).value for kept in (0.8, 0.5, 0.2)]
    assert 3.5 > values[0] > values[1] > values[2]


def test_silence_gets_the_minimum_and_is_one_dropout(speech):
    score = scored(speech, np.zeros_like(speech))
    [event] = score.details["events"]
    assert (score.value, event["kind"], event["start_s"]) == (1, "dropout", 0)


@pytest.mark.parametrize("noise", ["noise:0:pink", "noise:10:pink", "noise:5:speech"])
def test_taking_noise_away_is_a_gain(speech, noise):
    assert after(f"{noise},mmse", speech).value > after(noise, speech).value + 0.1


def test_sound_with_none_of_the_speech_in_it_is_near_the_minimum(speech):
    noise = 0.05 * np.random.default_rng(0).standard_normal(len(speech))
    too_late = np.pad(speech, (len(speech), 0))
    assert scored(speech, noise).value < 1.3
    assert scored(speech, speech[::-1]).value < 1.3
    assert scored(speech, too_late, align=False).value < 1.3


def test_the_shortest_pair_gets_a_score(speech):
    start = np.abs(speech).argmax()
    piece = speech[start : start + RATE // 10]
    assert scored(piece, piece).value > 4.7


def test_a_reference_whose_only_sound_misses_every_frame_is_a_failure(speech):
    reference = np.zeros(RATE)
    reference[-50:] = np.resize([0.5, -0.5], 50)
    score = earbench.score(reference, speech, RATE, ["quality"]).scores["quality"]
    assert score.value is None
    assert score.error.code == "not_applicable"
