"""Ctrl-C, a kill and a freeze, each in the middle of a batch."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from earbench.client import Client
from tests.db.helpers import is_blocking
from tests.servers import eventually, fresh_store


@pytest.fixture
def faulty(tmp_path):
    """The variables that install the measure `waiting`, which hangs until it is released."""
    [folder] = {path.parent for path in Path(__file__).parents[1].glob("**/faulty_measures.py")}
    search_path = os.pathsep.join([str(folder), *sys.path])
    return {"PYTHONPATH": search_path, "FAULTY_FOLDER": str(tmp_path), "EARBENCH_PROCESSES": "1"}


def wait_for_the_measure(folder):
    eventually(lambda: next(folder.glob("waiting-*"), None)).unlink()


def test_ctrl_c_is_prompt_and_the_next_command_scores_only_its_own(faulty, noisy_pairs, tmp_path):
    rows = "".join(f"{pair.reference},{pair.degraded}\n" for pair in noisy_pairs)
    (tmp_path / "pairs.csv").write_text("reference,degraded\n" + rows)

    def submit(study, measure):
        command = ["submit", tmp_path / "pairs.csv", "--study", study, "--measures", measure]
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "earbench", *command],
            env=os.environ | faulty,
            # A shell's background jobs ignore the signal, and pass that on.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )

    def exit_code(process, timeout_s):
        try:
            return process.wait(timeout_s)
        finally:
            process.kill()

    abandoned = submit("abandoned", "waiting")
    wait_for_the_measure(tmp_path)
    abandoned.send_signal(signal.SIGINT)
    assert exit_code(abandoned, 15) == 130

    assert exit_code(submit("next", "snr"), 60) == 0
    assert not list(tmp_path.glob("waiting-*"))
    (tmp_path / "release").touch()
    assert exit_code(submit("abandoned", "waiting"), 60) == 0


def test_a_kill_leaves_no_temporary_files(start_server, faulty, noisy_pairs, tmp_path):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    server = start_server(**faulty, TMPDIR=str(temporary))
    pair = noisy_pairs[0]
    with Client(server.url, timeout_s=1, retries=0) as client, suppress(Exception):
        client.evaluate(pair.reference, pair.degraded, measures=["waiting"])
    wait_for_the_measure(tmp_path)
    assert list(temporary.glob("*/*"))
    server.kill()
    partial_upload = tmp_path / "home" / "audio" / "00" / f"{'0' * 64}#1"
    partial_upload.parent.mkdir(parents=True)
    partial_upload.touch()

    with Client(start_server(TMPDIR=str(temporary)).url) as client:
        assert not list(temporary.iterdir())
        client.reclaim()
    assert not partial_upload.exists()


@pytest.mark.parametrize("backend", ["postgresql"], indirect=True)
def test_a_frozen_worker_loses_its_locks(backend, start_server, faulty, noisy_pairs, tmp_path):
    import psycopg

    variables = fresh_store(backend, tmp_path) | faulty | {"EARBENCH_WORKER_TIMEOUT_S": "3"}
    url = variables["EARBENCH_DATABASE_URL"].replace("+psycopg", "")
    frozen = start_server(**variables)
    with Client(frozen.url) as client:
        batch = client.submit("s", noisy_pairs[:1], measures=["waiting", "snr"])
    wait_for_the_measure(tmp_path)

    # The worker is made to queue for its study's lock, and is given it once it is frozen.
    with psycopg.connect(url) as holder:
        holder.execute("SELECT 1 FROM studies FOR UPDATE")
        (tmp_path / "release").touch()
        eventually(lambda: is_blocking(holder))
        psutil.Process(frozen.process.pid).suspend()
    try:
        with Client(start_server(**variables).url) as client:
            assert client.wait(batch, timeout_s=45).done == 1
    finally:
        psutil.Process(frozen.process.pid).resume()
    with Client(frozen.url) as client:
        assert client.item("s", noisy_pairs[0].item).scores["waiting"].value == 1
