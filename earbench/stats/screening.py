"""Which listeners to leave out (BS.1534, BT.500), and each listener's bias (P.913).

Every function takes one entry a vote, and returns one for each name in `listeners`.
"""

import numpy as np

from earbench.stats.labels import Floats, Labels, Mask

# BS.1534: the hidden reference under 90 on more than 15% of the items.
REFERENCE_FLOOR = 90
MOST_MISSED = 0.15
# Or the 7 kHz anchor over 90 as often, leaving out items on which over 25% of listeners do that.
ANCHOR_CEILING = 90
MOST_FOOLED_LISTENERS = 0.25
# BT.500: more than 5% of the votes far from the rest, and about as often above as below.
MOST_STRAY_VOTES = 0.05
LEAST_IMBALANCE = 0.3


def listener_bias(votes: Floats, stimuli: Labels, listeners: Labels) -> Floats:
    """P.913: the mean of a listener's differences from each stimulus's MOS."""
    return listeners.mean(votes - stimuli.mean(votes)[stimuli.codes])


def screen_bs1534(votes: Floats, is_reference: Mask, listeners: Labels) -> tuple[Mask, Floats]:
    """Who is rejected, and the share of hidden references that each rated too low."""
    missed = listeners.mean(np.where(is_reference, votes < REFERENCE_FLOOR, np.nan))
    return missed > MOST_MISSED, missed


def screen_mid_anchor(
    votes: Floats, is_anchor: Mask, stimuli: Labels, listeners: Labels
) -> tuple[Mask, Floats]:
    """Who is rejected, and the share of 7 kHz anchors that each rated too high.

    An item with little above 7 kHz makes a poor anchor. It fools many, and does not count.
    """
    too_high = np.where(is_anchor, votes > ANCHOR_CEILING, np.nan)
    is_fair = stimuli.mean(too_high) <= MOST_FOOLED_LISTENERS
    missed = listeners.mean(np.where(is_fair[stimuli.codes], too_high, np.nan))
    return missed > MOST_MISSED, missed


def screen_bt500(
    votes: Floats, stimuli: Labels, listeners: Labels, *, literal: bool = False
) -> tuple[Mask, Floats]:
    """Who is rejected, and the share of each listener's votes that lie far from the rest.

    The standard deviation is over N - 1, as in NTIA's code for BT.500-12. `literal` follows sureal:
    it divides by N, finds every vote of a unanimous stimulus both too high and too low, and takes
    the share of a complete design even for a crowd worker who cast few votes. If all would be
    rejected, none is.
    """
    deviations = votes - stimuli.mean(votes)[stimuli.codes]
    variance = stimuli.mean(deviations**2)
    is_unanimous = variance < 1e-20
    kurtosis = stimuli.mean(deviations**4) / np.where(is_unanimous, np.nan, variance) ** 2
    is_normal = (kurtosis >= 2) & (kurtosis <= 4)
    limit = np.where(is_normal, 2, np.sqrt(20)) * np.sqrt(variance)
    cast = listeners.count()
    if literal:
        repeats = np.unique(stimuli.codes * len(cast) + listeners.codes, return_counts=True)[1]
        cast = np.full_like(cast, len(stimuli.names) * repeats.max())
    else:
        size = stimuli.count()
        limit = np.where(is_unanimous, np.inf, limit * np.sqrt(size / np.maximum(size - 1, 1)))
    # Whole-number votes often fall exactly on the limit, where rounding must not decide.
    limit = limit[stimuli.codes] - 1e-9
    above, below = listeners.sum(deviations >= limit), listeners.sum(deviations <= -limit)
    stray = (above + below) / cast
    rejected = (stray > MOST_STRAY_VOTES) & (abs(above - below) < LEAST_IMBALANCE * (above + below))
    return rejected & ~rejected.all(), stray
