"""The ratings and votes in a long table, each checked against its scale."""

import re
from collections.abc import Collection
from datetime import UTC, datetime

import numpy as np

from earbench.errors import InputError
from earbench.stats.labels import Floats, Indices, Labels, Mask
from earbench.stats.ratings import Ratings
from earbench.stats.scales import Scale
from earbench.stats.votes import OCCASION, RatingRows, Votes
from earbench.tables.columns import QUESTIONS, Columns, normalise
from earbench.tables.p808 import QUESTION_SCALES
from earbench.tables.scale_inference import likely_scale

MEAN_COLUMNS = {f"mos{question}": scale for question, scale in QUESTIONS.items()}
MEAN_COLUMNS |= {"cmos": Scale.CCR, "dmos": Scale.DCR}
VOTE_COLUMNS = {f"vote{question}": scale for question, scale in QUESTIONS.items()}

# A CCR vote rates the second sample against the first.
ORDER_SIGNS = dict.fromkeys(("reference_first", "ref_first", "ab", "rp"), 1.0)
ORDER_SIGNS |= dict.fromkeys(("degraded_first", "deg_first", "ba", "pr"), -1.0)
COUNT = re.compile(r"(0*[1-9]\d{0,8}([.,]00?)?)?")


class OpinionReader:
    """`stated` is the user's scale for `mos` and `vote`; `preferred` are the study's own."""

    def __init__(
        self, columns: Columns, items: Labels, stated: Scale | None, preferred: Collection[Scale]
    ) -> None:
        self.columns, self.grid, self.items = columns, columns.grid, items
        names = [name for name in (*MEAN_COLUMNS, *VOTE_COLUMNS) if name in columns]
        self.values = {name: columns.numbers(name) for name in names}
        self.used = set[str]()
        self.inferred: Scale | None = None
        self.scale_of_row = self._scale_of_rows(stated, preferred)

    def votes(self) -> Votes:
        rows, scale, value = self._gather(VOTE_COLUMNS)
        comparison = scale.equals(Scale.CCR)
        if "order" in self.columns and comparison.any():
            value[comparison] *= self._order_signs(rows[comparison])
        panel, listener = (self.columns.text(name).take(rows) for name in ("panel", "listener"))
        occasions = self._occasions(rows)
        return Votes(self.items.codes[rows], scale, panel, listener, value + 0.0, occasions)

    def ratings(self) -> RatingRows:
        """One rating for each item, scale and panel. Rows may repeat it, but not contradict it."""
        rows, scale, value = self._gather(MEAN_COLUMNS)
        panel = self.columns.text("panel").take(rows)
        item = self.items.codes[rows]
        key = (item * len(scale.names) + scale.codes) * len(panel.names) + panel.codes
        _, first, same = np.unique(key, return_index=True, return_inverse=True)
        if (clashes := np.flatnonzero(value != value[first][same])).size:
            clash, earlier = clashes[0], first[same[clashes[0]]]
            raise self.grid.error(
                rows[clash],
                f"item {self.items[rows[clash]]!r} is rated {value[clash]:g} here but "
                f"{value[earlier]:g} in row {self.grid.row_numbers[rows[earlier]]}. Give each item "
                "its own name, each panel its name in `panel`, or single votes in `vote`",
            )
        rows, scale = rows[first], scale.take(first)
        std, votes, ci95 = (self._detail(stem, rows, scale) for stem in ("std", "votes", "ci95"))
        ratings = Ratings.of(value[first], std=std, votes=votes, ci95=ci95)
        return RatingRows(item[first], scale, panel.take(first), ratings, np.zeros(len(rows), bool))

    def _scale_of_rows(self, stated: Scale | None, preferred: Collection[Scale]) -> Labels:
        """The scale of each row's plain `mos` or `vote`."""
        named = self.columns.text("scale")
        plain = [self.values[name] for name in ("mos", "vote") if name in self.values]
        if not plain or named.names == [""]:
            return Labels.repeat((stated or self._implied_scale(preferred)).value, len(self.items))
        self.used.add("scale")
        rated = ~np.isnan(plain).all(axis=0)
        scales = named.rename(lambda name: _scale_named(name) or ("" if name else stated or ""))
        if (wrong := scales.equals("") & rated).any():
            raise self.grid.error(
                wrong.argmax(),
                f"scale {named[wrong.argmax()]!r} is not one of {', '.join(Scale)}. If the column "
                "means something else, map it to another name",
            )
        return scales

    def _implied_scale(self, preferred: Collection[Scale]) -> Scale:
        plain = [name for name in ("mos", "vote") if name in self.values]
        specific = [
            (MEAN_COLUMNS | VOTE_COLUMNS)[name] for name in self.values if name not in plain
        ]
        values = np.concatenate([np.empty(0), *(self.values[name] for name in plain)])
        values = values[~np.isnan(values)]
        if self.columns.layout == "webmushra":
            return Scale.MUSHRA
        if self.columns.layout == "p808" and len(specific) == 1 and specific[0]:
            return specific[0]
        if not values.size:
            return Scale.ACR
        if Scale.SIG in specific or Scale.BAK in specific:
            self.inferred = Scale.OVRL
            return self.inferred
        self.inferred = likely_scale(values, preferred)
        if self.inferred is None:
            raise InputError(
                f"{self.grid.name}: the study is on {Scale.MUSHRA.describe()}, but these few "
                "ratings are 5 or less. State their scale"
            )
        return self.inferred

    def _gather(self, kinds: dict[str, Scale | None]) -> tuple[Indices, Labels, Floats]:
        """The row, scale and value of every filled cell in columns of one kind."""
        all_rows, scales, values = [np.empty(0, np.intp)], [], [np.empty(0)]
        for name, fixed in kinds.items():
            if name in self.values:
                rows = np.flatnonzero(~np.isnan(self.values[name]))
                of_row = Labels.repeat(fixed.value, len(self.items)) if fixed else self.scale_of_row
                all_rows.append(rows)
                scales.append(of_row.take(rows))
                values.append(self.values[name][rows])
                self._check_bounds(name, rows, scales[-1], values[-1])
        return np.concatenate(all_rows), Labels.concatenate(scales), np.concatenate(values)

    def _check_bounds(self, name: str, rows: Indices, scales: Labels, values: Floats) -> None:
        for scale in map(Scale, scales.names):
            low, high = scale.bounds
            outside: Mask = scales.equals(scale) & ((values < low) | (values > high))
            if outside.any():
                wrong = outside.argmax()
                cause = f"{name} {values[wrong]:g} is outside {scale.describe()}"
                if scale is self.inferred:
                    cause += ". If the table is on another scale, state it"
                raise self.grid.error(rows[wrong], cause)

    def _order_signs(self, rows: Indices) -> Floats:
        self.used.add("order")
        order = self.columns.text("order").take(rows)
        signs = [ORDER_SIGNS.get(normalise(name.replace("-", " ")), 0.0) for name in order.names]
        of_row = np.array(signs)[order.codes]
        if not of_row.all():
            wrong = np.abs(of_row).argmin()
            raise self.grid.error(
                rows[wrong], f"order {order[wrong]!r} is not one of {', '.join(ORDER_SIGNS)}"
            )
        return of_row

    def _occasions(self, rows: Indices) -> Floats | None:
        """Each vote's trial, order and time, where the table has all three as an export does."""
        if not all(name in self.columns for name in OCCASION):
            return None
        self.used.update(OCCASION)
        *counts, time = OCCASION
        columns = [*map(self._spread_or_count, counts), self._seconds(time)]
        return np.column_stack(columns)[rows]

    def _seconds(self, name: str) -> Floats:
        """A time that names no zone is in UTC."""
        text, seconds = self.columns.text(name), []
        for cell in text.names:
            try:
                moment = datetime.fromisoformat(cell) if cell else None
            except ValueError:
                cause = f"{name} {cell[:60]!r} is not a time such as 2026-05-01T14:30:00+00:00"
                raise self.grid.error(text.equals(cell).argmax(), cause) from None
            seconds.append(moment and moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
        return np.array(seconds, np.float64)[text.codes]

    def _detail(self, stem: str, rows: Indices, scales: Labels) -> Floats:
        """`std_sig` describes `mos_sig`; a plain `std` describes the table's main rating."""
        detail = np.full(len(rows), np.nan)
        own_column = "mos" in self.columns and "scale" not in self.used
        for scale in scales.names:
            name = f"{stem}_{scale}"
            is_side_question = own_column and f"mos_{scale}" in self.columns
            if name not in self.columns and (stem == "votes" or not is_side_question):
                name = stem
            if name in self.columns:
                chosen = scales.equals(scale)
                detail[chosen] = self._spread_or_count(name)[rows[chosen]]
        return detail

    def _spread_or_count(self, name: str) -> Floats:
        values, text = self.columns.numbers(name), self.columns.text(name)
        wrong, needed = values < 0, "zero or more"
        if name.startswith(("votes", *OCCASION)):
            is_count = np.array([bool(COUNT.fullmatch(each)) for each in text.names])[text.codes]
            wrong, needed = ~is_count & ~np.isnan(values) & (values != 0), "a whole number"
        if wrong.any():
            raise self.grid.error(
                wrong.argmax(), f"{name} {text[wrong.argmax()]!r} must be {needed}"
            )
        return values


def _scale_named(name: str) -> Scale | None:
    return Scale._missing_(name) or QUESTION_SCALES.get(normalise(name))
