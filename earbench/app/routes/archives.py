"""Moving a study to another server."""

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import StreamingResponse

from earbench.app.parameters import BINARY_BODY, InPath, TheService
from earbench.app.routes.studies import get_study
from earbench.app.uploads import body_as_file
from earbench.documents.studies import StudyInfo
from earbench.errors import ConflictError
from earbench.service.archive.packing import pack_study
from earbench.service.archive.unpacking import unpack_study

router = APIRouter(prefix="/v1/studies", tags=["studies"])


@router.get(
    "/{name}/archive",
    response_class=StreamingResponse,
    responses={200: {"content": {"application/x-tar": {}}}},
)
def download_archive(name: InPath, service: TheService) -> StreamingResponse:
    """A tar of the study's items, audio, scores, ratings, votes, evaluations and predictors."""
    if pending := get_study(name, service).pending:
        raise ConflictError(f"{pending:,} items are pending. Wait for them, or cancel their batch.")
    return StreamingResponse(
        pack_study(service, name),
        media_type="application/x-tar",
        headers={"Content-Disposition": 'attachment; filename="study.tar"'},
    )


@router.put("/{name}/archive", status_code=201, openapi_extra=BINARY_BODY)
async def restore_archive(name: InPath, request: Request, service: TheService) -> StudyInfo:
    """Create a study, under a name that is not in use, from an archive."""
    async with body_as_file(request) as file:
        await run_in_threadpool(unpack_study, service, name, file)
    return await run_in_threadpool(get_study, name, service)
