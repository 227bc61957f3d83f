"""Brings a database to this release's schema, or leaves it as it was."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, String, column, func, inspect, select, table
from sqlalchemy.exc import OperationalError

from earbench.db.database import Database
from earbench.db.models.base import whole_schema
from earbench.errors import UnavailableError

_PACKAGE = Path(__file__).parents[1]
# Inside the package in a wheel, beside it in a checkout.
SCRIPTS = _PACKAGE / "alembic" if (_PACKAGE / "alembic").is_dir() else _PACKAGE.parent / "alembic"
_VERSIONS = table("alembic_version", column("version_num", String))
_ADVISORY_LOCK = int.from_bytes(b"earbench")


def revision_of(database: Database) -> str | None:
    """The version of its schema. None if earbench has never opened it."""
    with database.reading() as session:
        if not inspect(session.connection()).has_table(_VERSIONS.name):
            return None
        revision: str | None = session.scalar(select(_VERSIONS.c.version_num))
        return revision


def migrate(database: Database, to: str = "head") -> None:
    """Upgrade in one transaction. A database that is up to date is only read."""
    # A script's name starts with its revision, so Alembic, which loads slowly, is seldom needed.
    known = {script.stem.partition("_")[0] for script in (SCRIPTS / "versions").glob("*.py")}
    try:
        with database.making_room():
            found = revision_of(database)
        if found and found not in known:
            raise UnavailableError(
                f"The database was written by a newer earbench (schema {found}); upgrade this one."
            )
        if found != max(known):
            _upgrade(database, to)
            if found and to == "head":
                from earbench.db.packed import pack_all  # Slow to import.

                pack_all(database)
    except (OperationalError, OSError) as error:
        cause = getattr(error, "orig", error)
        raise UnavailableError(f"The database cannot be opened: {cause}") from error


def _upgrade(database: Database, to: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"database": database})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    command.upgrade(config, to)


@contextmanager
def changing_schema(database: Database) -> Iterator[Connection]:
    """The one transaction that migrations run in. No other process writes until it ends."""
    with database.engine.connect() as connection:
        # Its settings must not go back into the pool.
        connection.detach()
        if database.is_sqlite:
            # SQLite alters a table by copying it and dropping the old one. With foreign keys on,
            # the drop deletes every row that refers to it. The pragma only works before BEGIN.
            connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql("SET lock_timeout = 0")
            connection.exec_driver_sql("SET idle_in_transaction_session_timeout = 0")
            connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
            for name in _our_tables(connection):
                connection.exec_driver_sql(f'LOCK TABLE "{name}" IN EXCLUSIVE MODE')
        yield connection
        connection.commit()


@dataclass(frozen=True)
class Census:
    """For each table, its rows, and those of them that refer to a row that does not exist."""

    rows: dict[str, int]
    orphans: Counter[str]

    @classmethod
    def take(cls, connection: Connection) -> "Census":
        rows = {
            name: connection.execute(select(func.count()).select_from(table(name))).scalar_one()
            for name in _our_tables(connection)
        }
        if connection.dialect.name != "sqlite":
            return cls(rows, Counter())  # PostgreSQL never stops checking its keys.
        broken = connection.exec_driver_sql("PRAGMA foreign_key_check")
        return cls(rows, Counter(row.table for row in broken))

    def check_against(self, before: "Census", revision: str, may_shrink: Collection[str]) -> None:
        """Raise if the migration `revision` lost rows or broke keys."""
        losses = [
            f"{name} would go from {count} rows to {self.rows.get(name, 0)}"
            for name, count in before.rows.items()
            if self.rows.get(name, 0) < count and name not in may_shrink
        ]
        losses += [
            f"{count} rows of {name} would refer to nothing"
            for name, count in (self.orphans - before.orphans).items()
        ]
        if losses:
            raise UnavailableError(
                f"The upgrade to schema {revision} was undone, since {', and '.join(losses)}. "
                "The database is unchanged, and the earlier release still opens it."
            )


def _our_tables(connection: Connection) -> list[str]:
    """Those of the models that exist so far, parents first."""
    existing = set(inspect(connection).get_table_names())
    return [model.name for model in whole_schema().sorted_tables if model.name in existing]
