"""`earbench gate`, and the CI jobs that wrap it. The jobs' scripts run here, not on a forge."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile
import yaml

from earbench.execution.kept_scores import KeptScores

ROOT = Path(__file__).parents[2]
WORKFLOW, PIPELINE = re.findall(
    r"```yaml\n(.*?)```", (ROOT / "docs/guide-ci.md").read_text("utf-8"), re.S
)
ACTION = yaml.safe_load((ROOT / "integrations/github/action.yml").read_text())
TEMPLATE = yaml.safe_load((ROOT / "integrations/gitlab.yml").read_text())


@pytest.fixture(autouse=True)
def folders(noisy_pairs, tmp_path, monkeypatch):
    """`speech`, its copies in noise at `30` and `15` dB, and `30` less a file as `short`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EARBENCH_PROCESSES", "1")
    for pair in noisy_pairs:
        for folder, file in (("speech", pair.reference), (pair.tags["snr"], pair.degraded)):
            Path(folder).mkdir(exist_ok=True)
            shutil.copy(file, Path(folder, pair.reference.name))
    shutil.copytree("30", "short")
    next(Path("short").iterdir()).unlink()


def test_folders_go_to_a_verdict_with_no_store(cli):
    assert [cli("gate", "speech", "30", new).code for new in ("30", "15", "short")] == [0, 1, 2]
    assert "Name the references" in cli("gate", "30").err
    assert [each.name for each in Path(os.environ["EARBENCH_HOME"]).iterdir()] == ["gate-scores"]


def test_only_what_has_changed_is_scored_again(cli, monkeypatch):
    scored = []
    remember = KeptScores.remember
    monkeypatch.setattr(KeptScores, "remember", lambda *given: scored.append(remember(*given)))

    def gate(*flags):
        scored.clear()
        printed = cli("gate", "speech", "30", "new", "--json", *flags).out
        return re.sub('"created_at": .*', "", printed), len(scored)

    shutil.copytree("15", "new")
    first, count = gate()
    assert count == 6
    assert gate() == (first, 0)

    # The same name, size and time, but other sound.
    samples, rate = soundfile.read("new/cori-1.wav")
    soundfile.write("new/cori-1.wav", samples[::-1], rate)
    shutil.copystat("15/cori-1.wav", "new/cori-1.wav")
    assert gate() == (gate("--no-cache")[0], 1)

    for file in Path(os.environ["EARBENCH_HOME"], "gate-scores").iterdir():
        file.write_text("{")
    assert gate()[1] == 6
    assert gate("--no-align")[1] == 6
    monkeypatch.setattr("earbench.execution.kept_scores.code_digest", lambda: "upgraded")
    assert gate()[1] == 6
    Path("packages", "visqol_python-99.dist-info").mkdir(parents=True)
    monkeypatch.setattr(sys, "path", [*sys.path, "packages"])
    assert gate()[1] == 6


def test_a_file_that_is_written_over_while_it_is_scored_is_not_kept(cli, monkeypatch):
    def overwrite(_kept, _pair):
        shutil.copyfile("15/cori-1.wav", "30/cori-1.wav")

    monkeypatch.setattr(KeptScores, "recall", overwrite)
    cli("gate", "speech", "30", "30")
    assert len(list(Path(os.environ["EARBENCH_HOME"], "gate-scores").iterdir())) == 2


def test_a_click_is_named_with_its_time(cli):
    shutil.copytree("30", "clicks")
    samples, rate = soundfile.read("30/cori-1.wav")
    samples[rate : rate + 8] = 0.9
    soundfile.write("clicks/cori-1.wav", samples, rate)
    opening = "Regression. 2 files identical, 1 changed. cori-1: new click at 1.00 s"
    assert cli("gate", "speech", "30", "clicks").out.startswith(opening)


def test_manifests_bring_bit_rates_and_the_encoders_speed(cli):
    for name, (bitrate, ms) in {"old": (16, 40), "new": (20, 50)}.items():
        rows = [f"speech/{f.name},{f},{bitrate},{ms}\n" for f in Path("30").iterdir()]
        Path(f"{name}.csv").write_text("".join(["reference,degraded,bitrate,encode_ms\n", *rows]))
    [policy] = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/ci.md").read_text("utf-8"), re.S)
    Path("gate.toml").write_text(policy)
    found = json.loads(cli("gate", "old.csv", "new.csv", "--policy", "gate.toml", "--json").out)
    assert {each["measure"] for each in found["changes"] if each["rule"]} == {
        "bitrate",
        "encode_ms",
    }


def test_an_undecided_verdict_gives_commands_that_store_the_builds(cli, client):
    Path("traded").mkdir()
    for file in Path("speech").iterdir():
        samples, rate = soundfile.read(file)
        spectrum = np.fft.rfft(samples)
        spectrum[round(len(spectrum) * 0.45) :] = 0
        soundfile.write(Path("traded", file.name), np.fft.irfft(spectrum), rate)
    Path("gate.toml").write_text("resolution = 3\nmeasures.bandwidth.gate = false")
    ran = cli("gate", "speech", "30", "traded", "--policy", "gate.toml", "--json")
    assert ran.code == 2
    *submits, listen = json.loads(ran.out)["next_step"].split(" && ")
    assert [cli(*shlex.split(command)[1:]).code for command in submits] == [0, 0]
    assert (
        client.compare("after", "before", policy=Path("gate.toml").read_text()).next_step == listen
    )


def run_script(script, **variables):
    """As the forges' runners start bash."""
    bash = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(bash, env={**os.environ, "PATH": path, **variables}).returncode


@pytest.mark.parametrize(
    ("given", "status", "output"),
    [
        ({"after": "15"}, 1, "verdict=regression\n"),
        ({"after": "short", "undecided": "warn"}, 0, "verdict=undecided\n"),
        ({"after": "30", "undecided": "warn", "policy": "no such; file"}, 2, ""),
    ],
)
def test_the_github_action(tmp_path, given, status, output):
    inputs = {name: each.get("default") for name, each in ACTION["inputs"].items()}
    inputs |= {"references": "speech", "before": "30", **given}
    _install, step = ACTION["runs"]["steps"]
    variables = {
        name: inputs[re.fullmatch(r"\${{ inputs\.(\w+) }}", value)[1]]
        for name, value in step["env"].items()
    }
    (tmp_path / "earbench").mkdir()
    (tmp_path / "earbench/bin").symlink_to(Path(sys.executable).parent)
    files = {"GITHUB_OUTPUT": "output", "GITHUB_STEP_SUMMARY": "summary"}
    for file in files.values():
        Path(file).touch()
    assert run_script(step["run"], RUNNER_TEMP=str(tmp_path), **variables, **files) == status
    assert Path("output").read_text() == output
    assert (
        Path("summary").read_text().startswith("**")
        == Path(inputs["junit"]).exists()
        == bool(output)
    )


def test_the_gitlab_template():
    pipeline = yaml.safe_load(PIPELINE)
    assert pipeline["include"] == "tools/earbench/integrations/gitlab.yml"
    job = TEMPLATE[pipeline["speech"]["extends"]]
    _install, script = job["script"]
    variables = job["variables"] | {"EARBENCH_BEFORE": "30", "EARBENCH_AFTER": "15"}
    assert run_script(script, **variables) == 1
    assert "<failure" in Path(job["artifacts"]["reports"]["junit"]).read_text("utf-8")


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_the_action_and_the_workflow_that_uses_it():
    shutil.copytree(ROOT / "integrations", "tools/earbench/integrations")
    Path(".git").mkdir()
    Path(".github/workflows").mkdir(parents=True)
    Path(".github/workflows/speech.yml").write_text(WORKFLOW)
    # actionlint reads only an action's inputs and outputs, so its scripts get a workflow too.
    steps = [{"run": step["run"]} for step in ACTION["runs"]["steps"]]
    scripts = {"on": "push", "jobs": {"scripts": {"runs-on": "ubuntu-latest", "steps": steps}}}
    Path(".github/workflows/scripts.yml").write_text(yaml.safe_dump(scripts))
    linted = subprocess.run(["actionlint"], capture_output=True, text=True)
    assert (linted.returncode, linted.stdout) == (0, "")
