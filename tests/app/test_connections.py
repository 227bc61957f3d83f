"""Clients that connect and then stall."""

import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import httpx2
import psutil
import pytest

from tests.servers import Server, fresh_store

HEAD = b"POST /v1/audio/missing HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
BODY = b'{"sha256": []}'
WHOLE_HEAD = HEAD + b"Content-Length: %d\r\n\r\n" % len(BODY)


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    folder = tmp_path_factory.mktemp("impatient")
    settings = {"EARBENCH_CLIENT_TIMEOUT_S": "1.5", "EARBENCH_RUN_BATCHES": "false"}
    running = Server(folder, fresh_store("sqlite", folder) | settings)
    yield running
    running.stop()


def connect(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=10)


def test_stalled_clients_are_dropped_and_a_slow_one_is_served(impatient):
    with ExitStack() as opened:
        silent, in_head, in_body, dripping, slow = (
            opened.enter_context(connect(impatient)) for _ in range(5)
        )
        in_head.sendall(HEAD)
        in_body.sendall(WHOLE_HEAD + BODY[:3])
        slow.sendall(WHOLE_HEAD)
        for at in range(len(BODY)):
            time.sleep(0.25)
            slow.sendall(BODY[at : at + 1])
            with suppress(ConnectionError):
                dripping.sendall(HEAD[at : at + 1])

        assert slow.recv(100).startswith(b"HTTP/1.1 200")
        for stalled in (silent, in_head, in_body, dripping):
            with suppress(ConnectionError):
                assert stalled.recv(100) == b""


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs Linux")
def test_at_the_limit_on_open_files_the_log_stays_short(impatient):
    assert httpx2.get(f"{impatient.url}/healthz").is_success
    process = psutil.Process(impatient.process.pid)
    process.rlimit(psutil.RLIMIT_NOFILE, (process.num_fds() + 20,) * 2)
    with ExitStack() as opened:
        for _ in range(30):
            opened.enter_context(connect(impatient))
        assert httpx2.get(f"{impatient.url}/healthz", timeout=20).is_success
    assert impatient.log.stat().st_size < 20_000


def test_idle_clients_give_way_before_descriptors_run_out():
    command = ["sh", "-c", 'ulimit -n 200 && exec "$0" -m earbench serve --port 0', sys.executable]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        ExitStack() as opened,
    ):
        opened.callback(server.kill)
        url = httpx2.URL(server.stdout.readline().split()[-1])
        for _ in range(250):
            opened.enter_context(socket.create_connection((url.host, url.port)))
        assert httpx2.get(url.join("/healthz"), timeout=20).is_success
