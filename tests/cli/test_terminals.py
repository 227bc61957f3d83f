"""The command line in other systems' pipes, and completed by a shell."""

import io
import sys

import pytest

from earbench.cli.main import main


@pytest.mark.parametrize("backend", ["sqlite"], indirect=True)
def test_a_pipe_gets_utf8_and_the_same_line_ends_as_a_file(client, tmp_path, monkeypatch):
    (tmp_path / "ratings.csv").write_text("item,condition,mos\na,語音 ≥ é,3\n", encoding="utf-8")
    client.import_table("s", tmp_path / "ratings.csv")
    # As Python sets up a pipe on Windows.
    piped = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", newline="\r\n")
    monkeypatch.setattr(sys, "stdout", piped)
    monkeypatch.setattr(sys, "argv", ["earbench", "mos", "s", "--format", "csv"])
    with pytest.raises(SystemExit, match="0"):
        main()
    printed = piped.buffer.getvalue().decode()
    assert "語音 ≥ é" in printed
    assert "\r\r" not in printed


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sco", "score"),
        ("listen cr", "create"),
        ("score a.wav b.wav --meas", "--measures"),
        ("listen create t --method mu", "mushra"),
        # With nothing offered, the shell completes file names.
        ("score ref", ""),
    ],
)
def test_bash_is_told_how_a_word_goes_on(cli, monkeypatch, typed, offered):
    monkeypatch.setenv("_EARBENCH_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"earbench {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert cli().out.strip() == offered
