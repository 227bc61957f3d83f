"""Serving under a sub-path, such as /earbench, which a proxy names in `X-Forwarded-Prefix`.

The proxy may pass the sub-path on or strip it. The pages use relative addresses, so only the API's
description and `Location` headers need it put back.
"""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_PREFIX = re.compile(r"(/[\w~-][\w.~-]*)+", re.ASCII)
# FastAPI writes `root_path` into these two.
_DESCRIPTIONS = (b"/docs", b"/openapi.json")


class ForwardedPrefix:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        prefix = Headers(scope=scope).get("x-forwarded-prefix", "").rstrip("/")
        if not _PREFIX.fullmatch(prefix):
            await self._app(scope, receive, send)
            return
        if scope["raw_path"].startswith(f"{prefix}/".encode()):
            scope["raw_path"] = scope["raw_path"][len(prefix) :]
        # Only for these: routing strips it, so it could lead to a route that `Access` did not see.
        if scope["raw_path"] in _DESCRIPTIONS:
            scope["root_path"] = prefix

        async def send_prefixed(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("location", "").startswith("/"):
                    headers["Location"] = prefix + headers["location"]
            await send(message)

        await self._app(scope, receive, send_prefixed)
