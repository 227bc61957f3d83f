"""Creates a study from an archive, whole or not at all. No member is ever extracted by its name."""

import tarfile
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, BinaryIO, TypeVar, cast, get_args

from pydantic import BaseModel, ValidationError
from sqlalchemy import insert, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from earbench.db.audio import keep_audio
from earbench.db.models.ratings import Predictor, Rating, Vote
from earbench.db.models.studies import Evaluation, Item, ItemScore, Origin, StudyRow, new_id
from earbench.db.predictors import revise_studies_using
from earbench.db.score_columns import pack_scores
from earbench.errors import ConflictError, InputError, LimitError, explain_faults
from earbench.service.archive.format import AUDIO, HEADER, ITEMS, Header, Line
from earbench.service.context import Service
from earbench.service.uploads import hash_upload
from earbench.settings import Settings
from earbench.study.analyses.calibration import StoredPredictor

M = TypeVar("M", bound=BaseModel)

_AT_ONCE = 200
_STAMP = {"name", "version", "created_at"}


class Archive:
    """An archive's members, read in place."""

    def __init__(self, file: BinaryIO, settings: Settings) -> None:
        self._settings = settings
        size = file.seek(0, 2)
        file.seek(0)
        most_members = 2 * settings.max_table_rows
        try:
            # Uncompressed only, so that nothing is larger than it looks.
            self._tar = tarfile.TarFile(fileobj=file)
            members = list(islice(self._tar, most_members + 1))
        except (tarfile.TarError, ValueError, OverflowError, RecursionError, MemoryError) as error:
            raise InputError(f"This is not a whole, uncompressed tar file: {error}") from error
        if len(members) > most_members:
            raise LimitError(f"The archive has more than {most_members:,} files.")
        self._members = {
            member.name.removeprefix("./"): member
            for member in members
            if member.isfile()
            and not member.issparse()
            and member.offset_data + member.size <= size
        }

    def open(self, name: str) -> BinaryIO:
        if name not in self._members:
            raise InputError(f"The archive lacks {name}.")
        return cast(BinaryIO, self._tar.extractfile(self._members[name]))

    def header(self) -> Header:
        return _parse(Header, self.open(HEADER).read(self._settings.max_json_bytes), HEADER)

    def lines(self) -> Iterator[Line]:
        next_line = partial(self.open(ITEMS).readline, self._settings.max_table_bytes)
        for number, text in enumerate(iter(next_line, b""), start=1):
            if number > self._settings.max_table_rows:
                raise LimitError(f"{ITEMS} has more than {number - 1:,} items.")
            yield _parse(Line, text, f"{ITEMS}, line {number}")


def unpack_study(service: Service, name: str, file: BinaryIO) -> None:
    archive = Archive(file, service.settings)
    header = archive.header()
    with service.database.reading() as session:
        if session.scalar(select(StudyRow.id).where(StudyRow.name == name)):
            raise ConflictError(f"A study named {name!r} exists. Delete it, or use another name.")
    _keep_audio(service, archive, sorted({sha for line in archive.lines() for sha in line.audio}))
    try:
        with service.database.writing() as session:
            study = StudyRow(name=name, **header.model_dump(exclude={"format", "predictors"}))
            session.add(study)
            session.flush()
            lines = archive.lines()
            while chunk := list(islice(lines, _AT_ONCE)):
                _insert(session, study, chunk)
            for origin in get_args(Origin):
                pack_scores(session, study, origin)
            for predictor in header.predictors:
                _adopt(session, predictor)
    except IntegrityError:
        raise ConflictError("The archive repeats an item, a score or a rating.") from None


def _keep_audio(service: Service, archive: Archive, hashes: Sequence[str]) -> None:
    for start in range(0, len(hashes), _AT_ONCE):
        uploads = []
        for sha256 in hashes[start : start + _AT_ONCE]:
            member = AUDIO + sha256
            uploads.append(hash_upload(archive.open(member), member, service.settings))
            if uploads[-1].sha256 != sha256:
                raise InputError(f"{member} is damaged: its content has another hash.")
        keep_audio(service.database, service.store, uploads)


def _insert(session: Session, study: StudyRow, lines: Sequence[Line]) -> None:
    dumped = [line.model_dump(mode="json") for line in lines]
    connection = session.connection()
    new_items = insert(Item).values(study_id=study.id).returning(Item.name, Item.id)
    ids = dict(connection.execute(new_items, [line["item"] for line in dumped]).all())

    def rows_of(part: str, **shared: object) -> list[dict[str, Any]]:
        return [
            {**row, **shared, "item_id": ids[line["item"]["name"]]}
            for line in dumped
            for row in line[part]
        ]

    evaluations = rows_of("evaluations")
    for row in evaluations:
        # An evaluation keeps its address, unless the study is being copied on one server.
        is_taken = session.get(Evaluation, row["document"]["id"]) is not None
        row["id"] = new_id() if is_taken else row["document"]["id"]
        row["document"] |= {"id": row["id"], "study": study.name}
    for model, rows in (
        (ItemScore, rows_of("scores", study_id=study.id)),
        (Rating, rows_of("ratings", study_id=study.id)),
        (Vote, rows_of("votes")),
        (Evaluation, evaluations),
    ):
        if rows:
            connection.execute(insert(model), rows)


def _adopt(session: Session, predictor: StoredPredictor) -> None:
    if not 0 < predictor.version < 2**31:
        raise InputError(f"{HEADER}: {predictor.version} is not a predictor's version.")
    document = predictor.model_dump(mode="json", exclude=_STAMP)
    present = session.get(Predictor, (predictor.name, predictor.version))
    if present is None:
        session.add(Predictor(**predictor.model_dump(include=_STAMP), document=document))
        revise_studies_using(session, predictor.name)
    elif present.document not in (None, document):
        raise ConflictError(
            f"This server has another predictor {predictor.name!r}, version {predictor.version}."
        )


def _parse(model: type[M], text: bytes, place: str) -> M:
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        raise InputError(f"{place}: {explain_faults(error.errors())}") from None
