"""Tells a table of votes that comes again, or has grown, from new votes."""

from functools import partial

import numpy as np

from earbench.errors import ConflictError
from earbench.stats.labels import Indices, Labels, Mask, combine
from earbench.stats.votes import Votes


def superseded_votes(both: Votes, deliveries: Indices) -> Mask | None:
    """Compare the new votes, which come last in `both`, with each earlier import.

    An import that they wholly contain is superseded: its file has grown. If one wholly contains
    them, there is nothing to add, and the result is None. A large but inexact overlap may be
    either a correction or a second session, and only the user knows which.

    Anonymous votes can contain one another by chance, so of them only the same table is a repeat.
    """
    occasions = combine(both.stimuli.codes, both.listener.codes)
    identities = combine(occasions, np.unique(both.value, return_inverse=True)[1])
    stored, new = len(deliveries), len(both) - len(deliveries)

    def overlap(codes: Indices) -> Indices:
        """For each import, how many of its votes the new ones match, one for one."""
        in_new = np.bincount(codes[stored:], minlength=codes.max() + 1)
        cells = Labels.numbered(combine(deliveries, codes[:stored]))
        first = cells.first_rows()
        matched = np.minimum(cells.count(), in_new[codes[first]])
        return np.bincount(deliveries[first], matched).astype(np.intp)

    sizes, equal = np.bincount(deliveries), overlap(identities)
    contained = (equal == sizes)[deliveries]
    is_named = ~both.listener.equals("")
    if (equal == new).any() and is_named[stored:].any():
        return None
    has_names = np.bincount(deliveries, is_named[:stored]) > 0
    if (equal == new).any() or (contained & ~has_names[deliveries]).any():
        # The last of these is an export of the study.
        tables = [*(deliveries == each for each in np.flatnonzero(equal == new)), deliveries >= 0]
        in_order = partial(_by_stimulus, both.stimuli.codes, identities)
        arriving = in_order(np.arange(stored, len(both)))
        if any(np.array_equal(in_order(np.flatnonzero(rows)), arriving) for rows in tables):
            return None
        raise ConflictError(
            "These votes name no listeners, and repeat votes that the study has. If they are new, "
            "set `existing` to add; if the table is an earlier one that has grown, to replace."
        )
    # Two earlier imports may hold the same votes. The new ones can stand for only one of them.
    claimed = np.bincount(identities[:stored], contained, identities.max() + 1)
    is_doubly_claimed = (claimed > np.bincount(identities[stored:], minlength=len(claimed))).any()
    repeated = overlap(occasions) * (equal < sizes)
    if is_doubly_claimed or (2 * repeated > np.minimum(sizes, new)).any():
        raise ConflictError(
            "The study already has votes by these listeners on these items, and they are not the "
            "same. If the table corrects them, set `existing` to replace; if it is a further "
            "session, to add. Other people under the same names need a panel of their own."
        )
    return np.asarray(contained)


def _by_stimulus(stimuli: Indices, identities: Indices, rows: Indices) -> Indices:
    """These votes stimulus by stimulus, and within one in the order that they came."""
    return identities[rows[np.argsort(stimuli[rows], kind="stable")]]
