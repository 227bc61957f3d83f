"""The catalogue of measures."""

from fastapi import APIRouter

from earbench.documents.studies import Catalogue, ScaleDescription
from earbench.scoring.catalogue import describe_measures
from earbench.stats.accuracy import READING_RULES
from earbench.stats.scales import Scale

router = APIRouter(prefix="/v1/measures", tags=["measures"])


@router.get("")
def list_measures() -> Catalogue:
    """Each measure, whether this machine can compute it and, if not, how to get it."""
    scales = {s: ScaleDescription(label=s.label, mean=s.mean, bounds=s.bounds) for s in Scale}
    return Catalogue(measures=describe_measures(), scales=scales, readings=READING_RULES)
