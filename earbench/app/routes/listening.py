"""What the listeners said."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from earbench.app.answers import ALSO_AS_TABLES, answer
from earbench.app.parameters import InPath, TheService
from earbench.study.analyses.base import AnalysisQuery, VotesQuery
from earbench.study.analyses.condition_pairs import (
    ConditionPairs,
    ConditionPairsQuery,
    condition_pairs,
)
from earbench.study.analyses.condition_tests import (
    ConditionTestQuery,
    ConditionTests,
    condition_tests,
)
from earbench.study.analyses.facets import Facets, facets
from earbench.study.analyses.listeners import Listeners, listeners
from earbench.study.analyses.mos import MosQuery, MosReport, mos
from earbench.study.analyses.p835 import P835Report, p835
from earbench.study.analyses.requirement_tests import (
    RequirementsQuery,
    RequirementTests,
    requirement_tests,
)

router = APIRouter(prefix="/v1/studies/{name}", tags=["listening tests"], responses=ALSO_AS_TABLES)


@router.get("/facets", response_model=Facets)
def get_facets(
    name: InPath, query: Annotated[AnalysisQuery, Query()], service: TheService
) -> Response:
    """The scales, panels, conditions, tags and measures that the study has."""
    return answer(service, facets, [name], query)


@router.get("/mos", response_model=MosReport)
def get_mos(name: InPath, query: Annotated[MosQuery, Query()], service: TheService) -> Response:
    """MOS or CMOS with 95% intervals, beside each measure's mean."""
    return answer(service, mos, [name], query)


@router.get("/condition-tests", response_model=ConditionTests)
def get_condition_tests(
    name: InPath, query: Annotated[ConditionTestQuery, Query()], service: TheService
) -> Response:
    """Whether each condition is better than, not worse than, or worse than a reference."""
    return answer(service, condition_tests, [name], query)


@router.get("/requirement-tests", response_model=RequirementTests)
def get_requirement_tests(
    name: InPath, query: Annotated[RequirementsQuery, Query()], service: TheService
) -> Response:
    """Terms of reference: whether each condition meets its requirement against its reference."""
    return answer(service, requirement_tests, [name], query)


@router.get("/condition-pairs", response_model=ConditionPairs)
def get_condition_pairs(
    name: InPath, query: Annotated[ConditionPairsQuery, Query()], service: TheService
) -> Response:
    """Every pair of conditions, and the groups within which none differ."""
    return answer(service, condition_pairs, [name], query)


@router.get("/listeners", response_model=Listeners)
def get_listeners(
    name: InPath, query: Annotated[VotesQuery, Query()], service: TheService
) -> Response:
    """Each listener's bias, and whom `screening` leaves out."""
    return answer(service, listeners, [name], query)


@router.get("/p835", response_model=P835Report)
def get_p835_regression(
    name: InPath, query: Annotated[AnalysisQuery, Query()], service: TheService
) -> Response:
    """The regression of OVRL on SIG and BAK, for each panel."""
    return answer(service, p835, [name], query)
