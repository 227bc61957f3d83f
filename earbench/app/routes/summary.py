"""The table for a paper."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from earbench.app.answers import ALSO_AS_TABLES, answer
from earbench.app.parameters import InPath, TheService
from earbench.study.analyses.summary import Summary, SummaryQuery, summary

router = APIRouter(prefix="/v1/studies", tags=["studies"], responses=ALSO_AS_TABLES)


@router.get("/{name}/summary", response_model=Summary)
def get_summary(
    name: InPath, query: Annotated[SummaryQuery, Query()], service: TheService
) -> Response:
    """Each condition's mean of each measure with its interval, and paired tests against one."""
    return answer(service, summary, [name], query)
