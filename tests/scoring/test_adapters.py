"""Each adapted measure against its makers' own code, and what its record promises."""

import subprocess
import sys
from importlib.util import find_spec
from unittest.mock import MagicMock

import numpy as np
import pytest
from scipy.signal import correlate2d

import earbench
from benchmarks import makers
from earbench.audio.resample import resample
from earbench.scoring.catalogue import PANELS, catalogue, measure_names
from earbench.scoring.measures.learned import dnsmos
from earbench.scoring.measures.learned.convolution import Convolutions
from earbench.scoring.measures.lqo import pieces
from tests.audio.helpers import RATE, delayed, noise, noisy, sentences
from tests.scoring.helpers import needs, score_of, values

LEARNED = ["distill_mos", "dnsmos_ovrl", "dnsmos_sig", "dnsmos_bak", "dnsmos_p808", "plcmos"]


@pytest.mark.parametrize("original", makers.ORIGINALS, ids=lambda original: original.__name__)
def test_the_values_are_the_makers(speech, original):
    names = makers.ORIGINALS[original]
    needs(*names)
    if not (find_spec("librosa") and find_spec("audiotools")):
        pytest.skip("needs the makers' code: see benchmarks/makers.py")
    # DNSMOS doubles this to three windows, and the hole is digital silence.
    reference = 0.1 * resample(speech[: 3 * RATE + 77], RATE, 22_050)
    degraded = noisy(reference, 20)
    degraded[20_000:23_000] = 0
    ours = values(reference, degraded, names, 22_050, align=False)
    assert ours == pytest.approx(original(reference, degraded, 22_050), rel=2e-4)


def test_distill_mos_takes_the_makers_windows_of_a_longer_clip(speech):
    needs("distill_mos")
    longer = np.resize(speech, 8 * RATE)
    expected = makers.distill_mos(None, longer, RATE)
    assert values(longer, longer, ["distill_mos"]) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seconds", [9.01, 9.9, 10, 17, 33.5, 140])
def test_dnsmos_takes_the_makers_windows(seconds):
    script = pytest.importorskip("speechmos.dnsmos").DNSMOS
    spy = MagicMock(get_polyfit_val=lambda *raw: raw[:3], audio_melspec=lambda audio: [[0]])
    spy.onnx_sess.run.return_value = spy.p808_onnx_sess.run.return_value = [[[0, 0, 0]]]
    clock = np.arange(int(seconds * RATE)) / RATE
    script.__call__(spy, clock / 1000, RATE, False)
    calls = spy.onnx_sess.run.call_args_list
    starts = [round(1000 * call.args[1]["input_1"][0, 0]) for call in calls]
    assert dnsmos.window_starts(len(clock)) == starts


def test_dnsmos_says_what_it_does_not_hear(speech):
    needs("dnsmos_p808")
    longer = np.resize(speech, 34 * RATE)
    (warning,) = score_of("dnsmos_p808", longer, longer).warnings
    assert "does not hear 15 to 24 s" in warning
    assert score_of("dnsmos_p808", speech, speech).warnings == ()


@pytest.mark.parametrize("shape", [(4, 4), (8, 7), (36, 13)])
def test_winograds_convolution_is_the_plain_one(shape):
    random = np.random.default_rng(0)
    layers = [
        [random.standard_normal(size, np.float32) for size in ((outputs, inputs, 3, 3), outputs)]
        for inputs, outputs in ((1, 3), (3, 5), (5, 2))
    ]
    image = random.standard_normal(shape, np.float32)
    planes = [image]
    for kernels, biases in layers:
        planes = [
            np.maximum(bias + sum(map(correlate2d, planes, kernel, ["same"] * len(kernel))), 0)
            for kernel, bias in zip(kernels, biases, strict=True)
        ]
    assert Convolutions(layers)(image) == pytest.approx(np.dstack(planes), abs=2e-3)


@pytest.mark.parametrize(
    ("code", "damage"),
    [
        ("silent", lambda speech: 0 * speech),
        ("no_speech", lambda speech: 0.05 * noise(len(speech))),
        ("too_short", lambda speech: speech[: RATE // 2]),
    ],
)
def test_what_is_not_speech_gets_no_learned_score(speech, code, damage):
    needs(*LEARNED)
    scores = earbench.score(speech, damage(speech), RATE, LEARNED).scores
    assert {name: score.error.code for name, score in scores.items()} == dict.fromkeys(
        LEARNED, code
    )


def test_loading_the_models_prints_nothing_and_draws_no_random_numbers(speech_files):
    names = [*LEARNED, "speaker_similarity", "zimtohrli"]
    needs(*names)
    script = """
import sys, earbench, numpy, torch
torch.manual_seed(0), numpy.random.seed(0)
scores = earbench.score(sys.argv[1], sys.argv[1], measures=sys.argv[2:]).scores
assert all(score.value for score in scores.values())
drawn = torch.rand(1), numpy.random.rand()
torch.manual_seed(0), numpy.random.seed(0)
assert drawn == (torch.rand(1), numpy.random.rand())
"""
    command = [sys.executable, "-c", script, speech_files[0], *names]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "", "")


def test_a_long_pair_is_scored_in_pieces_and_a_lost_one_counts(speech_files, monkeypatch):
    needs("zimtohrli")
    monkeypatch.setattr(pieces, "LONGEST_WHOLE_S", 10)
    reference = np.concatenate(sentences(speech_files))[: 18 * RATE]
    whole = score_of("zimtohrli", reference, delayed(reference, RATE))
    cut = score_of("zimtohrli", reference, reference[: 5 * RATE])
    assert (whole.value, whole.details["pieces"]) == (pytest.approx(5, abs=0.01), 2)
    assert cut.details["lowest_piece"] == 1


def test_zimtohrli_ignores_a_delay_and_hears_a_missing_end(speech_files):
    needs("zimtohrli")
    reference = sentences(speech_files[:1])[0][: 3 * RATE]
    late, cut = delayed(reference, RATE // 2), reference[: 3 * RATE // 2]
    muted = np.pad(cut, (0, len(reference) - len(cut)))
    late, cut, muted = (score_of("zimtohrli", reference, each).value for each in (late, cut, muted))
    assert late == pytest.approx(5, abs=0.01)
    assert cut == pytest.approx(muted, abs=0.01)
    assert cut < 4.5


def test_the_same_talker_is_more_similar_than_another(speech_files):
    needs("speaker_similarity")
    cori, same, john = sentences(speech_files[:3])
    others = (cori, same, john, 1e-3 * np.sin(np.arange(RATE)))
    similarities = [score_of("speaker_similarity", cori, other).value for other in others]
    assert similarities[0] == pytest.approx(1)
    assert similarities == sorted(similarities, reverse=True)


def test_the_distances_of_a_copy_at_half_the_level():
    loud = 0.1 * noise(RATE)
    assert values(loud, loud, ["mel_distance", "stft_distance"]) == {
        "mel_distance": 0,
        "stft_distance": 0,
    }
    assert score_of("mel_distance", loud, loud / 2).value == pytest.approx(7 * np.log10(2))


@pytest.mark.parametrize("panel", PANELS)
def test_a_panel_stands_for_measures_that_exist(panel):
    assert measure_names(f"lsd, {panel},stoi") == ["lsd", *PANELS[panel]]
    assert set(PANELS[panel]) <= set(catalogue())
