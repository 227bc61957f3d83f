"""Adding up a study's recognition counts, as HResults does over files."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from earbench.asr.counts import Counts
from earbench.documents.recognition import Pooled, PooledMeasure, StudyCounts
from earbench.scoring.catalogue import catalogue
from earbench.study.view import matching_items

if TYPE_CHECKING:
    from earbench.study.study import Study

_KINDS = tuple(Counts.model_fields)


@dataclass
class _Tally:
    items: int = 0
    left_out: int = 0
    items_with_classes: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    classes: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, details: Mapping[str, Any]) -> None:
        if "hits" not in details:
            self.left_out += 1
            return
        self.items += 1
        self.items_with_classes += "classes" in details
        self.counts.update({kind: details[kind] for kind in _KINDS})
        for name, counts in details.get("classes", {}).items():
            self.classes[name].update({kind: counts[kind] for kind in _KINDS})

    def pooled(self) -> Pooled:
        classes = {name: Counts(**counts) for name, counts in sorted(self.classes.items())}
        return Pooled(
            items=self.items,
            left_out=self.left_out,
            counts=Counts(**self.counts),
            classes=classes if 0 < self.items == self.items_with_classes else None,
        )


def counted_measures() -> tuple[str, ...]:
    return tuple(name for name, measure in catalogue().items() if measure.counts_of)


def pool_counts(study: "Study", where: Sequence[str]) -> StudyCounts:
    chosen = matching_items(study, where)
    columns = [c for c in study.scores.values() if c.version and c.measure in counted_measures()]
    present = {(column.measure, column.version) for column in columns}
    pooled = []
    for column in sorted(columns, key=lambda column: (column.measure, column.tried.argmax())):
        # A measure that shares another's counts is used only where that other one was not scored.
        owner = catalogue()[column.measure].counts_of
        if owner != column.measure and (owner, column.version) in present:
            continue
        overall, by_condition = _Tally(), defaultdict[str, _Tally](_Tally)
        for row in np.flatnonzero(chosen & column.tried).tolist():
            for tally in (overall, by_condition[study.conditions[row]]):
                tally.add(column.details.get(row, {}))
        if by_condition:
            pooled.append(
                PooledMeasure(
                    measure=column.measure,
                    version=column.version,
                    overall=overall.pooled(),
                    conditions={name: each.pooled() for name, each in by_condition.items()},
                )
            )
    return StudyCounts(study=study.name, measures=pooled)
