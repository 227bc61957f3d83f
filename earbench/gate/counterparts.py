"""Which item of the baseline each of the candidate's goes with."""

import os.path
from itertools import compress

import numpy as np

from earbench.stats.labels import Indices, Mask
from earbench.study.study import Study

UNPAIRED = -1


def counterparts(candidate: Study, baseline: Study) -> Indices:
    """For each of the candidate's items, its row in the baseline, or `UNPAIRED`."""
    return match_names(candidate, baseline)[0]


def match_names(candidate: Study, baseline: Study) -> tuple[Indices, tuple[str, str] | None]:
    """The counterparts, and the two folders' names if those had to be taken for each other."""
    are_ours, are_theirs = judged_items(candidate), judged_items(baseline)
    if candidate.items == baseline.items and (are_ours & are_theirs).all():
        return np.arange(len(candidate)), None
    row_of = {baseline.items[row]: row for row in np.flatnonzero(are_theirs).tolist()}
    names, prefixes = candidate.items, None
    if row_of.keys().isdisjoint(names):
        ours, theirs = _prefix(candidate, are_ours), _prefix(baseline, are_theirs)
        if ours is not None and theirs is not None:
            names = [theirs + name.removeprefix(ours) for name in names]
            prefixes = None if row_of.keys().isdisjoint(names) else (ours, theirs)
    rows = np.array([row_of.get(name, UNPAIRED) for name in names], np.intp)
    return np.where(are_ours, rows, UNPAIRED), prefixes


def judged_items(study: Study) -> Mask:
    """All but the conditions that only listeners met, such as a MUSHRA test's anchors."""
    has_content = study.pairs.has_audio.copy()
    for column in study.scores.values():
        has_content |= ~np.isnan(column.values)
    conditions = study.conditions
    return np.asarray((conditions.sum(has_content) > 0)[conditions.codes] | ~has_content.any())


def _prefix(study: Study, rows: Mask) -> str | None:
    """The folder that begins every name in a study of one condition. None if it has several."""
    conditions = study.conditions.take(rows).names
    if len(conditions) != 1:
        return None
    shared = os.path.commonprefix(list(compress(study.items, rows)))  # noqa: RUF071 (not paths)
    by_condition = conditions[0] + "/"
    return by_condition if shared.startswith(by_condition) else shared[: shared.rfind("/") + 1]
