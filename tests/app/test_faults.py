"""Crashes, hangs and kills, of scoring processes and of whole servers."""

import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx2
import psutil
import pytest

from earbench.client import Client
from earbench.errors import BusyError
from earbench.scoring.records import Options
from tests.servers import eventually, fresh_store, is_gone


def waiting_child(folder):
    note = eventually(lambda: next(folder.glob("waiting-*"), None))
    note.unlink()
    return int(note.name.partition("-")[2])


def test_a_lost_child_costs_one_measure(start_server, faulty, noisy_pairs, tmp_path):
    server = start_server(**faulty, EARBENCH_MAX_WAITING_POSTS="1")
    pair = noisy_pairs[0]
    with Client(server.url, retries=0) as client, ThreadPoolExecutor() as threads:

        def score(*measures):
            return client.evaluate(pair.reference, pair.degraded, measures=measures).scores

        killed = threads.submit(score, "snr", "waiting", "crashing", "lsd")
        child = waiting_child(tmp_path)
        queued = threads.submit(score, "si_sdr")
        eventually(lambda: "waiting_posts 1.0" in httpx2.get(f"{server.url}/metrics").text)
        with pytest.raises(BusyError):
            score("cosh")
        psutil.Process(child).kill()

        codes = {name: s.error and s.error.code for name, s in killed.result().items()}
        assert codes == {"snr": None, "waiting": "crashed", "crashing": "crashed", "lsd": None}
        assert queued.result()["si_sdr"].value == pytest.approx(30, abs=0.5)
        (tmp_path / "release").touch()
        assert score("waiting")["waiting"].value == 1


def test_a_hang_costs_one_measure(start_server, faulty, noisy_pairs):
    # The child's start counts too, and is slow on Windows.
    server = start_server(
        **faulty, EARBENCH_MEASURE_TIMEOUT_S="40" if sys.platform == "win32" else "4"
    )
    pair = noisy_pairs[0]
    with Client(server.url) as client:
        scores = client.evaluate(pair.reference, pair.degraded, measures=["waiting", "snr"]).scores

    assert scores["waiting"].error.code == "timeout"
    assert scores["snr"].value == pytest.approx(30, abs=0.5)


def test_a_measure_that_always_crashes_fails_its_item(start_server, faulty, noisy_pairs):
    with Client(start_server(**faulty).url) as client:
        batch = client.wait(client.submit("s", noisy_pairs[:1], measures=["crashing", "snr"]))
        [item] = client.results(batch.id, state="failed")

    assert ("exit status" if sys.platform == "win32" else "signal 11") in item.scores[
        "crashing"
    ].error.message
    assert item.scores["snr"].value == pytest.approx(30, abs=0.5)


def test_a_batch_survives_kill_9(start_server, backend, faulty, noisy_pairs, tmp_path):
    variables = fresh_store(backend, tmp_path) | faulty | {"EARBENCH_WORKER_TIMEOUT_S": "2"}
    server = start_server(**variables)
    with Client(server.url) as client:
        batch = client.submit("s", noisy_pairs, measures=["snr", "waiting"])
    child = psutil.Process(waiting_child(tmp_path))

    server.kill()
    eventually(lambda: is_gone(child))
    (tmp_path / "release").touch()

    with Client(start_server(**variables).url) as client:
        batch = client.wait(batch, timeout_s=90)
        results = list(client.results(batch.id))
    assert batch.done == len(noisy_pairs)
    assert [item.name for item in results] == [pair.item for pair in noisy_pairs]
    assert [item.scores["snr"].value for item in results] == pytest.approx([30, 15, 0] * 3, abs=0.5)


def test_sigterm_finishes_the_request_in_hand(start_server, faulty, noisy_pairs, tmp_path):
    server = start_server(**faulty)
    pair = noisy_pairs[0]
    with Client(server.url, retries=0) as client, ThreadPoolExecutor() as threads:
        answer = threads.submit(
            client.evaluate, pair.reference, pair.degraded, measures=["waiting"]
        )
        child = psutil.Process(waiting_child(tmp_path))
        server.process.terminate()
        eventually(lambda: not _listens(server))
        (tmp_path / "release").touch()

        assert answer.result().scores["waiting"].value == 1
    assert server.process.wait(timeout=30) == 0
    assert is_gone(child)


def _listens(server):
    connections = psutil.Process(server.process.pid).net_connections()
    return any(connection.status == psutil.CONN_LISTEN for connection in connections)


def test_a_batch_gives_way_and_can_be_cancelled_and_resumed(start_server, faulty, noisy_pairs):
    # Another transcript is another score, so none of these comes from the cache.
    pairs = [replace(noisy_pairs[0], item=str(n), transcript=str(n)) for n in range(400)]
    single = noisy_pairs[1]
    with Client(start_server(**faulty, EARBENCH_MAX_QUEUED_ITEMS="400").url, retries=0) as client:
        batch = client.submit("s", pairs, measures=["slow"])
        eventually(lambda: client.batch(batch.id).done)
        client.evaluate(
            single.reference, single.degraded, options=Options(align=False), measures=["snr"]
        )
        with pytest.raises(BusyError):
            client.submit("other", pairs, measures=["snr"])

        cancelled = client.cancel(batch.id)
        assert cancelled.state == "cancelled"
        assert cancelled.cancelled > 200
        assert client.study("s").pending == 0
        assert client.retry(batch.id).pending == cancelled.cancelled
        client.cancel(batch.id)


def test_only_a_licensed_worker_takes_licensed_jobs(
    start_server, backend, faulty, noisy_pairs, tmp_path
):
    variables = fresh_store(backend, tmp_path) | faulty
    # Started together, on a database that none of them has migrated yet.
    started = [
        start_server(**variables, EARBENCH_RUN_BATCHES="false"),
        start_server("worker", **variables),
        start_server("worker", **variables, FAULTY_LICENCE="yes"),
    ]
    api, unlicensed, _ = (process.url for process in started)
    with Client(api) as client:
        batch = client.wait(client.submit("s", noisy_pairs, measures=["licensed"]), timeout_s=90)

    assert batch.done == len(noisy_pairs)
    assert 'measure="licensed"' not in httpx2.get(f"{unlicensed}/metrics").text
    assert httpx2.get(f"{unlicensed}/v1/studies").status_code == 404
