"""The default gate on real speech through the real Opus codec. `pytest -s` prints the counts."""

import shutil
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import soundfile

import earbench
from earbench.conditions import Chain, Signal
from tests.gate.helpers import Scored, change_in, codes

pytestmark = [
    pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg"),
    pytest.mark.parametrize("backend", ["sqlite"], scope="session"),
]
MEASURES = ["pesq_wb", "lsd", "phone_accuracy"]


def read(files, seconds):
    pytest.importorskip("pesq")
    recordings = (soundfile.read(file, dtype="float32") for file in files)
    return [Signal(samples[: seconds * rate], rate) for samples, rate in recordings]


@pytest.fixture(scope="module")
def talkers(data_dir):
    """Three seconds of each of 100 LibriSpeech talkers."""
    return read(sorted((data_dir / "speech" / "train-more-talkers").rglob("*.flac"))[:100], 3)


def through(chain, signals, seed=0):
    seeds = range(seed * len(signals), (seed + 1) * len(signals))
    return Chain.parse(chain).apply_all(signals, seeds)


def scored(references, outputs):
    found = []
    for number, (reference, output) in enumerate(zip(references, outputs, strict=True)):
        result = earbench.score(
            reference.samples, output.samples, sample_rate=reference.rate, measures=MEASURES
        )
        diagnostics = dict(result.diagnostics)
        found.append(Scored(str(number), str(number), result.scores, diagnostics=diagnostics))
    return found


@pytest.fixture(scope="module")
def at_24(talkers):
    return scored(talkers, through("opus:24", talkers))


def test_half_the_rate_fails_while_a_rerun_and_an_improvement_pass(studies, talkers, at_24):
    few = talkers[:20]
    at_12, again = (scored(few, through(chain, few)) for chain in ("opus:12", "opus:24"))
    worse, better = studies.judge(at_24[:20], at_12), studies.judge(at_12, at_24[:20])
    print(worse.summary)
    assert change_in(worse, "pesq_wb").verdict == worse.verdict == "regression"
    assert studies.judge(at_24[:20], again).verdict == "pass"
    assert (better.verdict, change_in(better, "pesq_wb").verdict) == ("pass", "improved")


def test_one_silent_missing_or_broken_file_in_100_does_not_pass(studies, talkers, at_24):
    last = talkers[-1]

    def ending_in(samples):
        [item] = scored([last], [Signal(samples, last.rate)])
        return [*at_24[:99], replace(item, name="99", reference="99")]

    assert studies.judge(at_24, ending_in(0 * last.samples)).verdict == "regression"
    assert codes(studies.judge(at_24, at_24[:99])) == ["missing"]
    for chain in ("opus:24:loss=20", "opus:24,noise:15", "opus:24,gain:-20"):
        [broken] = through(chain, [last])
        assert studies.judge(at_24, ending_in(broken.samples)).verdict == "regression"


def test_fullband_output_low_passed_at_8_khz_fails_though_pesq_is_deaf_to_it(studies, data_dir):
    references = read(sorted((data_dir / "rated" / "noise-p835" / "fb").glob("c0_*.flac")), 4)
    whole = through("opus:32", references)
    found = studies.judge(
        scored(references, whole), scored(references, through("lowpass:8000", whole))
    )
    print(found.summary)
    assert change_in(found, "bandwidth").verdict == found.verdict == "regression"
    assert abs(change_in(found, "pesq_wb").change) < 0.05


def test_chance_alone_seldom_keeps_a_study_from_passing(studies, talkers):
    """Each file goes through six patterns of packet loss, and a comparison draws two of them."""
    few = talkers[:20]
    patterns = [scored(few, through("opus:24:loss=3", few, seed)) for seed in range(6)]
    verdicts = Counter()
    for seed in range(200):
        random = np.random.default_rng(seed)
        draws = [random.permutation(len(patterns)) for _ in few]
        old, new = ([patterns[draw[side]][n] for n, draw in enumerate(draws)] for side in (0, 1))
        verdicts[studies.judge(old, new).verdict] += 1
    print(verdicts)
    assert verdicts["pass"] >= 190
