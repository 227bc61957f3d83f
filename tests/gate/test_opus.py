"""The default gate on real speech through libopus, with faults that codec teams ship."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pytest
import soundfile

import earbench
from earbench.gate.policy import Policy
from earbench.gate.verdict import creep
from tests.gate.helpers import Scored, judge, study
from tests.gate.opus import LIBRARY, opus

pytestmark = pytest.mark.skipif(not LIBRARY, reason="needs libopus")
FAULT_S = 2.0


@dataclass
class Codec:
    references: list
    rate: int
    kbps: float

    def run(self, scale=1, **settings):
        return [opus(each, self.rate, scale * self.kbps, **settings) for each in self.references]

    def scored(self, number, output, kbps):
        reference, name = self.references[number], f"m{number}"
        result = earbench.score(reference, output, self.rate, ["quality"])
        tags, diagnostics = {"bitrate": f"{kbps:.2f}"}, dict(result.diagnostics)
        return Scored(name, name, result.scores, tags=tags, diagnostics=diagnostics)

    def build(self, coded, change=lambda output: output):
        return [
            self.scored(n, as_16_bits(change(out)), kbps) for n, (out, kbps) in enumerate(coded)
        ]

    @cached_property
    def coded(self):
        return self.run()

    @cached_property
    def baseline(self):
        return self.build(self.coded)

    def judge(self, candidate):
        return judge(self.baseline, candidate)


def as_16_bits(samples):
    return np.round(samples * 2**15) / 2**15


def read(files, seconds):
    recordings = (soundfile.read(file, dtype="float32") for file in files)
    return [0.5 * samples[: seconds * rate] for samples, rate in recordings]


@pytest.fixture(scope="module")
def wideband(data_dir):
    files = sorted((data_dir / "speech" / "train-more-talkers").rglob("*.flac"))
    return Codec(read(files[:20], 3), 16000, 24)


@pytest.fixture(scope="module")
def fullband(data_dir):
    files = sorted((data_dir / "rated" / "noise-p835" / "fb").glob("c0_*.flac"))
    return Codec(read(files, 4), 48000, 32)


@pytest.fixture(scope="module")
def stereo(fullband):
    """One talker towards the left, and another towards the right."""
    talkers = [each[:190_000] for each in fullband.references]
    pairs = zip(talkers[:3], talkers[3:], strict=True)
    return Codec([np.column_stack([a + b / 8, a / 3 + b / 2]) for a, b in pairs], 48000, 64)


@pytest.fixture(params=["wideband", "fullband", "stereo"])
def codec(request):
    return request.getfixturevalue(request.param)


def noise_like(samples, level):
    return np.random.default_rng(0).normal(0, level, samples.shape)


def planted(fault, output, rate):
    """The output with this fault, and the time of the fault on the reference's clock."""
    output = output.copy()
    at = round(FAULT_S * rate)
    if fault == "click":
        output[at : at + rate // 2000] = 0.9
    elif fault == "burst":
        output[at : at + rate // 50] += noise_like(output[: rate // 50], 0.2)
    elif fault == "dropout":
        at = np.abs(output).reshape(len(output), -1).sum(axis=1).argmax() - rate // 50
        output[at : at + round(0.06 * rate)] = 0
    else:
        at = 0
        output[: rate // 500] = 0.5
    return output, at / rate


@pytest.mark.parametrize("fault", ["click", "burst", "dropout", "pop"])
def test_a_fault_in_one_file_fails_and_its_time_is_given(codec, fault):
    output, kbps = codec.coded[1]
    output, at_s = planted(fault, output, codec.rate)
    candidate = [*codec.baseline]
    candidate[1] = codec.scored(1, output, kbps)
    found = codec.judge(candidate)
    [worst] = found.worst
    assert (found.verdict, worst.item) == ("regression", "m1")
    assert worst.events[0].start_s == pytest.approx(at_s, abs=0.05)
    assert f" at {worst.events[0].start_s:z.2f} s" in found.summary


def delayed(ms):
    return lambda output, rate: np.concatenate([0 * output[: ms * rate // 1000], output])


@pytest.mark.parametrize(
    ("change", "fact"),
    [(delayed(20), "delay"), (delayed(200), "delay"), (lambda output, _: -output, "inverted")],
)
def test_delay_and_polarity_must_be_kept(codec, change, fact):
    candidate = codec.build(codec.coded[:3], lambda output: change(output, codec.rate))
    found = judge(codec.baseline[:3], candidate)
    assert [each.measure for each in found.changes if each.rule] == [fact]


@pytest.mark.parametrize(
    "change",
    [lambda output: output[:, ::-1], lambda output: np.tile(output.mean(1, keepdims=True), 2)],
    ids=["swapped", "collapsed"],
)
def test_the_stereo_image_must_be_kept(stereo, change):
    found = stereo.judge(stereo.build(stereo.coded, change))
    assert "balance_error" in found.summary
    assert found.verdict == "regression"


@pytest.mark.parametrize(
    ("settings", "opening"),
    [
        ({"scale": 1.25}, "Regression. bitrate"),
        ({"dtx": True}, "background_gaps"),
        ({"complexity": 5}, "Pass."),
    ],
)
def test_the_encoders_settings(codec, settings, opening):
    assert opening in codec.judge(codec.build(codec.run(**settings))).summary


def test_half_the_rate_fails_by_quality(wideband):
    found = wideband.judge(wideband.build(wideband.run(scale=0.5, complexity=5)))
    assert (found.changes[0].measure, found.changes[0].verdict) == ("quality", "regression")


def test_a_rerun_float_output_and_dither_pass(codec):
    baseline, coded = codec.baseline[:6], codec.coded[:6]
    floats = [codec.scored(number, *each) for number, each in enumerate(coded)]
    dithered = codec.build(coded, lambda output: output + noise_like(output, 2**-15))
    for candidate in (baseline, floats, dithered):
        assert judge(baseline, candidate).verdict == "pass"


def test_noise_that_rises_by_a_quarter_of_a_decibel_a_commit_is_caught(wideband):
    def commit(number):
        level = 10 ** ((number / 4 - 60) / 20)
        return wideband.build(wideband.coded[:6], lambda output: output + noise_like(output, level))

    first, eleventh, twelfth = map(commit, (0, 11, 12))
    assert judge(eleventh, twelfth).verdict == "pass"
    assert [each.code for each in creep(study(twelfth), study(first), Policy())] == ["creep"]


def test_chance_alone_seldom_keeps_a_study_from_passing(wideband):
    """Each file goes through six patterns of 3% packet loss, and a comparison draws two of them."""
    patterns = [
        wideband.build(
            [
                opus(each, 16000, 24, complexity=1, loss=0.03, seed=(pattern, number))
                for number, each in enumerate(wideband.references)
            ]
        )
        for pattern in range(6)
    ]
    verdicts = Counter()
    for seed in range(200):
        random = np.random.default_rng(seed)
        draws = [random.permutation(len(patterns)) for _ in wideband.references]
        old, new = ([patterns[draw[side]][n] for n, draw in enumerate(draws)] for side in (0, 1))
        verdicts[judge(old, new).verdict] += 1
    print(verdicts)
    assert verdicts["pass"] >= 196
