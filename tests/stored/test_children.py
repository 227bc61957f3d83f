"""What the scoring processes may use, and what a bug in one looks like."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import numpy as np
import psutil
import pytest
import soundfile

from earbench.client import Client
from earbench.errors import LimitError
from earbench.execution.memory import MemoryNeededError
from earbench.execution.pool import Pool
from tests.servers import eventually

# Python runs this file at its start. It breaks alignment for the pair whose transcript says so.
BREAK_ALIGNMENT = """
import sys
if "-c" in sys.orig_argv:
    from earbench.execution import child_scoring

    def evaluate(reference, degraded, measures, options, **more):
        if options.transcript == "break":
            raise ValueError("a bug")
        return real(reference, degraded, measures, options, **more)

    real, child_scoring.evaluate = child_scoring.evaluate, evaluate
"""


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


def test_a_childs_limits_and_its_bugs(start_server, noisy_pairs, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(BREAK_ALIGNMENT)
    search_path = os.pathsep.join([str(tmp_path), *sys.path])
    server = start_server(PYTHONPATH=search_path, EARBENCH_MAX_MEMORY_BYTES="500000000")
    long = tmp_path / "long.flac"
    soundfile.write(long, np.zeros(1200 * 8000, "int16"), 8000)
    pair = noisy_pairs[0]

    with Client(server.url) as client, pytest.raises(LimitError, match=r"long\.flac needs about"):
        client.evaluate(pair.reference, long)

    [child] = eventually(psutil.Process(server.process.pid).children)
    assert child.environ()["NUMBA_NUM_THREADS"] == "1"

    files = {"reference": pair.reference.read_bytes(), "degraded": pair.degraded.read_bytes()}
    fields = {"transcript": "break", "measures": "snr"}
    response = httpx2.post(f"{server.url}/v1/evaluations", files=files, data=fields, timeout=60)
    assert (response.status_code, response.json()["code"]) == (500, "internal_error")
