"""What a trend shows of a study: its own means, whatever its baseline has."""

import numpy as np

from earbench.documents.base import Document
from earbench.gate.columns import column_of
from earbench.gate.records import Comparison
from earbench.study.study import Study


class Outline(Document):
    summary: str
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
        means[name] = float(np.nanmean(column.values))
        for condition, mean in zip(by_condition, study.conditions.mean(column.values), strict=True):
            if not np.isnan(mean):
                by_condition[condition][name] = float(mean)
    return Outline(
        summary=comparison.summary, means=means, by_condition=by_condition, versions=versions
    )
