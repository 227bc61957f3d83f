"""Millions of rows in and out, as columns, without building an object for each row."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import chain, islice
from typing import Any

from sqlalchemy import Select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from earbench.db.models.base import Base
from earbench.stats.labels import Floats

# SQLite runs a statement of many rows in half the time of as many statements.
_ROWS_PER_INSERT = 500
_ROWS_PER_FETCH = 500


def insert_columns(
    session: Session, model: type[Base], columns: Mapping[str, Iterable[Any]]
) -> None:
    """Insert rows until the shortest column ends, so that a constant can be `repeat(value)`."""
    session.flush()
    target = f"{model.__tablename__} ({', '.join(columns)})"
    rows = zip(*columns.values(), strict=False)
    with _cursor(session) as cursor:
        if session.get_bind().dialect.name == "sqlite":
            one_row = f"({','.join('?' * len(columns))})"
            while values := list(chain.from_iterable(islice(rows, _ROWS_PER_INSERT))):
                places = ",".join([one_row] * (len(values) // len(columns)))
                cursor.execute(f"INSERT OR FAIL INTO {target} VALUES {places}", values)
        else:
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)


def fetch_rows(
    session: Session, query: Select[*tuple[Any, ...]], **values: Any
) -> Iterator[list[tuple[Any, ...]]]:
    """Some at a time, as the driver gives them: JSON is text, and SQLite's booleans are numbers."""
    with _driver_errors(session), session.connection().execute(query, values) as result:
        cursor: Any = result.cursor
        while rows := cursor.fetchmany(_ROWS_PER_FETCH):
            yield rows


def fetch_columns(
    session: Session, query: Select[*tuple[Any, ...]], **values: Any
) -> list[list[Any]]:
    columns: list[list[Any]] = [[] for _ in query.selected_columns]
    for rows in fetch_rows(session, query, **values):
        for column, cells in zip(columns, zip(*rows, strict=True), strict=True):
            column.extend(cells)
    return columns


def nullable(values: Floats, kind: type = float) -> Sequence[Any]:
    """NaN as SQL's null."""
    return [None if value != value else kind(value) for value in values.tolist()]


@contextmanager
def _cursor(session: Session) -> Iterator[Any]:
    with _driver_errors(session), closing(session.connection().connection.cursor()) as cursor:
        yield cursor


@contextmanager
def _driver_errors(session: Session) -> Iterator[None]:
    """Raise what SQLAlchemy would have, so that a full disk is reported as one."""
    base = session.get_bind().dialect.loaded_dbapi.Error
    try:
        yield
    except base as error:
        raise DBAPIError.instance(None, None, error, base) from error
