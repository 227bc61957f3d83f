"""The measures that a request names, among them `predictor:NAME` and `predictor:NAME@VERSION`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from earbench.db.database import Database
from earbench.db.predictors import find_predictor
from earbench.errors import InputError, NotFoundError
from earbench.scoring.catalogue import catalogue, check_measures
from earbench.scoring.records import Score
from earbench.study.analyses.calibration import StoredPredictor
from earbench.study.scores import PREDICTOR_PREFIX


@dataclass(frozen=True)
class MeasurePlan:
    """How to get the measures of a request, some of which may be predictors."""

    names: list[str] | None
    """The request with each predictor's version fixed. Store this, to plan the same again."""

    measures: list[str] | None
    """What to compute from audio. None stands for the default panel."""

    predictors: list[StoredPredictor]

    def complete(self, scores: Mapping[str, Score]) -> dict[str, Score]:
        """The computed scores, and after them each predictor's as `predictor:NAME`."""
        return {
            **scores,
            **{PREDICTOR_PREFIX + each.name: each.score(scores) for each in self.predictors},
        }


def plan_measures(session: Session, names: Sequence[str] | None) -> MeasurePlan:
    if names is None:
        return MeasurePlan(None, None, [])
    plain = [name for name in names if not name.startswith(PREDICTOR_PREFIX)]
    predictors = [_resolve(session, name) for name in names if name.startswith(PREDICTOR_PREFIX)]
    if len({each.name for each in predictors}) < len(predictors):
        raise InputError("A request can use only one version of each predictor.")
    inputs = [used.measure for each in predictors for used in each.inputs.values()]
    pinned = [f"{PREDICTOR_PREFIX}{each.name}@{each.version}" for each in predictors]
    return MeasurePlan(plain + pinned, list(dict.fromkeys(plain + inputs)), predictors)


def _resolve(session: Session, measure: str) -> StoredPredictor:
    name, is_pinned, version = measure.removeprefix(PREDICTOR_PREFIX).partition("@")
    if is_pinned and not (version.isdecimal() and len(version) < 10):
        raise InputError(f"{measure!r} needs a version number after the @.", code="unknown_measure")
    try:
        predictor = find_predictor(session, name, int(version) if is_pinned else None)
    except NotFoundError as error:
        raise InputError(str(error), code="unknown_measure") from None
    for used in predictor.inputs.values():
        if used.measure not in catalogue():
            raise InputError(f"{measure} needs {used.measure}, which earbench cannot compute.")
    return predictor


def plan_request(database: Database, names: str | list[str] | None) -> MeasurePlan:
    """Check a list or a comma list of names. None stands for the default panel."""
    listed = names.split(",") if isinstance(names, str) else names or []
    distinct = list(dict.fromkeys(name.strip() for name in listed if name.strip()))
    if not distinct:
        return MeasurePlan(None, None, [])
    with database.reading() as session:
        plan = plan_measures(session, distinct)
    check_measures(plan.measures)
    return plan
