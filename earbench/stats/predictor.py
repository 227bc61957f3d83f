"""A predictor of MOS from several measures, and its accuracy on groups that it never saw.

The model is small on purpose, since a listening test has few conditions: a ridge-weighted sum of
standardised scores, then one of P.1401's mappings. Nothing is tuned, so the held-out figures
are not flattered by a search.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, computed_field

from earbench.errors import InputError
from earbench.stats import correlation
from earbench.stats.inference import ALPHA, Folds, p_above, t_critical
from earbench.stats.labels import Floats, Indices, Mask, Names, renumber
from earbench.stats.mapping import Mapping as ScoreMapping
from earbench.stats.mapping import fit_mapping
from earbench.stats.options import Curve
from earbench.stats.points import Points
from earbench.stats.prediction_error import ClusteredErrors, rmse
from earbench.stats.records import Interval, Record, as_column
from earbench.stats.scales import Scale

MIN_GROUPS = 3
MIN_ITEMS = 8
MAX_FOLDS = 25


class Term(Record):
    """`weight` multiplies the score as it stands; `domain` is the range that the fit saw."""

    measure: str
    weight: float
    domain: Interval


class Accuracy(Record):
    """Of predictions for items whose whole group was left out of the fit."""

    pearson: float | None
    rmse: float
    rmse_ci: Interval


class Validation(Record):
    items: int
    left_out: int = Field(description="Items that lack a rating, a score or a group.")
    groups: int
    predictor: Accuracy
    best_single_measure: str
    best_single: Accuracy
    rmse_of_mean: float = Field(description="Of predicting the other groups' mean MOS.")
    p_better: float | None = Field(description="One-sided, paired over groups.")
    is_better: bool
    verdict: str
    best_single_items: int | None = Field(
        None, description="If it lacks some scores: the items on which the two were compared."
    )

    @computed_field(description="The fits, each of which left out some groups.")  # type: ignore[prop-decorator]
    @property
    def folds(self) -> int:
        return min(self.groups, MAX_FOLDS)


class Prediction(Record):
    mos: float
    interval: Interval = Field(description="Covers the MOS of 95% of items from new groups.")
    extrapolated: list[str] = Field(description="Measures outside the range that the fit saw.")


class Predictor(Record):
    """MOS = mapping(the sum of weight x score), kept within the scale."""

    scale: Scale
    terms: list[Term]
    mapping: ScoreMapping
    margin: float = Field(description="Half the width of the prediction interval.")
    validation: Validation

    def predict(self, scores: Mapping[str, ArrayLike]) -> Floats:
        index = sum(
            term.weight * np.asarray(scores[term.measure], np.float64) for term in self.terms
        )
        return np.asarray(np.clip(self.mapping(index), *self.scale.bounds))

    def predict_one(self, scores: Mapping[str, float]) -> Prediction:
        mos, (low, high) = float(self.predict(scores)), self.scale.bounds
        return Prediction(
            mos=mos,
            interval=(max(mos - self.margin, low), min(mos + self.margin, high)),
            extrapolated=[
                term.measure
                for term in self.terms
                if not term.domain[0] <= scores[term.measure] <= term.domain[1]
            ],
        )


def fit_predictor(
    scores: Mapping[str, ArrayLike],
    mos: ArrayLike,
    groups: Names,
    *,
    measures: Sequence[str] | None = None,
    scale: Scale = Scale.ACR,
    mapping: Curve = "linear",
) -> Predictor:
    """Fit `measures`, by default all of `scores`. `groups` are what is left out in turn.

    Each measure in `scores` is tried alone as a rival, on those of the items that it scored.
    """
    measures = list(dict.fromkeys(measures or scores))
    if unknown := [name for name in measures if name not in scores]:
        raise InputError(f"there are no scores of {unknown[0]}; there are: {', '.join(scores)}")
    points = _usable_points([scores[name] for name in measures], mos, groups)
    x, y = np.array(points.scores).T, points.ratings.mos
    for name, column in zip(measures, points.scores, strict=True):
        if correlation.is_constant(column):
            raise InputError(f"{name} gives every item the same score, so it predicts nothing")

    clusters = renumber(points.conditions.codes)
    trial = _Trial(y, clusters, mapping, scale)
    rivals = {name: as_column(column, name)[points.rows] for name, column in scores.items()}
    predicted = trial.held_out(x)
    errors = ClusteredErrors.held_out(y - predicted, clusters)
    sizes = _sizes(x)
    weights, curve = trial.fit(x / sizes, y)
    with np.errstate(over="ignore"):
        weights = weights / sizes
    if not np.isfinite(weights).all():
        raise InputError("some scores are too small for their weight to be written")
    return Predictor(
        scale=scale,
        terms=[
            Term(measure=name, weight=weight, domain=(column.min(), column.max()))
            for name, weight, column in zip(measures, weights, x.T, strict=True)
        ],
        mapping=curve,
        margin=float(t_critical(errors.df())) * rmse(errors.errors),
        validation=trial.validate(predicted, rivals, points.left_out),
    )


def _usable_points(scores: list[ArrayLike], mos: ArrayLike, groups: Names) -> Points:
    everything = Points.of(scores, mos, groups)
    labels = everything.conditions
    points = everything.take(np.flatnonzero(~labels.equals("")))
    count = np.count_nonzero(points.conditions.count())
    if count < MIN_GROUPS or len(points.rows) < MIN_ITEMS:
        raise InputError(
            f"a predictor needs {MIN_ITEMS} rated and scored items in {MIN_GROUPS} groups, to "
            f"test it on groups left out; there are {len(points.rows)} in {count}"
        )
    if correlation.is_constant(points.ratings.mos):
        raise InputError("every item has the same rating, so there is nothing to predict")
    return points


def _sizes(x: Floats) -> Floats:
    """Each column is divided by this, so that no square overflows or underflows."""
    sizes = np.abs(x).max(axis=0)
    return np.where(sizes > 0, sizes, 1)


class _Rival(NamedTuple):
    """A single measure's predictions of the items that it scored."""

    trial: "_Trial"
    scored: Mask
    predicted: Floats


class _Trial:
    """The one way of fitting and testing that the predictor and its rivals all go through."""

    def __init__(self, mos: Floats, groups: Indices, mapping: Curve, scale: Scale) -> None:
        self.mos, self.groups, self.mapping, self.scale = mos, groups, mapping, scale
        self.group_count = int(groups.max()) + 1
        self.folds = Folds.deal(groups, MAX_FOLDS)

    def fit(self, x: Floats, y: Floats) -> tuple[Floats, ScoreMapping]:
        # NumPy sums down a few long columns far faster if each is in one piece.
        x = np.asfortranarray(x)
        spread = np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), np.inf)
        standard = (x - x.mean(axis=0)) / spread
        # The penalty weighs as much as one group. The mapping undoes its overall shrinkage.
        penalty = len(y) / self.group_count * np.eye(x.shape[1])
        weights = np.linalg.solve(standard.T @ standard + penalty, standard.T @ y) / spread
        return weights, fit_mapping(x @ weights, y, self.mapping)

    def held_out(self, x: Floats) -> Floats:
        x, predicted = x / _sizes(x), np.empty(len(x))
        for fold in range(self.folds.count):
            unseen = self.folds.of_row == fold
            weights, curve = self.fit(x[~unseen], self.mos[~unseen])
            predicted[unseen] = curve(x[unseen] @ weights)
        return np.clip(predicted, *self.scale.bounds)

    def validate(self, predicted: Floats, singles: dict[str, Floats], left_out: int) -> Validation:
        tried = {name: self._rival(column) for name, column in singles.items()}
        rivals = {name: rival for name, rival in tried.items() if rival}

        def lead(name: str) -> float:
            trial, scored, alone = rivals[name]
            return rmse(trial.mos - alone) / max(rmse(trial.mos - predicted[scored]), 1e-12)

        best = min(rivals, key=lead)
        trial, scored, alone = rivals[best]
        own, rival = self.accuracy(predicted), trial.accuracy(alone)
        means = self.folds.sums_without_each(self.mos) / self.folds.sizes_without_each
        rmse_of_mean = rmse(self.mos - means[self.folds.of_row])
        p = trial.p_better(predicted[scored], alone)
        is_better = p < ALPHA and own.rmse < rmse_of_mean

        figures = f"rmse {rmse(trial.mos - predicted[scored]):.3g} against {rival.rmse:.3g}"
        figures += " on groups left out"
        if not scored.all():
            figures += f", over the {len(alone):,} items that {best} scored"
        if is_better:
            verdict = f"Better than the best single measure, {best}: {figures}."
        elif own.rmse >= rmse_of_mean:
            verdict = f"No better than guessing the mean (rmse {rmse_of_mean:.3g}). "
            verdict += f"Beside {best} alone: {figures}."
        else:
            verdict = f"No better than {best} alone, as far as this test can show: {figures}."
        if untried := [name for name in tried if name not in rivals]:
            verdict += f" Not tried, having scored too few of these items: {', '.join(untried)}."
        return Validation(
            items=len(predicted),
            left_out=left_out,
            groups=self.group_count,
            predictor=own,
            best_single_measure=best,
            best_single=rival,
            best_single_items=None if scored.all() else len(alone),
            rmse_of_mean=rmse_of_mean,
            p_better=p,
            is_better=is_better,
            verdict=verdict,
        )

    def _rival(self, scores: Floats) -> _Rival | None:
        scored = ~np.isnan(scores)
        groups = renumber(self.groups[scored])
        if len(groups) < max(MIN_ITEMS, len(scores) / 2) or groups.max() + 1 < MIN_GROUPS:
            return None
        trial = _Trial(self.mos[scored], groups, self.mapping, self.scale)
        return _Rival(trial, scored, trial.held_out(scores[scored, None]))

    def accuracy(self, predicted: Floats) -> Accuracy:
        errors = ClusteredErrors.held_out(self.mos - predicted, self.groups)
        is_flat = correlation.is_constant(predicted)
        return Accuracy(
            pearson=None if is_flat else correlation.pearson(predicted, self.mos),
            rmse=rmse(errors.errors),
            rmse_ci=errors.rmse_interval,
        )

    def p_better(self, predicted: Floats, rival: Floats) -> float:
        gains = np.bincount(self.groups, (self.mos - rival) ** 2 - (self.mos - predicted) ** 2)
        error = gains.std(ddof=1) / np.sqrt(len(gains))
        return float(p_above(gains.mean() / error, len(gains) - 1)) if error > 1e-9 else np.nan
