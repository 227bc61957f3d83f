"""Keeps the audio table and the audio store in step, while uploads and reclaiming overlap.

A row is written before its file and deleted after it, and `stored` is true only in between.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import BinaryIO

from sqlalchemy import ColumnElement, and_, delete, exists, select, update
from sqlalchemy.orm import Session

from earbench.db.database import Database, in_lists, upsert
from earbench.db.models.audio import Audio
from earbench.db.models.base import now
from earbench.db.models.studies import EvaluationRow, ItemRow, StudyRow
from earbench.db.store import AudioStore, LostAudioError
from earbench.errors import NotFoundError
from earbench.scratch import remove_abandoned

_RECLAIM_AT_ONCE = 100
_SAMPLE = 20


@dataclass(frozen=True)
class Upload:
    sha256: str
    size: int
    content: BinaryIO


def sizes_of_audio(session: Session, hashes: Collection[str]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for some in in_lists(sorted(hashes)):
        rows = select(Audio.sha256, Audio.size).where(Audio.sha256.in_(some)).order_by(Audio.sha256)
        sizes.update(session.execute(rows).all())
    if unknown := set(hashes).difference(sizes):
        raise NotFoundError(f"There is no audio {unknown.pop()}.")
    return sizes


def hold_audio(session: Session, hashes: Collection[str]) -> dict[str, int]:
    """The size of each of these that is stored. Those are now safe from reclaiming for a while."""
    sizes: dict[str, int] = {}
    for some in in_lists(sorted(hashes)):
        # Locking in order keeps two requests that share files from a deadlock.
        locked = (
            select(Audio.sha256)
            .where(Audio.sha256.in_(some), Audio.stored)
            .order_by(Audio.sha256)
            .with_for_update(key_share=True)
        )
        touched = update(Audio).where(Audio.sha256.in_(locked)).values(touched_at=now())
        rows = session.connection().execute(touched.returning(Audio.sha256, Audio.size))
        sizes.update((sha256, size) for sha256, size in rows)
    return sizes


def missing_audio(database: Database, store: AudioStore, hashes: Collection[str]) -> list[str]:
    """Those that must be uploaded: new ones, and those whose file is lost or damaged."""
    with database.writing() as session:
        held = hold_audio(session, hashes)
    # Downloading every file from a bucket would cost as much as the uploads that this spares.
    lost = store.lost(held, read=store.folder is not None)
    return sorted(set(hashes).difference(held).union(lost))


def keep_audio(database: Database, store: AudioStore, uploads: Sequence[Upload]) -> None:
    """Store the uploads that are new, and mend those whose file is lost or damaged."""
    if write_files(database, store, uploads):
        with database.writing() as session:
            mark_stored(session, store, uploads)


def write_files(database: Database, store: AudioStore, uploads: Sequence[Upload]) -> bool:
    """The first half of `keep_audio`. Returns whether any file had to be written."""
    by_hash = {upload.sha256: upload for upload in uploads}
    if not by_hash:
        return False
    with database.writing() as session:
        claim = upsert(session, Audio).on_conflict_do_update(
            index_elements=["sha256"], set_={"touched_at": now()}
        )
        rows = [_row(by_hash[sha256], stored=False) for sha256 in sorted(by_hash)]
        claimed = session.execute(claim.returning(Audio.sha256, Audio.stored), rows)
        held = {sha256: by_hash[sha256].size for sha256, stored in claimed if stored}
    needed = (by_hash.keys() - held.keys()).union(store.lost(held, read=True))
    for sha256 in needed:
        store.put(sha256, by_hash[sha256].content)
    return bool(needed)


def mark_stored(session: Session, store: AudioStore, uploads: Sequence[Upload]) -> None:
    """The second half. Call it in the transaction that refers to the audio, to block reclaim."""
    for sha256, upload in sorted({upload.sha256: upload for upload in uploads}.items()):
        stored = {"stored": True, "touched_at": now()}
        mark = update(Audio).where(Audio.sha256 == sha256).values(stored)
        if not session.connection().execute(mark).rowcount:
            # It has been reclaimed since the first half. This time its row stays locked.
            again = upsert(session, Audio).values(_row(upload, stored=True))
            session.execute(again.on_conflict_do_update(index_elements=["sha256"], set_=stored))
            store.put(sha256, upload.content)


def _row(upload: Upload, *, stored: bool) -> dict[str, object]:
    return {"sha256": upload.sha256, "size": upload.size, "stored": stored, "touched_at": now()}


def note_damage(database: Database, sha256: str) -> None:
    """Clients are then asked for the file, though its size may be right."""
    with database.writing() as session:
        session.execute(update(Audio).where(Audio.sha256 == sha256).values(stored=False))


def verify_audio(database: Database, store: AudioStore) -> tuple[int, list[LostAudioError]]:
    """Read every file that is in use. Returns how many there are, and those that are not whole."""
    with database.reading() as session:
        sizes = used_audio(session)
    lost = store.lost(sizes, read=True)
    for error in lost.values():
        if error.is_damaged:
            note_damage(database, error.sha256)
    return len(sizes), list(lost.values())


def used_audio(session: Session) -> dict[str, int]:
    """The size, by hash, of each file that an item or an evaluation refers to."""
    used = select(Audio.sha256, Audio.size).where(~and_(*_unreferenced()))
    return dict(session.execute(used).all())


def studies_using(session: Session, sha256: str) -> Sequence[str]:
    uses = (ItemRow.reference == sha256) | (ItemRow.degraded == sha256)
    names = select(StudyRow.name).join(ItemRow).where(uses).distinct().order_by(StudyRow.name)
    return session.scalars(names).all()


def check_audio(database: Database, store: AudioStore, sizes: Mapping[str, int]) -> None:
    """Raise if one of these files is missing or known to be damaged. Most need not be read."""
    with database.reading() as session:
        doubtful = dict(
            session.execute(select(Audio.sha256, Audio.size).filter_by(stored=False)).all()
        )
    known = {sha256: size for sha256, size in doubtful.items() if sha256 in sizes}
    for error in (store.lost(known, read=True) | store.lost(sizes, read=False)).values():
        raise error


def is_the_store_of(database: Database, store: AudioStore) -> bool:
    """False if the store has none of the database's latest files, as with a mistyped address."""
    latest = select(Audio.sha256, Audio.size).where(Audio.stored).order_by(Audio.touched_at.desc())
    with database.reading() as session:
        sizes = dict(session.execute(latest.limit(_SAMPLE)).all())
    return not sizes or len(store.lost(sizes, read=False)) < len(sizes)


def reclaim_audio(database: Database, store: AudioStore, idle_for: timedelta) -> list[int]:
    """Delete audio that nothing refers to and nobody has lately sent. Returns each file's size."""
    store.remove_partial_uploads()
    remove_abandoned()
    with database.making_room():
        return _reclaim(
            database, store, and_(Audio.touched_at < now() - idle_for, *_unreferenced())
        )


def _reclaim(database: Database, store: AudioStore, unused: ColumnElement[bool]) -> list[int]:
    sizes: list[int] = []
    while True:
        with database.writing() as session:
            some = select(Audio.sha256).where(unused).limit(_RECLAIM_AT_ONCE)
            hashes = session.scalars(some.with_for_update(skip_locked=True)).all()
            session.execute(update(Audio).where(Audio.sha256.in_(hashes)).values(stored=False))
        if not hashes:
            return sizes
        with database.writing() as session:
            # The rows stay locked until the files are gone, so a new upload of one waits.
            still = select(Audio.sha256).where(Audio.sha256.in_(hashes), unused)
            doomed = delete(Audio).where(Audio.sha256.in_(still.with_for_update(skip_locked=True)))
            gone = session.connection().execute(doomed.returning(Audio.sha256, Audio.size)).all()
            store.delete([sha256 for sha256, _ in gone])
        sizes += [size for _, size in gone]


def _unreferenced() -> list[ColumnElement[bool]]:
    columns = (ItemRow.reference, ItemRow.degraded, EvaluationRow.reference, EvaluationRow.degraded)
    return [~exists().where(column == Audio.sha256) for column in columns]
