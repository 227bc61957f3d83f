"""Requests with time-outs and safe retries, and problem documents as exceptions."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from typing import Any, Self, TypeVar
from urllib.parse import quote

import httpx2
from pydantic import BaseModel, ValidationError

from earbench.documents.base import LARGEST_PAGE, Page, Problem
from earbench.errors import STATUS_OF, EarbenchError, InputError, UnavailableError

M = TypeVar("M", bound=BaseModel)

_ERROR_OF = {status: kind for kind, status in STATUS_OF.items()}
# The service stored nothing, so any request can be sent again.
_REFUSED = (429, 503)
# A proxy lost the answer, and the request may have been carried out.
_UNANSWERED = (502, 504)
_LONGEST_PAUSE_S = 30


def path_of(*segments: str) -> str:
    """The API path of these segments. A name stays one segment, whatever it holds."""
    for segment in segments:
        if segment in ("", ".", ".."):
            raise InputError(f"{segment!r} cannot be a name.")
    return "/v1/" + "/".join(quote(segment, safe="") for segment in segments)


class Connection:
    """To `url`, else EARBENCH_URL, else a private service on the local store."""

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        timeout_s: float = 900,
        retries: int = 6,
    ) -> None:
        self._retries = retries
        self._resources = ExitStack()
        url = url or os.environ.get("EARBENCH_URL")
        token = (token or os.environ.get("EARBENCH_TOKEN", "")).strip()
        self.is_local = not url
        if not url:
            from earbench.app.server import private_server
            from earbench.settings import load_settings

            url, token = self._resources.enter_context(private_server(load_settings()))
        if not url.startswith(("http://", "https://")):
            raise InputError("The service's URL must start with http:// or https://.")
        if not (token.isascii() and token.isprintable()):
            raise InputError("The token holds characters that no token has.")
        self._http = self._resources.enter_context(
            httpx2.Client(
                base_url=url,
                headers={"Authorization": f"Bearer {token}"} if token else {},
                timeout=httpx2.Timeout(timeout_s, connect=10),
                # A proxy cannot reach this machine's loopback.
                trust_env=httpx2.URL(url).host not in ("127.0.0.1", "localhost", "::1"),
            )
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    def request(
        self,
        method: str,
        path: str,
        *,
        params: Mapping[str, Any] | None = None,
        repeatable: bool | None = None,
        stream: bool = False,
        **body: Any,
    ) -> httpx2.Response:
        """Send a request, leaving out `params` that are None, and raise on a problem.

        One that may have been carried out is sent again only if `repeatable`, as GET and PUT are.
        """
        repeatable = method in ("GET", "PUT") if repeatable is None else repeatable
        given = {key: value for key, value in (params or {}).items() if value is not None}
        attempt = 0
        while True:
            may_retry, pause = attempt < self._retries, 0.25 * 2**attempt
            attempt += 1
            request = self._http.build_request(method, path, params=given, **body)
            try:
                response = self._http.send(request, stream=stream)
            except httpx2.TransportError as error:
                never_sent = isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
                if not (may_retry and (never_sent or repeatable)):
                    raise UnavailableError(f"No answer from {self._address}: {error}") from error
            else:
                if response.is_success:
                    return response
                error_raised = self._error_in(response)
                status = response.status_code
                is_passing = status in _REFUSED or (repeatable and status in _UNANSWERED)
                # A missing package will not appear by itself.
                if not (may_retry and is_passing) or error_raised.code == UnavailableError.code:
                    raise error_raised
                if (retry_after := response.headers.get("retry-after", "")).isdecimal():
                    pause = max(pause, int(retry_after))
            time.sleep(min(pause, _LONGEST_PAUSE_S))

    def fetch(self, document: type[M], method: str, path: str, **arguments: Any) -> M:
        return document.model_validate_json(self.request(method, path, **arguments).content)

    def pages(self, page: type[Page[M]], path: str, **params: Any) -> Iterator[M]:
        offset: int | None = 0
        while offset is not None:
            params |= {"offset": offset, "limit": LARGEST_PAGE}
            found = self.fetch(page, "GET", path, params=params)
            yield from found.items
            offset = found.next_offset

    @property
    def _address(self) -> str:
        return str(self._http.base_url.copy_with(userinfo=b""))

    def _error_in(self, response: httpx2.Response) -> EarbenchError:
        kind = _ERROR_OF.get(response.status_code, EarbenchError)
        try:
            with closing(response):
                problem = Problem.model_validate_json(response.read())
        except ValidationError:
            status = f"{response.status_code} {response.reason_phrase}"
            return kind(f"{self._address} answered {status}, not as earbench does.", code="http")
        return kind(problem.detail, code=problem.code)
