"""How far each measure agrees with the listeners."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from earbench.app.answers import ALSO_AS_TABLES, answer
from earbench.app.parameters import InPath, TheService
from earbench.study.analyses.across_studies import AcrossStudies, AcrossStudiesQuery, across_studies
from earbench.study.analyses.base import MeasuresQuery
from earbench.study.analyses.correlations import CorrelationQuery, Correlations, correlate
from earbench.study.analyses.measure_tests import (
    IntercorrelationQuery,
    Intercorrelations,
    MeasureTestQuery,
    MeasureTests,
    intercorrelate,
    measure_tests,
)
from earbench.study.analyses.scatter import Scatter, ScatterQuery, scatter
from earbench.study.analyses.wrong_pairs import WrongPairs, wrong_pairs

router = APIRouter(prefix="/v1", tags=["correlations"], responses=ALSO_AS_TABLES)


@router.get("/studies/{name}/correlations", response_model=Correlations)
def get_correlations(
    name: InPath, query: Annotated[CorrelationQuery, Query()], service: TheService
) -> Response:
    """Each measure's agreement with the MOS, after ITU-T P.1401, best first."""
    return answer(service, correlate, [name], query)


@router.get("/studies/{name}/wrong-pairs", response_model=WrongPairs)
def get_wrong_pairs(
    name: InPath, query: Annotated[MeasuresQuery, Query()], service: TheService
) -> Response:
    """The conditions that listeners tell apart and a measure ranks the wrong way."""
    return answer(service, wrong_pairs, [name], query)


@router.get("/studies/{name}/measure-tests", response_model=MeasureTests)
def get_measure_tests(
    name: InPath, query: Annotated[MeasureTestQuery, Query()], service: TheService
) -> Response:
    """For each pair of measures, whether one agrees significantly better with the listeners."""
    return answer(service, measure_tests, [name], query)


@router.get("/studies/{name}/intercorrelations", response_model=Intercorrelations)
def get_intercorrelations(
    name: InPath, query: Annotated[IntercorrelationQuery, Query()], service: TheService
) -> Response:
    """Pearson's r between the measures themselves. It needs no ratings."""
    return answer(service, intercorrelate, [name], query)


@router.get("/studies/{name}/scatter", response_model=Scatter)
def get_scatter(
    name: InPath, query: Annotated[ScatterQuery, Query()], service: TheService
) -> Response:
    """One measure's scores against the MOS, with error bars, tags and the fitted mapping."""
    return answer(service, scatter, [name], query)


@router.get("/agreement", response_model=AcrossStudies)
def get_agreement_across_studies(
    query: Annotated[AcrossStudiesQuery, Query()], service: TheService
) -> Response:
    """One measure on several studies, each with a mapping of its own."""
    return answer(service, across_studies, query.study, query)
