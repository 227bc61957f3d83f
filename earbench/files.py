"""Users' text files, and file names as text."""

import hashlib
import os
import unicodedata
from functools import lru_cache
from pathlib import Path

from earbench.errors import InputError

Stamp = tuple[int, int, int, int]


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{as_text(path)} is not UTF-8 text.") from None


def as_text(path: Path | str) -> str:
    r"""A path that can be stored and sent: a byte that is not UTF-8 is spelt out, as in caf\xe9."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def sqlite_url(file: Path) -> str:
    """SQLAlchemy would take a ? in the path for a query, and a % for an escape."""
    return "sqlite:///" + str(file).replace("%", "%25").replace("?", "%3F")


def sha256_of(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def stamp_of(file: Path) -> Stamp:
    """A key for what a process has read of a file. `cp -p` and tar keep its size and `mtime`."""
    status = file.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def short_digest(file: Path) -> str:
    """Names a model or a program in a score's version. It is read again only if it has changed."""
    return _short_digest(file, stamp_of(file))


@lru_cache(maxsize=64)
def _short_digest(file: Path, _stamp: Stamp) -> str:
    return sha256_of(file)[:12]


def composed(name: str) -> str:
    """macOS writes é as e and an accent, where other systems write one character."""
    return unicodedata.normalize("NFC", name)
