"""Liveness, readiness and metrics."""

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.responses import PlainTextResponse

from earbench.app.parameters import TheService
from earbench.db.batches import queue_depth
from earbench.db.disk import check_disks

router = APIRouter(tags=["operation"])


@router.get("/healthz")
async def health() -> dict[str, str]:
    """The process is alive. Restart it if this fails."""
    return {"status": "ok"}


@router.get("/readyz")
def readiness(service: TheService) -> dict[str, str]:
    """The database and the audio store answer, and no disk is full. Else send it no traffic."""
    service.database.check()
    service.store.check()
    check_disks(service.database.file, service.store.folder)
    return {"status": "ready"}


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(service: TheService) -> Response:
    with service.database.reading() as session:
        service.metrics.queued_items.set(queue_depth(session))
    service.metrics.waiting_posts.set(service.pool.urgent_waiting)
    return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)
