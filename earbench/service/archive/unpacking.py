"""Creates a study from an archive, whole or not at all."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Any, BinaryIO

from sqlalchemy import insert, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from earbench.db.audio import Upload, hold_audio, keep_audio, mark_stored
from earbench.db.items import stored_options
from earbench.db.models.batches import BatchRow, Task
from earbench.db.models.ratings import Predictor, Rating, Vote
from earbench.db.models.series import Pin
from earbench.db.models.studies import EvaluationRow, ItemRow, ItemScore, StudyRow, new_id
from earbench.db.packed import pack
from earbench.db.predictors import revise_studies_using
from earbench.db.series import audio_digest, held_pin, label_study, policy_of, set_policy
from earbench.errors import ConflictError, InputError
from earbench.gate.policy import Policy
from earbench.scoring.superseded import superseded_suffix
from earbench.service.archive.format import (
    AUDIO,
    HEADER,
    ArchivedScore,
    ArchivedSubmission,
    Header,
    Line,
)
from earbench.service.archive.reading import Archive
from earbench.service.context import Service
from earbench.service.uploads import hash_upload
from earbench.study.analyses.calibration import Calibration, StoredPredictor
from earbench.study.scores import PREDICTOR_PREFIX

_AT_ONCE = 200
_STAMP = {"name", "version", "created_at"}


def unpack_study(service: Service, name: str, file: BinaryIO) -> None:
    archive = Archive(file, service.settings)
    header = archive.header()
    with service.database.reading() as session:
        if session.scalar(select(StudyRow.id).where(StudyRow.name == name)):
            raise ConflictError(f"A study named {name!r} exists. Delete it, or use another name.")
    hashes = {sha256 for line in archive.lines() for sha256 in line.audio}
    for uploads in _uploads(service, archive, hashes):
        keep_audio(service.database, service.store, uploads)
    try:
        with service.database.writing() as session:
            study = StudyRow(name=name, created_at=header.created_at, directions=header.directions)
            session.add(study)
            session.flush()
            reclaimed = hashes.difference(hold_audio(session, hashes))
            for uploads in _uploads(service, archive, reclaimed):
                mark_stored(session, service.store, uploads)
            submissions = _Submissions(session, study, header.submissions)
            lines = archive.lines()
            while chunk := list(islice(lines, _AT_ONCE)):
                _insert(session, study, submissions, chunk)
            _join_series(session, study, header)
            pack(session, study)
            for predictor in header.predictors:
                _adopt(session, predictor)
    except IntegrityError:
        raise ConflictError("The archive repeats an item, score, rating or pin.") from None


class _Submissions:
    """Makes a finished batch for each submission that an item names."""

    def __init__(
        self, session: Session, study: StudyRow, rows: Sequence[ArchivedSubmission] | None
    ) -> None:
        self._session, self._study, self._rows = session, study, rows
        self._batch_ids: dict[int, str] = {}

    def batch_of(self, line: Line) -> str | None:
        rows, place = self._rows, line.submission
        if rows is None:
            rows, place = [ArchivedSubmission(measures=None)], None if line.evaluations else 0
        if place is None or line.item.options is None:
            return None
        if place >= len(rows):
            raise InputError(f"Item {line.item.name!r} names a submission that {HEADER} lacks.")
        if place not in self._batch_ids:
            batch = BatchRow(
                study_id=self._study.id, digest=new_id(), measures=rows[place].measures
            )
            self._session.add(batch)
            self._session.flush()
            self._batch_ids[place] = batch.id
        return self._batch_ids[place]


def _uploads(service: Service, archive: Archive, hashes: Collection[str]) -> Iterator[list[Upload]]:
    """A few at a time, since each holds a buffer."""
    left = iter(sorted(hashes))
    while some := list(islice(left, _AT_ONCE)):
        uploads = []
        for sha256 in some:
            member = AUDIO + sha256
            uploads.append(hash_upload(archive.open(member), member, service.settings))
            if uploads[-1].sha256 != sha256:
                raise InputError(f"{member} is damaged: its content has another hash.")
        yield uploads


def _insert(
    session: Session, study: StudyRow, submissions: _Submissions, lines: Sequence[Line]
) -> None:
    dumped = [line.model_dump(mode="json", exclude={"scores"}) for line in lines]
    for line, rows in zip(lines, dumped, strict=True):
        rows["item"]["submitted_in"] = batch_id = submissions.batch_of(line)
        state = "failed" if line.item.error else "done"
        rows["tasks"] = [{"batch_id": batch_id, "state": state}] if batch_id else []
        suffix = ""
        if options := line.item.options:
            rows["item"]["options"] = stored_options(options)
            superseded = superseded_suffix(rows["item"]["diagnostics"], line.item.warnings)
            suffix = options.version_suffix + superseded
        imported = [score for score in line.scores if score.origin == "imported"]
        values = {score.measure: score.value for score in imported if score.value is not None}
        if len(values) < len(imported):
            raise InputError(f"Item {line.item.name!r} has an empty or repeated imported score.")
        rows["item"]["imported_scores"] = values or None
        rows["scores"] = [
            score.model_dump(mode="json", exclude={"origin"}) | {"version": _version(score, suffix)}
            for score in line.scores
            if score.origin == "computed"
        ]
    connection = session.connection()
    new_items = insert(ItemRow).values(study_id=study.id).returning(ItemRow.name, ItemRow.id)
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
        is_taken = session.get(EvaluationRow, row["document"]["id"]) is not None
        row["id"] = new_id() if is_taken else row["document"]["id"]
        row["document"] |= {"id": row["id"], "study": study.name}
    for model, some in (
        (ItemScore, rows_of("scores", study_id=study.id)),
        (Rating, rows_of("ratings", study_id=study.id)),
        (Vote, rows_of("votes")),
        (EvaluationRow, evaluations),
        (Task, rows_of("tasks")),
    ):
        if some:
            connection.execute(insert(model), some)


def _version(score: ArchivedScore, suffix: str) -> str | None:
    """Release 0.1.0 left the suffix off."""
    if score.version and not score.measure.startswith(PREDICTOR_PREFIX):
        return score.version.removesuffix(suffix) + suffix
    return score.version


def _join_series(session: Session, study: StudyRow, header: Header) -> None:
    """The archive supplies what the series lacks. Its present trunk, policy and pin stay."""
    label_study(
        session, study, **header.model_dump(include={"series", "commit", "branch", "trunk"})
    )
    if header.series and header.policy and policy_of(session, header.series) is None:
        Policy.parse(header.policy)
        set_policy(session, header.series, header.policy)
    Policy.parse(header.study_policy)
    study.policy = header.study_policy
    for pin in header.pins:
        session.add(
            Pin(
                series=pin.series,
                study_id=study.id,
                held=pin.held and held_pin(session, pin.series) is None,
                pinned_by=pin.pinned_by,
                revision=study.revision if pin.is_current else "",
                audio_digest=audio_digest(session, study) if pin.is_current else "",
            )
        )


def _adopt(session: Session, predictor: StoredPredictor) -> None:
    if not 0 < predictor.version < 2**31:
        raise InputError(f"{HEADER}: {predictor.version} is not a predictor's version.")
    document = predictor.model_dump(mode="json", exclude=_STAMP)
    present = session.get(Predictor, (predictor.name, predictor.version))
    if present is None:
        session.add(Predictor(**predictor.model_dump(include=_STAMP), document=document))
        revise_studies_using(session, predictor.name)
    elif present.document and Calibration(**present.document) != Calibration(**document):
        raise ConflictError(
            f"This server has another predictor {predictor.name!r}, version {predictor.version}."
        )
