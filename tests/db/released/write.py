"""Writes this folder with release 0.1.0, whose output later releases must open. Do not rerun it.

    PYTHONPATH=CHECKOUT_OF_0.1.0 python -P tests/db/released/write.py

It needs `pg_dump` and EARBENCH_TEST_POSTGRES. The speech is the demo's, which is synthetic, and
the votes are made up. For each database, BACKEND.sql is the store and BACKEND.json holds what the
release answered about it. `audio/` is the audio store of both.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import numpy as np
import psutil
import psycopg
import soundfile
import soxr

import earbench
from earbench.client import Client, LocalPair
from earbench.client.connection import path_of
from earbench.scoring.records import Options

HERE = Path(__file__).resolve().parent
TOKEN = "only-for-tests-of-the-store"
MEASURES = ["lsd", "snr"]
# Only large studies get packed columns, so the server is told that every study is large.
SERVE = (
    "import earbench.db.score_columns as columns; columns._FEW_ROWS = 0\n"
    "from earbench.cli.main import main; main()"
)
TABLES = {
    "votes": "item,condition,talker,panel,listener,vote,score:outside\n"
    + "".join(
        f"c{c}/t{t},c{c},t{t},lab,{name},{min(5, c + (t + n) % 2)},{c + t / 10}\n"
        for c in range(1, 6)
        for t in range(2)
        for n, name in enumerate(("ann", "bo"))
    ),
    "anonymous": "item,panel,vote\nc1/t0,crowd,2\nc1/t0,crowd,2\nc2/t0,crowd,3\n",
    "means": "item,mos_sig,mos_bak,mos_ovrl,std_sig,votes_sig\nÉté 007,4.1,2.2,3.0,0.5,24\n",
}


def write_audio(folder):
    """Two references of a second, and each in weak and in strong noise."""
    random = np.random.default_rng(0)
    for name in ("cori-1", "john-1"):
        samples, rate = soundfile.read(Path(earbench.__file__).parent / f"demo/speech/{name}.flac")
        clean = 0.25 * soxr.resample(samples, rate, 8000)[:8000]
        soundfile.write(folder / f"{name}.flac", clean, 8000)
        for snr in (30, 10):
            noise = random.normal(size=clean.size) * clean.std() * 10 ** (-snr / 20)
            soundfile.write(folder / f"{name}-{snr}.flac", clean + noise, 8000)
    (folder / "text.wav").write_text("This is not audio.")
    (folder / "unused.wav").write_text("Nothing refers to this.")


def pairs_at(folder, snr):
    return [
        LocalPair(name, folder / f"{name}.flac", folder / f"{name}-{snr}.flac", "codec", tags=tags)
        for name, tags in (("cori-1", {"talker": "cori"}), ("john-1", {"talker": "john"}))
    ]


def fill(client, folder):
    """Returns the ids of the evaluations."""
    good, bad = pairs_at(folder, 30), pairs_at(folder, 10)

    def submit(study, pairs, measures=MEASURES, **more):
        client.wait(client.submit(study, pairs, measures=measures, **more))

    # A series with an accepted study, a pin, a failure, a branch and a policy.
    for number, pairs in enumerate((good, good, bad), start=1):
        submit(f"run-{number}", pairs, series="opus", commit=f"c{number}", branch="main")
    submit("pull", bad, series="opus", commit="c4", branch="feature")
    client.pin("opus", "run-1")
    client.pin("opus", "run-2")
    client.set_policy("opus", "[measures.lsd]\nmargin = 0.15\n")
    client.trend("opus")
    client.download_archive("run-2", folder / "run-2.tar")
    client.restore_archive("restored", folder / "run-2.tar")

    # A series whose baseline rolls, with a failure on its trunk.
    for number, pairs in enumerate((good, bad), start=1):
        submit(f"night-{number}", pairs, series="nightly", branch="develop")

    submit("unaligned", good, options=Options(align=False))
    submit("partial", good)
    submit("partial", bad[:1])

    unreadable = LocalPair("unreadable", good[0].reference, folder / "text.wav")
    spoken = replace(good[0], transcript="Words of the reference.")
    submit("listening", [spoken, unreadable], [*MEASURES, "polqa_nb"], options=Options(delay_ms=0))
    for name, text in TABLES.items():
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
        client.import_table("listening", folder / f"{name}.csv")
    for name in ("mine", "mine", "deleted"):
        client.fit_predictor(name, "listening", ["outside"], scale="acr", panel="lab")
    client.delete_predictor("deleted")
    files = bad[1].reference, bad[1].degraded
    posted = [
        client.evaluate(*files, measures=MEASURES, study="listening", item="posted", mos=2.5),
        client.evaluate(*files, measures=["si_sdr"]),
    ]
    client.download_archive("listening", folder / "listening.tar")

    client.upload([folder / "unused.wav"])
    client.create_token("revoked", "read")
    client.revoke_token("revoked")
    return [evaluation.id for evaluation in posted]


def leave_batches_unfinished(client, folder, server):
    """One is cancelled. Of the other's jobs, some are claimed and some are still queued."""
    [child] = psutil.Process(server.pid).children()
    child.suspend()
    pairs = [
        replace(pair, item=f"{pair.item}-{snr}")
        for snr in (30, 10)
        for pair in pairs_at(folder, snr)
    ]
    client.submit("unfinished", pairs, measures=["snr", "seg_snr"])
    time.sleep(1)
    client.cancel(client.submit("cancelled", pairs[:1], measures=["seg_snr"]).id)
    return child


def answers_of(client, evaluations):
    paths = ["/v1/studies", "/v1/series", "/v1/tokens", "/v1/predictors"]
    paths += ["/v1/predictors/mine?version=1"]
    paths += [path_of("evaluations", each) for each in evaluations]
    for study in client.studies():
        paths += [path_of("studies", study.name, part) for part in ("items", "batches")]
    paths += [f"/v1/studies/listening/export/{rows}?format=json" for rows in ("votes", "ratings")]
    return {path: client._http.get(path).raise_for_status().json() for path in paths}


@contextmanager
def serving(variables):
    settings = {"EARBENCH_PROCESSES": "1", "EARBENCH_ADMIN_TOKEN": TOKEN, **variables}
    command = [sys.executable, "-P", "-c", SERVE, "serve", "--port", "0"]
    with subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.PIPE) as server:
        try:
            with Client(server.stdout.readline().split()[-1].decode(), TOKEN) as client:
                yield server, client
        finally:
            server.kill()


def write_store(backend, folder, **variables):
    with serving({"EARBENCH_HOME": str(folder / backend), **variables}) as (server, client):
        evaluations = fill(client, folder)
        child = leave_batches_unfinished(client, folder, server)
        answers = answers_of(client, evaluations)
    child.kill()
    lines = (f"{json.dumps(path)}: {json.dumps(answer)}" for path, answer in answers.items())
    (HERE / f"{backend}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main(folder):
    write_audio(folder)

    server = os.environ["EARBENCH_TEST_POSTGRES"]
    name = f"test_{uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    url = f"{server.rpartition('/')[0]}/{name}"
    write_store("postgresql", folder, EARBENCH_DATABASE_URL=url)
    dump = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", url], text=True)
    # Without psql's own commands, comments and empty lines.
    kept = [line for line in dump.splitlines() if line and not line.startswith(("\\", "--"))]
    (HERE / "postgresql.sql").write_text("\n".join(kept) + "\n", encoding="utf-8")

    write_store("sqlite", folder)
    with closing(sqlite3.connect(folder / "sqlite" / "earbench.db")) as connection:
        (HERE / "sqlite.sql").write_text("\n".join(connection.iterdump()) + "\n", encoding="utf-8")
    shutil.copytree(folder / "sqlite" / "audio", HERE / "audio", dirs_exist_ok=True)
    for archive in folder.glob("*.tar"):
        shutil.copy(archive, HERE)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
