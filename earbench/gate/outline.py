"""What a trend shows of a study: its own means, whatever its baseline has."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from earbench.documents.base import Document
from earbench.gate.columns import column_of, sub_scores
from earbench.gate.records import Comparison, Criterion
from earbench.study.study import Study


class Outline(Document):
    summary: str
    measures: dict[str, Criterion]
    means: dict[str, float]
    by_condition: dict[str, dict[str, float]]
    versions: dict[str, list[str]]


def outline_of(study: Study, comparison: Comparison) -> Outline:
    means: dict[str, float] = {}
    by_condition: dict[str, dict[str, float]] = {name: {} for name in study.conditions.names}
    versions = {}
    for name in comparison.measures:
        column = column_of(study, name)
        if found := sorted(filter(None, column.versions.take(column.known).names)):
            versions[name] = found
        if not column.known.any() or len(found) > 1:
            continue
        means[name] = float(column.values[column.known].mean())
        for condition, mean in zip(by_condition, study.conditions.mean(column.values), strict=True):
            if not np.isnan(mean):
                by_condition[condition][name] = float(mean)
    return Outline(
        summary=comparison.summary,
        measures=comparison.measures,
        means=means,
        by_condition=by_condition,
        versions=versions,
    )


def worth_showing(
    measures: Mapping[str, Criterion], means: Sequence[Mapping[str, float]]
) -> Iterator[str]:
    """The measures, and those facts and sub-scores whose means are a fifth of a margin apart."""
    for name, criterion in measures.items():
        if values := [each[name] for each in means if name in each]:
            margin = criterion.margin * (abs(values[0]) / 100 if criterion.percent else 1)
            is_detail = criterion.role == "fact" or name in sub_scores()
            if not is_detail or max(values) - min(values) > margin / 5:
                yield name
