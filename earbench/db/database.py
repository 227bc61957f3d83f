"""Connections and transactions, with the same guarantees on SQLite and PostgreSQL."""

import importlib
import re
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import uuid4

from pydantic_core import from_json
from sqlalchemy import (
    URL,
    ColumnElement,
    Engine,
    and_,
    create_engine,
    event,
    make_url,
    or_,
    text,
    true,
)
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, OperationalError
from sqlalchemy.orm import InstrumentedAttribute, Session

from earbench.db.disk import reserve_released
from earbench.db.models.base import Base
from earbench.errors import InputError, UnavailableError

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

LOCK_WAIT_S = 120
# A process that is frozen, or cut off, loses its locks after this long.
_LONGEST_PAUSE_IN_A_WRITE_S = 60
_LIBPQ_DEFAULTS = {
    "connect_timeout": "5",
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
}
_POSTGRESQL_CONNECTIONS = 16
# SQLite binds 32,766 values in a statement and PostgreSQL 65,535.
_IN_LIST_LENGTH = 10_000

T = TypeVar("T")


class Database:
    def __init__(self, url: str) -> None:
        self.url = _parse(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.file = Path(self.url.database or "") if self.is_sqlite else None
        # Names this process among the workers, and its connections to PostgreSQL.
        self.process_id = uuid4().hex
        self.engine = (
            _open_sqlite(self.url)
            if self.is_sqlite
            else _open_postgresql(self.url, connection_name(self.process_id))
        )
        # Writers queue here. SQLite's own wait sleeps and polls, and on PostgreSQL those that wait
        # for one study would hold every connection.
        self._write_turn = threading.Semaphore(
            1 if self.is_sqlite else _POSTGRESQL_CONNECTIONS // 2
        )

    @property
    def address(self) -> str:
        """Where it is, with no secret."""
        return str(self.file or f"{self.url.host or 'localhost'}/{self.url.database}")

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """A session that sees one consistent snapshot."""
        with Session(self.engine) as session:
            if self.is_sqlite:
                session.connection().exec_driver_sql("BEGIN")
            else:
                session.connection(execution_options={"isolation_level": "REPEATABLE READ"})
                # Readers do not block writers, so they need no time-out.
                session.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
            yield session

    @contextmanager
    def writing(self, *, out_of_turn: bool = False) -> Iterator[Session]:
        """A session that commits on leaving, or changes nothing. Never nest two."""
        turn = nullcontext() if out_of_turn else self._write_turn
        with turn, Session(self.engine, expire_on_commit=False) as session:
            if self.is_sqlite:
                # A deferred transaction that turns into a write fails without waiting.
                session.connection().exec_driver_sql("BEGIN IMMEDIATE")
            yield session
            session.commit()

    @contextmanager
    def making_room(self) -> Iterator[None]:
        """Lets the transactions inside it work on a full disk. For opening and for deleting."""
        with reserve_released(self.file) if self.file else nullcontext(False) as is_short:
            yield
            if is_short:
                with self.engine.connect() as connection:
                    connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def check(self) -> None:
        with self.reading() as session:
            session.execute(text("SELECT 1"))

    def close(self) -> None:
        self.engine.dispose()


def connection_name(process_id: str) -> str:
    return f"earbench {process_id}"


def upsert(session: Session, model: type[Base]) -> "sqlite.Insert | postgresql.Insert":
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    dialect = importlib.import_module(f"sqlalchemy.dialects.{session.get_bind().dialect.name}")
    table = Base.metadata.tables[model.__tablename__]
    statement: sqlite.Insert | postgresql.Insert = dialect.insert(table)
    return statement


def in_lists(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """`values` in pieces short enough for an IN clause."""
    for start in range(0, len(values), _IN_LIST_LENGTH):
        yield values[start : start + _IN_LIST_LENGTH]


def any_contains(columns: Sequence[InstrumentedAttribute[Any]], text: str) -> ColumnElement[bool]:
    """Whether each word of the text is in one of the columns, in any case."""
    return and_(true(), *(_holds_part(columns, word) for word in dict.fromkeys(text.split())))


def _holds_part(columns: Sequence[InstrumentedAttribute[Any]], part: str) -> ColumnElement[bool]:
    if part.isascii():
        return or_(*(column.icontains(part, autoescape=True) for column in columns))
    # SQLite, and PostgreSQL in the C locale, know the cases of ASCII letters only.
    cases = (sorted({letter, letter.lower(), letter.upper(), letter.title()}) for letter in part)
    pattern = "".join(f"({'|'.join(map(re.escape, forms))})" for forms in cases)
    return or_(*(column.regexp_match(pattern) for column in columns))


def _parse(url: str) -> URL:
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        raise InputError("EARBENCH_DATABASE_URL is not a database URL.") from None
    if parsed.get_backend_name() == "sqlite":
        return parsed
    if parsed.get_backend_name() not in ("postgresql", "postgres"):
        raise InputError("EARBENCH_DATABASE_URL must start with postgresql:// or sqlite://.")
    return parsed.set(drivername="postgresql+psycopg")


def _open_sqlite(url: URL) -> Engine:
    engine = create_engine(
        url,
        connect_args={"timeout": LOCK_WAIT_S},
        pool_size=8,
        max_overflow=-1,
        # The connection that was last used has its statements prepared.
        pool_use_lifo=True,
        json_deserializer=from_json,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        _enter_wal_mode(connection)
        connection.execute("PRAGMA foreign_keys=ON")

    return engine


def _enter_wal_mode(connection: sqlite3.Connection) -> None:
    """Of two processes that convert a new file at once, SQLite fails one without waiting."""
    deadline = time.monotonic() + LOCK_WAIT_S
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _open_postgresql(url: URL, name: str) -> Engine:
    if find_spec("psycopg") is None:
        raise UnavailableError("PostgreSQL needs earbench's `postgres` extra.")
    engine = create_engine(
        url.set(query={**_LIBPQ_DEFAULTS, **url.query, "application_name": name}),
        pool_pre_ping=True,
        json_deserializer=from_json,
        pool_size=4,
        max_overflow=_POSTGRESQL_CONNECTIONS - 4,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        # The keepalives end a statement whose sender vanished halfway through it.
        connection.execute(
            f"SET lock_timeout = '{LOCK_WAIT_S}s';"
            f"SET idle_in_transaction_session_timeout = '{_LONGEST_PAUSE_IN_A_WRITE_S}s';"
            "SET tcp_keepalives_idle = 30;"
            "SET tcp_keepalives_interval = 10;"
            "SET tcp_keepalives_count = 3"
        )
        connection.commit()

    @event.listens_for(engine, "handle_error")
    def as_outage(context: ExceptionContext) -> OperationalError | None:
        # The driver calls the end of a paused transaction an internal error.
        if context.is_disconnect and not context.is_pre_ping:
            cause = context.original_exception
            return OperationalError(None, None, cause, connection_invalidated=True)
        return None

    return engine
