"""Audio by the hash of its content."""

from datetime import timedelta
from typing import Annotated, BinaryIO

from fastapi import APIRouter, Query, Request, UploadFile
from starlette.concurrency import run_in_threadpool
from starlette.responses import StreamingResponse

from earbench.app.parameters import BINARY_BODY, TheService
from earbench.app.uploads import body_as_file, file_name
from earbench.db.audio import keep_audio, missing_audio, reclaim_audio, sizes_of_audio
from earbench.documents.base import Sha256
from earbench.documents.batches import Hashes, Reclaimed
from earbench.errors import InputError
from earbench.service.uploads import hash_upload

router = APIRouter(prefix="/v1", tags=["audio"])


@router.post("/audio/missing")
def find_missing_audio(wanted: Hashes, service: TheService) -> Hashes:
    """Which of these files must be uploaded before a batch can name them."""
    missing = missing_audio(service.database, service.store, set(wanted.sha256))
    if missing:
        service.expect_batch()
    return Hashes(sha256=missing)


@router.post("/audio", status_code=201)
def upload_files(file: list[UploadFile], service: TheService) -> Hashes:
    """Store up to 1,000 files, and get their hashes in the same order."""
    uploads = [hash_upload(one.file, file_name(one, "a file"), service.settings) for one in file]
    keep_audio(service.database, service.store, uploads)
    return Hashes(sha256=[upload.sha256 for upload in uploads])


@router.put("/audio/{sha256}", status_code=204, openapi_extra=BINARY_BODY)
async def upload_file(sha256: Sha256, request: Request, service: TheService) -> None:
    """Store the body, as `curl -T` sends it."""

    def keep(content: BinaryIO) -> None:
        upload = hash_upload(content, "the file", service.settings)
        if upload.sha256 != sha256:
            raise InputError(f"The body's SHA-256 is {upload.sha256}, not {sha256}.")
        keep_audio(service.database, service.store, [upload])

    async with body_as_file(request) as content:
        await run_in_threadpool(keep, content)


@router.get(
    "/audio/{sha256}",
    response_class=StreamingResponse,
    responses={200: {"content": {"application/octet-stream": {}}}},
)
def download_file(sha256: Sha256, service: TheService) -> StreamingResponse:
    """The file, byte for byte as it was uploaded."""
    with service.database.reading() as session:
        size = sizes_of_audio(session, [sha256])[sha256]
    return StreamingResponse(
        service.store.stream(sha256),
        media_type="application/octet-stream",
        headers={"Content-Length": str(size), "Content-Disposition": "attachment"},
    )


@router.post("/admin/reclaim")
def reclaim(
    service: TheService,
    idle_hours: Annotated[
        float, Query(ge=0, le=100_000, description="Spare audio sent or asked for this recently.")
    ] = 24,
) -> Reclaimed:
    """Delete the audio that no item or evaluation refers to."""
    sizes = reclaim_audio(service.database, service.store, timedelta(hours=idle_hours))
    return Reclaimed(files=len(sizes), bytes=sum(sizes))
