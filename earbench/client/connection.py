"""Requests with time-outs and safe retries, and problem documents as exceptions."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TypeVar
from urllib.parse import quote

import httpx2
from pydantic import BaseModel, ValidationError
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception,
    stop_after_attempt,
    wait_exponential,
)

from earbench.documents.base import LARGEST_PAGE, Page, Problem
from earbench.errors import STATUS_OF, EarbenchError, InputError, UnavailableError

if TYPE_CHECKING:
    from earbench.settings import Settings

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
        settings: "Settings | None" = None,
    ) -> None:
        """With `settings`, it is to a private service that has them, whatever the URL."""
        self._retries = retries
        self._resources = ExitStack()
        url = None if settings else url or os.environ.get("EARBENCH_URL")
        self.is_local = not url
        timeout = httpx2.Timeout(timeout_s, connect=10)
        self._http = self._resources.enter_context(
            _remote(url, token, timeout) if url else self._local(settings, timeout)
        )

    def _local(self, settings: "Settings | None", timeout: httpx2.Timeout) -> httpx2.Client:
        from earbench.app.private import private_app
        from earbench.client.in_process import InProcess
        from earbench.settings import load_settings

        start_request = self._resources.enter_context(private_app(settings or load_settings()))
        return httpx2.Client(
            base_url="http://localhost", transport=InProcess(start_request), timeout=timeout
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
        retrying = Retrying(
            retry=retry_if_exception(partial(self._may_pass, repeatable)),
            stop=stop_after_attempt(1 + self._retries),
            wait=_pause_s,
            reraise=True,
        )

        def send() -> httpx2.Response:
            request = self._http.build_request(method, path, params=given, **body)
            return self._http.send(request, stream=stream).raise_for_status()

        try:
            return retrying(send)
        except httpx2.TransportError as error:
            raise UnavailableError(f"No answer from {self._address}: {error}") from error
        except httpx2.HTTPStatusError as error:
            raise self._error_in(error.response) from None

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
        if self.is_local:
            return "the local store"
        return str(self._http.base_url.copy_with(userinfo=b""))

    def _may_pass(self, repeatable: bool, error: BaseException) -> bool:
        if isinstance(error, httpx2.HTTPStatusError):
            statuses = (*_REFUSED, *_UNANSWERED) if repeatable else _REFUSED
            # A missing package will not appear by itself.
            is_lasting = self._error_in(error.response).code == UnavailableError.code
            return error.response.status_code in statuses and not is_lasting
        never_sent = isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
        return never_sent or (repeatable and isinstance(error, httpx2.TransportError))

    def _error_in(self, response: httpx2.Response) -> EarbenchError:
        kind = _ERROR_OF.get(response.status_code, EarbenchError)
        try:
            with closing(response):
                problem = Problem.model_validate_json(response.read())
        except ValidationError:
            status = f"{response.status_code} {response.reason_phrase}"
            return kind(f"{self._address} answered {status}, not as earbench does.", code="http")
        return kind(problem.detail, code=problem.code)


def _remote(url: str, token: str | None, timeout: httpx2.Timeout) -> httpx2.Client:
    token = (token or os.environ.get("EARBENCH_TOKEN", "")).strip()
    if not url.startswith(("http://", "https://")):
        raise InputError("The service's URL must start with http:// or https://.")
    if not (token.isascii() and token.isprintable()):
        raise InputError("The token holds characters that no token has.")
    return httpx2.Client(
        base_url=url,
        headers={"Authorization": f"Bearer {token}"} if token else {},
        timeout=timeout,
        # A proxy cannot reach this machine's loopback.
        trust_env=httpx2.URL(url).host not in ("127.0.0.1", "localhost", "::1"),
    )


def _pause_s(state: RetryCallState) -> float:
    """It doubles with each try, and is at least what the service asks for."""
    response = getattr(state.outcome and state.outcome.exception(), "response", None)
    asked = response.headers.get("retry-after", "") if response else ""
    doubling = wait_exponential(0.25)(state)
    return min(max(doubling, int(asked) if asked.isdecimal() else 0), _LONGEST_PAUSE_S)
