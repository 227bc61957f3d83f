"""On PostgreSQL no process holds a lock, or waits for one, for ever."""

import time
from contextlib import closing

import pytest
from sqlalchemy import text

from earbench.db.database import Database
from earbench.db.outages import OUTAGES
from tests.servers import fresh_store

LOCK = text("SELECT pg_advisory_xact_lock(1)")


@pytest.fixture
def url(tmp_path):
    return fresh_store("postgresql", tmp_path)["EARBENCH_DATABASE_URL"]


def test_a_paused_writer_is_rolled_back_and_a_reader_is_not(url, monkeypatch):
    monkeypatch.setattr("earbench.db.database._LONGEST_PAUSE_IN_A_WRITE_S", 0.5)
    with closing(Database(url)) as database, database.reading() as reader:
        with pytest.raises(OUTAGES), database.writing() as paused:
            paused.execute(LOCK)
            time.sleep(1)
        assert reader.scalar(text("SELECT pg_try_advisory_xact_lock(1)"))


def test_a_wait_for_a_lock_ends(url, monkeypatch):
    monkeypatch.setattr("earbench.db.database.LOCK_WAIT_S", 0.2)
    with closing(Database(url)) as database, database.reading() as holder:
        holder.execute(LOCK)
        with pytest.raises(OUTAGES, match="lock timeout"), database.writing() as waiting:
            waiting.execute(LOCK)
