"""The change in each measure on each condition, and the verdict on it."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from earbench.gate.pairing import Paired, Pairing, count_items
from earbench.gate.records import Change, Criterion, ItemChange, Verdict
from earbench.stats.inference import holm
from earbench.stats.labels import Floats, Labels
from earbench.stats.paired import ENOUGH_UNITS, Design, SortedGains

_MOST_WORST = 5
# A mean that loses more than its items' scatter is too large to pass as chance. These shares of
# an item's margin are the least and the most that the scatter counts for.
_LARGE_SHARES = (0.25, 0.5)


@dataclass(frozen=True)
class _Grouping:
    design: Design
    conditions: list[str | None]


def judge_changes(
    pairing: Pairing, values: Mapping[str, Paired], criteria: Mapping[str, Criterion], alpha: float
) -> list[Change]:
    """Measure by measure: all the conditions together, then each if there are several."""
    if not (values and len(pairing.candidate)):
        return []
    groupings = list(_groupings(pairing))
    tables = [
        _Table(name, criteria[name], paired, grouping, pairing)
        for name, paired in values.items()
        for grouping in groupings
    ]
    adjusted = holm(np.concatenate([table.means.p for table in tables]))
    ends = np.cumsum([len(table.means.p) for table in tables])
    return [
        change
        for table, p_adjusted in zip(tables, np.split(adjusted, ends[:-1]), strict=True)
        for change in table.rows(p_adjusted, alpha)
    ]


def _groupings(pairing: Pairing) -> Iterator[_Grouping]:
    study = pairing.candidate
    sharing = study.talkers, study.pairs.references
    conditions = study.conditions
    if len(conditions.names) > 1:
        yield _Grouping(Design.of(Labels.repeat("", len(study)), *sharing), [None])
        yield _Grouping(Design.of(conditions, *sharing), [*conditions.names])
    else:
        yield _Grouping(Design.of(conditions, *sharing), [conditions.names[0] or None])


class _Table:
    """One measure on the groups of one grouping."""

    def __init__(
        self, name: str, criterion: Criterion, paired: Paired, grouping: _Grouping, pairing: Pairing
    ) -> None:
        self._name = name
        self._criterion = criterion
        self._paired = paired
        self._pairing = pairing
        self._conditions = grouping.conditions
        self._groups = groups = grouping.design.groups
        # Items and limits are judged within their own conditions, whose scatters differ.
        self._is_pooled = len(groups.names) < len(pairing.candidate.conditions.names)
        self._sign = 1 if criterion.higher_is_better else -1

        changes = paired.candidate - paired.baseline
        self.means = grouping.design.mean_changes(changes)
        self._sizes = groups.count()
        self._baseline_means = groups.mean(paired.baseline)
        self._paired_means = groups.mean(np.where(np.isnan(changes), np.nan, paired.candidate))
        self._candidate_means = groups.mean(paired.candidate)
        self._sorted = SortedGains.of(self._sign * changes, groups)
        self._is_broken = self._sorted.broken(criterion.item_margin) & (not self._is_pooled)
        self._item_faults = {} if self._is_pooled else self._find_item_faults()

    def rows(self, p_adjusted: Floats, alpha: float) -> Iterator[Change]:
        means = self.means
        for group in np.flatnonzero(~np.isnan(self._candidate_means)).tolist():
            n = int(means.items[group])
            is_significant = bool(p_adjusted[group] < alpha)
            verdict, reason = self._verdict(group, is_significant)
            has_improved = is_significant and self._gain(group) > self._criterion.margin
            passed = "improved" if has_improved else "pass" if n else "unpaired"
            has_interval = means.units[group] > 1
            yield Change(
                measure=self._name,
                condition=self._conditions[group],
                n=n,
                left_out=self._sizes[group] - n,
                units=means.units[group],
                baseline=_number(self._baseline_means[group]),
                candidate=(self._paired_means if n else self._candidate_means)[group],
                change=_number(means.mean[group]),
                interval=(means.low[group], means.high[group]) if has_interval else None,
                p=_number(means.p[group]),
                p_adjusted=_number(p_adjusted[group]),
                verdict=passed if verdict == "pass" else verdict,
                reason=reason,
                worst=[self._item(row) for row in self._sorted.worst(group, _MOST_WORST)],
            )

    def _gain(self, group: int) -> float:
        return float(self._sign * self.means.mean[group])

    def _verdict(self, group: int, is_significant: bool) -> tuple[Verdict, str | None]:
        loss, margin = -self._gain(group), self._criterion.margin
        worse = f"worse by {loss:.4g}, beyond the margin of {margin:g}"
        if loss > margin and is_significant:
            return "regression", worse
        if fault := self._item_faults.get(group) or self._limit_fault(group):
            return "regression", fault
        item_margin = self._criterion.item_margin
        if self.means.units[group] < ENOUGH_UNITS:
            too_few = "on too few items to rule out chance"
            if loss > margin:
                return "undecided", f"{worse}, {too_few}"
            if np.any(self._sorted.gains[self._sorted.worst(group, 1)] < -item_margin):
                return "undecided", f"an item is worse by more than {item_margin:g}, {too_few}"
        least, most = (share * item_margin for share in _LARGE_SHARES)
        if loss > max(margin, least, min(self._sorted.scatter[group], most)):
            return "undecided", f"{worse}, but too scattered to rule out chance"
        return "pass", None

    def _limit_fault(self, group: int) -> str | None:
        if self._is_pooled:
            return None
        mean = self._candidate_means[group]
        floor, ceiling = (
            limit.get(self._conditions[group] or "") if isinstance(limit, dict) else limit
            for limit in (self._criterion.floor, self._criterion.ceiling)
        )
        if floor is not None and mean < floor:
            return f"the mean of {mean:.4g} is under the floor of {floor:g}"
        if ceiling is not None and mean > ceiling:
            return f"the mean of {mean:.4g} is over the ceiling of {ceiling:g}"
        return None

    def _find_item_faults(self) -> dict[int, str]:
        """For each group that single items make fail, the first reason."""
        criterion, values = self._criterion, self._paired.candidate
        checks = {f"worse by more than {criterion.item_margin:g}": self._is_broken}
        if criterion.item_floor is not None:
            checks[f"under the floor of {criterion.item_floor:g}"] = values < criterion.item_floor
        if (ceiling := criterion.item_ceiling) is not None:
            checks[f"over the ceiling of {ceiling:g}"] = values > ceiling
        faults: dict[int, str] = {}
        for fault, mask in checks.items():
            rows = np.flatnonzero(mask)
            found = np.unique(self._groups.codes[rows], return_index=True, return_counts=True)
            for group, first, count in zip(*found, strict=True):
                name = self._pairing.candidate.items[rows[first]]
                who = f"{name} is" if count == 1 else f"{count_items(count)}, such as {name}, are"
                faults.setdefault(int(group), f"{who} {fault}")
        return faults

    def _item(self, row: int) -> ItemChange:
        before, after = self._paired.baseline[row], self._paired.candidate[row]
        return ItemChange(
            item=self._pairing.candidate.items[row],
            baseline_item=self._pairing.baseline.items[self._pairing.counterpart[row]],
            baseline=before,
            candidate=after,
            change=after - before,
            broken=bool(self._is_broken[row]),
        )


def _number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
