"""The local disk: syncing it, and what happens when it is full."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from earbench.errors import UnavailableError

_FULL_BELOW_BYTES = 1 << 20
_SMALLEST_RESERVE, _LARGEST_RESERVE = 4 << 20, 512 << 20


def check_disks(database: Path | None, audio: Path | None) -> None:
    """Raise if a disk that the service writes to is full."""
    places = {"database": database, "audio": audio, "temporary files": Path(tempfile.gettempdir())}
    for what, path in places.items():
        if path and path.exists() and shutil.disk_usage(path).free < _FULL_BELOW_BYTES:
            raise UnavailableError(f"The disk of the {what} is full.", code="storage_unavailable")


def flush_folder(folder: Path) -> None:
    """Make a rename in it last through a power cut. Windows records that with the file."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def reserve_released(database: Path) -> Iterator[bool]:
    """Give up the space that is set aside beside an SQLite file, if the disk is short of it.

    SQLite logs each page before it changes it, so even deleting needs room, up to the file's size.
    Yields whether the disk is short. Afterwards the space is set aside again, as far as it can be.
    """
    reserve = database.with_name(f"{database.name}-reserve")
    wanted = min(max(_size(database), _SMALLEST_RESERVE), _LARGEST_RESERVE)
    is_short = shutil.disk_usage(database.parent).free < wanted
    if is_short:
        reserve.unlink(missing_ok=True)
    try:
        yield is_short
    finally:
        with suppress(OSError):
            _grow(reserve, wanted)


def _grow(reserve: Path, wanted: int) -> None:
    size = _size(reserve)
    more = min(wanted - size, shutil.disk_usage(reserve.parent).free - _FULL_BELOW_BYTES // 2)
    if more > 0:
        with reserve.open("ab") as file:
            if hasattr(os, "posix_fallocate"):
                os.posix_fallocate(file.fileno(), size, more)
            else:
                file.write(bytes(more))


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
