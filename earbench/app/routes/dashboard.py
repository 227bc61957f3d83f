"""The dashboard's page."""

from fastapi import APIRouter
from fastapi.responses import FileResponse

from earbench.app.static import PAGE_HEADERS
from earbench.dashboard.assets import STATIC

router = APIRouter(include_in_schema=False)


@router.get("/")
def get_dashboard() -> FileResponse:
    return FileResponse(STATIC / "index.html", headers=PAGE_HEADERS)
