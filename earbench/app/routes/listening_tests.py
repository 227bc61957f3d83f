"""Making, following and closing the listening tests that earbench runs."""

from fastapi import APIRouter, Response

from earbench.app.answers import ALSO_AS_TABLES, MEDIA_TYPES
from earbench.app.parameters import InPath, Limit, Offset, TheService
from earbench.db.listening import find_test, tests_of
from earbench.db.studies import find_study
from earbench.documents.base import Name, Page
from earbench.documents.listening import (
    Invitation,
    ListeningSettings,
    ListeningTest,
    Plan,
)
from earbench.listening.results import ListeningStatus
from earbench.service.listening import creation, status, votes
from earbench.stats.options import Format

router = APIRouter(prefix="/v1/listening-tests", tags=["running a listening test"])


@router.get("")
def list_listening_tests(
    service: TheService, study: Name | None = None, offset: Offset = 0, limit: Limit = 100
) -> Page[ListeningTest]:
    """Newest first."""
    with service.database.reading() as session:
        found = tests_of(session, find_study(session, study).id if study else None)
        tests = [status.describe_test(session, test) for test in found[offset : offset + limit]]
    return Page[ListeningTest].of(tests, offset=offset, total=len(found))


@router.post("/{name}/plan")
def plan_listening_test(name: InPath, settings: ListeningSettings, service: TheService) -> Plan:
    """How long it would take, and how many listeners it would need. Nothing is stored."""
    return creation.plan_test(service, name, settings)


@router.put("/{name}")
def create_listening_test(
    name: InPath, settings: ListeningSettings, service: TheService
) -> Invitation:
    """The same settings again give the same test and links."""
    return creation.create_test(service, name, settings)


@router.get("/{name}", response_model=ListeningStatus, responses=ALSO_AS_TABLES)
def get_listening_test(name: InPath, service: TheService, format: Format = "json") -> Response:
    """Progress, results so far, and who was screened out."""
    return Response(status.status(service, name, format), media_type=MEDIA_TYPES[format])


@router.post("/{name}/links")
def get_listening_links(name: InPath, service: TheService) -> Invitation:
    """A POST, since whoever has a link can add votes."""
    with service.database.reading() as session:
        return creation.invitation_to(session, find_test(session, name))


@router.post("/{name}/close")
def close_listening_test(name: InPath, service: TheService) -> ListeningTest:
    """Its links stop working, for good. The votes stay."""
    return creation.close_test(service, name)


@router.delete("/{name}/listeners/{listener}", status_code=204)
def withdraw_listener(name: InPath, listener: InPath, service: TheService) -> None:
    """Delete a listener's answers, votes and participant id."""
    with service.database.writing() as session:
        votes.withdraw_named(session, find_test(session, name), listener)
