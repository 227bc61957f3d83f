import os
import threading
from concurrent.futures import ThreadPoolExecutor

from earbench.execution.memory import MemoryNeededError
from earbench.execution.pool import Pool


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
