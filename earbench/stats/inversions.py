"""Counts the pairs that are out of order, which is what Kendall's correlation needs."""

import math

import numpy as np
from numpy.typing import NDArray

_BITS = 64


def count_inversions(values: NDArray[np.integer]) -> int:
    """The pairs in which the earlier value is the greater. Values are from 0 to their number.

    A merge sort, in which each round of merges is one vectorised sort.
    """
    if len(values) < 2:
        return 0
    rounds = max(math.ceil(math.log2(len(values) / _BITS)), 0)
    width = math.ceil(len(values) / 2**rounds)
    kind = np.promote_types(np.min_scalar_type(_BITS * (len(values) + 1)), np.uint32)
    # The padding is in order, so it adds nothing.
    keys = np.full(width * 2**rounds, len(values), kind)
    keys[: len(values)] = values

    # Sorting a row gives the places that its values came from, with as many inversions as it had.
    keys = np.sort(keys.reshape(-1, width) * _BITS + np.arange(width, dtype=kind))
    places = (keys & (_BITS - 1)).astype(np.uint64)
    seen = np.cumsum(np.uint64(1) << places, axis=1)
    inversions = int(np.bitwise_count(seen >> places).sum()) - keys.size

    # The lowest bit now marks the second of two rows. Each step forward that one of its values
    # takes in the merge passes a greater value of the first.
    keys = keys // _BITS * 2
    for _ in range(rounds):
        keys = keys.reshape(-1, 2 * width)
        keys[:, width:] |= 1
        keys.sort()
        is_second = keys & 1
        keys ^= is_second
        before = keys.size // 2 * (keys.size - 1 + width) // 2
        inversions += before - int(np.flatnonzero(is_second.astype(np.bool_)).sum())
        width *= 2
    return inversions
