"""What release 0.1.0 stored, in `released/`, opens whole."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from earbench.client import Client
from earbench.db.database import Database
from earbench.db.migrate import migrate
from earbench.settings import load_settings
from tests.db.helpers import REBUILD_EVERY_TABLE, add_migration
from tests.servers import fresh_store

RELEASED = Path(__file__).parent / "released"


def answers_from(backend):
    return json.loads((RELEASED / f"{backend}.json").read_text())


def as_far_as(old, new):
    """`new` without the fields that were added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(old[key], value) for key, value in new.items() if key in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


def assert_same_answers(client, answers):
    for path, old in answers.items():
        path, _, query = path.partition("?")
        new = client.request("GET", path, params=dict([query.split("=")] if query else [])).json()
        if "/export/" in path:
            # Their order is the database's.
            old, new = (sorted(rows, key=str) for rows in (old, new))
        assert as_far_as(old, new) == old, path


@pytest.fixture
def released_store(backend, tmp_path, monkeypatch):
    """Makes the released store this test's own."""
    variables = fresh_store(backend, tmp_path) | {"EARBENCH_PROCESSES": "1"}
    variables.pop("EARBENCH_STORAGE_URL", None)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    shutil.copytree(RELEASED / "audio", tmp_path / "home" / "audio")
    script = (RELEASED / f"{backend}.sql").read_text(encoding="utf-8")
    if backend == "sqlite":
        with closing(sqlite3.connect(tmp_path / "home" / "earbench.db")) as connection:
            connection.executescript(script + "UPDATE workers SET seen_at = '2020-01-01 00:00:00';")
    else:
        import psycopg

        url = variables["EARBENCH_DATABASE_URL"].replace("+psycopg", "")
        with psycopg.connect(url) as connection:
            connection.execute(script + "UPDATE public.workers SET seen_at = '2020-01-01';")


def test_the_store_opens_whole_and_its_work_goes_on(released_store, backend, monkeypatch, tmp_path):
    answers = answers_from(backend)
    with monkeypatch.context() as patch:
        patch.setenv("EARBENCH_RUN_BATCHES", "false")
        with Client() as client:
            assert_same_answers(client, answers)

    add_migration(monkeypatch, tmp_path, REBUILD_EVERY_TABLE)
    with closing(Database(load_settings().database())) as database:
        migrate(database)

    with Client() as client:
        assert_same_answers(client, answers)
        for file in RELEASED.glob("audio/*/*"):
            assert client.request("GET", f"/v1/audio/{file.name}").content == file.read_bytes()
        assert client.compare("run-3").baseline.name == "run-2"
        assert client.compare("night-2").baseline.name == "night-1"
        assert "left_behind" in [each.code for each in client.compare("partial", "run-1").findings]

        [batch] = client.batches("unfinished")
        assert client.wait(batch, timeout_s=120).done == 4
        snrs = [item.scores["snr"].value for item in client.items("unfinished")]
        assert snrs == pytest.approx([30, 30, 10, 10], abs=1)


@pytest.mark.parametrize("study", ["run-2", "listening"])
def test_an_archive_opens_whole(client, study):
    client.restore_archive(study, RELEASED / f"{study}.tar")

    answers = answers_from("sqlite")
    wanted = [f"/v1/studies/{study}/items"]
    if study == "listening":
        wanted += [path for path in answers if "/export/" in path]
        wanted += [path for path, old in answers.items() if "/evaluations/" in path and old["item"]]
        wanted += ["/v1/predictors/mine?version=1"]
    assert_same_answers(client, {path: answers[path] for path in wanted})
    if study == "listening":
        client.delete_predictor("mine")
