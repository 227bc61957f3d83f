"""The order of a study's items, by any column of their table."""

from collections.abc import Sequence

import numpy as np

from earbench.errors import InputError
from earbench.stats.labels import Floats, natural_key
from earbench.stats.options import Selection
from earbench.study.study import Study
from earbench.study.view import View


def names_in_order(selection: Selection, sort: str | None, study: Study) -> list[str]:
    """`sort` is a column, after a `-` for falling order. Items with no value come last."""
    view = View(study, selection)
    rows = view.rows
    if sort:
        values = _column(view, sort.removeprefix("-"))
        rows = rows[np.argsort(-values if sort.startswith("-") else values, kind="stable")]
    return [study.items[row] for row in rows.tolist()]


def _column(view: View, name: str) -> Floats:
    if name == "mos":
        return view.ratings.mos
    if name in ("item", "condition"):
        labels = view.labels(name)
        return _ranks(labels.names)[labels.codes]
    if not name.startswith("score:"):
        raise InputError(f"Items sort by item, condition, mos or score:NAME, not by {name!r}.")
    # An item has one version of a measure, and lists it under the measure's own name.
    measure = name.removeprefix("score:")
    versions = [
        view.scores(each)
        for each, column in view.study.scores.items()
        if column.measure == measure and not column.is_imported
    ]
    return np.asarray(np.fmax.reduce(versions)) if versions else view.scores(measure)


def _ranks(names: Sequence[str]) -> Floats:
    """NaN for an empty name."""
    keys = list(map(natural_key, names))
    ranks = np.argsort(sorted(range(len(keys)), key=keys.__getitem__))
    return np.where(list(map(bool, names)), ranks, np.nan)
