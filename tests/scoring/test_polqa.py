"""The POLQA adapter, against a stand-in that behaves as the real program's callers expect."""

import pytest

from earbench.scoring.catalogue import catalogue, resolve_measures
from earbench.scoring.records import ENVIRONMENT_FAILURES, Options
from tests.audio.helpers import RATE, delayed
from tests.scoring.helpers import score_of
from tests.servers import write_program

# It warns of what it was given, so that the tests can see it.
STAND_IN = r"""
import pathlib, sys, time, wave

arguments = dict(zip(sys.argv[1::2], sys.argv[2::2]))
if not pathlib.Path("licence").exists():
    print("No valid licence found")
    sys.exit(2)
fault = arguments.get("-Fault")
if fault == "hang":
    time.sleep(20)
if fault in ("0", "1"):
    sys.exit(int(fault))
for flag in ("-Ref", "-Test"):
    assert pathlib.Path(arguments[flag]).is_absolute()
    with wave.open(arguments[flag]) as file:
        given = (arguments["-LC"], *file.getparams()[:4])
    print("POLQA WARNING:", *given, end="\r\n")
print("MOS-LQO:" + {"comma": " 4,1250", "line": "\r\n4.125"}.get(fault, "\t 4.1250"), end="\r\n")
"""


@pytest.fixture
def program(tmp_path, monkeypatch):
    path = write_program(tmp_path / "Polqa OEM" / "PolqaOem64", STAND_IN)
    path.with_name("licence").touch()
    monkeypatch.setenv("EARBENCH_POLQA_PROGRAM", str(path))
    return path


def test_unconfigured_it_says_how_to_enable_it(speech, monkeypatch):
    monkeypatch.delenv("EARBENCH_POLQA_PROGRAM", raising=False)
    score = score_of("polqa_swb", speech, speech)
    assert (score.value, score.error.code) == (None, "unavailable")
    assert "EARBENCH_POLQA_PROGRAM" in score.error.message


@pytest.mark.parametrize(("name", "mode", "rate"), [("nb", "NB", 8000), ("swb", "SWB", 48_000)])
def test_it_gets_unshifted_mono_16_bit_files(program, speech, name, mode, rate):
    score = score_of(f"polqa_{name}", speech[: 2 * RATE], delayed(speech[: 2 * RATE], RATE))
    assert score.value == 4.125
    assert score.warnings == tuple(f"POLQA WARNING: {mode} 1 2 {rate} {n * rate}" for n in (2, 3))


@pytest.mark.parametrize(("rate", "name"), [(8000, "polqa_nb"), (16_000, "polqa_swb")])
def test_configured_it_joins_the_default_panel_in_one_mode(program, rate, name):
    panel = resolve_measures(None, reference_rate=rate, options=Options())
    assert [each for each in panel if each.startswith("polqa")] == [name]


def test_a_licence_error_is_passed_on_and_never_reused(program, speech):
    program.with_name("licence").unlink()
    error = score_of("polqa_swb", speech, speech).error
    assert error.code == "licence"
    assert error.code in ENVIRONMENT_FAILURES
    assert "No valid licence found" in error.message


@pytest.mark.parametrize(
    ("fault", "code"), [("hang", "timeout"), ("0", "failed"), ("1", "crashed")]
)
def test_faults_are_nulls(program, speech, monkeypatch, fault, code):
    monkeypatch.setenv("EARBENCH_POLQA_ARGUMENTS", f"-Fault {fault}")
    monkeypatch.setenv("EARBENCH_POLQA_TIMEOUT_S", "0.3" if fault == "hang" else "60")
    assert score_of("polqa_swb", speech, speech).error.code == code


@pytest.mark.parametrize("layout", ["comma", "line"])
def test_the_score_is_read_whole_however_it_is_printed(program, speech, monkeypatch, layout):
    monkeypatch.setenv("EARBENCH_POLQA_ARGUMENTS", f'-Fault "{layout}"')
    assert score_of("polqa_nb", speech, speech).value == 4.125


def test_a_timeout_that_is_no_number_is_named(program, speech, monkeypatch):
    monkeypatch.setenv("EARBENCH_POLQA_TIMEOUT_S", "2m")
    assert "EARBENCH_POLQA_TIMEOUT_S is '2m'" in score_of("polqa_nb", speech, speech).error.message


def test_an_open_quote_in_the_arguments_is_named(program, speech, monkeypatch):
    monkeypatch.setenv("EARBENCH_POLQA_ARGUMENTS", '-Version "3')
    assert "EARBENCH_POLQA_ARGUMENTS: No" in score_of("polqa_nb", speech, speech).error.message


def test_a_wrong_path_is_unavailable(program, speech):
    program.unlink()
    assert score_of("polqa_swb", speech, speech).error.code == "unavailable"


def test_other_arguments_make_another_version(monkeypatch):
    versions = set()
    for arguments in ("", "-Version 2", "-Version 3"):
        monkeypatch.setenv("EARBENCH_POLQA_ARGUMENTS", arguments)
        versions.add(catalogue()["polqa_swb"].identity(Options()))
    assert len(versions) == 3


def test_another_program_at_the_same_path_makes_another_version(program):
    before = catalogue()["polqa_swb"].identity(Options())
    program.write_bytes(program.read_bytes() + b"\n")
    assert catalogue()["polqa_swb"].identity(Options()) != before
