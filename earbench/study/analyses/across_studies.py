"""One measure on several studies, each with a mapping of its own."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from earbench.stats.accuracy import Agreement
from earbench.stats.inference import fisher_z
from earbench.stats.mapping import FITTED_PARAMETERS
from earbench.stats.options import Level, MappingKind
from earbench.stats.records import Interval
from earbench.stats.scales import Scale
from earbench.study.analyses.base import (
    MappedQuery,
    mapping_words,
)
from earbench.study.analyses.correlations import agreement_in, agreement_table
from earbench.study.view import View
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
    pearson: float | None = Field(description="The mean over the studies, by Fisher's z.")
    pearson_ci: Interval | None = Field(description="For these studies, not for others.")
    rmse: float | None = Field(description="Pooled; null unless the scales have one range.")
    notes: list[str]

    def tables(self) -> list[ResultTable]:
        judged = [({"study": name}, each) for name, each in self.studies.items()]
        title = f"{self.measure} by {self.level}, {mapping_words(self.mapping)} for each study"
        overall: Row = {"pearson": Figure(self.pearson, self.pearson_ci), "rmse": self.rmse}
        return [agreement_table(title, judged, self.notes), ResultTable("All studies", [overall])]


def across_studies(*views: View, query: AcrossStudiesQuery) -> AcrossStudies:
    views = tuple(view.without_controls() for view in views)
    measure, level, mapping = query.measure, query.level, query.mapping
    results = {view.study.name: agreement_in(view, measure, level, mapping) for view in views}
    scales = {view.study.name: view.scale for view in views}
    versions = {view.study.score(measure).version or "imported" for view in views}
    usable = [each for each in results.values() if each.pearson_ci and each.rmse is not None]
    notes = [f"{view.study.name}: {note}" for view in views for note in view.notes]
    if len(versions) > 1:
        notes.append(f"The scores are unlike ({', '.join(sorted(versions))}), so are not averaged.")
        usable = []
    elif len(usable) < len(results):
        notes.append(f"{len(results) - len(usable)} studies have too little data to be averaged.")
    mean, mean_ci = _mean_correlation(usable)
    rmse = None
    if usable and len({scale.bounds for scale in scales.values() if scale}) == 1:
        weights = [each.n - FITTED_PARAMETERS[mapping] for each in usable]
        rmse = np.sqrt(np.average([(each.rmse or 0) ** 2 for each in usable], weights=weights))
    return AcrossStudies(
        measure=measure,
        level=level,
        mapping=mapping,
        studies=results,
        scales=scales,
        pearson=mean,
        pearson_ci=mean_ci,
        rmse=rmse,
        notes=notes,
    )


def _mean_correlation(results: Sequence[Agreement]) -> tuple[float | None, Interval | None]:
    """Each study counts equally. Being independent, their margins in z add in squares."""
    if not results:
        return None, None
    z = fisher_z([each.pearson or 0 for each in results]).mean()
    margins = np.diff(fisher_z([each.pearson_ci or (0, 0) for each in results])) / 2
    margin = np.linalg.norm(margins) / len(results)
    return float(np.tanh(z)), (float(np.tanh(z - margin)), float(np.tanh(z + margin)))
