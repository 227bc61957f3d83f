"""Temporary folders that do not outlast a kill.

Each has a lock beside it, which the system releases however its process ends.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

_PREFIX = "earbench-scratch-"


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A private folder in `parent`, by default the system's temporary folder."""
    folder = _or_default(parent) / f"{_PREFIX}{uuid4().hex}"
    with _removed_after(folder):
        folder.mkdir(mode=0o700)
        yield folder


def remove_abandoned(parent: Path | None = None) -> None:
    """Remove the scratch folders of processes that have died."""
    for folder in _or_default(parent).glob(_PREFIX + "?" * 32):
        # Its process lives, or is another user's.
        with suppress(OSError), _removed_after(folder):
            pass


@contextmanager
def _removed_after(folder: Path) -> Iterator[None]:
    from filelock import FileLock  # It loads slowly, and most commands need no folder.

    lock = folder.with_suffix(".lock")
    with FileLock(lock, blocking=False, thread_local=False):
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        lock.unlink()


def _or_default(parent: Path | None) -> Path:
    return parent or Path(tempfile.gettempdir())
