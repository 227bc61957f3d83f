"""Scoring one pair."""

from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import ConfigDict, Field

from earbench.app.parameters import InPath, TheService
from earbench.app.uploads import file_name
from earbench.db.studies import find_evaluation
from earbench.documents.studies import Evaluation, Placement
from earbench.execution.pairs import PairInput
from earbench.scoring.records import Options
from earbench.service.evaluations import evaluate_uploads
from earbench.service.measures import plan_request
from earbench.service.uploads import hash_upload

router = APIRouter(prefix="/v1/evaluations", tags=["evaluations"])


class _Files(Placement):
    reference: UploadFile | None = Field(
        default=None,
        description="The speech before the system under test. Without it, the degraded file gets "
        "the measures that need none.",
    )
    degraded: UploadFile = Field(description="The speech after it.")
    measures: str | None = Field(
        default=None,
        description="Names from `/v1/measures`, with commas. Default: the default panel.",
        examples=["lsd,stoi,phone_accuracy"],
    )


class EvaluationForm(Options, _Files):
    # Built on first use, as `Options` is, it would print a warning that FastAPI means to hide.
    model_config = ConfigDict(defer_build=False)


@router.post("", status_code=201)
def create_evaluation(
    form: Annotated[EvaluationForm, Form(media_type="multipart/form-data")],
    service: TheService,
    response: Response,
) -> Evaluation:
    """Score a pair, or one recording. A measure that fails gives null and a reason."""
    plan = plan_request(service.database, form.measures)
    uploads, reference, reference_name = [], None, "the reference"
    if form.reference:
        reference_name = file_name(form.reference, reference_name)
        uploads.append(hash_upload(form.reference.file, reference_name, service.settings))
        reference = uploads[-1].sha256
    degraded_name = file_name(form.degraded, "the degraded file")
    uploads.append(hash_upload(form.degraded.file, degraded_name, service.settings))
    options = Options(**form.model_dump(include=set(Options.model_fields)))
    pair = PairInput(reference, uploads[-1].sha256, options, reference_name, degraded_name)
    evaluation = evaluate_uploads(service, uploads, pair, plan, form)
    response.headers["Location"] = f"{router.prefix}/{evaluation.id}"
    return evaluation


@router.get("/{id}")
def get_evaluation(id: InPath, service: TheService) -> Evaluation:
    with service.database.reading() as session:
        return Evaluation.model_validate(find_evaluation(session, id).document)


@router.delete("/{id}", status_code=204)
def delete_evaluation(id: InPath, service: TheService) -> None:
    """Forget an evaluation, so that its audio can be reclaimed. Its item, if any, stays."""
    with service.database.writing() as session:
        session.delete(find_evaluation(session, id))
