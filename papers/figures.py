"""Figures with their intervals, as Markdown.

A figure is an array with a value for each talker, in one order, so the difference of two figures
is paired. Intervals are Student's at 95%, and are not corrected for the number of claims.
"""

import csv
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files

import numpy as np

from earbench.audio.arrays import Floats
from earbench.errors import InputError
from earbench.stats.inference import Estimate, fisher_z, t_critical
from earbench.study.study import Study


def scores(study: Study, measure: str, *, unit: str = "talker", **tags: str) -> Floats:
    """Each talker's mean over the items with these tags or this `condition`.

    Each file has a seed of its own, so `unit="seed"` gives a value for each recording.
    """
    chosen = np.logical_and.reduce([study.labels(tag).equals(value) for tag, value in tags.items()])
    column = study.score(measure)
    # A mean that left out the worst items would flatter their condition.
    for item in np.flatnonzero(chosen & np.isnan(column.values)).tolist():
        raise InputError(f"{study.items[item]} has no {measure}: {column.failures[item].message}")
    units = study.labels(unit).take(chosen)
    return units.mean(column.values[chosen])[np.argsort(units.names)]


def margin(figure: Floats) -> float:
    """Half the width of the interval of its mean."""
    if len(figure) < 2:
        raise InputError("An interval needs at least two talkers.")
    return float(t_critical(len(figure) - 1) * figure.std(ddof=1) / np.sqrt(len(figure)))


def correlation(figures: Sequence[Floats], theirs: Sequence[float]) -> str:
    """Pearson's r of the figures' means with a paper's. The interval is a jackknife of ours."""
    ours = np.array(figures)
    without_each = (ours.sum(axis=1) - ours.T) / (ours.shape[1] - 1)
    r = np.corrcoef([theirs, ours.mean(axis=1), *without_each])[0, 1:]
    low, high = Estimate.jackknife(fisher_z(r[0]), fisher_z(r[1:])).correlation_interval()
    return f"r = {r[0]:.2f} ({low:.2f} to {high:.2f})"


def least_sure_rise(figures: Sequence[Floats]) -> Floats:
    """Of figures that should rise at every step, the step that decides whether they do."""
    steps: list[Floats] = list(np.diff(figures, axis=0))
    return min(steps, key=lambda step: step.mean() / (margin(step) or 1e-12))


def cell(figure: Floats, decimals: int = 2, sign: str = "") -> str:
    return f"{figure.mean():{sign}.{decimals}f}±{margin(figure):.{decimals}f}"


def beside(ours: str, theirs: float | None, decimals: int = 2) -> str:
    """Our cell, then the paper's figure in brackets if it has one."""
    return ours if theirs is None else f"{ours} ({theirs:.{decimals}f})"


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def verdict(difference: Floats) -> str:
    """On a difference that the paper found positive."""
    if abs(difference.mean()) <= margin(difference):
        return "within noise"
    return "reproduced" if difference.mean() > 0 else "not reproduced"


def claims(differences: Mapping[str, Floats], decimals: int = 2) -> str:
    """Each claim of a paper, with the difference that should be positive."""
    return "\n".join(
        f"- {claim}: {cell(difference, decimals, '+')}, **{verdict(difference)}**"
        for claim, difference in differences.items()
    )


def published(name: str, column: str, **where: str) -> float:
    """The mean of some rows of a paper's table."""
    with (files("earbench.demo") / "tables" / f"{name}.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if where.items() <= row.items()]
    return sum(float(row[column]) for row in rows) / len(rows)
