"""Serves the dashboard's files, which hold no data and so need no token."""

import mimetypes
from typing import Any

from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response
from starlette.staticfiles import StaticFiles

from earbench.dashboard.assets import STATIC

# Windows takes these from its registry, where .js is often text/plain, which no browser will run.
for _suffix, _type in {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}.items():
    mimetypes.add_type(_type, _suffix)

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
PAGE_HEADERS = {
    "Content-Security-Policy": CONTENT_POLICY,
    "Referrer-Policy": "no-referrer",
    # Kept, but checked at each use, so that an upgrade never mixes old modules with new.
    "Cache-Control": "no-cache",
}


class _Files(StaticFiles):
    def file_response(self, *arguments: Any, **keywords: Any) -> Response:
        response = super().file_response(*arguments, **keywords)
        response.headers.update(PAGE_HEADERS)
        return response


dashboard_files = GZipMiddleware(
    _Files(directory=STATIC, packages=[("plotly", "package_data")]), compresslevel=4
)
