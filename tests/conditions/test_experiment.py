import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

from earbench.asr.sources import find_speech
from earbench.conditions import degrade
from earbench.conditions.experiment import Experiment
from earbench.conditions.extension.model import save_estimators
from earbench.conditions.extension.training import read_examples, train
from earbench.errors import InputError, LimitError
from earbench.tables import read_manifest
from tests.conditions.helpers import RATE, needs_ffmpeg, white

EXAMPLES = Path(__file__).parents[2] / "examples"
PLAN = """
speech = "speech"
prepare = "level:-30"

[[condition]]
name = "={colour} / {snr}"
chain = "noise:{snr}:{colour}"
sweep = { snr = [-5, 5], colour = ["white", "pink"] }
tags = { family = "noise" }

[[condition]]
chain = "g711"
"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "speech").mkdir()
    for name in ("ann-1", "bo_2.take"):
        soundfile.write(tmp_path / "speech" / f"{name}.flac", white(0.5), RATE)
    (tmp_path / "speech" / "ann-1.txt").write_text('Say "yes", please.\n')

    def load(text=PLAN):
        (tmp_path / "plan.toml").write_text(text, encoding="utf-8-sig")
        return Experiment.load(tmp_path / "plan.toml", reserved={"mos"})

    return load


def test_every_file_meets_every_condition_and_keeps_its_tags(load, tmp_path):
    rows = read_manifest(load().write(tmp_path / "out", jobs=2))
    assert len({row.degraded for row in rows}) == len(rows) == 10
    first = rows[0]
    assert (first.item, first.condition) == ("=white / -5/ann-1", "=white / -5")
    assert first.transcript == 'Say "yes", please.'
    assert first.tags == {
        "talker": "ann",
        "chain": "level:-30,noise:-5:white",
        "seed": first.tags["seed"],
        "family": "noise",
        "snr": "-5",
        "colour": "white",
    }
    assert rows[1].tags["talker"] == "bo"
    assert rows[1].tags["seed"] != first.tags["seed"] == rows[2].tags["seed"]
    assert "\n=" not in (tmp_path / "out" / "manifest.csv").read_text()


def test_an_items_tags_remake_its_file(load, tmp_path):
    row = read_manifest(load().write(tmp_path / "out"))[2]
    source, _ = soundfile.read(tmp_path / "speech" / "ann-1.flac")
    remade = degrade(source, RATE, row.tags["chain"], seed=int(row.tags["seed"]))
    assert np.allclose(soundfile.read(row.degraded)[0], remade, atol=2**-16)


def test_a_file_is_remade_outside_the_plans_folder(load, tmp_path, monkeypatch):
    load()
    soundfile.write(tmp_path / "Ann's hum, 2.wav", white(1, seed=5), RATE)
    (tmp_path / "codec.py").write_text("import os, sys; os.link(*sys.argv[1:])")
    command = f"{Path(sys.executable).as_posix()} codec.py {{input}} {{output}}"
    chain = f"""noise:5:file="Ann's hum, 2.wav",command:'{command}'"""
    (tmp_path / "plan.toml").write_text(f"[[condition]]\nchain = {json.dumps(chain)}")
    monkeypatch.chdir(tmp_path)
    row = read_manifest(Experiment.load(Path("plan.toml"), Path("speech")).write(tmp_path / "o"))[0]

    monkeypatch.chdir(tmp_path / "speech")
    source, _ = soundfile.read("ann-1.flac")
    remade = degrade(source, RATE, row.tags["chain"], seed=int(row.tags["seed"]))
    assert np.array_equal(soundfile.read(row.degraded)[0], remade)


def test_only_an_experiments_own_folder_is_written_over(load, tmp_path):
    experiment = load()
    assert experiment.write(tmp_path / "out") == experiment.write(tmp_path / "out")
    with pytest.raises(InputError, match="holds other files"):
        experiment.write(tmp_path)
    with pytest.raises(InputError, match="taken for speech"):
        experiment.write(tmp_path / "speech" / "out")


def test_a_bad_file_is_named_and_leaves_no_manifest(load, tmp_path):
    load().write(tmp_path / "out")
    soundfile.write(tmp_path / "speech" / "mute.wav", np.zeros(RATE), RATE)
    with pytest.raises(InputError, match=r"mute\.wav is silent"):
        load().write(tmp_path / "out")
    assert not (tmp_path / "out" / "manifest.csv").exists()


def test_a_warning_says_what_is_wrong_with_which_file(load, tmp_path):
    soundfile.write(tmp_path / "speech" / "loud.wav", 30 * white(0.5), RATE, "FLOAT")
    warnings = []
    load().write(tmp_path / "out", warn=warnings.append)
    assert len(warnings) == 1
    assert "loud.wav" in warnings[0]
    assert "full scale" in warnings[0]


def test_headerless_speech_is_read_as_the_plan_declares(load, tmp_path):
    (32768 * white(1)).astype("<i2").tofile(tmp_path / "speech" / "cy.pcm")
    load(f"raw_rate = 8000\n{PLAN}").write(tmp_path / "out")
    assert soundfile.info(tmp_path / "out" / "reference" / "cy.wav").duration == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("prepare", "prepair", "prepair: there is no such setting"),
        ("[[condition]]", "[[condition]", "is not TOML"),
        (" / {snr}", "", "2 conditions are called '=white'"),
        ("family", "mos", "mos means something else"),
        ("family", "talker", "talker means something else"),
        ("noise:{snr}", "noise:5", "snr is swept but the chain"),
        ('"g711"', '"g711:{law}"', r"g711:\{law\}"),
        ("[-5, 5]", "[]", "at least 1 item"),
        ('speech = "speech"', "", "--speech"),
        ('speech = "speech"', 'speech = "absent"', "not a folder"),
    ],
)
def test_a_faulty_plan_is_refused_before_any_work(load, old, new, message):
    with pytest.raises(InputError, match=message):
        load(PLAN.replace(old, new))


def test_a_plan_says_which_recordings_enrol(load, tmp_path):
    rows = read_manifest(load('enrol = "*.take"' + PLAN).write(tmp_path / "out"))
    assert {(row.tags["talker"], row.tags["enrol"]) for row in rows} == {
        ("ann", "no"),
        ("bo", "yes"),
    }
    with pytest.raises(InputError, match="matches no recording"):
        load('enrol = "story*"' + PLAN)


def test_a_runaway_sweep_is_refused(load):
    with pytest.raises(LimitError, match="12,001 conditions"):
        load(PLAN.replace("[-5, 5]", str(list(range(6000)))))


def test_talkers_and_texts_come_from_subfolders_or_librispeechs_layout(tmp_path):
    for name in ("p225/one.wav", "19/198/19-198-0.flac", "p225/._one.wav"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "19/198/19-198.trans.txt").write_text("19-198-0 GOOD DAY\n")
    found = [(source.talker, source.text) for source in find_speech(tmp_path)]
    assert found == [("19", "GOOD DAY"), ("p225", None)]


@needs_ffmpeg
def test_every_example_plan_loads(speech_files, tmp_path):
    speech = speech_files[0].parent
    save_estimators(tmp_path / "extenders.npz", train(read_examples(speech)))
    shutil.copy(tmp_path / "extenders.npz", tmp_path / "amr.npz")
    sizes = {
        plan.stem: len(Experiment.load(Path(shutil.copy(plan, tmp_path)), speech).conditions) - 1
        for plan in EXAMPLES.glob("*.toml")
        if "[[condition]]" in plan.read_text()
    }
    assert sizes["enhancement"] == 8 * 2 * 4
    assert sizes["extension-quality"] == 22
