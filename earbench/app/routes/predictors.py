"""Predictors of MOS, fitted on a study and used as the measure `predictor:NAME`."""

from typing import Annotated

from fastapi import APIRouter, Query

from earbench.app.parameters import InPath, Limit, Offset, TheService
from earbench.db import predictors
from earbench.documents.base import Page
from earbench.documents.ratings import PredictorRequest
from earbench.service import analyses
from earbench.study.analyses.calibration import StoredPredictor

router = APIRouter(prefix="/v1/predictors", tags=["predictors"])


@router.post("", status_code=201)
def fit_predictor(request: PredictorRequest, service: TheService) -> StoredPredictor:
    """Fit and store the name's next version. Its accuracy is on groups left out of the fit."""
    return analyses.fit_predictor(service, request)


@router.get("")
def list_predictors(
    service: TheService, offset: Offset = 0, limit: Limit = 100
) -> Page[StoredPredictor]:
    with service.database.reading() as session:
        found = predictors.list_predictors(session)
    return Page[StoredPredictor].of(found[offset : offset + limit], offset=offset, total=len(found))


@router.get("/{name}")
def get_predictor(
    name: InPath,
    service: TheService,
    version: Annotated[int | None, Query(ge=1, le=10**9, description="Default: latest.")] = None,
) -> StoredPredictor:
    with service.database.reading() as session:
        return predictors.find_predictor(session, name, version)


@router.delete("/{name}", status_code=204)
def delete_predictor(name: InPath, service: TheService) -> None:
    """Delete every version. The scores that it gave stay."""
    with service.database.writing() as session:
        predictors.delete_predictor(session, name)
