"""The scale of ratings that name none.

A few mistyped values must not move a table to another scale. So this gives the scale that most of
them suggest, and the rest are then errors in their rows.
"""

from collections.abc import Collection

import numpy as np

from earbench.stats.labels import Floats
from earbench.stats.scales import Scale, infer_scale

# Fewer ratings than this are too little to show that a study has taken up another scale.
_ENOUGH_FOR_A_NEW_SCALE = 5


def likely_scale(values: Floats, study_scales: Collection[Scale]) -> Scale | None:
    """None if the values would fit the study's MUSHRA scale but look like ACR or CCR."""
    low, high = values.min(), values.max()
    known = [scale for scale in Scale if scale.is_overall and scale in study_scales]
    short = [scale for scale in known if scale is not Scale.MUSHRA]
    if any(scale.holds(low) and scale.holds(high) for scale in short):
        return infer_scale(low, high, short)
    suggested = _suggested_scale(values)
    alike = next((scale for scale in known if scale.bounds == suggested.bounds), None)
    if alike or not known or len(values) >= _ENOUGH_FOR_A_NEW_SCALE:
        return alike or suggested
    if short:
        return short[0]
    return None if high <= 5 else Scale.MUSHRA


def _suggested_scale(values: Floats) -> Scale:
    def are_the_rule(count: int) -> bool:
        return count >= 2 and 2 * count >= len(values)

    def within(low: float, high: float) -> int:
        return int(np.count_nonzero((values >= low) & (values <= high)))

    # Votes on a scale of 7, 9 or 10 points are not MUSHRA's.
    if values.max() > 10 and not are_the_rule(within(-3, 5)):
        return Scale.MUSHRA
    acr, ccr = within(*Scale.ACR.bounds), within(*Scale.CCR.bounds)
    # One 0 or -1 among low ratings may well stand for a missing one.
    varies_below_one = values.min() < 0 and len(np.unique(values[values < 1])) > 1
    return Scale.CCR if ccr > acr and (varies_below_one or not are_the_rule(acr)) else Scale.ACR
