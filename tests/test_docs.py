"""The manual is true: its examples run and print what it shows, and its links lead somewhere."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import typer

from earbench.cli.main import app
from earbench.demo.samples import write_samples
from earbench.settings import Settings
from tests.listening.helpers import Listener, count_beeps
from tests.manual.reader import examples_in, follow, is_shown

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
}
GUIDES = [name for name in PAGES if name.startswith("docs/guide-")]
_, *_sections = re.split(
    r"(?m)^## (.*)\n", (ROOT / "tests/manual/released.md").read_text(encoding="utf-8")
)
RELEASED = {
    f"0.1.0/{name}": text for name, text in zip(_sections[::2], _sections[1::2], strict=True)
}
TEXTS = PAGES | RELEASED

needs_bash = pytest.mark.skipif(
    os.name == "nt" or not shutil.which("bash"), reason="needs a POSIX shell"
)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    write_samples(folder)
    return folder


@pytest.fixture
def run_here(cli, capsys):
    """Runs a command or a Python block in this process, which spares an interpreter's start."""

    def run(program, *arguments):
        if program == "python":
            runpy.run_path(arguments[0], run_name="__main__")
            return 0, capsys.readouterr().out
        ran = cli(*arguments)
        sys.stderr.write(ran.err)
        return ran.code, ran.out

    return run


def check(text, folder, scratch, run):
    """Follows the page, compares what it shows, and gives all that was printed."""
    examples = examples_in(text)
    outputs = follow(examples, folder, scratch, run)
    for example, printed in zip(examples, outputs, strict=True):
        assert not example.shown or is_shown(printed, example.shown), f"{example.code}\n{printed}"
    return "".join(outputs)


@needs_bash
@pytest.mark.parametrize("guide", GUIDES)
def test_a_newcomer_can_follow_the_guide(guide, run_here, tmp_path, monkeypatch):
    """With no server, in an empty folder. EARBENCH_TEST_PYTHON names another installation."""
    if installed := os.environ.get("EARBENCH_TEST_PYTHON"):
        monkeypatch.delenv("PYTHONPATH", raising=False)

    def run(program, *arguments):
        command = [installed or sys.executable, "-m", program, *arguments]
        if "--serve" in arguments:
            return 0, take_the_test(command)
        if not installed:
            return run_here(program, *arguments)
        ran = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8")
        return ran.returncode, ran.stdout

    (tmp_path / "reader").mkdir()
    printed = check(PAGES[guide], tmp_path / "reader", tmp_path, run)

    if "--serve" in PAGES[guide]:
        assert re.search(r"^1 of \d+ listeners have finished", printed, re.MULTILINE)
        assert re.search(r"^quality +\w+ +higher +32 +0 ", printed, re.MULTILINE)


def take_the_test(command):
    """As a simulated listener, who minds only how much noise there is in the pauses."""
    with subprocess.Popen([*command, "--port", "0"], stdout=subprocess.PIPE, text=True) as serving:
        try:
            link = serving.stdout.readline()
            listener = Listener(link.strip()).join()
            while trial := listener.trial:
                channels = listener.hear()[0]
                beeps = [count_beeps(channel) for channel in channels]
                frames = channels[0, : channels.shape[1] // 960 * 960].reshape(-1, 960)
                quiet, loud = np.percentile(frames.std(axis=1) + 1e-6, [5, 95])
                vote = beeps[0] or int(np.clip(round(2 * np.log10(loud / quiet)), 1, 5))
                listener.answer({"level": [], "ears": beeps}.get(trial["stage"], [vote]))
        finally:
            serving.terminate()
    return link


@needs_bash
@pytest.mark.parametrize("backend", ["sqlite"], indirect=True, scope="session")
@pytest.mark.parametrize(
    "page", [name for name, text in TEXTS.items() if examples_in(text) and name not in GUIDES]
)
@pytest.mark.usefixtures("client")
def test_the_examples_run(page, samples, run_here, start_server, tmp_path, monkeypatch):
    """In this process, on the shared server, in the folder that `sample-data` writes."""
    code = "".join(example.code for example in examples_in(TEXTS[page]))
    for program in ("curl", "ffmpeg", "sha256sum"):
        if f"{program} " in code and not shutil.which(program):
            pytest.skip(f"needs {program}")
    if "plcmos" in code and not find_spec("speechmos"):
        pytest.skip("needs the extra dnsmos")
    if "token create" in code:
        monkeypatch.setenv("EARBENCH_URL", start_server().url)

    check(TEXTS[page], shutil.copytree(samples, tmp_path / "reader"), tmp_path, run_here)


def test_output_that_a_page_does_not_show_is_noticed():
    printed = "mos  3.141 ± 0.20\n-----\nb: pass\nc: pass\n"
    assert is_shown(printed, "mos 3.142 …\n…\nc: pass\n")
    for wrong in ("mos 3.151 …\n…\n", "mos -3.141 …\n…\n", "…\nb: pass\n", "…\nb: regression\n…\n"):
        assert not is_shown(printed, wrong)


def test_every_command_and_flag_that_is_named_exists():
    """Also those in sentences, in CI jobs and in examples that cannot run here."""
    program = typer.main.get_command(app)
    for page, text in TEXTS.items():
        for line in re.findall(
            r"(?m)(?:`|^\$ |^ +- (?:run: )?|&& )earbench ([a-z][^`\n|&#]*)", text
        ):
            check_command(program, line, page)
        for block in re.findall(r"(?ms)^```console\n(.*?)^```", text):
            for line in re.findall(r"(?m)^earbench ([^|&#\n]*)", block.replace("\\\n", "")):
                check_command(program, line, page)


def check_command(command, line, page):
    words = re.sub(r"\"[^\"]*\"|'[^']*'", "", line).split()
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        assert words[0] in command.commands, f"{page}: earbench {line}"
        command = command.commands[words.pop(0)]
    parameters = command.get_params(typer.Context(command))
    flags = {flag for each in parameters for flag in (*each.opts, *each.secondary_opts)}
    assert {word for word in words if word.startswith("--")} <= flags, f"{page}: earbench {line}"


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(PAGES[page])):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", prose_of(target.read_text("utf-8")))
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def prose_of(text):
    return re.sub(r"(?ms)^```.*?^```$", "", text)


def test_the_readme_leads_to_every_page():
    assert [page for page in PAGES if f"]({page}" not in PAGES["README.md"]] == ["README.md"]


def test_every_setting_is_documented():
    for name in Settings.model_fields:
        assert f"`{name.upper().removeprefix('MAX_')}`" in PAGES["docs/deploy.md"]
