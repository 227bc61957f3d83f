"""Completes the OpenAPI document with what middleware decides: roles and problem documents."""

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
                operation["responses"]["default"] = _PROBLEM
                if role := required_role(method.upper(), path):
                    operation["security"] = [{"token": [role.value]}]
        return document

    api.openapi = completed  # type: ignore[method-assign]
