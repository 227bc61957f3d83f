"""How much memory a pair needs, and how much there is.

A short file can hold an hour of audio, so a child reads the headers before it decodes. If the pair
needs more than the child has been allowed, the pool runs the call again once that much is free.
"""

from collections.abc import Collection
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from earbench.audio.recording import AudioInfo

# Any child may use this much without asking.
USUAL_BYTES = 250_000_000
allowed_bytes: ContextVar[float] = ContextVar("allowed_bytes", default=float("inf"))

# Fitted to the default panel's peaks. Most analyses work on one channel at a time.
_BYTES_A_SAMPLE = 8
_BYTES_A_FRAME = 3
_BYTES_A_SECOND = 450_000

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class MemoryNeededError(Exception):
    def __init__(self, needed_bytes: int, names: str) -> None:
        super().__init__(needed_bytes, names)
        self.needed_bytes = needed_bytes
        self.names = names


def memory_for(recordings: Collection["AudioInfo"]) -> int:
    """One side is brought to the other's rate and channels, so the largest of each counts."""
    seconds = max(each.seconds for each in recordings)
    rate = max(each.rate for each in recordings)
    channels = max(each.channels for each in recordings)
    return round(seconds * (rate * (channels * _BYTES_A_SAMPLE + _BYTES_A_FRAME) + _BYTES_A_SECOND))


def machine_memory() -> int:
    """The machine's memory, or its container's limit if that is less."""
    import psutil

    sizes: list[int] = [psutil.virtual_memory().total]
    for limit in _CONTAINER_LIMITS:
        # With no limit, the file is absent or says "max".
        with suppress(OSError, ValueError):
            sizes.append(int(Path(limit).read_text()))
    return min(sizes)
