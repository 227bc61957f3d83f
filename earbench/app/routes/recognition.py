"""Recognition over a whole study."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from earbench.app.parameters import InPath, TheService
from earbench.documents.recognition import Identification, IdentificationQuery, StudyCounts
from earbench.service.analyses import count_recognitions
from earbench.service.speakers import identify_talkers

router = APIRouter(prefix="/v1/studies/{name}", tags=["recognition"])


@router.get("/counts", response_model=StudyCounts)
def get_recognition_counts(
    name: InPath,
    service: TheService,
    where: Annotated[list[str] | None, Query(description="`tag=value` or `tag!=value`.")] = None,
) -> Response:
    """Hits, deletions, substitutions and insertions, pooled over the study and each condition."""
    return Response(count_recognitions(service, name, where or ()), media_type="application/json")


@router.get("/speakers", response_model=Identification)
def get_speaker_identification(
    name: InPath, query: Annotated[IdentificationQuery, Query()], service: TheService
) -> Response:
    """The share of test utterances whose `talker` is identified, in each condition."""
    return Response(identify_talkers(service, name, query), media_type="application/json")
