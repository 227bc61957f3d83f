"""The network, and how it is taught."""

from dataclasses import replace

import numpy as np
import pytest
import soxr

from earbench.conditions import Signal, degrade
from earbench.scoring.measures.quality.naturalness import INPUTS, NETWORK_FILE, ratings
from earbench.scoring.measures.quality.texture import ZONE_BINS, texture_of
from scripts.quality_training import corpus
from scripts.quality_training.resynthesis import Resynthesis
from tests.conditions.helpers import needs_ffmpeg
from tests.scoring.quality.helpers import RATE, scored


def unnaturalness(reference, degraded, **options):
    return scored(reference, degraded, **options).details["indicators"]["unnaturalness"]


def test_a_voice_that_only_differs_is_natural_and_a_hoarse_one_is_not(speech):
    higher = soxr.resample(speech, RATE * 1.04, RATE)
    hoarse = Resynthesis(fault="hoarse", strength=0.9).apply(
        Signal(speech.astype(np.float32), RATE), np.random.default_rng(0)
    )
    assert unnaturalness(speech, np.resize(higher, len(speech)), align=False) < 0.4
    assert unnaturalness(speech, hoarse.samples) > 1


def test_a_fixed_filter_is_not_charged_again(speech):
    assert unnaturalness(speech, degrade(speech, RATE, "lowpass:3500")) < 0.2


@pytest.mark.parametrize("chain", ["mnru:25", "noise:10:pink,mmse", "loss:5", "lowpass:3000"])
def test_rounding_to_16_bits_with_dither_does_not_move_a_score(speech, chain):
    reference = degrade(speech, RATE, "level:-26")
    floats = degrade(reference, RATE, chain)
    dither = np.random.default_rng(0).triangular(-1, 0, 1, len(floats))
    rounded = np.round(floats * 32768 + dither) / 32768
    assert scored(reference, rounded).value == pytest.approx(
        scored(reference, floats).value, abs=0.02
    )


def test_texture_tells_pulses_from_noise_at_any_level():
    def traits(samples):
        rows = np.lib.stride_tricks.sliding_window_view(samples, 512)[::160] * np.hanning(512)
        spectra = np.fft.rfft(rows)[:, : 4 * ZONE_BINS].astype(np.complex64)
        return texture_of(spectra).mean(axis=(0, 1))

    pulses, noise = np.arange(RATE) % 128 == 0, np.random.default_rng(0).standard_normal(RATE)
    assert (traits(pulses) > traits(noise)).all()
    assert traits(noise / 1000) == pytest.approx(traits(noise), abs=1e-4)


def test_the_network_is_small():
    assert NETWORK_FILE.stat().st_size < 3e6


def test_the_exported_network_rates_as_the_student_does():
    torch = pytest.importorskip("torch")
    from scripts.quality_training.student import Student

    torch.manual_seed(0)
    student, pieces = Student(torch.rand(INPUTS), 1 + torch.rand(INPUTS)), torch.rand(3, 30, INPUTS)
    expected = student(pieces)[:, 0].detach().numpy()
    assert ratings(student.exported(), pieces.numpy()) == pytest.approx(expected, abs=1e-5)


@needs_ffmpeg
def test_a_corpus_resumes_and_teaching_is_seeded(data_dir, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    pytest.importorskip("xls_r_sqa")
    from scripts.quality_training.student import examples_of, train

    monkeypatch.setattr(corpus, "REFERENCES", 2)
    monkeypatch.setattr(corpus, "SHARD_CLIPS", 2)
    made = corpus.open_corpus([data_dir / "speech/train"], data_dir / "material", tmp_path, seed=0)
    # The first shard would download a neural codec.
    shard = made.shard(1)
    written = {path: path.stat().st_mtime_ns for path in tmp_path.iterdir()}
    assert np.array_equal(made.shard(1)["opinions"], shard["opinions"])
    assert {path: path.stat().st_mtime_ns for path in tmp_path.iterdir()} == written

    examples = replace(examples_of(made.references, 16 * [shard]), held_out=np.zeros(32, bool))
    first, second = (train(examples, seed=0, epochs=20).exported() for _ in range(2))
    assert all(np.array_equal(first[name], second[name]) for name in first)
    rated = ratings(first, examples.inputs[:4].numpy())
    assert np.corrcoef(rated, examples.targets[:4, 0])[0, 1] > 0.8
