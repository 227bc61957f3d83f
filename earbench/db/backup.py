"""Backups. Whatever the store, a backup is a folder with `earbench.db` (SQLite) and `audio/`.

The database is put in place last, by a rename, so a backup or a restore that is interrupted has
none, and running it again goes on from the audio already copied.
"""

import sqlite3
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import JSON, DateTime, MetaData, Table, func, inspect, select, update
from sqlalchemy.orm import Session

from earbench.db.audio import used_audio
from earbench.db.database import Database
from earbench.db.disk import flush_folder
from earbench.db.migrate import migrate, revision_of
from earbench.db.models.base import UtcDateTime, now, whole_schema
from earbench.db.models.batches import Task, Worker
from earbench.db.models.studies import StudyRow
from earbench.db.store import AudioStore, LostAudioError
from earbench.errors import ConflictError, InputError, NotFoundError
from earbench.files import sqlite_url
from earbench.scratch import remove_abandoned, scratch_folder

DATABASE = "earbench.db"
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class Copied:
    studies: int
    files: int

    lost: list[LostAudioError]
    """Audio that studies refer to, and that neither side has whole."""

    cancelled_items: int
    """Pending items, whose queue does not move between kinds of database."""

    set_aside: Path | None = None
    """The folder that now holds the database which a restore replaced."""


def back_up(database: Database, store: AudioStore, folder: Path, *, update: bool) -> Copied:
    """Copy a store, which may be in use. It is not changed, nor upgraded."""
    file = folder.resolve() / DATABASE
    if (database.file and not database.file.exists()) or not (revision := revision_of(database)):
        raise NotFoundError(f"There is no store at {database.address}.")
    if database.file and database.file.resolve() == file:
        raise InputError(f"{folder} is the store itself.")
    if file.exists() and not update:
        raise ConflictError(f"{folder} holds a backup. Name a new folder, or give --update.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    remove_abandoned(folder)
    with scratch_folder(folder) as scratch:
        with closing(_open(scratch / DATABASE)) as snapshot:
            if database.file:
                _copy_file(database.file, scratch / DATABASE)
            else:
                migrate(snapshot, to=revision)
            cancelled = 0 if database.file else _copy_rows(database, snapshot)
            studies, sizes = _contents(snapshot)
        if (kept := _studies_in(file)) and kept.isdisjoint(_studies_in(scratch / DATABASE)):
            raise ConflictError(
                f"{database.address} has none of the {len(kept):,} studies in {folder}, so it may "
                "be another store, or one that lost its data. Name a new folder."
            )
        lost = _copy_audio(sizes, store, AudioStore((file.parent / "audio").as_uri()))
        _check_not_in_use(file)
        _install(scratch / DATABASE, file)
    return Copied(studies, len(sizes) - len(lost), lost, cancelled)


def restore(folder: Path, database: Database, store: AudioStore, *, replace: bool) -> Copied:
    """Fill an empty store. With `replace`, an SQLite database is first set aside, with its log."""
    file, target = folder.resolve() / DATABASE, database.file
    if not file.is_file():
        raise InputError(f"{folder} is not a whole backup: it has no {DATABASE}.")
    if target:
        if target.resolve() == file:
            raise InputError(f"{folder} is the store itself.")
        _check_not_in_use(target)
        if target.exists() and not replace:
            raise ConflictError(f"{target} exists. Give --replace to set it aside.")
    else:
        migrate(database)
        with database.reading() as session:
            _check_is_empty(session)

    with scratch_folder(target.parent if target else None) as scratch:
        _copy_file(file, scratch / DATABASE)
        with closing(_open(scratch / DATABASE)) as snapshot:
            if not revision_of(snapshot):
                raise InputError(f"{file} is not a database of earbench's.")
            migrate(snapshot)
            studies, sizes = _contents(snapshot)
            lost = _copy_audio(sizes, AudioStore((file.parent / "audio").as_uri()), store)
            cancelled = 0 if target else _copy_rows(snapshot, database)
        set_aside = None
        if target:
            _check_not_in_use(target)
            set_aside = _set_aside(target)
            _install(scratch / DATABASE, target)
    return Copied(studies, len(sizes) - len(lost), lost, cancelled, set_aside)


def _open(file: Path) -> Database:
    return Database(sqlite_url(file))


def _contents(database: Database) -> tuple[int, dict[str, int]]:
    with database.reading() as session:
        return session.scalar(select(func.count(StudyRow.id))) or 0, used_audio(session)


def _studies_in(file: Path) -> set[tuple[str, str]]:
    """Each study's name and time. An absent or damaged file gives none."""
    if not file.exists():
        return set()
    try:
        with closing(sqlite3.connect(file)) as connection:
            return set(connection.execute("SELECT name, created_at FROM studies"))
    except sqlite3.DatabaseError:
        return set()


def _copy_audio(
    sizes: Mapping[str, int], source: AudioStore, target: AudioStore
) -> list[LostAudioError]:
    lost = []
    for sha256 in target.lost(sizes, read=True):
        try:
            with scratch_folder() as scratch, source.local_path(sha256, scratch).open("rb") as file:
                target.put(sha256, file)
        except LostAudioError as error:
            lost.append(error)
    return lost


def _copy_file(source: Path, copy: Path) -> None:
    """One consistent state of an SQLite database, with what is still in its log."""
    try:
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(copy)) as new:
            old.backup(new)
            [verdict] = new.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        raise InputError(f"{source} cannot be copied: {error}.") from error
    if verdict != "ok":
        raise InputError(f"{source} is damaged: {verdict}.")


def _copy_rows(source: Database, target: Database) -> int:
    """Between two kinds of database with one schema. Returns how many items were pending."""
    with source.reading() as old, target.writing() as new:
        _check_is_empty(new)
        originals = {table.name: table for table in _tables_in(old)}
        for table in _tables_in(new):
            rows = select(originals[table.name]).execution_options(yield_per=_ROWS_AT_ONCE)
            for some in old.execute(rows).partitions():
                new.execute(table.insert(), [row._asdict() for row in some])
            if not target.is_sqlite and "id" in table.c and table.c.id.autoincrement is True:
                sequence = func.pg_get_serial_sequence(table.name, "id")
                new.execute(select(func.setval(sequence, func.max(table.c.id))))
        pending = update(Task).filter_by(state="pending").values(state="cancelled", job=None)
        return new.connection().execute(pending).rowcount


def _tables_in(session: Session) -> list[Table]:
    """As they are and not as the models say, since the store may be an older release's."""
    found = MetaData()
    names = whole_schema().tables.keys() & inspect(session.connection()).get_table_names()
    found.reflect(session.connection(), only=sorted(names - {Worker.__tablename__}))
    for column in (column for table in found.sorted_tables for column in table.c):
        if isinstance(column.type, JSON):
            column.type = JSON(none_as_null=True)
        elif isinstance(column.type, DateTime):
            column.type = UtcDateTime()
    return found.sorted_tables


def _check_is_empty(session: Session) -> None:
    for table in _tables_in(session):
        if session.execute(select(table).limit(1)).first():
            raise ConflictError(f"The database has {table.name}. Restore into a new, empty one.")


def _check_not_in_use(file: Path) -> None:
    if not file.exists():
        return
    try:
        with closing(sqlite3.connect(file, timeout=0)) as connection:
            # In this mode the lock is refused while any other process has the file open.
            connection.execute("PRAGMA locking_mode=EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.DatabaseError as error:
        # Any other error is a damaged file's, which is what a restore is for.
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise ConflictError(f"{file} is in use. Stop the server and its workers.") from None


def _logs_of(file: Path) -> list[Path]:
    return [Path(f"{file}-{suffix}") for suffix in ("wal", "shm", "journal")]


def _set_aside(file: Path) -> Path | None:
    if not file.exists():
        return None
    folder = file.with_name(f"replaced-{now():%Y%m%d-%H%M%S-%f}")
    folder.mkdir(mode=0o700)
    for path in (file, *_logs_of(file)):
        with suppress(FileNotFoundError):
            path.rename(folder / path.name)
    return folder


def _install(new: Path, file: Path) -> None:
    with closing(sqlite3.connect(new)) as connection:
        # One synced file, which can be read from a medium that cannot be written.
        connection.execute("PRAGMA journal_mode=DELETE")
    # SQLite would replay an earlier database's log into the new one, and so corrupt it.
    for log in _logs_of(file):
        log.unlink(missing_ok=True)
    new.replace(file)
    flush_folder(file.parent)
