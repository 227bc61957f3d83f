"""Responses that may be a document or its tables."""

from collections.abc import Sequence
from typing import Any

from fastapi import Response

from earbench.service.analyses import Analyse, analyse
from earbench.service.context import Service
from earbench.stats.options import Format
from earbench.study.analyses.base import AnalysisQuery

MEDIA_TYPES: dict[Format, str] = {
    "json": "application/json",
    "csv": "text/csv",
    "markdown": "text/markdown",
    "latex": "text/x-tex",
    "text": "text/plain",
}
# For `responses` of a route that has `format`.
ALSO_AS_TABLES: dict[int | str, dict[str, Any]] = {
    200: {"content": {kind: {} for kind in MEDIA_TYPES.values() if kind.startswith("text/")}}
}


def answer(
    service: Service, analysis: Analyse, names: Sequence[str], query: AnalysisQuery
) -> Response:
    return Response(analyse(service, analysis, names, query), media_type=MEDIA_TYPES[query.format])
