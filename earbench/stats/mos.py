"""Mean opinion scores by any grouping, with their intervals and quartiles."""

from typing import Literal

import numpy as np
from pydantic import Field

from earbench.stats.inference import as_labels, t_critical
from earbench.stats.labels import Floats, Labels, Names, combine
from earbench.stats.observations import Observations
from earbench.stats.ratings import Ratings
from earbench.stats.records import Record
from earbench.stats.variance import Variance, WeightedSums


class GroupMos(Record):
    """`ci95` and `ci95_p1401` are half-widths. The median and quartiles are of single votes."""

    name: str
    mos: float | None
    ci95: float | None = Field(description="Allows for other listeners and other sentences.")
    ci95_p1401: float | None = Field(description="Student's, taking every vote as independent.")
    std: float | None = Field(description="Of the votes, over n - 1.")
    votes: int | None
    items: int
    listeners: int | None = Field(description="Null unless every vote names its listener.")
    median: float | None
    q1: float | None
    q3: float | None
    source: Literal["votes", "ratings"] | None = Field(
        description="Whether the figures come from single votes or from the items' MOS."
    )


def mean_opinion_scores(observations: Observations, groups: Names | None = None) -> list[GroupMos]:
    """The MOS of each group, by default each condition: the mean of its votes or of its ratings.

    >>> votes = Observations.of_votes([4, 5, 2, 3], ["a", "a", "b", "b"], listeners=[1, 2, 1, 2])
    >>> [(group.name, group.mos) for group in mean_opinion_scores(votes)]
    [('a', 4.5), ('b', 2.5)]
    """
    values = observations.values
    if not len(values):
        return []
    labels = observations.conditions if groups is None else as_labels(groups, "groups", len(values))
    items, ci95 = _distinct(observations.items, labels), half_widths(observations, labels)
    listeners, median, q1, q3 = np.full((4, len(items)), np.nan)
    if observations.ratings is not None:
        pooled = observations.ratings.pool(labels)
        ci95 = np.where(items == 1, pooled.ci95, ci95)
    elif people := observations.listeners:
        pooled = Ratings.from_votes(values, labels)
        listeners = np.where(labels.sum(people.equals("")), np.nan, _distinct(people, labels))
        q1, median, q3 = _quartiles(values, labels)
    source = "votes" if observations.ratings is None else "ratings"
    columns = (pooled.mos, ci95, pooled.ci95, pooled.std, pooled.votes, items)
    columns_of_votes = (listeners, median, q1, q3)
    rows = zip(labels.names, *(each.tolist() for each in columns + columns_of_votes), strict=True)
    return [
        GroupMos(**dict(zip(GroupMos.model_fields, (*row, source), strict=True))) for row in rows
    ]


def half_widths(observations: Observations, groups: Labels) -> Floats:
    """Of each group's 95% interval, for other listeners and sentences; NaN if nothing shows it."""
    strata = combine(groups.codes, observations.conditions.codes)
    weights = 1 / groups.count()[groups.codes]
    sums = WeightedSums(observations.values, weights, groups.codes, strata)
    sentences = observations.sentences.codes
    if (ratings := observations.ratings) is not None:
        variance = sums.variance_of_ratings(sentences, ratings.standard_error, ratings.df)
    else:
        assert observations.listeners is not None
        listeners = observations.listeners.or_own_row()
        variance = sums.variance_of_votes(listeners, sentences)
        has_replicates = groups.sum(~sums.is_alone(combine(listeners, sentences))) > 0
        # One listener's votes say nothing of what another would hear.
        has_others = groups.sum(listeners != listeners[groups.first_rows()][groups.codes]) > 0
        is_known = has_replicates & has_others
        variance = Variance(np.where(is_known, variance.value, np.nan), variance.df)
    return t_critical(variance.df) * np.sqrt(variance.value)


def _distinct(labels: Labels, groups: Labels) -> Floats:
    """How many of the labels occur in each group."""
    cells = combine(groups.codes, labels.codes)
    return groups.sum(1 / np.bincount(cells)[cells]).round()


def _quartiles(values: Floats, groups: Labels) -> Floats:
    """Interpolated between ranks, as NumPy, R and spreadsheets do by default."""
    # Sorting one whole number for each vote is several times faster than sorting by two keys.
    levels = np.unique(values)
    keys = np.sort(groups.codes * len(levels) + np.searchsorted(levels, values))
    sizes = groups.count()
    places = np.cumsum(sizes) - sizes + np.outer([0.25, 0.5, 0.75], sizes - 1)
    below, above = (
        levels[keys[rank.astype(np.intp)] % len(levels)]
        for rank in (np.floor(places), np.ceil(places))
    )
    return np.asarray(below + (above - below) * (places % 1))
