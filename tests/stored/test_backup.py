"""`earbench backup` and `earbench restore`, on the store that release 0.1.0 wrote."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from earbench.client import Client
from tests.db.released.loading import RELEASED, answers_from, assert_same_answers, load_store
from tests.servers import fresh_store


@pytest.fixture
def use_store(monkeypatch):
    def use(variables):
        for name in ("EARBENCH_DATABASE_URL", "EARBENCH_STORAGE_URL"):
            monkeypatch.delenv(name, raising=False)
        for name, value in (variables | {"EARBENCH_RUN_BATCHES": "false"}).items():
            monkeypatch.setenv(name, value)

    return use


@pytest.fixture
def backed_up(use_store, cli, tmp_path):
    """The local store's database. Its backup is in `tmp_path / "backup"`."""
    use_store(load_store("sqlite", tmp_path))
    assert cli("backup", tmp_path / "backup").code == 0
    return tmp_path / "home" / "earbench.db"


def studies_in(file):
    with closing(sqlite3.connect(file)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return connection.execute("SELECT count(*) FROM studies").fetchone()[0]


@pytest.mark.parametrize(("source", "target"), [("sqlite", "postgresql"), ("postgresql", "sqlite")])
def test_a_store_moves_whole_to_the_other_database(source, target, use_store, cli, tmp_path):
    use_store(load_store(source, tmp_path))
    backup = cli("backup", tmp_path / "backup")
    assert "12 studies, 7 files" in backup.out

    use_store(fresh_store(target, tmp_path / "new"))
    restore = cli("restore", tmp_path / "backup")
    assert "4 pending items are cancelled" in backup.out + restore.out
    assert "7 of 7" in cli("verify").out
    assert cli("restore", tmp_path / "backup").code == 2

    answers = answers_from(source)
    del answers["/v1/studies"], answers["/v1/studies/unfinished/batches"]
    (tmp_path / "votes.csv").write_text("item,vote\na,3\n")
    with Client() as client:
        assert_same_answers(client, answers)
        assert client.import_table("new", tmp_path / "votes.csv").votes == 1


def test_a_restore_over_a_crashed_store_ignores_its_log(backed_up, cli, tmp_path):
    crash = (
        "import os, sqlite3, sys; store = sqlite3.connect(sys.argv[1]);"
        "store.executescript('DELETE FROM studies WHERE id > 2'); os._exit(1)"
    )
    subprocess.run([sys.executable, "-c", crash, backed_up], check=False)
    assert backed_up.with_name("earbench.db-wal").stat().st_size
    assert cli("restore", tmp_path / "backup", "--replace").code == 0

    assert studies_in(backed_up) == 12
    [replaced] = backed_up.parent.glob("replaced-*/earbench.db")
    assert studies_in(replaced) == 2


def test_a_restore_mends_a_ruined_store(backed_up, cli, tmp_path):
    backed_up.write_bytes(b"ruined" * 1000)
    for file in backed_up.parent.glob("audio/*/*"):
        file.write_bytes(b"")

    assert "--replace" in cli("restore", tmp_path / "backup").err
    assert cli("restore", tmp_path / "backup", "--replace").code == 0
    assert "7 of 7" in cli("verify").out


def test_a_store_in_use_is_backed_up_and_not_replaced(backed_up, cli, tmp_path):
    with closing(sqlite3.connect(backed_up)) as other:
        other.executescript("DELETE FROM studies WHERE id > 2")

        assert "in use" in cli("restore", tmp_path / "backup", "--replace").err
        assert "holds a backup" in cli("backup", tmp_path / "backup").err
        assert cli("backup", tmp_path / "backup", "--update").code == 0
    assert studies_in(tmp_path / "backup" / "earbench.db") == 2


def test_a_store_that_lost_its_data_does_not_replace_its_backup(backed_up, cli, tmp_path):
    with closing(sqlite3.connect(backed_up)) as store:
        store.executescript("DELETE FROM studies")

    assert "none of the 12 studies" in cli("backup", tmp_path / "backup", "--update").err
    assert studies_in(tmp_path / "backup" / "earbench.db") == 12


def test_a_damaged_backup_replaces_nothing(backed_up, cli, tmp_path):
    file = tmp_path / "backup" / "earbench.db"
    for content in (file.read_bytes()[:50_000], b""):
        file.write_bytes(content)
        assert cli("restore", tmp_path / "backup", "--replace").code == 2
        assert studies_in(backed_up) == 12


def test_lost_audio_is_named_and_the_rest_is_copied(backed_up, cli, tmp_path):
    lost = max(RELEASED.glob("audio/*/*"), key=lambda file: file.stat().st_size)
    (backed_up.parent / lost.relative_to(RELEASED)).write_bytes(b"cut")

    ran = cli("backup", tmp_path / "second")
    assert (ran.code, lost.name in ran.err, "6 files" in ran.out) == (2, True, True)
    assert cli("backup", tmp_path / "backup", "--update").code == 0, "it keeps its whole copy"


def test_no_backup_is_made_of_nothing(cli, tmp_path, monkeypatch):
    assert "no store" in cli("backup", tmp_path / "backup").err
    monkeypatch.delenv("EARBENCH_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("EARBENCH_URL", "http://127.0.0.1:0")
    assert "not through EARBENCH_URL" in cli("backup", tmp_path / "backup").err
    assert not (tmp_path / "backup").exists()
