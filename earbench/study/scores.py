"""A study's scores as columns, and the names that they go by."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from earbench.scoring.catalogue import catalogue
from earbench.scoring.names import usual_direction
from earbench.scoring.records import Failure
from earbench.stats.labels import Floats, Labels, Mask
from earbench.stats.scales import Scale

PREDICTOR_PREFIX = "predictor:"


@dataclass(frozen=True)
class ScoreColumn:
    """Scores that may be compared with each other: one measure, one origin, one version."""

    values: Floats
    """NaN for an item that has no such score, or whose measure failed."""

    measure: str
    version: str | None = None
    """None for imported scores."""

    failures: dict[int, Failure] = field(default_factory=dict)
    """By the item's place in the study, as are the details."""

    details: dict[int, dict[str, Any]] = field(default_factory=dict)

    sub_scores: dict[str, Floats] = field(default_factory=dict)
    """Those that the measure declares. They hold for the items that have a value here."""

    declared_scale: Scale | None = None
    """The scale of a predictor's scores."""

    stated_direction: bool | None = None
    """Whether higher is better, if the user said so when importing it."""

    def padded(self, items: int) -> "ScoreColumn":
        """Followed by items with no score, up to this many."""
        blank = np.full(items - len(self.values), np.nan)
        sub_scores = {name: np.append(each, blank) for name, each in self.sub_scores.items()}
        return replace(self, values=np.append(self.values, blank), sub_scores=sub_scores)

    @property
    def is_imported(self) -> bool:
        return self.version is None

    @property
    def tried(self) -> Mask:
        tried = ~np.isnan(self.values)
        tried[list(self.failures)] = True
        return tried

    @property
    def is_prediction(self) -> bool:
        return self.measure.startswith(PREDICTOR_PREFIX) and not self.is_imported

    @property
    def higher_is_better(self) -> bool | None:
        """By the catalogue's measure of that name, else the user, else the name's use in the field.

        None if it is unknown.
        """
        if self.stated_direction is not None and self.measure not in catalogue():
            return self.stated_direction
        return self.is_prediction or usual_direction(self.measure)

    @property
    def predicts(self) -> Scale | None:
        """The scale of the ratings that the values stand for as they are."""
        known = catalogue().get(self.measure)
        return Scale.ACR if known and known.mos_scale else self.declared_scale


def sub_scores_in(measure: str, details: Sequence[Mapping[str, Any]]) -> dict[str, Floats]:
    """From each item's details."""
    columns = {}
    for name in catalogue()[measure].sub_scores if measure in catalogue() else ():
        found = (each.get(name) for each in details)
        numbers = [each if isinstance(each, int | float) else np.nan for each in found]
        columns[name] = np.array(numbers, np.float64)
    return columns


def split_by_version(mixed: ScoreColumn, versions: Labels) -> Iterator[ScoreColumn]:
    """A column for each version that gave values, or one if the measure always failed.

    `versions` has each item's, and is empty for imports. The first column gets the failures.
    """
    known = ~np.isnan(mixed.values)
    if len(versions.names) == 1 and known.any():
        yield replace(mixed, version=versions.names[0] or None)
        return
    found = sorted(versions.take(known).names) or versions.take(mixed.tried).names[:1]
    for version in found:
        own = np.where(versions.equals(version), mixed.values, np.nan)
        failures = mixed.failures if version == found[0] else {}
        yield replace(mixed, values=own, version=version or None, failures=failures)


def score_name(measure: str, version: str | None, computed_versions: int) -> str:
    """Scores that differ in version or origin get separate names, and so are never pooled.

    `computed_versions` is how many versions of the measure the study has computed scores of.
    """
    if version is None:
        return f"{measure}@imported" if computed_versions else measure
    return f"{measure}@{version}" if computed_versions > 1 else measure


def measure_in(name: str) -> str:
    """The measure behind a `score_name`."""
    return name.partition("@")[0]


def name_columns(columns: Sequence[ScoreColumn]) -> dict[str, ScoreColumn]:
    """In the order of the alphabet, however the study was made."""
    computed = [column.measure for column in columns if not column.is_imported]
    ordered = sorted(columns, key=lambda c: (c.measure, c.is_imported, c.version))
    return {score_name(c.measure, c.version, computed.count(c.measure)): c for c in ordered}
