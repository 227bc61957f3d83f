"""From indicators to a mean opinion score. One fitted weight for each indicator, and no more.

The weighted indicators form four impairments, whose cubes are added, so the worst one decides.
Unnaturalness adds to that. The score falls as any indicator rises, whatever the weights.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np

from earbench.audio.arrays import Floats
from earbench.scoring.measures.quality.indicators import Indicators

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WORST, BEST = 1.0, 4.8

SUB_SCORES = {
    "noisiness": ("background", "intrusion", "overlap", "modulated_noise"),
    "colouration": ("lost_band", "lost_treble", "uneven_response"),
    "discontinuity": ("breaks", "holes"),
    "distortion": ("envelope_error", "smearing", "roughness"),
    "naturalness": ("unnaturalness",),
}
_MEMBERSHIP = np.array([np.isin(Indicators._fields, names) for names in SUB_SCORES.values()])
_TIMBRE = ("lost_treble", "uneven_response", *SUB_SCORES["distortion"])

_KNEE = 0.1


def mos_of(indicators: Floats, weights: Floats) -> Floats:
    """The score for each row of indicators."""
    weighted = dict(zip(Indicators._fields, (indicators * weights).T, strict=True))
    noise = np.sum([weighted[name] for name in SUB_SCORES["noisiness"]], axis=0)
    # Slight changes of timbre pass unnoticed, but each makes the others easier to hear.
    timbre = np.sum([weighted[name] for name in _TIMBRE], axis=0)
    impairments = [
        _compressed(noise, root=2.5),
        _compressed(weighted["lost_band"], root=2),
        weighted["breaks"] + weighted["holes"],
        timbre**1.5,
    ]
    # A small fall in naturalness is within the network's error, so the square makes little of it.
    total = np.linalg.norm(impairments, 3, axis=0) + weighted["unnaturalness"] ** 2
    # The square takes the score to the floor, where listeners put anything that is bad enough.
    score: Floats = WORST + (BEST - WORST) * np.exp(-total - 0.3 * total**2)
    return score


def sub_scores(indicators: Floats, weights: Floats) -> dict[str, float]:
    """What the score would be if each kind of damage were the only one."""
    scores = mos_of(indicators * _MEMBERSHIP, weights)
    return dict(zip(SUB_SCORES, scores.tolist(), strict=True))


@cache
def fitted_weights() -> Floats:
    return np.array(Indicators(**json.loads(WEIGHTS_FILE.read_bytes())))


def _compressed(amount: Floats, root: float) -> Floats:
    """A root, since the first of such a fault costs most, with a finite slope at 0."""
    compressed: Floats = (amount + _KNEE**root) ** (1 / root) - _KNEE
    return compressed
