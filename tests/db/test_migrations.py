from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect, select, text

from earbench.db.database import Database
from earbench.db.migrate import migrate
from earbench.db.models.base import whole_schema
from earbench.db.models.studies import ItemRow, StudyRow
from earbench.errors import UnavailableError
from tests.db.helpers import REBUILD_EVERY_TABLE, add_migration
from tests.servers import fresh_store


@pytest.fixture
def database(backend, tmp_path):
    url = fresh_store(backend, tmp_path).get("EARBENCH_DATABASE_URL", f"sqlite:///{tmp_path}/db")
    with closing(Database(url)) as opened:
        migrate(opened)
        yield opened


def test_the_migrations_give_the_models(database):
    with database.reading() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, whole_schema()) == []


def test_a_newer_database_is_refused(database):
    with database.writing() as session:
        session.execute(text("UPDATE alembic_version SET version_num = 'later'"))

    with pytest.raises(UnavailableError, match="newer earbench"):
        migrate(database)


@pytest.fixture
def filled(database):
    with database.writing() as session:
        session.add(StudyRow(id=1, name="s"))
        session.flush()
        session.add_all(ItemRow(study_id=1, name=name) for name in "ab")
    return database


def item_names(database):
    with database.reading() as session:
        return sorted(session.scalars(select(ItemRow.name)))


def test_rebuilding_a_table_keeps_the_rows_that_refer_to_it(filled, monkeypatch, tmp_path):
    add_migration(monkeypatch, tmp_path, REBUILD_EVERY_TABLE)
    migrate(filled)
    assert item_names(filled) == ["a", "b"]

    with filled.writing() as session:
        session.execute(text("DELETE FROM studies"))
    assert item_names(filled) == [], "foreign keys are enforced again"


@pytest.mark.parametrize(
    ("statement", "deletes_from"),
    [("DELETE FROM items WHERE name = 'a'", ()), ("DELETE FROM studies", ("studies",))],
)
def test_a_migration_that_loses_rows_is_undone(
    filled, monkeypatch, tmp_path, statement, deletes_from
):
    body = f'op.add_column("items", sa.Column("trial", sa.Text()))\nop.execute("{statement}")'
    add_migration(monkeypatch, tmp_path, body, deletes_from)

    with pytest.raises(UnavailableError, match=r"was undone, since .*items"):
        migrate(filled)

    assert item_names(filled) == ["a", "b"]
    assert "trial" not in {column["name"] for column in inspect(filled.engine).get_columns("items")}


def test_a_migration_may_delete_what_it_declares(filled, monkeypatch, tmp_path):
    add_migration(monkeypatch, tmp_path, 'op.execute("DELETE FROM items")', ("items",))
    migrate(filled)
    assert item_names(filled) == []
