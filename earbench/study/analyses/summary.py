"""The table for a paper: each condition's mean of each measure, and tests against one of them."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from earbench.errors import InputError, LimitError
from earbench.scoring.catalogue import catalogue
from earbench.stats.controls import anchors, hidden_references
from earbench.stats.inference import holm
from earbench.stats.labels import Floats, Indices, Labels, Mask, combine
from earbench.stats.paired import ENOUGH_UNITS, PairedDesign
from earbench.stats.records import Interval, Record
from earbench.study.analyses.base import MeasuresQuery, chosen_measures
from earbench.study.pairing import names_less_condition, widest_pairing
from earbench.study.scores import measure_in
from earbench.study.view import View
from earbench.tables.results import Tabular, row_of
from earbench.tables.writers import ResultTable, Row, Written

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

MOST_ROWS = 100_000
_MEASURES_ACROSS = 6


class SummaryQuery(MeasuresQuery):
    against: str | None = Field(default=None, description="Test the others against this condition.")
    by: str | None = Field(default=None, description="A table for each value of this tag.")
    headline: bool = Field(default=False, description="With no `measures`: a few leading ones.")

    @property
    def reads_pairs(self) -> bool:
        return True


class SummaryRow(Record):
    group: str | None = Field(description="The value of the tag `by`.")
    condition: str | None
    measure: str
    n: int
    left_out: int = Field(description="The condition's items that have no such score.")
    mean: float | None
    mean_ci: Interval | None
    best: bool = Field(description="Whether it leads its group, also on the items that all share.")
    paired: int | None = Field(description="The items that `against` has a score of too.")
    change: float | None = Field(
        description="Over the paired items: this condition less `against`."
    )
    change_ci: Interval | None
    p: float | None = Field(description="Two-sided, paired and uncorrected.")
    p_holm: float | None = Field(description="Holm's, over the conditions of a measure and group.")


class Summary(Tabular):
    study: str
    against: str | None
    by: str | None
    where: list[str]
    measures: dict[str, bool | None] = Field(description="Whether higher is better, if known.")
    rows: list[SummaryRow]
    notes: list[str]

    def chart(self) -> "Figure":
        """A plotly figure of the means and their intervals, a panel for each measure."""
        from earbench.study.analyses.summary_chart import draw

        return draw(self)

    def heading(self, measure: str) -> str:
        return measure + {True: " ↑", False: " ↓", None: ""}[self.measures[measure]]

    def plain_table(self) -> ResultTable:
        rows = [row_of(row, without="" if self.by else "group") for row in self.rows]
        chosen = {"against": self.against, "filter": "; ".join(self.where)}
        return ResultTable(self.study, [row | chosen for row in rows])

    def tables(self) -> list[ResultTable]:
        lines: dict[tuple[str | None, str | None], Row] = {}
        decimals = {name: self._decimals(name) for name in {row.measure for row in self.rows}}
        for row in self.rows:
            line = lines.setdefault((row.group, row.condition), self._names(row))
            line["items"] = row.n + row.left_out
            line[f"score:{self.heading(row.measure)}"] = _written(row, decimals[row.measure])
        keys = [*self._names(self.rows[0]), "items"] if self.rows else []
        columns = [f"score:{self.heading(name)}" for name in self.measures]
        starts = range(0, len(columns), _MEASURES_ACROSS)
        parts = [[*keys, *columns[start : start + _MEASURES_ACROSS]] for start in starts]
        only = f" (only {', '.join(self.where)})" if self.where else ""
        title = f"{self.study}{only}: means with 95% intervals"
        tables = [ResultTable(title, list(lines.values()), parts, self.notes)]
        tested = ("paired", "change", "p", "p_holm")
        if tests := [
            {"measure": row.measure} | self._names(row) | {k: row_of(row)[k] for k in tested}
            for row in self.rows
            if row.paired
        ]:
            title = f"Changes from {self.against}, with 95% intervals and paired t-tests"
            note = "p is two-sided. p holm is corrected for the conditions tested on a measure."
            tables.append(ResultTable(title, tests, notes=[note]))
        return tables

    def _names(self, row: SummaryRow) -> Row:
        group: Row = {f"score:{self.by}": row.group or "(none)"} if self.by else {}
        return group | {"condition": row.condition or "(none)"}

    def _decimals(self, measure: str) -> int:
        """Enough to give the usual interval two digits, but the largest mean five at most."""
        rows = [row for row in self.rows if row.measure == measure]
        halves = [(row.mean_ci[1] - row.mean_ci[0]) / 2 for row in rows if row.mean_ci]
        largest = max(abs(row.mean or 0) for row in rows) or 1
        half = float(np.median(halves or [0]))
        step = max(half, largest / 1000) if half > largest * 1e-9 else largest / 100
        return max(1 - math.floor(math.log10(max(step, 1e-12))), 0)


def summary(view: View, query: SummaryQuery) -> Summary:
    study, names = view.study, _measures(view, query)
    view = replace(view, controls=_unscored_controls(view))
    cells = _Cells(view, query)
    if len(names) * len(cells.first) > MOST_ROWS:
        raise LimitError(
            f"A summary has {MOST_ROWS:,} means at most. Choose with `where` or `measures`."
        )
    directions = {name: study.score(name).higher_is_better for name in names}
    rows = [row for name in names for row in cells.rows(name, directions[name])]
    return Summary(
        study=study.name,
        against=query.against,
        by=query.by,
        where=query.where,
        measures=directions,
        rows=rows,
        notes=list(_notes(view, query, cells, rows)),
    )


def _unscored_controls(view: View) -> tuple[str, ...]:
    """A listening test's hidden reference and anchors, where they have votes and nothing else."""
    study, names = view.study, view.study.conditions.names
    controls = {*hidden_references(names, view.selection), *anchors(names, view.selection)}
    if not controls:
        return ()
    is_scored = np.any([study.pairs.has_audio, *(c.tried for c in study.scores.values())], axis=0)
    return tuple(sorted(controls - set(study.conditions.take(is_scored).names)))


class _Cells:
    """The items by group and condition, and each one's partner in the condition `against`."""

    def __init__(self, view: View, query: SummaryQuery) -> None:
        self.view, conditions = view, view.conditions
        self.groups = view.labels(query.by) if query.by else Labels.repeat("", len(conditions))
        self.labels = Labels.numbered(combine(self.groups.codes, conditions.codes))
        self.first = self.labels.first_rows()
        self.design = PairedDesign.of(self.labels, view.study.talkers.take(view.rows))
        self.partner: Indices | None = None
        self.disputed: set[str] = set()
        """The measures whose best mean is not the best on the items that all conditions have."""

        self.of_mixed_rates: dict[str, Floats] = {}
        """The sample rates, for each measure that depends on them and has several."""

        if query.against is not None:
            if query.against not in conditions.names:
                known = ", ".join(filter(None, conditions.names[:30])) or "none"
                raise InputError(f"There is no condition {query.against!r}. There are: {known}.")
            keys, is_base = self.sentences, conditions.equals(query.against)
            base_of_key = np.full(len(keys), -1)
            base_of_key[keys[is_base]] = np.flatnonzero(is_base)
            self.partner = np.where(is_base, -1, base_of_key[keys])

    @cached_property
    def pairing(self) -> tuple[str, Indices]:
        return widest_pairing(_ways_to_pair(self.view), self.labels)

    @cached_property
    def sentences(self) -> Indices:
        """For each item, a number that it shares with its partners in the other conditions."""
        return combine(self.groups.codes, self.pairing[1])

    def _means_of_shared(self, values: Floats, is_scored: Mask) -> Floats:
        """Over the sentences that have a score in every cell of their group that `is_scored`."""
        cells = np.bincount(self.groups.codes[self.first], is_scored)[self.groups.codes]
        scores = np.bincount(self.sentences, ~np.isnan(values))[self.sentences]
        return self.labels.mean(np.where(scores == cells, values, np.nan))

    def _mixed_rates(self, measure: str, values: Floats) -> Floats | None:
        declared = catalogue().get(measure_in(measure))
        if not (declared and declared.depends_on_rate):
            return None
        rates = self.view.study.pairs.numbers("reference_rate")[self.view.rows]
        rates = np.where(np.isnan(values), np.nan, rates)
        if len(found := np.unique(rates[~np.isnan(rates)])) < 2:
            return None
        self.of_mixed_rates[measure] = found
        return rates

    def _have_one_mix(self, rates: Floats, cells: Indices) -> bool:
        """Whether each rate has the same share of every cell's items."""
        known = ~np.isnan(rates)
        at_each = (np.where(known, rates == rate, np.nan) for rate in np.unique(rates[known]))
        shares = np.array([self.labels.mean(each)[cells] for each in at_each])
        return np.allclose(shares, shares[:, :1], equal_nan=True)

    def rows(self, measure: str, higher_is_better: bool | None) -> Iterator[SummaryRow]:
        values, group_of_cell = self.view.scores(measure), self.groups.codes[self.first]
        before = np.nan if self.partner is None else np.append(values, np.nan)[self.partner]
        rates = self._mixed_rates(measure, values)
        if rates is not None and self.partner is not None:
            before = np.where(rates[self.partner] == rates, before, np.nan)
        means, changes = (self.design.mean_changes(each) for each in (values, values - before))
        corrected, best = np.full(len(self.first), np.nan), np.zeros(len(self.first), bool)
        sizes, is_scored = self.labels.count(), means.items > 0
        is_uneven = len(is_scored) > 1 and (means.items[is_scored] < sizes.max()).any()
        shared = self._means_of_shared(values, is_scored) if is_uneven else means.mean
        for members in (np.flatnonzero(group_of_cell == g) for g in np.unique(group_of_cell)):
            corrected[members] = holm(changes.p[members])
            best[members] = _is_best(means.mean[members], higher_is_better)
            fairly = _is_best(shared[members], higher_is_better)
            if fairly.any() and (best[members] > fairly).any():
                best[members] = False
                self.disputed.add(measure)
            if rates is not None and not self._have_one_mix(rates, members[is_scored[members]]):
                best[members] = False
        for cell, row in enumerate(self.first):
            yield SummaryRow(
                group=self.groups[row] or None,
                condition=self.view.conditions[row] or None,
                measure=measure,
                n=means.items[cell],
                left_out=sizes[cell] - means.items[cell],
                mean=means.mean[cell],
                mean_ci=(means.low[cell], means.high[cell]),
                best=bool(best[cell]),
                paired=changes.items[cell] or None,
                change=changes.mean[cell],
                change_ci=(changes.low[cell], changes.high[cell]),
                p=changes.p[cell],
                p_holm=corrected[cell],
            )


def _ways_to_pair(view: View) -> Iterator[tuple[str, Indices]]:
    if view.selection.pair_by:
        yield " and ".join(view.pairing.tags), view.pairing.sentences
        return
    yield "their references", view.study.pairs.references.take(view.rows).or_own_row()
    for tag in filter(view.study.tags.__contains__, ("utterance", "sentence")):
        yield f"the tag {tag}", (sentences := view.labels(tag).or_own_row())
        yield f"talker and {tag}", combine(view.study.talkers.codes[view.rows], sentences)
    for names in names_less_condition(view.labels("item"), view.conditions):
        yield "their names", names.or_own_row()


def _measures(view: View, query: SummaryQuery) -> list[str]:
    """A measure that has several versions here stands for them all. Opinion scores come first."""
    scores = view.study.scores
    named = []
    for name in filter(None, map(str.strip, ",".join(query.measures).split(","))):
        versions = [each for each in scores if measure_in(each) == measure_in(name)]
        named += versions if versions and name not in scores else [name]
    if named:
        return chosen_measures(view, named)
    known = sorted(catalogue().values(), key=lambda measure: not measure.mos_scale)
    rank = {measure.name: place for place, measure in enumerate(known)}
    names = sorted(
        chosen_measures(view, []), key=lambda name: rank.get(measure_in(name), len(rank))
    )
    leading = {measure.name for measure in known if measure.headline and query.headline}
    return [name for name in names if measure_in(name) in leading] or names


def _is_best(means: Floats, higher_is_better: bool | None) -> Floats:
    merits = means if higher_is_better else -means
    if higher_is_better is None or len(np.unique(merits[~np.isnan(merits)])) < 2:
        return np.zeros(len(means))
    return np.asarray(merits == np.nanmax(merits))


def _written(row: SummaryRow, decimals: int) -> Written | None:
    if row.mean is None:
        return None
    margin = f" ± {row.mean_ci[1] - row.mean:.{decimals}f}" if row.mean_ci else ""
    return Written(f"{row.mean:z.{decimals}f}{margin}{'†' if row.left_out else ''}", row.best)


def _notes(view: View, query: SummaryQuery, cells: _Cells, rows: list[SummaryRow]) -> Iterator[str]:
    if not rows:
        yield "No item has a score."
        return
    if any(row.best for row in rows):
        yield "The best mean of each measure is marked, whether or not its lead is significant."
        sizes = combine(cells.groups.codes[cells.first], cells.labels.count())
        if sizes.max() >= len(cells.groups.names):
            yield "The conditions have different numbers of items, which can decide the best mean."
    if cells.disputed:
        yield (
            f"No best is marked for {', '.join(sorted(cells.disputed))}: on the items that every "
            "condition has a score of, another one leads."
        )
    for measure, rates in cells.of_mixed_rates.items():
        yield (
            f"{measure} depends on the sample rate, and these references are at "
            f"{', '.join(f'{rate / 1000:g}' for rate in rates)} kHz. Only items of one rate are "
            "paired, and a best is marked only among conditions with the same mix of rates."
        )
    if len(cells.design.group_of_unit) < len(view.rows):
        yield f"A talker's items count as one unit where there are {ENOUGH_UNITS} talkers or more."
    elif any(view.study.talkers.take(view.rows).names):
        yield "Each item counts as a unit, so the intervals hold for these talkers only."
    missing: Counter[str] = Counter()
    for row in rows:
        missing[row.measure] += 0 if row.mean is None else row.left_out
    if counts := ", ".join(f"{count:,} of {name}" for name, count in missing.items() if count):
        yield f"† Items with no score are left out, which can flatter a mean: {counts}."
    if stale := np.count_nonzero(view.study.pairs.left_behind[view.rows]):
        yield f"The means include {stale:,} items that are left over from an earlier submission."
    warnings = view.study.pairs.warnings.take(view.rows)
    if warned := np.count_nonzero(~warnings.isin(["", "[]"])):
        yield f"{warned:,} of {len(view.rows):,} items have warnings, listed in the scores' CSV."
        yield from _unlike_speech(view)
    if cells.partner is not None:
        others = ~view.conditions.equals(query.against or "")
        if paired_by := cells.pairing[0]:
            yield f"Items are paired by {paired_by}."
        if alone := np.count_nonzero(others & (cells.partner < 0)):
            yield (
                f"{alone:,} items have no partner in {query.against}, and are in no test. "
                "An `utterance` tag says which items are the same sentence."
            )


def _unlike_speech(view: View) -> Iterator[str]:
    """A few such items can decide a mean, and are more often a slip than a property of a system."""
    pairs = view.study.pairs
    silent = pairs.numbers("silent")[view.rows] == 1
    lost = pairs.words("delay_method").equals("not_found")[view.rows]
    for found, what in (
        (silent, "Silent, so with the worst value of each measure or none"),
        (lost & ~silent, "Not aligned, so perhaps paired with the wrong reference"),
    ):
        if len(rows := view.rows[found]):
            more = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
            yield f"{what}: {view.study.items[rows[0]]}{more}."
