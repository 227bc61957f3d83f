"""The dashboard's files, and plotly.js from the installed plotly distribution."""

import gzip
import hashlib
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from earbench.errors import NotFoundError

STATIC = Path(__file__).parent / "static"
PLOTLY = "plotly.min.js"

_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


@dataclass(frozen=True)
class Asset:
    content: bytes
    compressed: bytes
    media_type: str
    etag: str


@cache
def own_files() -> dict[str, Path]:
    """By their paths below `static/`."""
    files = sorted(file for file in STATIC.rglob("*") if file.suffix in _MEDIA_TYPES)
    return {file.relative_to(STATIC).as_posix(): file for file in files}


@cache
def load_asset(name: str) -> Asset:
    if name == PLOTLY:
        file = Path(str(distribution("plotly").locate_file(f"plotly/package_data/{PLOTLY}")))
    elif name in own_files():
        file = own_files()[name]
    else:
        raise NotFoundError(f"The dashboard has no file {name!r}.")
    content = file.read_bytes()
    return Asset(
        content,
        gzip.compress(content, compresslevel=6, mtime=0),
        _MEDIA_TYPES[file.suffix],
        # Weak, since the plain and the compressed form share it.
        f'W/"{hashlib.sha256(content).hexdigest()[:32]}"',
    )
