"""A study as one value. Each of its columns is in the order of its items."""

import inspect
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from pydantic import TypeAdapter, ValidationError

from earbench.documents.recognition import StudyCounts
from earbench.errors import InputError, explain_faults
from earbench.files import read_text
from earbench.scoring.records import ENVIRONMENT_FAILURES
from earbench.stats.labels import Labels
from earbench.stats.options import Curve, Selection
from earbench.stats.votes import RatingRows, Votes
from earbench.study.analyses.base import AnalysisQuery, MeasuresQuery, VotesQuery
from earbench.study.analyses.calibration import Calibration, calibrate
from earbench.study.analyses.condition_pairs import (
    ConditionPairs,
    ConditionPairsQuery,
    condition_pairs,
)
from earbench.study.analyses.condition_tests import (
    ConditionTestQuery,
    ConditionTests,
    condition_tests,
)
from earbench.study.analyses.correlations import CorrelationQuery, Correlations, correlate
from earbench.study.analyses.counts import pool_counts
from earbench.study.analyses.facets import Facets, facets
from earbench.study.analyses.listeners import Listeners, listeners
from earbench.study.analyses.measure_tests import (
    IntercorrelationQuery,
    Intercorrelations,
    MeasureTestQuery,
    MeasureTests,
    intercorrelate,
    measure_tests,
)
from earbench.study.analyses.mos import MosQuery, MosReport, mos
from earbench.study.analyses.p835 import P835Report, p835
from earbench.study.analyses.requirement_tests import (
    RequirementsQuery,
    RequirementTests,
    requirement_tests,
)
from earbench.study.analyses.scatter import Scatter, ScatterQuery, scatter
from earbench.study.analyses.summary import Summary, SummaryQuery, summary
from earbench.study.analyses.wrong_pairs import WrongPairs, wrong_pairs
from earbench.study.pairs import Pairs
from earbench.study.scores import ScoreColumn
from earbench.study.view import View
from earbench.tables import TableOptions
from earbench.tables.terms import read_terms
from earbench.tables.writers import ResultTable, to_html, to_text

if TYPE_CHECKING:
    from pandas import DataFrame

    from earbench.gate.records import Comparison

Q = TypeVar("Q", bound=Selection)
R = TypeVar("R")

_MOST_CONDITIONS_SHOWN = 30


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """Items with their scores, diagnostics, ratings and votes. Nothing changes a study.

    It comes from `earbench.score_many`, `from_frame` or `Client.load_study`. The keywords of each
    analysis are the parameters of its route, such as `where="talker=f1"` or `level="condition"`.
    """

    name: str
    items: list[str]
    conditions: Labels
    tags: dict[str, Labels]
    scores: dict[str, ScoreColumn]
    """By the name that results show: `NAME`, `NAME@imported` or `NAME@VERSION`."""

    ratings: RatingRows
    votes: Votes
    pairs: Pairs
    outdated_ratings: RatingRows = field(default_factory=lambda: Votes.none().ratings())
    """Those of `ratings` that were given before their items got other audio."""

    commit: str | None = None
    branch: str | None = None
    created_at: datetime = field(default_factory=partial(datetime.now, UTC))

    # Frames, tables and the gate are built on this class, so their modules are imported late.

    @staticmethod
    def from_frame(frame: "DataFrame", name: str = "study", **options: Any) -> "Study":
        """From the columns of docs/tables.md. `options` are those of `join`."""
        from earbench.study.building import study_of_items

        return study_of_items(name, []).join(frame, **options)

    @staticmethod
    def from_table(file: str | os.PathLike[str], **options: Any) -> "Study":
        """From a CSV, xlsx or JSON Lines file. `options` are those of `join`."""
        from earbench.study.building import study_of_items

        return study_of_items(Path(file).stem, []).join(file, **options)

    @staticmethod
    def from_json(text: str | bytes) -> "Study":
        try:
            return TypeAdapter(Study).validate_json(text)
        except ValidationError as error:
            cause = explain_faults(error.errors())
            raise InputError(f"This is not a study of this release: {cause}.") from None

    def join(self, table: "DataFrame | str | os.PathLike[str]", **options: Any) -> "Study":
        """This study with a table's tags, ratings, votes and scores, joined on the items' names.

        `options` are `scale`, `columns` (as in `["userid=listener"]`), `wide`, `sheet`,
        `higher_is_better` and `lower_is_better`.
        """
        from earbench.study.building import with_table
        from earbench.study.frames import table_for

        read = table_for(self, table, _parse(TableOptions, options))
        joined = with_table(self, read)
        notes = list(read.notes)
        if self.items and len(joined) == len(self) + len(read.items):
            notes.append(f"No row names an item of the study, such as {self.items[0]!r}.")
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return joined

    def to_frame(self, rows: str = "scores") -> "DataFrame":
        """A row an item, and a column a measure or diagnostic.

        `rows` may also be `items`, `ratings`, `votes` or `events`.
        """
        from earbench.study.frames import frame_of

        return frame_of(self, rows)

    def to_json(self) -> bytes:
        return TypeAdapter(Study).dump_json(self)

    def compare(self, baseline: "Study", policy: str | Path | None = None) -> "Comparison":
        """Whether this study is worse than `baseline`. `policy` is TOML text, or a `Path` to it."""
        from earbench.gate.policy import Policy
        from earbench.gate.verdict import compare

        toml = read_text(policy) if isinstance(policy, Path) else policy
        return compare(self, baseline, Policy.parse(toml))

    def summary(self, **query: Any) -> Summary:
        """Each condition's means with 95% intervals, and paired tests `against` one of them."""
        return self._analyse(summary, SummaryQuery, query)

    def correlate(self, **query: Any) -> Correlations:
        """How far each measure agrees with the listeners, best first."""
        return self._analyse(correlate, CorrelationQuery, query)

    def mos(self, **query: Any) -> MosReport:
        """MOS with 95% intervals, beside each measure's mean."""
        return self._analyse(mos, MosQuery, query)

    def test_conditions(self, reference: str | None = None, **query: Any) -> ConditionTests:
        """Whether listeners rate each condition better or worse than `reference`, or than 0."""
        return self._analyse(condition_tests, ConditionTestQuery, query | {"reference": reference})

    def test_requirements(
        self, terms: str | os.PathLike[str] | None = None, **query: Any
    ) -> RequirementTests:
        """Judge terms of reference: a table's file, or else its columns as keywords."""
        if terms is not None:
            query |= read_terms(terms, query.get("confidence", 95))
        return self._analyse(requirement_tests, RequirementsQuery, query)

    def test_pairs(self, **query: Any) -> ConditionPairs:
        """Every pair of conditions, and the groups within which none differ."""
        return self._analyse(condition_pairs, ConditionPairsQuery, query)

    def test_measures(self, **query: Any) -> MeasureTests:
        """Whether one measure agrees significantly better with listeners than another."""
        return self._analyse(measure_tests, MeasureTestQuery, query)

    def wrong_pairs(self, **query: Any) -> WrongPairs:
        """The conditions that listeners tell apart and a measure ranks the wrong way."""
        return self._analyse(wrong_pairs, MeasuresQuery, query)

    def intercorrelate(self, **query: Any) -> Intercorrelations:
        """The correlations between the measures themselves."""
        return self._analyse(intercorrelate, IntercorrelationQuery, query)

    def scatter(self, measure: str, **query: Any) -> Scatter:
        """One measure's scores against the MOS, with the fitted mapping."""
        return self._analyse(scatter, ScatterQuery, query | {"measure": measure})

    def listeners(self, **query: Any) -> Listeners:
        """Each listener's bias, and whom a screening leaves out."""
        return self._analyse(listeners, VotesQuery, query)

    def p835(self, **query: Any) -> P835Report:
        """The regression of OVRL on SIG and BAK."""
        return self._analyse(p835, AnalysisQuery, query)

    def facets(self, **query: Any) -> Facets:
        """The scales, panels, conditions, tags and measures that the study has."""
        return self._analyse(facets, AnalysisQuery, query)

    def counts(self, where: Sequence[str] = ()) -> StudyCounts:
        """Hits, deletions, substitutions and insertions, pooled as HResults does."""
        return pool_counts(self, [where] if isinstance(where, str) else where)

    def fit_predictor(
        self,
        measures: Sequence[str],
        group_by: str = "condition",
        mapping: Curve = "linear",
        **selection: Any,
    ) -> Calibration:
        """A predictor of MOS, and its accuracy on groups left out of the fit."""
        view = View(self, _parse(Selection, selection))
        names = [measures] if isinstance(measures, str) else measures
        return calibrate(view, names, group_by=group_by, mapping=mapping)

    def problems(self) -> Iterator[str]:
        """The pairs that could not be read, and the measures that this machine failed to give."""
        errors = self.pairs.errors
        if failed := np.flatnonzero(~errors.equals("")).tolist():
            first = f"{self.items[failed[0]]}: {errors[failed[0]]}"
            yield f"{len(failed):,} of {len(self):,} items could not be scored. {first}"
        for name, column in self.scores.items():
            if faults := [f for f in column.failures.values() if f.code in ENVIRONMENT_FAILURES]:
                count = f"{len(faults):,} of {len(self):,}"
                yield f"{name} failed on {count} items. {faults[0].message}"

    def __repr__(self) -> str:
        return "\n".join(map(to_text, self._overview())).rstrip()

    def _repr_html_(self) -> str:
        return "".join(map(to_html, self._overview()))

    def _overview(self) -> list[ResultTable]:
        rated = np.count_nonzero(np.bincount(self.ratings.item))
        title = f"Study {self.name!r}: {len(self):,} items, {rated:,} of them rated"
        described = ResultTable(title, [], notes=[f"Measures: {', '.join(self.scores) or 'none'}."])
        if not self.scores or len(self.conditions.names) > _MOST_CONDITIONS_SHOWN:
            return [described]
        return [described, *self.summary(headline=True).tables()]

    def _analyse(self, analysis: Callable[[View, Q], R], kind: type[Q], given: dict[str, Any]) -> R:
        if "format" in given:
            raise InputError(
                f"Call render({given['format']!r}) on the result, in place of `format`."
            )
        query = _parse(kind, given)
        return analysis(View(self, query), query)

    def __len__(self) -> int:
        return len(self.items)

    def labels(self, name: str) -> Labels:
        """Each item's `item`, `condition` or value of a tag."""
        if name == "condition":
            return self.conditions
        if name == "item":
            return Labels(self.items, np.arange(len(self)))
        # Tables store their headers in lower case, with underscores.
        for spelling in (name, "_".join(name.lower().split())):
            if spelling in self.tags:
                return self.tags[spelling]
        known = ", ".join(["item", "condition", *self.tags])
        raise InputError(f"Study {self.name!r} has no tag {name!r}. It has: {known}.")

    def tag(self, name: str) -> Labels:
        """Blank if no item has it."""
        return self.tags.get(name) or Labels.repeat("", len(self))

    @property
    def talkers(self) -> Labels:
        return self.tag("talker").fill(self.tag("speaker"))

    def score(self, name: str) -> ScoreColumn:
        if name not in self.scores:
            known = ", ".join(self.scores) or "none"
            raise InputError(f"Study {self.name!r} has no scores named {name!r}. It has: {known}.")
        return self.scores[name]


def _parse(kind: type[R], keywords: dict[str, Any]) -> R:
    known = inspect.signature(kind).parameters
    if unknown := keywords.keys() - known.keys():
        raise InputError(f"There is no option {min(unknown)!r}. There are {', '.join(known)}.")
    try:
        return TypeAdapter(kind).validate_python(keywords)
    except ValidationError as error:
        raise InputError(explain_faults(error.errors()), code="invalid_option") from None
