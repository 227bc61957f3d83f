"""Whatever the gate can judge, as one number for each item of a study."""

import math
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_
from typing import Any

import numpy as np

from earbench.gate.facts import FACTS
from earbench.scoring.catalogue import catalogue
from earbench.scoring.records import Failure
from earbench.stats.labels import Floats, Labels, Mask
from earbench.study.pairs import DIAGNOSTIC_KINDS
from earbench.study.scores import ScoreColumn, measure_in
from earbench.study.study import Study

QUALITY = "quality"
"""The measure that leads, and whose details hold the sub-scores and the events."""

DIAGNOSTICS = [name for name, kind in DIAGNOSTIC_KINDS.items() if kind in (int, float)]


@dataclass(frozen=True)
class Column:
    values: Floats
    versions: Labels
    """Empty for an item that was not scored, and for all that is not a score."""

    failures: dict[int, Failure] = field(default_factory=dict)

    @cached_property
    def known(self) -> Mask:
        return ~np.isnan(self.values)

    @property
    def tried(self) -> Mask:
        return ~self.versions.equals("")


def sub_scores() -> tuple[str, ...]:
    return catalogue()[QUALITY].sub_scores


def column_of(study: Study, name: str) -> Column:
    """Computed scores, else imported ones, else a fact, a sub-score, a diagnostic or a tag."""
    of_measure = [each for each in study.scores.values() if each.measure == measure_in(name)]
    if of_measure or measure_in(name) in catalogue():
        computed = [each for each in of_measure if each.measure == name and not each.is_imported]
        return _merged(computed or [each for each in of_measure if each.is_imported], len(study))
    if name in FACTS:
        values = FACTS[name].values(study)
    elif name in sub_scores():
        values = np.full(len(study), np.nan)
        for column in study.scores.values():
            if column.measure == QUALITY and name in column.sub_scores:
                values = np.where(np.isnan(column.values), values, column.sub_scores[name])
        return Column(values, column_of(study, QUALITY).versions)
    elif name in DIAGNOSTICS:
        values = study.pairs.numbers(name)
    else:
        tag = study.tag(name)
        values = np.array(list(map(_number, tag.names)))[tag.codes]
    return Column(values, Labels.repeat("", len(study)))


def quality_details(study: Study) -> dict[int, dict[str, Any]]:
    found = [column.details for column in study.scores.values() if column.measure == QUALITY]
    return reduce(or_, found) if found else {}


def _merged(columns: list[ScoreColumn], items: int) -> Column:
    values, codes = np.full(items, np.nan), np.zeros(items, np.intp)
    failures: dict[int, Failure] = {}
    for code, column in enumerate(columns, start=1):
        tried = column.tried
        np.copyto(values, column.values, where=tried)
        np.copyto(codes, code, where=tried)
        failures |= column.failures
    versions = Labels.of(["", *(column.version or "imported" for column in columns)])
    return Column(values, Labels(versions.names, versions.codes[codes]), failures)


def _number(text: str) -> float:
    try:
        return number if math.isfinite(number := float(text)) else math.nan
    except ValueError:
        return math.nan
