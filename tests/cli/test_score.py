import json
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr
import typer
from typer.testing import CliRunner

import earbench
from earbench.cli.main import app
from earbench.errors import InputError
from earbench.scoring.catalogue import catalogue
from earbench.scoring.records import Options
from tests.audio.helpers import delayed, encoded, noisy


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture
def files(tmp_path, speech):
    paths = tmp_path / "[red]reference.wav", tmp_path / "degraded.wav"
    for path, signal in zip(paths, (speech, delayed(noisy(speech, 20), 160) / 10), strict=True):
        path.write_bytes(encoded(signal))
    return paths


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ([], {}),
        (["--no-align"], {"align": False}),
        (["--delay-ms", "-2.5", "--lp-band", "50-7000"], {"delay_ms": -2.5, "lp_band": "50-7000"}),
    ],
)
def test_json_is_the_report_that_python_gives(files, flags, options):
    printed = run("score", *files, "--measures", "lsd,seg_snr", "--json", *flags)
    expected = earbench.score(*files, measures="lsd,seg_snr", **options).report()
    assert json.loads(printed) == expected.model_dump(mode="json")


def test_text_has_scores_reasons_diagnostics_and_warnings(files, monkeypatch):
    monkeypatch.delenv("EARBENCH_POLQA_PROGRAM", raising=False)
    printed = run("score", *files, "--measures", "si_sdr,polqa_swb")
    for expected in ("si_sdr", "EARBENCH_POLQA_PROGRAM", "10.00 ms", "warning: The degraded file"):
        assert expected in printed


def test_a_headerless_file_must_be_declared(files, speech, tmp_path):
    raw = tmp_path / "coded.pcm"
    raw.write_bytes(np.round(speech * 32767).astype(">i2").tobytes())
    with pytest.raises(InputError, match=r"coded\.pcm.*raw_rate"):
        run("score", files[0], raw)
    layout = ["--raw-rate", 16_000, "--raw-encoding", "pcm16", "--raw-byte-order", "big"]
    printed = run("score", files[0], raw, "--measures", "snr", "--json", *layout)
    assert json.loads(printed)["scores"]["snr"]["value"] > 60


def test_every_option_has_a_flag():
    parameters = typer.main.get_command(app).commands["score"].params
    assert set(Options.model_fields) <= {parameter.name for parameter in parameters}


def test_measures_lists_the_catalogue():
    listed = json.loads(run("measures", "--json"))["measures"]
    assert [each["name"] for each in listed] == list(catalogue())
    assert "RMS log-spectral distance" in run("measures")


def test_measures_shows_the_named_ones_in_full(cli):
    shown = cli("measures", "stoi", "lsd").out
    assert [line for line in shown.splitlines() if line[:1].isalpha()] == [
        f"{name}: {catalogue()[name].title}" for name in ("lsd", "stoi")
    ]
    assert catalogue()["stoi"].weakness in shown
    assert "stoi" in cli("measures", "stoy").err


def test_the_manuals_table_is_the_catalogues():
    manual = (Path(__file__).parents[2] / "docs/measures.md").read_text("utf-8")
    assert run("measures", "--markdown") in manual, "paste in `earbench measures --markdown`"


def test_each_headerless_file_has_its_own_format(cli, speech, tmp_path):
    wide, narrow = tmp_path / "wide.raw", tmp_path / "narrow.raw"
    (speech * 32767).astype("<i2").tofile(wide)
    soxr.resample(speech, 16000, 8000).astype(">f4").tofile(narrow)
    flags = (
        "--raw-rate 16000 --raw-encoding pcm16 --raw-byte-order little --degraded-raw-rate 8000 "
        "--degraded-raw-encoding float32 --degraded-raw-byte-order big --measures stoi --json"
    )
    report = json.loads(cli("score", wide, narrow, *flags.split()).out)
    assert report["diagnostics"]["degraded_rate"] == 8000
    assert report["scores"]["stoi"]["value"] > 0.99


@pytest.mark.parametrize(("flags", "snr"), [([], 53.01), (["0"], 100), (["mix"], 12.04)])
def test_channels_are_each_scored_picked_or_mixed(cli, speech, tmp_path, flags, snr):
    files = tmp_path / "mono.wav", tmp_path / "stereo.wav"
    soundfile.write(files[0], speech, 16000, "FLOAT")
    soundfile.write(files[1], speech[:, None] * [1, 0.5], 16000, "FLOAT")
    channel = [f"--channel={each}" for each in flags]
    report = json.loads(cli("score", *files, "--measures=snr", "--json", *channel).out)
    assert report["scores"]["snr"]["value"] == pytest.approx(snr, abs=0.01)


def test_each_channels_value_is_printed(cli, speech, tmp_path):
    files = tmp_path / "mono.wav", tmp_path / "stereo.wav"
    soundfile.write(files[0], speech, 16000, "FLOAT")
    soundfile.write(files[1], speech[:, None] * [1, 0.5], 16000, "FLOAT")
    printed = cli("score", *files, "--measures=snr").out
    assert "channel 0: 100.000, channel 1: 6.021" in printed
    assert "level -6.0 dB, delay +0.00 ms, correlation +0.00" in printed
