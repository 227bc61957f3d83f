"""One condition's votes or ratings, and the part of them that another condition shares."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, Self

import numpy as np

from earbench.stats.labels import Floats, Indices, Mask, combine
from earbench.stats.observations import Observations

# A cell is one sentence before one listener or, for ratings, before one panel.
Key = Literal["listeners", "sentences", "talkers", "panels", "cells"]


class Table:
    """Observations as plain codes. A test takes the mean of each `unit` as one value."""

    def __init__(self, observations: Observations, unit: Key) -> None:
        self.observations, self.unit = observations, unit
        listeners, panels = observations.listeners, observations.panels.codes
        raters = panels if listeners is None else listeners.or_own_row()
        self.codes: dict[Key, Indices] = {
            "listeners": raters,
            "sentences": observations.sentences.codes,
            "talkers": observations.talkers.codes,
            "panels": panels,
            "cells": combine(raters, observations.sentences.codes),
        }
        conditions = observations.conditions
        order = np.argsort(
            conditions.codes * (self.codes[unit].max(initial=0) + 1) + self.codes[unit]
        )
        rows = np.split(order, np.cumsum(conditions.count()))
        self.samples = {
            name: Sample(self, own, observations.values[own])
            for name, own in zip(conditions.names, rows, strict=False)
        }


@dataclass(frozen=True, eq=False)
class Sample:
    """Its rows are in the order of their units."""

    table: Table
    rows: Indices
    values: Floats
    _distinct: dict[Key, Indices] = field(default_factory=dict)

    def codes(self, key: Key) -> Indices:
        return self.table.codes[key][self.rows]

    def distinct(self, key: Key) -> Indices:
        if key not in self._distinct:
            codes = np.sort(self.codes(key))
            self._distinct[key] = codes[_starts(codes)]
        return self._distinct[key]

    def within(self, key: Key, codes: Indices) -> Self:
        if np.array_equal(codes, self.distinct(key)):
            return self
        kept = np.isin(self.codes(key), codes, kind="table")
        return type(self)(self.table, self.rows[kept], self.values[kept])

    @cached_property
    def unit_of_row(self) -> Indices:
        return np.cumsum(_starts(self.codes(self.table.unit))) - 1

    @cached_property
    def sizes(self) -> Indices:
        return np.bincount(self.unit_of_row)

    @cached_property
    def means(self) -> Floats:
        """Of each unit, in the order of their codes."""
        return np.asarray(np.bincount(self.unit_of_row, self.values) / self.sizes)

    @cached_property
    def weights(self) -> Floats:
        """Of each row, in the mean of `means`."""
        return np.asarray(1 / (len(self.sizes) * self.sizes[self.unit_of_row]))


def shared(first: Sample, second: Sample, key: Key, least: float) -> tuple[Sample, Sample] | None:
    """Both, cut to the codes that they share, if those are over `least` of the smaller one's."""
    ours, theirs = first.distinct(key), second.distinct(key)
    if np.array_equal(ours, theirs):
        return first, second
    both = np.sort(np.concatenate([ours, theirs]))
    common = both[~_starts(both)]
    if len(common) <= least * min(len(ours), len(theirs)):
        return None
    return first.within(key, common), second.within(key, common)


def _starts(ordered: Indices) -> Mask:
    """Where each run of equal codes begins."""
    is_start = np.ones(len(ordered), np.bool_)
    is_start[1:] = ordered[1:] != ordered[:-1]
    return is_start
