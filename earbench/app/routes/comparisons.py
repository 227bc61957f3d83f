"""The CI gate's verdict on a study."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from earbench.app.parameters import InPath, TheService
from earbench.db.series import set_study_policy
from earbench.db.studies import find_study
from earbench.documents.base import Name
from earbench.gate.policy import Policy
from earbench.gate.records import Comparison, PolicyRequest, PolicyText
from earbench.gate.reports import REPORTS, Format
from earbench.service.comparisons import compare

router = APIRouter(prefix="/v1/studies", tags=["gate"])

PolicyInQuery = Annotated[
    PolicyText | None,
    Query(description="A gate's TOML. Default: the study's, else its series', else the defaults."),
]


@router.get(
    "/{name}/comparison",
    response_model=Comparison,
    responses={200: {"content": {report.media_type: {} for report in REPORTS.values()}}},
)
def compare_study(
    name: InPath,
    service: TheService,
    baseline: Annotated[
        Name | None, Query(description="A study, else a series. Default: the study's own series.")
    ] = None,
    policy: PolicyInQuery = None,
    format: Literal["json", Format] = "json",
) -> Response:
    """Whether a study is worse than its baseline. The verdict is also in `Earbench-Verdict`."""
    comparison = compare(service, name, baseline, policy)
    headers = {"Earbench-Verdict": comparison.verdict}
    if format == "json":
        return Response(comparison.model_dump_json(), 200, headers, "application/json")
    report = REPORTS[format]
    return Response(report.write(comparison), 200, headers, report.media_type)


@router.put("/{name}/policy", status_code=204)
def store_study_policy(name: InPath, request: PolicyRequest, service: TheService) -> None:
    """Set the policy that its verdict is shown under. No other study's verdict changes."""
    Policy.parse(request.policy)
    with service.database.writing() as session:
        set_study_policy(session, find_study(session, name), request.policy)
