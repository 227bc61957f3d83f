"""Listing studies. It needs no NumPy, so that the smallest commands start soonest."""

from fastapi import APIRouter

from earbench.app.parameters import InPath, Limit, Offset, Search, TheService
from earbench.db.studies import find_study, search_studies
from earbench.documents.base import Name, Page
from earbench.documents.studies import StudyInfo
from earbench.service.study_info import describe_studies

router = APIRouter(prefix="/v1/studies", tags=["studies"])


@router.get("")
def list_studies(
    service: TheService,
    search: Search = None,
    series: Name | None = None,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Page[StudyInfo]:
    """Newest first."""
    with service.database.reading() as session:
        found, total = search_studies(
            session, text=search, series=series, offset=offset, limit=limit
        )
        studies = describe_studies(session, found)
    return Page[StudyInfo].of(studies, offset=offset, total=total)


@router.get("/{name}")
def get_study(name: InPath, service: TheService) -> StudyInfo:
    with service.database.reading() as session:
        return describe_studies(session, [find_study(session, name)])[0]
