import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile

from earbench.conditions import degrade
from earbench.conditions.catalogue import STEPS


@pytest.fixture
def source(speech, tmp_path):
    soundfile.write(tmp_path / "in.wav", speech, 16000, "FLOAT")
    return tmp_path / "in.wav"


@pytest.fixture
def plan(speech, tmp_path):
    (tmp_path / "speech").mkdir()
    soundfile.write(tmp_path / "speech" / "ann-1.wav", speech[:32000], 16000)
    (tmp_path / "anchors.toml").write_text(
        'speech = "speech"\nmeasures = ["snr"]\n'
        '[[condition]]\nchain = "noise:{snr}"\nsweep = { snr = [10, 30] }\n'
    )
    return tmp_path / "anchors.toml"


def test_degrade_writes_what_the_python_call_gives(cli, speech, source, tmp_path):
    chain = "level:-26,mnru:20"
    assert cli("degrade", source, tmp_path / "out.flac", "--chain", chain, "--seed", 7).code == 0
    written, rate = soundfile.read(tmp_path / "out.flac")
    assert rate == 16000
    assert np.allclose(written, degrade(speech, rate, chain, seed=7), atol=2**-16)


def test_degrade_gives_a_folder_the_files_that_an_experiment_would(cli, plan, monkeypatch):
    monkeypatch.chdir(plan.parent)
    shutil.copytree("speech", "more")
    shutil.move("more", "speech")
    assert cli("degrade", "speech", "out", "--chain", "noise:10").code == 0
    assert cli("experiment", plan, "--no-submit").code == 0
    first, second = (Path("out", name).read_bytes() for name in ("ann-1.wav", "more/ann-1.wav"))
    assert first != second
    assert first == next(Path("anchors").glob("01-*/ann-1.wav")).read_bytes()
    for target in ("speech", "speech/new"):
        assert "overlaps" in cli("degrade", "speech", target, "--chain", "noise:10").err


def test_sources_that_differ_only_in_case_are_not_written_over_each_other(cli, plan):
    speech = plan.parent / "speech"
    shutil.copy(speech / "ann-1.wav", speech / "ANN-1.flac")
    ran = cli("degrade", speech, plan.parent / "out", "--chain", "noise:10")
    assert "are one file on Windows and macOS" in ran.err


def test_sample_data_writes_over_nothing(cli, plan):
    assert "already exists" in cli("sample-data", plan.parent).err
    assert not (plan.parent / "tables").exists()


def test_degrade_reads_and_writes_headerless_pcm(cli, tmp_path):
    samples = np.arange(-4000, 4000, 2)
    samples.astype(">i2").tofile(tmp_path / "in.src")
    files = (tmp_path / "in.src", tmp_path / "out.pcm")
    layout = ("--raw-rate", 8000, "--raw-byte-order", "big")
    assert cli("degrade", *files, "--chain", "gain:0", *layout).code == 0
    assert np.array_equal(np.fromfile(tmp_path / "out.pcm", "<i2"), samples)


def test_degrade_never_clips_unasked(cli, source, tmp_path):
    assert cli("degrade", source, tmp_path / "out.wav", "--chain", "gain:20").code == 0
    assert np.abs(soundfile.read(tmp_path / "out.wav")[0]).max() > 4
    refused = cli("degrade", source, tmp_path / "out.flac", "--chain", "gain:20")
    assert refused.code == 2
    assert "would clip" in refused.err


@pytest.mark.parametrize(("target", "message"), [("in.wav", "is the input"), ("x.mp3", "must end")])
def test_degrade_refuses_a_harmful_target(cli, source, tmp_path, target, message):
    before = source.read_bytes()
    refused = cli("degrade", source, tmp_path / target, "--chain", "noise:5")
    assert refused.code == 2
    assert message in refused.err
    assert source.read_bytes() == before


def test_steps_lists_every_step(cli):
    listed = cli("steps").out
    assert all(f"\n  {name}" in listed for name in STEPS)
    assert "mnru:Q[:band=BAND]" in listed


def test_an_experiment_becomes_a_scored_study(cli, client, plan, tmp_path):
    done = cli("experiment", plan, "--out", tmp_path / "out")
    assert done.code == 0, done.err
    noisy, quiet = sorted(client.items("anchors"), key=lambda item: item.condition)
    assert (noisy.tags["chain"], noisy.tags["snr"], noisy.tags["talker"]) == (
        "noise:10",
        "10",
        "ann",
    )
    assert quiet.scores["snr"].value - noisy.scores["snr"].value == pytest.approx(20, abs=0.5)


def test_a_plan_names_the_phoneme_model(cli, client, plan, tmp_path):
    plan.write_text(f'phone_model = "gaussian"\n{plan.read_text()}')
    cli("experiment", plan, "--out", tmp_path / "out", "--measures", "phone_accuracy")
    assert all("gaussian" in i.scores["phone_accuracy"].version for i in client.items("anchors"))


def test_a_misspelt_measure_stops_an_experiment_before_any_file(cli, plan, tmp_path):
    refused = cli("experiment", plan, "--out", tmp_path / "out", "--measures", "pesq_wd")
    assert "Did you mean" in refused.err
    assert not (tmp_path / "out").exists()


def test_trained_extenders_are_found_by_the_step(cli, speech_files, source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "mutual information" in cli("train-extenders", speech_files[0].parent).out
    assert cli("degrade", source, "out.wav", "--chain", "resample:8000,extend:phonetic").code == 0
    assert soundfile.info("out.wav").samplerate == 16000
