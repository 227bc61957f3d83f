import os
import sys
import tempfile

import numpy as np
import pytest

from earbench.conditions import Chain, Signal, degrade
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
