"""The errors that earbench raises on purpose. Each has a stable code and a sentence for people."""

from collections.abc import Mapping, Sequence
from typing import Any

_MOST_FAULTS = 5


class EarbenchError(Exception):
    """Base of the family. `code` is the class's default unless the raiser has a finer one."""

    code = "error"

    def __init__(self, message: str, *, code: str | None = None) -> None:
        super().__init__(message)
        if code is not None:
            self.code = code


class InputError(EarbenchError, ValueError):
    """The caller's file, table or option is wrong. The message says what was found and needed."""

    code = "invalid_input"


class LimitError(InputError):
    """The input is larger than a stated limit."""

    code = "too_large"


class NotFoundError(EarbenchError, LookupError):
    """A named study, item or other record does not exist."""

    code = "not_found"


class ConflictError(EarbenchError):
    """The request contradicts what is stored."""

    code = "conflict"


class UnavailableError(EarbenchError):
    """This machine lacks a package, program or service. The message says how to get it."""

    code = "unavailable"


class BusyError(EarbenchError):
    """A queue is full. The same request will be taken once it has shortened."""

    code = "busy"


class AccessError(EarbenchError):
    """The request carries no valid token."""

    code = "unauthorized"


class ForbiddenError(AccessError):
    """The token's role, or where the request came from, does not allow it."""

    code = "forbidden"


# How each travels between the service and its client.
STATUS_OF: dict[type[EarbenchError], int] = {
    AccessError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    ConflictError: 409,
    LimitError: 413,
    InputError: 422,
    BusyError: 429,
    EarbenchError: 500,
    UnavailableError: 503,
}


def explain_faults(faults: Sequence[Mapping[str, Any]]) -> str:
    """Pydantic's `errors()` as `field: cause`, without the values, which may be secrets."""
    said = []
    for fault in faults[:_MOST_FAULTS]:
        field, cause = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            cause = "there is no such setting"
        said.append(f"{field}: {cause}" if field else cause)
    more = [f"and {len(faults) - _MOST_FAULTS} more"] if len(faults) > _MOST_FAULTS else []
    return "; ".join(said + more)
