"""What the scoring processes may use, and what a bug in one looks like."""

import os
import sys

import httpx2
import numpy as np
import psutil
import pytest
import soundfile

from earbench.client import Client
from earbench.errors import LimitError
from tests.servers import Server, fresh_store

# Python runs this file at its start. In a child, it breaks the pair whose transcript says so.
BUG = """
import sys
if "-c" in sys.orig_argv:
    from earbench.scoring import engine

    def evaluate(reference, degraded, measures, options, **more):
        if options.transcript == "break":
            raise ValueError("a bug")
        return real(reference, degraded, measures, options, **more)

    real, engine.evaluate = engine.evaluate, evaluate
"""


@pytest.fixture(scope="module")
def small_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    (folder / "sitecustomize.py").write_text(BUG)
    variables = {
        "PYTHONPATH": os.pathsep.join([str(folder), *sys.path]),
        "EARBENCH_MAX_MEMORY_BYTES": "500000000",
        "EARBENCH_RUN_BATCHES": "false",
    }
    running = Server(folder, fresh_store("sqlite", folder) | variables)
    yield running
    running.stop()


def test_a_pair_that_needs_more_memory_than_there_is(small_server, noisy_pairs, tmp_path):
    long = tmp_path / "long.flac"
    soundfile.write(long, np.zeros(1200 * 8000, "int16"), 8000)
    with Client(small_server.url) as client, pytest.raises(LimitError, match="flac needs about"):
        client.evaluate(noisy_pairs[0].reference, long, measures=["snr"])


def test_a_child_has_one_thread_for_compiled_code(small_server, noisy_pairs):
    with Client(small_server.url) as client:
        client.evaluate(noisy_pairs[0].reference, noisy_pairs[0].degraded, measures=["snr"])
    [child] = psutil.Process(small_server.process.pid).children()
    assert child.environ().get("NUMBA_NUM_THREADS") == "1"


def test_a_bug_outside_any_measure_is_not_the_callers_fault(small_server, noisy_pairs):
    pair = noisy_pairs[1]
    response = httpx2.post(
        f"{small_server.url}/v1/evaluations",
        files={"reference": pair.reference.read_bytes(), "degraded": pair.degraded.read_bytes()},
        data={"transcript": "break", "measures": "snr"},
        timeout=60,
    )
    assert (response.status_code, response.json()["code"]) == (500, "internal_error")
