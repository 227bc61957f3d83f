"""Refuses a body that is too large: at once if it declares its length, else as it streams.

Starlette's own limit is one number, and answers in plain text that names no limit.
"""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from earbench.errors import LimitError
from earbench.settings import MEGABYTE, Settings

_FORM_FIELDS_BYTES = 2 * MEGABYTE
_LISTENER_BYTES = 1000


class BodyLimit:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        limit, setting = self._limit(scope["method"], scope["path"])
        received = 0

        def check(size: int) -> None:
            if size > limit:
                decider = f", which EARBENCH_{setting} decides" if setting else ""
                raise LimitError(f"The request is larger than {limit:,} bytes{decider}.")

        async def receive_counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            check(received)
            return message

        check(int(Headers(scope=scope).get("content-length", 0)))
        await self._app(scope, receive_counted, send)

    def _limit(self, method: str, path: str) -> tuple[int, str | None]:
        settings = self._settings
        match method, path.split("/")[2:]:
            case "POST", ["evaluations"]:
                return 2 * settings.max_audio_bytes + _FORM_FIELDS_BYTES, "MAX_AUDIO_BYTES"
            case "POST", ["audio"]:
                return settings.max_audio_bytes + _FORM_FIELDS_BYTES, "MAX_AUDIO_BYTES"
            case "PUT", ["audio", _]:
                return settings.max_audio_bytes, "MAX_AUDIO_BYTES"
            case "POST", ["studies", _, "imports"]:
                return settings.max_table_bytes, "MAX_TABLE_BYTES"
            case "PUT", ["studies", _, "archive"]:
                return settings.max_archive_bytes, "MAX_ARCHIVE_BYTES"
            case _, ["listener", *_]:
                return _LISTENER_BYTES, None
            case _:
                return settings.max_json_bytes, "MAX_JSON_BYTES"
