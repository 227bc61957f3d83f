"""One measure on several studies, each with a mapping of its own."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from earbench.stats.accuracy import Agreement, Turned
from earbench.stats.inference import fisher_z
from earbench.stats.mapping import FITTED_PARAMETERS
from earbench.stats.options import Level, MappingKind
from earbench.stats.records import Interval
from earbench.stats.scales import Scale
from earbench.study.analyses.agreement_tables import (
    agreement_notes,
    agreement_parts,
    agreement_rows,
)
from earbench.study.analyses.base import MappedQuery, mapping_words, method_of_agreement
from earbench.study.analyses.basis import Basis
from earbench.study.analyses.correlations import agreement_in
from earbench.study.view import View
from earbench.tables.directions import unknown_direction_note
from earbench.tables.results import Tabular
from earbench.tables.writers import Figure, ResultTable, Row


class AcrossStudiesQuery(MappedQuery):
    measure: str
    study: list[str] = Field(min_length=1, max_length=50, description="Repeatable.")


class AcrossStudies(Tabular):
    measure: str
    level: Level
    mapping: MappingKind
    studies: dict[str, Agreement]
    scales: dict[str, Scale | None]
    bases: dict[str, Basis]
    pearson: float | None = Field(
        description="The mean over the studies, by Fisher's z: signed, and after any cubic mapping."
    )
    pearson_ci: Interval | None = Field(description="For these studies, not for others.")
    r: float | None = Field(description="The same, turned so that positive is right.")
    r_ci: Interval | None
    rmse: float | None = Field(description="Pooled; null unless the studies have one scale.")
    notes: list[str]

    def tables(self) -> list[ResultTable]:
        judged = [({"study": name}, each) for name, each in self.studies.items()]
        rows = [row | {"scale": self.scales[name]} for name, row in self._rows().items()]
        filters = next(iter(self.bases.values())).where
        title = f"{self.measure} by {self.level}, {mapping_words(self.mapping)} for each study"
        title += f" (only {', '.join(filters)})" if filters else ""
        notes = [*agreement_notes(judged, self.mapping), *self.notes]
        for name, basis in self.bases.items():
            notes.append(" ".join([f"{'; '.join([name, *basis.choices()])}.", *basis.sentences()]))
        correlations, errors = agreement_parts(judged)
        parts = [["study", "scale", *correlations[1:]], errors]
        overall: Row = {"r": Figure(self.r, self.r_ci), "rmse": self.rmse}
        return [ResultTable(title, rows, parts, notes), ResultTable("All studies", [overall])]

    def plain_table(self) -> ResultTable:
        rows = [
            row | {"measure": self.measure, "scale": self.scales[name]} | self.bases[name].columns()
            for name, row in self._rows().items()
        ]
        return ResultTable(self.measure, rows)

    def _rows(self) -> dict[str, Row]:
        rows = agreement_rows([({"study": name}, each) for name, each in self.studies.items()])
        return dict(zip(self.studies, rows, strict=True))


def across_studies(*views: View, query: AcrossStudiesQuery) -> AcrossStudies:
    named = {view.study.name: view.without_controls() for view in views}
    measure, level, mapping = query.measure, query.level, query.mapping
    results = {name: agreement_in(view, measure, level, mapping) for name, view in named.items()}
    usable = {name: each for name, each in results.items() if each.r_ci}
    notes = [f"{name}: {note}" for name, view in named.items() for note in view.notes]
    versions = {view.study.score(measure).version or "imported" for view in views}
    directions = {each.higher_is_better for each in results.values()}
    if len(versions) > 1:
        notes.append(
            f"The scores differ in version ({', '.join(sorted(versions))}), so are not averaged."
        )
        usable = {}
    elif len(usable) < len(results):
        notes.append(f"{len(results) - len(usable)} studies have too little data to be averaged.")
    if None in directions:
        notes += unknown_direction_note([measure])

    scales = sorted({scale.name for name in usable if (scale := named[name].scale)})
    rmse = _pooled_rmse(list(usable.values()), mapping) if len(scales) == 1 else None
    if len(scales) > 1:
        notes.append(
            f"The studies ask different questions ({', '.join(scales)}). The mean r is over all of "
            "them, and no rmse is pooled."
        )
    signed = _mean_correlation([each.turned(each.r, each.r_ci) for each in usable.values()])
    r, r_ci = next(iter(results.values())).turned(*signed) if len(directions) == 1 else (None, None)
    return AcrossStudies(
        measure=measure,
        level=level,
        mapping=mapping,
        studies=results,
        scales={name: view.scale for name, view in named.items()},
        bases={
            name: Basis.of(view, method_of_agreement(view, level, mapping))
            for name, view in named.items()
        },
        pearson=signed[0],
        pearson_ci=signed[1],
        r=r,
        r_ci=r_ci,
        rmse=rmse,
        notes=notes,
    )


def _pooled_rmse(results: Sequence[Agreement], mapping: MappingKind) -> float | None:
    errors = [each.rmse for each in results if each.rmse is not None]
    if len(errors) < len(results):
        return None
    weights = [each.n - FITTED_PARAMETERS[mapping] for each in results]
    return float(np.sqrt(np.average(np.square(errors), weights=weights)))


def _mean_correlation(results: Sequence[Turned]) -> Turned:
    """Each study counts equally. Being independent, their margins in z add in squares."""
    if not results:
        return None, None
    z = fisher_z([r or 0 for r, _ in results]).mean()
    margins = np.diff(fisher_z([interval or (0, 0) for _, interval in results])) / 2
    margin = np.linalg.norm(margins) / len(results)
    return float(np.tanh(z)), (float(np.tanh(z - margin)), float(np.tanh(z + margin)))
