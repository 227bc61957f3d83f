"""One measure or diagnostic on every item of a study, whichever versions it was scored with."""

from dataclasses import dataclass

import numpy as np

from earbench.scoring.records import Failure
from earbench.stats.labels import Floats, Labels, Mask
from earbench.study.scores import ScoreColumn, measure_in
from earbench.study.study import Study


@dataclass(frozen=True)
class Column:
    values: Floats
    versions: Labels
    failures: dict[int, Failure]

    @property
    def known(self) -> Mask:
        return ~np.isnan(self.values)

    @property
    def tried(self) -> Mask:
        return ~self.versions.equals("")


def column_of(study: Study, name: str) -> Column:
    """A diagnostic, else the computed scores of this name, else the imported ones."""
    match name:
        case "bandwidth":
            values = study.pairs.numbers("degraded_bandwidth_hz")
        case "level_error":
            values = np.abs(study.pairs.numbers("gain_db"))
        case "missing_speech":
            values = study.pairs.numbers("missing_speech")
        case _:
            return _scores(study, name)
    return Column(values, Labels.repeat("", len(study)), {})


def _scores(study: Study, name: str) -> Column:
    of_measure = [each for each in study.scores.values() if each.measure == measure_in(name)]
    computed = [each for each in of_measure if each.measure == name and not each.is_imported]
    return _merged(computed or [each for each in of_measure if each.is_imported], len(study))


def _merged(columns: list[ScoreColumn], items: int) -> Column:
    values, codes = np.full(items, np.nan), np.zeros(items, np.intp)
    failures: dict[int, Failure] = {}
    for code, column in enumerate(columns, start=1):
        tried = column.tried
        values[tried], codes[tried] = column.values[tried], code
        failures |= column.failures
    versions = ["", *(column.version or "imported" for column in columns)]
    return Column(values, Labels(versions, codes), failures)
