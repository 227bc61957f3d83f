import subprocess
import sys

import psutil
import pytest

from earbench.programs import run_program, split_words
from tests.servers import eventually, is_gone, write_program


@pytest.mark.parametrize(
    ("platform", "line", "words"),
    [
        (
            "win32",
            r'C:\bin\enc.exe -o "C:\My Files\" #1',
            [r"C:\bin\enc.exe", "-o", "C:\\My Files\\", "#1"],
        ),
        ("win32", r"-Licence='\\server\a b' ''", [r"-Licence=\\server\a b", ""]),
        ("linux", r"my\ codec 'a b' #1", ["my codec", "a b", "#1"]),
    ],
)
def test_words_lose_their_quotes_and_paths_stay_whole(monkeypatch, platform, line, words):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        found = split_words(line)
    assert found == words


def test_a_program_is_found_from_its_folder(tmp_path):
    write_program(tmp_path / "bin" / "codec", "import sys; print(sys.argv[1:]); sys.exit(3)")
    status, printed = run_program(["bin/codec", "a b"], tmp_path, 60)
    assert (status, printed.strip()) == (3, "['a b']")


def test_a_time_out_also_ends_what_a_script_started(tmp_path):
    script = (
        "import pathlib, subprocess, sys\n"
        "codec = subprocess.Popen([sys.executable, '-S', '-c', 'import time; time.sleep(100)'])\n"
        "pathlib.Path('pid').write_text(str(codec.pid))\n"
        "codec.wait()\n"
    )
    # A busy machine may need longer to get that far.
    for timeout_s in (0.3, 3, 30):
        with pytest.raises(subprocess.TimeoutExpired):
            run_program([sys.executable, "-S", "-c", script], tmp_path, timeout_s)
        if (note := tmp_path / "pid").exists() and note.read_text():
            break
    pid = int(note.read_text())
    eventually(lambda: not psutil.pid_exists(pid) or is_gone(psutil.Process(pid)), timeout_s=20)
