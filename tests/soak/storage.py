"""A disk that is really full, and an object store that is really slow."""

import hashlib
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2
import pytest

from earbench.client import Client
from earbench.db.store import AudioStore


@pytest.fixture
def small_disk(tmp_path):
    """A command prefix that runs a program with 40 MB at `tmp_path / "disk"`, and that disk."""
    disk = tmp_path / "disk"
    disk.mkdir()
    script = 'mount -t tmpfs -o size=40m none "$0" && echo ready && exec cat'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, disk]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("needs user namespaces, to mount a small disk")
        enter = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        yield enter, Path(f"/proc/{holder.pid}/root{disk}")


def fill(disk):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))


def test_a_full_disk_shows_and_studies_can_be_deleted(small_disk, noisy_pairs, tmp_path):
    enter, disk = small_disk
    earbench = [*enter, sys.executable, "-m", "earbench"]
    variables = os.environ | {"EARBENCH_HOME": str(tmp_path / "disk"), "EARBENCH_PROCESSES": "1"}
    rows = "".join(f"{number},3,{number}\n" for number in range(15_000))
    (tmp_path / "table.csv").write_text("item,mos,score:x\n" + rows)
    for study in ("first", "second"):
        command = [*earbench, "import", tmp_path / "table.csv", "--study", study]
        subprocess.run(command, env=variables, check=True)

    fill(disk)
    subprocess.run([*earbench, "study", "delete", "first"], env=variables, check=True)

    (disk / "filler").unlink()
    serve = [*earbench, "serve", "--port", "0"]
    with subprocess.Popen(serve, env=variables, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            with Client(url, retries=0) as client:
                client.upload([pair.degraded for pair in noisy_pairs])
                assert httpx2.get(f"{url}/readyz").status_code == 200
                fill(disk)
                assert httpx2.get(f"{url}/readyz").status_code == 503
                client.delete_study("second")
                fill(disk)
                assert client.reclaim(idle_hours=0).files == len(noisy_pairs)
                assert not list(client.studies())
        finally:
            server.terminate()


def test_a_download_may_take_longer_than_half_a_minute(monkeypatch, tmp_path):
    content = bytes(range(35))

    class Slow(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            for byte in content:
                self.wfile.write(bytes([byte]))
                time.sleep(1)

    with ThreadingHTTPServer(("127.0.0.1", 0), Slow) as slow:
        threading.Thread(target=slow.serve_forever, daemon=True).start()
        monkeypatch.setenv("AWS_ENDPOINT", f"http://127.0.0.1:{slow.server_port}")
        monkeypatch.setenv("AWS_ALLOW_HTTP", "true")
        for key in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
            monkeypatch.setenv(key, "only-for-tests")
        try:
            path = AudioStore("s3://slow").local_path(hashlib.sha256(content).hexdigest(), tmp_path)
        finally:
            slow.shutdown()
    assert path.read_bytes() == content
