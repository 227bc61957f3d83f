"""Completes the OpenAPI document: roles, problem documents, and what client generators need."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from fastapi import FastAPI

from earbench.app.middleware.access import required_role
from earbench.app.problems import MEDIA_TYPE
from earbench.documents.base import Problem

DESCRIPTION = """
Scores degraded speech against its reference, keeps the scores beside listeners' ratings, and says
how far each measure agrees with them.

```
curl -F reference=@clean.wav -F degraded=@decoded.wav -F study=demo -F mos=3.4 \\
    http://localhost:8000/v1/evaluations
curl http://localhost:8000/v1/studies/demo/correlations
```
"""

_PROBLEM = {
    "description": "A problem document. 429 and 503 carry `Retry-After`.",
    "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


def add_problems_and_roles(api: FastAPI) -> None:
    generate = api.openapi

    @cache
    def completed() -> dict[str, Any]:
        document = generate()
        components = document.setdefault("components", {})
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        schemas = components.setdefault("schemas", {})
        schemas["Problem"] = Problem.model_json_schema()
        for replaced in ("HTTPValidationError", "ValidationError"):
            schemas.pop(replaced, None)
        for path, operations in document["paths"].items():
            for method, operation in operations.items():
                operation["responses"].pop("422", None)
                _type_the_bodies(operation)
                for field in _text_fields(operation, schemas):
                    _drop_null(field)
                operation["responses"]["default"] = _PROBLEM
                if role := required_role(method.upper(), path):
                    operation["security"] = [{"token": [role.value]}]
        return document

    api.openapi = completed  # type: ignore[method-assign]


def _type_the_bodies(operation: dict[str, Any]) -> None:
    """A generated client throws away an answer that has no schema."""
    for response in operation["responses"].values():
        for media_type, body in response.get("content", {}).items():
            if media_type.endswith("json"):
                body.setdefault("schema", {})
            elif media_type.startswith("text/") or media_type.endswith("xml"):
                body.setdefault("schema", {"type": "string"})
            else:
                body.setdefault("schema", {"type": "string", "format": "binary"})


def _text_fields(operation: dict[str, Any], schemas: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The schemas of its parameters, and of the fields of its form."""
    yield from (parameter["schema"] for parameter in operation.get("parameters", ()))
    if form := operation.get("requestBody", {}).get("content", {}).get("multipart/form-data"):
        yield from schemas[form["schema"]["$ref"].rpartition("/")[2]]["properties"].values()


def _drop_null(field: dict[str, Any]) -> None:
    """Such a field can only be left out. A generated client would send null as a word."""
    kinds = [kind for kind in field.pop("anyOf", ()) if kind != {"type": "null"}]
    if kinds:
        field.update(kinds[0] if len(kinds) == 1 else {"anyOf": kinds})
