"""Stored predictors, by name and version."""

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from earbench.db.database import upsert
from earbench.db.models.base import now
from earbench.db.models.ratings import Predictor
from earbench.db.models.studies import ItemScore, StudyRow
from earbench.db.studies import study_for_writing
from earbench.errors import NotFoundError
from earbench.stats.scales import Scale
from earbench.study.analyses.calibration import Calibration, StoredPredictor
from earbench.study.scores import PREDICTOR_PREFIX


def save_predictor(session: Session, name: str, calibration: Calibration) -> StoredPredictor:
    """Store the name's next version. Earlier ones stay, as scores were made with them."""
    latest = select(func.max(Predictor.version)).where(Predictor.name == name)
    while True:
        version = (session.scalar(latest) or 0) + 1
        row = {"name": name, "version": version, "document": calibration.model_dump(mode="json")}
        new = upsert(session, Predictor).values(**row, created_at=now()).on_conflict_do_nothing()
        # Another server may have taken this version in the meantime.
        if session.scalar(new.returning(Predictor.version)):
            return find_predictor(session, name, version)


def find_predictor(session: Session, name: str, version: int | None = None) -> StoredPredictor:
    """That version, or else the latest."""
    query = select(Predictor).where(Predictor.name == name, Predictor.document.is_not(None))
    if version is not None:
        query = query.where(Predictor.version == version)
    row = session.scalar(query.order_by(Predictor.version.desc()).limit(1))
    if row is None:
        which = "" if version is None else f" in version {version}"
        raise NotFoundError(f"There is no predictor named {name!r}{which}.")
    return _describe(row)


def list_predictors(session: Session) -> list[StoredPredictor]:
    query = select(Predictor).where(Predictor.document.is_not(None))
    rows = session.scalars(query.order_by(Predictor.name, Predictor.version))
    return [_describe(row) for row in rows]


def delete_predictor(session: Session, name: str) -> None:
    find_predictor(session, name)
    session.execute(update(Predictor).where(Predictor.name == name).values(document=None))
    revise_studies_using(session, name)


def revise_studies_using(session: Session, name: str) -> None:
    """A study's scores of a predictor are read with its scale, so they change with it."""
    scores = select(ItemScore.item_id).filter_by(
        study_id=StudyRow.id, measure=PREDICTOR_PREFIX + name
    )
    for study in session.scalars(
        select(StudyRow.name).where(scores.exists()).order_by(StudyRow.id)
    ).all():
        study_for_writing(session, study)


def predicted_scale(session: Session, measure: str, version: int) -> Scale | None:
    """None once the predictor has been deleted."""
    row = session.get(Predictor, (measure.removeprefix(PREDICTOR_PREFIX), version))
    return _describe(row).scale if row and row.document else None


def _describe(row: Predictor) -> StoredPredictor:
    stamp = {"name": row.name, "version": row.version, "created_at": row.created_at}
    return StoredPredictor.model_validate(stamp | (row.document or {}))
