"""The parameters that routes have in common."""

from typing import Annotated, cast
from urllib.parse import unquote

from fastapi import Depends, Path, Query, Request
from pydantic import BeforeValidator

from earbench.documents.base import LARGEST_PAGE, Name
from earbench.service.context import Service


async def _service(request: Request) -> Service:
    return cast(Service, request.app.state.service)


async def _caller(request: Request) -> str | None:
    return cast(str | None, request.state.token_name)


Caller = Annotated[str | None, Depends(_caller)]
"""The name of the request's token, if it needed one."""

TheService = Annotated[Service, Depends(_service)]
InPath = Annotated[
    Name, BeforeValidator(unquote), Path(description="A name. Write a `/` in it as `%2F`.")
]
Offset = Annotated[int, Query(ge=0, le=1_000_000_000)]
Limit = Annotated[int, Query(ge=1, le=LARGEST_PAGE)]
Search = Annotated[str | None, Query(max_length=200, description="Words to find, in any case.")]
Where = Annotated[
    list[str] | None, Query(max_length=200, description="`tag=value` or `tag!=value`. Repeatable.")
]

# For `openapi_extra` of a route that streams its body itself.
BINARY_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}
