"""Scoring many pairs in the background."""

import asyncio
from collections.abc import AsyncIterator

from fastapi import APIRouter, Response
from starlette.concurrency import run_in_threadpool
from starlette.responses import StreamingResponse

from earbench.app.parameters import InPath, Limit, Offset, TheService
from earbench.db.batches import batches_of, cancel_tasks, find_batch
from earbench.db.items import search_items
from earbench.db.models.batches import TaskState
from earbench.db.studies import find_study, study_for_writing
from earbench.documents.base import Page
from earbench.documents.batches import Batch, BatchRequest, NamedPairs, PairingRequest, Replaced
from earbench.documents.studies import Item
from earbench.service.batches import count_replaced, retry_batch, submit_batch
from earbench.service.listings import describe_batch, items_as_json, page_as_json
from earbench.service.pairings import pair_names

router = APIRouter(prefix="/v1", tags=["batches"])

_EVENT_INTERVAL_S = 0.5


@router.post("/pairings")
def pair_folders(request: PairingRequest) -> NamedPairs:
    """Which files of these folders `earbench submit` would pair. Nothing is stored."""
    return pair_names(request)


@router.post("/studies/{name}/batches", status_code=202)
def create_batch(
    name: InPath, request: BatchRequest, service: TheService, response: Response
) -> Batch:
    """Queue uploaded pairs, or more measures for a study's items. Safe to repeat."""
    batch_id, replaced = submit_batch(service, name, request)
    response.headers["Location"] = f"/v1/batches/{batch_id}"
    return get_batch(batch_id, service).model_copy(update={"replaced": replaced})


@router.post("/studies/{name}/batches/preview")
def preview_batch(name: InPath, request: BatchRequest, service: TheService) -> Replaced:
    """What this submission would replace. Nothing is stored, and the audio need not be uploaded."""
    with service.database.reading() as session:
        return count_replaced(session, name, request)


@router.get("/studies/{name}/batches")
def list_batches(
    name: InPath, service: TheService, offset: Offset = 0, limit: Limit = 100
) -> Page[Batch]:
    """Newest first."""
    with service.database.reading() as session:
        ids = batches_of(session, find_study(session, name))
        batches = [describe_batch(session, id_) for id_ in ids[offset : offset + limit]]
    return Page[Batch].of(batches, offset=offset, total=len(ids))


@router.get("/batches/{id}")
def get_batch(id: InPath, service: TheService) -> Batch:
    with service.database.reading() as session:
        batch = describe_batch(session, id)
    if batch.pending:
        # A command that waits on the local store may be the only process that can do the work.
        service.jobs.attend_to(id)
    return batch


@router.get(
    "/batches/{id}/events",
    response_class=StreamingResponse,
    responses={200: {"content": {"text/event-stream": {}}}},
)
def follow_batch(id: InPath, service: TheService) -> StreamingResponse:
    """The batch as server-sent events, twice a second until nothing is pending."""

    async def events(batch: Batch) -> AsyncIterator[str]:
        yield f"data: {batch.model_dump_json()}\n\n"
        while batch.pending:
            await asyncio.sleep(_EVENT_INTERVAL_S)
            batch = await run_in_threadpool(get_batch, id, service)
            yield f"data: {batch.model_dump_json()}\n\n"

    return StreamingResponse(
        events(get_batch(id, service)),
        media_type="text/event-stream",
        headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
    )


@router.get("/batches/{id}/items", response_model=Page[Item])
def list_batch_items(
    id: InPath,
    service: TheService,
    state: TaskState | None = None,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Response:
    """The results so far. An item that failed keeps its place."""
    with service.database.reading() as session:
        _, study = find_batch(session, id)
        found, total = search_items(
            session, study, batch_id=id, state=state, offset=offset, limit=limit
        )
        page = page_as_json(items_as_json(session, study, found), offset=offset, total=total)
    return Response(page, media_type="application/json")


@router.post("/batches/{id}/cancel")
def cancel_batch(id: InPath, service: TheService) -> Batch:
    """Drop the pending items. Those already scored keep their scores."""
    with service.database.writing() as session:
        batch, study = find_batch(session, id)
        study_for_writing(session, study.name)
        cancel_tasks(session, batch)
        return describe_batch(session, id)


@router.post("/batches/{id}/retry", status_code=202)
def retry(id: InPath, service: TheService) -> Batch:
    """Queue the failed and cancelled items again."""
    retry_batch(service, id)
    return get_batch(id, service)
