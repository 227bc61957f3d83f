"""The dashboard's files, and plotly.js from the installed plotly distribution."""

from importlib.metadata import distribution
from pathlib import Path

STATIC = Path(__file__).parent / "static"


def own_files() -> dict[str, Path]:
    """By their paths below `static/`."""
    files = sorted(file for file in STATIC.rglob("*") if file.is_file())
    return {file.relative_to(STATIC).as_posix(): file for file in files}


def plotly_file() -> Path:
    return Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js")))
