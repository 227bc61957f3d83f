"""Oversized input, a full disk and a lost database."""

import io
import json
import socket
import sys
import threading
from contextlib import suppress

import httpx2
import numpy as np
import psutil
import pytest
import soundfile
from sqlalchemy import make_url

from earbench.client import Client
from earbench.errors import LimitError, UnavailableError
from tests.servers import eventually, fresh_store

MEGABYTE = 1_000_000


def test_a_body_that_declares_two_gigabytes_is_refused_unread(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(
            b"POST /v1/evaluations HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2000000000\r\n"
            b"Content-Type: multipart/form-data; boundary=x\r\n\r\n"
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_limits_hold_while_streaming(start_server, noisy_pairs, tmp_path):
    limits = {"AUDIO_BYTES": MEGABYTE, "AUDIO_SECONDS": 60, "TABLE_ROWS": 10, "JSON_BYTES": 1000}
    url = start_server(**{f"EARBENCH_MAX_{name}": str(n) for name, n in limits.items()}).url

    def endless_form():
        yield b'--x\r\nContent-Disposition: form-data; name="reference"; filename="a.wav"\r\n\r\n'
        yield from [bytes(MEGABYTE)] * 20

    form = {"Content-Type": "multipart/form-data; boundary=x"}
    streamed = httpx2.post(f"{url}/v1/evaluations", content=endless_form(), headers=form)
    assert streamed.status_code == 413
    assert "EARBENCH_MAX_AUDIO_BYTES" in streamed.json()["detail"]
    assert (
        httpx2.post(f"{url}/v1/audio/missing", json={"sha256": ["0" * 64] * 20}).status_code == 413
    )

    soundfile.write(tmp_path / "long.flac", np.full(8000 * 61, 0.1), 8000)
    (tmp_path / "rows.csv").write_text("item,mos\n" + "".join(f"{n},3\n" for n in range(20)))
    with Client(url) as client:
        with pytest.raises(LimitError, match=r"long\.flac"):
            client.evaluate(noisy_pairs[0].reference, tmp_path / "long.flac")
        with pytest.raises(LimitError, match="rows"):
            client.import_table("s", tmp_path / "rows.csv")
        assert list(client.studies()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_a_full_disk_gives_503_and_half_writes_nothing(start_server, noisy_pairs):
    import resource

    server = start_server()
    pair = noisy_pairs[0]
    table = b"item,mos\n" + b"".join(b"item %d,3\n" % n for n in range(30_000))
    files = {"reference": pair.reference.read_bytes(), "degraded": bytes(3 * MEGABYTE)}
    with httpx2.Client(base_url=server.url, timeout=60) as http:

        def import_table():
            return http.post("/v1/studies/s/imports", files={"table": ("t.csv", io.BytesIO(table))})

        unlimited = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (2 * MEGABYTE, unlimited[1]))
        for refused in (import_table(), http.post("/v1/evaluations", files=files)):
            assert (refused.status_code, refused.json()["code"]) == (503, "storage_unavailable")
            assert refused.headers["retry-after"]
        assert http.get("/v1/studies").json()["total"] == 0

        parent = psutil.Process(server.process.pid)
        for process in (parent, *parent.children()):
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, unlimited)
        assert import_table().json()["items"] == 30_000


class Relay:
    """A loopback port that passes connections on to another, while `is_up`."""

    def __init__(self, port):
        self.is_up = True
        self._target = ("127.0.0.1", port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._open = []
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self.is_up = False
        for connection in self._open:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        while True:
            near, _ = self._listener.accept()
            if not self.is_up:
                near.close()
                continue
            far = socket.create_connection(self._target)
            self._open += [near, far]
            for ends in ((near, far), (far, near)):
                threading.Thread(target=self._copy, args=ends, daemon=True).start()

    def _copy(self, source, sink):
        with suppress(OSError), sink:
            while data := source.recv(1 << 16):
                sink.sendall(data)


def test_a_lost_database_gives_503_until_it_is_back(start_server, noisy_pairs, tmp_path):
    variables = fresh_store("postgresql", tmp_path)
    database = make_url(variables["EARBENCH_DATABASE_URL"])
    relay = Relay(database.port)
    password = database.password or "a-database-secret"
    through_relay = database.set(port=relay.port, password=password)
    variables["EARBENCH_DATABASE_URL"] = through_relay.render_as_string(hide_password=False)
    server = start_server(**variables)
    with Client(server.url, retries=0) as client:
        batch = client.submit("s", noisy_pairs, measures=["snr"])
        relay.cut()

        with pytest.raises(UnavailableError, match="database"):
            client.study("s")
        assert httpx2.get(f"{server.url}/readyz").status_code == 503
        assert httpx2.get(f"{server.url}/healthz").status_code == 200

        relay.is_up = True
        assert client.wait(batch, timeout_s=90).done == len(noisy_pairs)
    assert password not in server.log.read_text()


def test_a_request_can_be_found_in_the_log(http, server):
    http.get("/v1/studies/absent?secret=1", headers={"X-Request-Id": "find-me"})

    def logged():
        return [line for line in server.log.read_text().splitlines() if "find-me" in line]

    entry = json.loads(eventually(logged)[0])
    assert (entry["message"], entry["status"]) == ("GET /v1/studies/absent", 404)
