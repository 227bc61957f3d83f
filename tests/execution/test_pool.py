import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from earbench.execution.memory import MemoryNeededError
from earbench.execution.pool import Pool
from earbench.execution.process import ChildLostError, ChildProcess
from tests.servers import eventually, is_gone


def test_long_recordings_take_turns_and_short_ones_go_ahead():
    pool = Pool(3, timeout_s=10, most_waiting=5, memory_bytes=10**10)
    second_has_it = threading.Event()

    def second():
        with pool.lease(urgent=True) as lease:
            lease.wait_for_memory(MemoryNeededError(4 * 10**9, "second"))
            second_has_it.set()

    with ThreadPoolExecutor() as threads:
        with pool.lease(urgent=True) as first:
            first.wait_for_memory(MemoryNeededError(4 * 10**9, "first"))
            threads.submit(second)
            assert pool.call(os.getpid) != os.getpid()
            assert not second_has_it.is_set()
        assert second_has_it.wait(10)
    pool.close()


def test_a_dead_child_is_a_crash_even_where_its_zombie_may_not_be_signalled(monkeypatch):
    """As on macOS."""

    def refuse(*_):
        raise PermissionError

    child = ChildProcess(60, 0)
    monkeypatch.setattr(os, "killpg", refuse, raising=False)
    with pytest.raises(ChildLostError, match="exit status 3"):
        child.call(os._exit, 3)
    child.close()


def test_writing_to_a_dead_child_is_a_crash():
    child = ChildProcess(60, 0)
    psutil.Process(child.call(os.getpid)).kill()
    eventually(lambda: not child.is_alive)
    with pytest.raises(ChildLostError, match="died"):
        child.call(len, bytes(1 << 20))
    child.close()


def test_a_child_leaves_standard_input_to_libraries_and_takes_its_programs_with_it():
    child = ChildProcess(60, 0)
    assert child.call(os.read, 0, 10) == b""
    start = "__import__('subprocess').Popen(words).pid"
    words = [sys.executable, "-c", "import time; time.sleep(100)"]
    program = psutil.Process(child.call(eval, start, {"words": words}))
    child.close()
    eventually(lambda: is_gone(program), timeout_s=20)
