import pytest

import earbench
from earbench.scoring.catalogue import catalogue
from tests.audio.helpers import RATE

CLASSICAL = [
    name
    for name, measure in catalogue().items()
    if measure.family in ("spectral", "waveform", "intelligibility") and measure.default
]


def needs(*measures):
    for name in measures:
        if not catalogue()[name].available:
            pytest.skip(catalogue()[name].requirement.how_to_get)


def values(reference, degraded, measures=CLASSICAL, rate=RATE, **options):
    """Each measure's value, none of which may fail."""
    scores = earbench.score(reference, degraded, rate, measures, **options).scores
    assert {name: score.error for name, score in scores.items() if score.error} == {}
    return {name: score.value for name, score in scores.items()}


def score_of(name, reference, degraded, rate=RATE, **options):
    return earbench.score(reference, degraded, rate, [name], **options).scores[name]
