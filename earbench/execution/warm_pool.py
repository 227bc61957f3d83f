"""The pool of a program with no service, kept between calls since children start slowly."""

import atexit
import os
import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from earbench.execution.pool import Pool
from earbench.settings import load_settings

_KEPT_S = 300

_idle: dict[Hashable, tuple[Pool, threading.Timer]] = {}


@contextmanager
def warm_pool(size: int, timeout_s: float) -> Iterator[Pool]:
    # A child keeps the environment that it was born with.
    key = size, timeout_s, frozenset(os.environ.items())
    pool = _take(key) or Pool(size, timeout_s=timeout_s, most_waiting=0)
    try:
        yield pool
    except BaseException:
        pool.close()
        raise
    _close(key)
    timer = threading.Timer(_KEPT_S, _close, [key])
    timer.daemon = True
    _idle[key] = pool, timer
    timer.start()


def start_children() -> None:
    """For a command that is about to score: they then load while it imports and reads files."""
    settings = load_settings()
    with warm_pool(settings.processes, settings.measure_timeout_s) as pool:
        pool.start_early()


def _take(key: Hashable) -> Pool | None:
    pool, timer = _idle.pop(key, (None, None))
    if timer:
        timer.cancel()
    return pool


def _close(key: Hashable) -> None:
    if pool := _take(key):
        pool.close()


@atexit.register
def _close_all() -> None:
    for key in list(_idle):
        _close(key)


if hasattr(os, "register_at_fork"):
    # A data loader's forks must not use or end their parent's children.
    os.register_at_fork(after_in_child=_idle.clear)
