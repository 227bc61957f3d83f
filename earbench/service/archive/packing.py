"""Streams a study out, holding one chunk of items or of audio at a time."""

import tarfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from operator import itemgetter
from tempfile import TemporaryFile
from typing import IO, Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from earbench.db.audio import check_audio, sizes_of_audio
from earbench.db.models.batches import BatchRow
from earbench.db.models.ratings import Rating, Vote
from earbench.db.models.series import Pin
from earbench.db.models.studies import EvaluationRow, ItemRow, ItemScore, StudyRow
from earbench.db.predictors import list_predictors
from earbench.db.series import audio_digest, policy_of, trunk_of
from earbench.db.studies import find_study
from earbench.service.archive.format import AUDIO, HEADER, ITEMS, ArchivedPin, Header, Line
from earbench.service.context import Service

_ITEMS_AT_ONCE = 200
_CHUNK_BYTES = 1 << 20
_PARTS: dict[str, type[ItemScore | Rating | Vote | EvaluationRow]] = {
    "scores": ItemScore,
    "ratings": Rating,
    "votes": Vote,
    "evaluations": EvaluationRow,
}


def pack_study(service: Service, name: str) -> Iterator[bytes]:
    """The first chunk is made at once, so that lost audio is an error and not a broken download."""
    chunks = _in_large_chunks(_pieces(service, name))
    return chain([next(chunks)], chunks)


def _in_large_chunks(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Join small chunks, since each costs a switch between threads."""
    chunk = bytearray()
    for piece in pieces:
        chunk += piece
        if len(chunk) >= _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def _pieces(service: Service, name: str) -> Iterator[bytes]:
    with TemporaryFile() as lines:
        # The rows are copied out first, so that a slow download holds no transaction open.
        with service.database.reading() as session:
            study = find_study(session, name)
            batches = _submissions(session, study)
            header = _header(session, study, batches).model_dump_json().encode()
            hashes = _write_lines(session, study, batches, lines)
            sizes = sizes_of_audio(session, hashes)
        check_audio(service.database, service.store, sizes)
        lines_size = lines.tell()
        lines.seek(0)
        yield from _member(HEADER, len(header), [header])
        yield from _member(ITEMS, lines_size, iter(partial(lines.read, _CHUNK_BYTES), b""))
    for sha256, size in sizes.items():
        yield from _member(AUDIO + sha256, size, service.store.stream(sha256))
    yield bytes(2 * tarfile.BLOCKSIZE)


def _submissions(session: Session, study: StudyRow) -> list[BatchRow]:
    """The batches that brought the study's items, in the order of those items."""
    brought = (
        select(BatchRow)
        .filter_by(study_id=study.id)
        .join(ItemRow, ItemRow.submitted_in == BatchRow.id)
    )
    return list(session.scalars(brought.group_by(BatchRow.id).order_by(func.min(ItemRow.id))))


def _header(session: Session, study: StudyRow, batches: Sequence[BatchRow]) -> Header:
    fitted_on_it = tuple(each for each in list_predictors(session) if each.study == study.name)
    pins = [
        ArchivedPin(
            series=pin.series,
            held=pin.held,
            pinned_by=pin.pinned_by,
            is_current=pin.audio_digest == audio_digest(session, study),
        )
        for pin in session.scalars(select(Pin).filter_by(study_id=study.id).order_by(Pin.series))
    ]
    return Header(
        series=study.series,
        commit=study.commit,
        branch=study.branch,
        created_at=study.created_at,
        directions=study.directions,
        predictors=fitted_on_it,
        trunk=trunk_of(session, study.series),
        policy=policy_of(session, study.series),
        study_policy=study.policy,
        pins=pins,
        submissions=batches,
    )


def _write_lines(
    session: Session, study: StudyRow, batches: Sequence[BatchRow], file: IO[bytes]
) -> set[str]:
    """Returns the hashes of the audio that the lines refer to."""
    hashes: set[str] = set()
    places = {batch.id: place for place, batch in enumerate(batches)}
    items = select(ItemRow.__table__).where(ItemRow.study_id == study.id).order_by(ItemRow.id)
    for chunk in session.execute(items.execution_options(yield_per=_ITEMS_AT_ONCE)).partitions():
        ids = [item.id for item in chunk]
        parts = {part: _rows_by_item(session, table, ids) for part, table in _PARTS.items()}
        for item in chunk:
            own = {part: rows[item.id] for part, rows in parts.items()}
            columns = item._asdict()
            own["scores"] = _with_origins(own["scores"], columns["imported_scores"] or {})
            line = Line.model_validate(
                {"item": columns, "submission": places.get(item.submitted_in), **own}
            )
            file.write(line.model_dump_json().encode() + b"\n")
            hashes |= line.audio
    return hashes


def _with_origins(
    computed: list[dict[str, Any]], imported: dict[str, float]
) -> list[dict[str, Any]]:
    scores = [row | {"origin": "computed"} for row in computed] + [
        {"measure": measure, "origin": "imported", "value": value, "version": None, "rest": None}
        for measure, value in imported.items()
    ]
    return sorted(scores, key=itemgetter("measure"))


def _rows_by_item(
    session: Session, model: type[ItemScore | Rating | Vote | EvaluationRow], ids: Sequence[int]
) -> dict[int, list[dict[str, Any]]]:
    table = model.__table__
    rows = defaultdict(list)
    for row in session.execute(
        select(table).where(model.item_id.in_(ids)).order_by(*table.primary_key)
    ):
        rows[row.item_id].append(row._asdict())
    return rows


def _member(name: str, size: int, content: Iterable[bytes]) -> Iterator[bytes]:
    """`tarfile` writes a member all at once, and only from a file."""
    info = tarfile.TarInfo(name)
    info.size = size
    yield info.tobuf()
    yield from content
    yield bytes(-size % tarfile.BLOCKSIZE)
