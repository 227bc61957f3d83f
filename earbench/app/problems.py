"""Turns every error into an RFC 9457 problem document."""

import logging
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from sqlalchemy import exc as sql
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from earbench.db.outages import OUTAGES
from earbench.documents.base import Problem
from earbench.errors import STATUS_OF, EarbenchError, explain_faults

MEDIA_TYPE = "application/problem+json"

_RETRY_AFTER_S = "5"

logger = logging.getLogger(__name__)


def problem_for(error: Exception) -> JSONResponse:
    match error:
        case EarbenchError():
            status = next(STATUS_OF[kind] for kind in type(error).__mro__ if kind in STATUS_OF)
            if status >= 500:
                logger.warning("%s", error, exc_info=error.__cause__)
            return _problem(status, error.code, str(error))
        case RequestValidationError():
            # A location begins with the part of the request, such as "query".
            faults = [
                {**fault, "loc": fault["loc"][1:] or fault["loc"]} for fault in error.errors()
            ]
            return _problem(422, "invalid_input", explain_faults(faults) + ".")
        case HTTPException(__cause__=OSError() | EarbenchError() as cause):
            # FastAPI reports any failure to read a body, a full disk too, as a 400.
            return problem_for(cause)
        case HTTPException():
            code = HTTPStatus(error.status_code).name.lower()
            response = _problem(error.status_code, code, error.detail)
            response.headers.update(error.headers or {})
            return response
        case sql.DataError():
            detail = "A value cannot be stored: it holds a NUL character, or is out of range."
            return _problem(422, "invalid_input", detail)
        case _ if isinstance(error, OUTAGES):
            logger.warning("The database or the disk failed.", exc_info=error)
            detail = "The database cannot be reached, or a disk is full. Nothing was half written."
            return _problem(503, "storage_unavailable", detail)
        case _:
            logger.error("A request failed.", exc_info=error)
            detail = "earbench has a bug here. The log has it, under this answer's X-Request-Id."
            return _problem(500, "internal", detail)


def answer_with_problems(app: FastAPI) -> None:
    """Take over the errors that FastAPI answers itself. The rest reach the outermost middleware."""

    async def handle(_request: Request, error: Exception) -> JSONResponse:
        return problem_for(error)

    app.add_exception_handler(HTTPException, handle)
    app.add_exception_handler(RequestValidationError, handle)


def _problem(status: int, code: str, detail: str) -> JSONResponse:
    headers = {}
    if status in (429, 503):
        headers["Retry-After"] = _RETRY_AFTER_S
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    # A lone surrogate in a quoted name would make the answer itself fail.
    detail = detail.encode(errors="replace").decode()
    problem = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, code=code)
    return JSONResponse(problem.model_dump(), status, headers, MEDIA_TYPE)
