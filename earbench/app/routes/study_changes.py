"""Changing and deleting studies, and learning that one has changed."""

from fastapi import APIRouter

from earbench.app.parameters import InPath, TheService
from earbench.app.routes.studies import get_study
from earbench.documents.studies import Revision, StudyInfo, StudyLabels
from earbench.service import removals
from earbench.service.studies import revisions_of

router = APIRouter(prefix="/v1/studies", tags=["studies"])


@router.get("/{name}/revision")
def get_revision(name: InPath, service: TheService) -> Revision:
    """A cheap way to learn whether anything in the study has changed."""
    return Revision(revision=revisions_of(service, [name])[0])


@router.patch("/{name}")
def change_labels(name: InPath, labels: StudyLabels, service: TheService) -> StudyInfo:
    """Set a study's series, commit or branch."""
    removals.relabel_study(service, name, labels)
    return get_study(name, service)


@router.delete("/{name}", status_code=204)
def delete_study(name: InPath, service: TheService) -> None:
    """Delete a study with its items, scores, ratings, votes and batches.

    Refused if it is pinned, or if a study of its series that failed would become a baseline.
    """
    removals.delete_study(service, name)
