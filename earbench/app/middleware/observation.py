"""Gives each request an id, a line in the log, a count in the metrics and, at worst, a problem."""

import logging
import re
import time
from http import HTTPMethod
from uuid import uuid4

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from earbench.app.logs import request_id
from earbench.app.problems import problem_for
from earbench.service.metrics import Metrics

_CALLERS_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
_CLIENT_LEFT = 499

logger = logging.getLogger("earbench.requests")


class Observation:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        given = Headers(scope=scope).get("x-request-id", "")
        this_id = given if _CALLERS_ID.fullmatch(given) else uuid4().hex
        request_id.set(this_id)
        started, status = time.perf_counter(), None

        async def send_labelled(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                headers["X-Request-Id"] = this_id
                headers["X-Content-Type-Options"] = "nosniff"
            await send(message)

        try:
            await self._app(scope, receive, send_labelled)
        except ClientDisconnect:
            pass
        except Exception as error:
            if status is not None:
                raise
            await problem_for(error)(scope, receive, send_labelled)
        finally:
            self._record(scope, status or _CLIENT_LEFT, time.perf_counter() - started)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        # Metric labels take few values, so that no caller can make them grow.
        route = getattr(scope.get("route"), "path", "other")
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
        self._metrics.requests.labels(method, route, status).observe(seconds)
        fields = {"status": status, "ms": round(1000 * seconds, 1)}
        logger.info("%s %s", method, scope["path"], extra={"fields": fields})
