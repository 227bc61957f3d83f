import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

from earbench.audio.decode import read_recording
from earbench.conditions import Chain, Signal, degrade
from earbench.conditions.batches import CleanClip, Output, write_all
from earbench.errors import InputError
from tests.conditions.helpers import RATE, band_db, snr_db, white
from tests.servers import write_program

PROGRAMS = {
    "cp": "shutil.copy(*sys.argv[1:])",
    "true": "",
    "touch": "open(sys.argv[2], 'w')",
    "sleep": "time.sleep(5)",
}


@pytest.fixture(autouse=True)
def programs_that_windows_lacks(tmp_path, monkeypatch):
    if sys.platform == "win32":
        for name, source in PROGRAMS.items():
            write_program(tmp_path / "bin" / name, f"import shutil, sys, time\n{source}")
        monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)


def test_an_encoder_and_a_decoder_share_a_working_folder():
    chain = "command:'cp {input} {work}/bits && cp {work}/bits {output}'"
    assert snr_db(white(), degrade(white(), RATE, chain)) > 70


def test_a_headerless_program_at_its_own_rate_is_found_beside_the_plan(tmp_path):
    (tmp_path / "halve.py").write_text(
        "import pathlib, sys\n"
        "data = pathlib.Path(sys.argv[1]).read_bytes()\n"
        "pathlib.Path(sys.argv[2]).write_bytes(data[: len(data) // 2])\n"
    )
    text = f"""command:'"{sys.executable}" halve.py {{input}} {{output}}':rate=8000:format=raw"""
    result = Chain.parse(text, tmp_path).apply(Signal(white(), RATE))
    assert (result.rate, len(result.samples)) == (RATE, RATE)
    assert band_db(result.samples, 4500, 8000) < band_db(result.samples, 0, 3500) - 60


def test_file_names_stay_text(tmp_path, monkeypatch):
    awkward = tmp_path / "a b; $(touch made) 'c' {output}"
    awkward.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(awkward))
    monkeypatch.chdir(tmp_path)
    assert np.allclose(degrade(white(), RATE, "command:'cp {input} {output}'"), white(), atol=1e-4)
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("'cp {input} out.wav'", "must name both"),
        ("'cat {input} > {output}'", "no shell to read >"),
        ("'cp {input} {output} &&'", "each side"),
        ("'no-such-codec {input} {output}'", "no-such-codec cannot be run"),
        ("'cp {input}.absent {output}'", "(?s)cp failed with status 1: .*absent"),
        ("'true {input} {output}'", "wrote nothing"),
        ("'touch {input} {output}'", "is empty"),
        ("'sleep 5 && cp {input} {output}':timeout_s=0.05", "took over"),
    ],
)
def test_a_failing_command_names_the_cause(template, message):
    with pytest.raises(InputError, match=message):
        degrade(white(), RATE, f"command:{template}")


def test_conditions_do_not_overwrite_each_others_working_files(tmp_path):
    (tmp_path / "codec.py").write_text(
        "import shutil, sys, time\n"
        "shutil.copy(sys.argv[1], 'bits')\n"
        "time.sleep(0.3)\n"
        "shutil.copy('bits', sys.argv[2])\n"
    )
    command = f"""command:'"{sys.executable}" -S codec.py {{input}} {{output}}'"""
    outputs = [Output(Chain.parse(f"gain:{db},{command}", tmp_path), tmp_path / db) for db in "06"]
    write_all(
        [CleanClip(Signal(white() / 4, RATE), 0, Path("a.wav"))], 1, outputs, 2, lambda *_: None
    )
    plain, louder = (read_recording(output.folder / "a.wav").samples.std() for output in outputs)
    assert louder / plain == pytest.approx(2, abs=0.01)
    assert not Chain.parse(f"{command}:parallel=yes").runs_alone
