"""Serves the dashboard's files, which hold no data and so need no token."""

from fastapi import APIRouter, Request, Response

from earbench.dashboard.assets import load_asset

router = APIRouter(include_in_schema=False)

CONTENT_POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        # plotly.js writes its own style sheets, and draws a PNG by way of an image in memory.
        "style-src 'self' 'unsafe-inline'",
        "img-src 'self' blob: data:",
        "connect-src 'self'",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
    ]
)


@router.get("/")
def get_dashboard(request: Request) -> Response:
    return get_dashboard_file("index.html", request)


@router.get("/static/dashboard/{name:path}")
def get_dashboard_file(name: str, request: Request) -> Response:
    asset = load_asset(name)
    headers = {
        "Content-Security-Policy": CONTENT_POLICY,
        "Referrer-Policy": "no-referrer",
        # Kept, but checked at each use, so that an upgrade never mixes old modules with new.
        "Cache-Control": "no-cache",
        "ETag": asset.etag,
        "Vary": "Accept-Encoding",
    }
    if request.headers.get("if-none-match") == asset.etag:
        return Response(status_code=304, headers=headers)
    if "gzip" in request.headers.get("accept-encoding", ""):
        headers["Content-Encoding"] = "gzip"
        return Response(asset.compressed, headers=headers, media_type=asset.media_type)
    return Response(asset.content, headers=headers, media_type=asset.media_type)
