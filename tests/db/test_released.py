"""What release 0.1.0 stored, in `released/`, opens whole."""

from contextlib import closing

import pytest

from earbench.client import Client
from earbench.db.database import Database
from earbench.db.migrate import migrate
from earbench.settings import load_settings
from tests.db.helpers import REBUILD_EVERY_TABLE, add_migration
from tests.db.released.loading import RELEASED, answers_from, assert_same_answers, load_store


@pytest.fixture
def released_store(backend, tmp_path, monkeypatch):
    for name, value in (load_store(backend, tmp_path) | {"EARBENCH_PROCESSES": "1"}).items():
        monkeypatch.setenv(name, value)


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
        assert client.compare("run-2", "restored").findings == []
        assert client.compare("night-2").baseline.name == "night-1"
        assert "left_behind" in [each.code for each in client.compare("partial", "run-1").findings]

        assert client.series("opus").trunk == "main"
        assert next(client.batches("restored")).done == 2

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
    else:
        assert next(client.batches(study)).done == 2
