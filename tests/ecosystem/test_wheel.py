"""What an installed earbench has, with no checkout beside it."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    builders = pytest.importorskip("hatchling.builders.wheel")
    folder = tmp_path_factory.mktemp("installed")
    [wheel] = builders.WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


def files_in(folder):
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path for path in found if "__pycache__" not in path.parts and path.name[0] != "."}


def test_it_holds_every_file_of_the_package_and_the_migrations(installed):
    assert files_in(ROOT / "earbench") <= files_in(installed / "earbench")
    assert files_in(ROOT / "alembic") == files_in(installed / "earbench" / "alembic")


def test_no_module_looks_above_the_package():
    for module in (ROOT / "earbench").rglob("*.py"):
        depth = len(module.relative_to(ROOT / "earbench").parts)
        for steps in re.findall(r"Path\(__file__\)([\w.()\[\]]*)", module.read_text("utf-8")):
            up = steps.count(".parent") + sum(map(int, re.findall(r"\[(\d+)]", steps)))
            assert up <= depth, module


def test_it_makes_a_store_with_its_own_migrations(installed):
    program = "import earbench.cli.main as cli; print(cli.__file__); cli.main()"
    printed = subprocess.check_output(
        [sys.executable, "-c", program, "token", "list"],
        cwd=installed,
        env=os.environ | {"PYTHONPATH": str(installed)},
    )
    assert Path(printed.decode().splitlines()[0]).is_relative_to(installed)
    assert Path(os.environ["EARBENCH_HOME"], "earbench.db").exists()
