"""The catalogue of measures."""

from fastapi import APIRouter

from earbench.documents.studies import Catalogue
from earbench.scoring.catalogue import describe_measures

router = APIRouter(prefix="/v1/measures", tags=["measures"])


@router.get("")
def list_measures() -> Catalogue:
    """Each measure, whether this machine can compute it and, if not, how to get it."""
    return Catalogue(measures=describe_measures())
