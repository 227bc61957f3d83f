"""Batches under kills and freezes of their workers, damaged files and a restart of the database."""

import os
import random
import shlex
import subprocess
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil
import pytest
import soundfile

from earbench.client import Client
from tests.servers import eventually, fresh_store
from tests.stored.damage import DAMAGES, damage

PAIRS = 2000
KILLS = 10
DAMAGED = 30
MEASURES = ["lsd", "stoi", "seg_snr", "phone_accuracy"]


@pytest.fixture
def pairs(noisy_pairs, tmp_path):
    """Each with its own noise, so that no score comes from the cache."""
    noise = np.random.default_rng(0)
    made = []
    for number in range(PAIRS):
        pair = noisy_pairs[number % len(noisy_pairs)]
        samples, rate = soundfile.read(pair.degraded)
        degraded = tmp_path / f"{number}.wav"
        soundfile.write(degraded, samples + noise.normal(0, 0.002, samples.size), rate)
        made.append(replace(pair, item=str(number), degraded=degraded))
    return made


def freeze_until_taken_over(worker, variables):
    """Stops it within a write, and lets it run on once its jobs are another's."""
    import psycopg

    assert worker.url
    process = psutil.Process(worker.process.pid)
    url = variables["EARBENCH_DATABASE_URL"].replace("+psycopg", "")
    with psycopg.connect(url, autocommit=True) as database:
        workers = "SELECT count(*) FROM workers"
        eventually(lambda: database.execute(workers).fetchone() == (3,))
        # It queues for the study's lock, and is given it when it can no longer let go.
        with database.transaction():
            database.execute("SELECT 1 FROM studies FOR UPDATE")
            time.sleep(5)
            process.suspend()
        eventually(lambda: database.execute(workers).fetchone() == (2,))
        database.execute("SET lock_timeout = '30s'")
        database.execute("SELECT 1 FROM studies FOR UPDATE")
    process.resume()
    time.sleep(3)


def test_no_pair_is_lost_doubled_or_changed(start_server, pairs, tmp_path):
    restart_postgres = os.environ.get("EARBENCH_TEST_POSTGRES_RESTART")
    if not restart_postgres:
        pytest.skip("needs a command that restarts PostgreSQL: set EARBENCH_TEST_POSTGRES_RESTART")
    with Client() as calm:
        calm.wait(calm.submit("s", pairs, measures=MEASURES))
        expected = list(calm.items("s"))

    variables = fresh_store("postgresql", tmp_path) | {"EARBENCH_WORKER_TIMEOUT_S": "4"}
    commands = ["serve", "worker", "worker"]
    running = [start_server(command, **variables) for command in commands]
    port = running[0].port
    victims = random.Random(0)
    with Client(running[0].url, retries=10) as client:
        batch = client.submit("s", pairs, measures=MEASURES)
        damaged = victims.sample(pairs, DAMAGED)
        for pair, how in zip(damaged, cycle(DAMAGES)):
            damage(variables, pair.degraded, how)
        for kill in range(1, KILLS + 1):
            due = kill * PAIRS // (KILLS + 5)
            eventually(lambda due=due: client.batch(batch.id).done >= due, timeout_s=300)
            assert client.batch(batch.id).pending
            which = kill % len(running) if kill <= len(running) else victims.randrange(len(running))
            if which and kill % 2:
                freeze_until_taken_over(running[which], variables)
            running[which].kill()
            running[which] = start_server(commands[which], port if which == 0 else 0, **variables)
            if kill == KILLS // 2:
                eventually(lambda: all(process.url for process in running))
                subprocess.run(shlex.split(restart_postgres), check=True, cwd="/")
        batch = client.wait(batch, timeout_s=600)

        failed = list(client.results(batch.id, state="failed"))
        print(f"{len(failed)} of the {DAMAGED} damaged files were read after the damage.")
        assert {item.error.code for item in failed} == {"missing_audio"}
        assert {item.name for item in failed} <= {pair.item for pair in damaged}
        batch = client.wait(client.submit("s", pairs, measures=MEASURES), timeout_s=600)

        assert (batch.done, batch.total) == (PAIRS, PAIRS)
        assert list(client.items("s")) == expected


def test_a_pair_that_kills_every_worker_fails_alone(start_server, noisy_pairs):
    faulty = Path(__file__).parents[1] / "app" / "faulty"
    variables = {"PYTHONPATH": str(faulty), "EARBENCH_WORKER_TIMEOUT_S": "1"}
    texts = ["poison", *map(str, range(31))]
    pairs = [replace(noisy_pairs[0], item=text, transcript=text) for text in texts]
    with Client(start_server(**variables, EARBENCH_RUN_BATCHES="false").url) as client:
        batch = client.submit("s", pairs, measures=["deadly"])
        for _ in range(20):
            worker = start_server("worker", **variables).process
            eventually(lambda worker=worker: worker.poll() or not client.batch(batch.id).pending)
            if worker.poll() is None:
                break

        assert client.batch(batch.id).done == len(pairs) - 1
        [failed] = client.results(batch.id, state="failed")
    assert (failed.name, failed.error.code) == ("poison", "crashed")
