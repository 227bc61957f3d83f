"""Decides who may do what, before any body is read. A new route is closed unless listed here."""

import ipaddress
import re

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from earbench.db.database import Database
from earbench.db.tokens import any_token_exists, find_token
from earbench.documents.tokens import Role
from earbench.errors import AccessError, ForbiddenError

_READS = ("GET", "HEAD")
_PUBLIC = re.compile(r"/(healthz|readyz|docs|listen|openapi\.json|static/.*)?")
# These check a listening test's key themselves.
_LISTENER = re.compile(r"/v1/listener(/.*)?", re.DOTALL)
_ADMIN = re.compile(r"/v1/(tokens|admin)(/.*)?", re.DOTALL)
_LOCAL_HOST = re.compile(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", re.IGNORECASE)


def required_role(method: str, path: str) -> Role | None:
    if _LISTENER.fullmatch(path):
        return None
    if _ADMIN.fullmatch(path) or method == "DELETE":
        return Role.ADMIN
    if method not in _READS:
        return Role.WRITE
    return None if _PUBLIC.fullmatch(path) else Role.READ


def is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return address == "localhost"


class Access:
    def __init__(self, app: ASGIApp, database: Database, is_private: bool) -> None:
        """Only the program that made a private service can reach it."""
        self._app = app
        self._database = database
        self._is_private = is_private

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if needed := required_role(scope["method"], scope["path"]):
            role, name = await run_in_threadpool(self._identify, scope)
            scope.setdefault("state", {}).update(token_name=name, role=role)
            if not role.covers(needed):
                raise ForbiddenError(f"This needs the {needed} role; the token has {role}.")
        await self._app(scope, receive, send)

    def _identify(self, scope: Scope) -> tuple[Role, str | None]:
        """The caller's role, and the name of its token."""
        if self._is_private:
            return Role.ADMIN, None
        headers = Headers(scope=scope)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        token = token.strip() if scheme.lower() == "bearer" else ""
        with self._database.reading() as session:
            if token and (found := find_token(session, token)):
                return Role(found.role), found.name
            needs_token = any_token_exists(session)
        if not needs_token:
            _check_is_local(scope, headers)
            return Role.ADMIN, None
        if token:
            raise AccessError("The token is unknown, or has been revoked.")
        raise AccessError(
            "This service needs a token: set EARBENCH_TOKEN, or send `Authorization: Bearer`."
        )


def _check_is_local(scope: Scope, headers: Headers) -> None:
    """With no token, only programs on this machine are served, and no web page can drive them."""
    host = headers.get("host", "")
    client = scope.get("client")
    # A page can point its own name at 127.0.0.1, but the browser then sends that name as Host.
    if not (client and is_loopback(client[0]) and _LOCAL_HOST.fullmatch(host)):
        raise ForbiddenError(
            "With no token created, this service answers only as localhost. "
            "Run `earbench token create` on its machine."
        )
    if scope["method"] not in _READS:
        own_origin = f"{scope['scheme']}://{host}"
        is_same_site = headers.get("sec-fetch-site", "none") in ("same-origin", "none")
        if headers.get("origin", own_origin) != own_origin or not is_same_site:
            raise ForbiddenError("A page of another site cannot write to this service.")
