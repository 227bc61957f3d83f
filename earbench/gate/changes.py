"""The change in one measure or fact on each condition, and the rules that it can break."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from earbench.gate.pairing import DECIMALS, ItemPairing, Paired
from earbench.gate.policy import Policy
from earbench.gate.records import Change, Criterion, ItemChange, Rule, Verdict
from earbench.gate.wording import amount, count_items, from_to
from earbench.stats.inference import holm
from earbench.stats.labels import Floats, Mask
from earbench.stats.paired import ENOUGH_UNITS, MeanChanges, PairedDesign, SortedGains, worst_losses

_MOST_WORST = 10
# An item has changed once its score has moved by this share of the margin.
_LEAST_CHANGE = 0.1
# Output is random, as under packet loss, if this share of the items gain this many margins.
_LUCKY_SHARE = 0.05
_LUCKY_MARGINS = 2.5
# Random output has losses too. If fewer than this share of items lose, the build is just better.
_UNLUCKY_SHARE = 0.2
# Lost packets have long tails, so the worst loss can be several times the best gain.
_SCATTERS_BY_CHANCE = 6
_MARGINS_TOO_LARGE_FOR_CHANCE = 6


class Ruling(NamedTuple):
    verdict: Verdict
    rule: Rule
    reason: str | None


@dataclass(frozen=True)
class Doubt:
    reason: str

    resolution: float
    """The smallest change that the measures can be trusted with here."""


class ChangeTable:
    """One column of both studies. Arrays run over the design's groups, or over the items."""

    def __init__(
        self,
        name: str,
        criterion: Criterion,
        paired: Paired,
        design: PairedDesign,
        policy: Policy,
        lead: "ChangeTable | None" = None,
    ) -> None:
        """With a `lead`, that measure says where the output is random."""
        self.name = name
        self.criterion = criterion
        self.paired = paired
        self.groups = groups = design.groups
        self.doubts: dict[int, Doubt] = {}

        self._design, self._policy, self._lead = design, policy, lead

        self.gains = self._as_gain(paired.rounded_changes)
        self.baseline_means = groups.mean(paired.baseline)
        self._margins = self._scaled(criterion.margin, self.baseline_means)
        margins = self._margins[groups.codes] if criterion.percent else criterion.margin
        self._has_moved = np.abs(paired.changes) > _LEAST_CHANGE * margins
        self.has_lost = self._has_moved & (self.gains < 0)
        self.moved = groups.sum(self._has_moved)

    @cached_property
    def means(self) -> MeanChanges:
        return self._design.mean_changes(self.paired.changes)

    @cached_property
    def tested(self) -> MeanChanges:
        """Of the items that changed."""
        changes, counts = self.paired.changes, self._has_moved
        if self.criterion.role == "fact":
            # Facts are measured in coarse steps, so the size of a change cannot select the items.
            counts = counts | self.paired.is_other_audio
        if (counts | np.isnan(changes)).all():
            return self.means
        return self._design.mean_changes(np.where(counts, changes, np.nan))

    @cached_property
    def mean_gains(self) -> Floats:
        if not self.moved.any() and self.criterion.role != "fact":
            return np.zeros(len(self.moved))
        gains = self._as_gain(self.tested.mean.round(DECIMALS))
        return np.where(np.isnan(gains), 0, gains)

    @cached_property
    def is_significant(self) -> Mask:
        return self._p_adjusted < self._policy.alpha

    @cached_property
    def _p_adjusted(self) -> Floats:
        return holm(self.tested.p)

    @cached_property
    def sorted(self) -> SortedGains:
        return SortedGains.of(self.gains, self.groups)

    @cached_property
    def is_random(self) -> Mask:
        """The groups in which most items changed, many for the worse and some for the better."""
        if self._lead:
            return self._lead.is_random
        is_lucky = self.sorted.scatter(_LUCKY_SHARE) > _LUCKY_MARGINS * self._margins
        is_unlucky = self.groups.sum(self.has_lost) >= _UNLUCKY_SHARE * self.means.items
        most_moved = 2 * self.moved >= self.means.items
        return np.asarray(is_lucky & is_unlucky & most_moved & self._policy.chance)

    @cached_property
    def within_chance(self) -> Mask:
        """The items whose loss could be chance, judging by how much other items gained."""
        codes = self.groups.codes
        reach = _SCATTERS_BY_CHANCE * self.sorted.scatter()
        return np.asarray(self.is_random[codes] & (-self.gains <= reach[codes]))

    @cached_property
    def item_faults(self) -> dict[str, Mask]:
        """The items that fail by themselves, by what is wrong with them."""
        criterion, values = self.criterion, self.paired.candidate
        if not self.may_fail:
            return {}
        unresolved = np.zeros(len(self.groups.names))
        unresolved[list(self.doubts)] = [doubt.resolution for doubt in self.doubts.values()]
        is_worse = self._is_beyond_margin(unresolved[self.groups.codes] if self.doubts else 0)
        faults = {}
        if is_worse.any():
            beyond = f"beyond the margin of {self._margin(criterion.item_margin)} for an item"
            faults[beyond] = is_worse & ~self.within_chance
        if (floor := criterion.item_floor) is not None:
            faults[f"under the floor of {floor:g}"] = values < floor
        if (ceiling := criterion.item_ceiling) is not None:
            faults[f"over the ceiling of {ceiling:g}"] = values > ceiling
        return {fault: mask for fault, mask in faults.items() if mask.any()}

    @cached_property
    def is_broken(self) -> Mask:
        return reduce(np.logical_or, self.item_faults.values(), np.zeros(len(self.groups), bool))

    @cached_property
    def _any_loss(self) -> bool:
        return bool((self.gains < 0).any())

    @property
    def may_fail(self) -> bool:
        criterion = self.criterion
        limits = (criterion.floor, criterion.ceiling, criterion.item_floor, criterion.item_ceiling)
        has_limits = any(limit is not None for limit in limits)
        return criterion.role != "informs" and (self._any_loss or has_limits)

    @property
    def has_worse_mean(self) -> bool:
        return self._any_loss and bool((-self.mean_gains > self._margins).any())

    @property
    def has_excused_loss(self) -> bool:
        """Whether a mean or an item is beyond its margin, though it did not fail."""
        return self.has_worse_mean or bool(self._is_beyond_margin().any())

    def _is_beyond_margin(self, allowance: Floats | float = 0) -> Mask:
        margin = self.criterion.item_margin
        margins = self._scaled(margin, self.paired.baseline) if self.criterion.percent else margin
        return np.asarray(self.gains < -(margins + allowance))

    def is_worse(self, group: int) -> bool:
        return bool(-self.mean_gains[group] > self._margins[group])

    def describe_item(self, row: int) -> str:
        before, after = self.paired.baseline[row], self.paired.candidate[row]
        return from_to(before, after, self.criterion.unit)

    def rulings(self, pairing: ItemPairing) -> dict[int, Ruling]:
        """For each condition that does not pass, the gravest rule that it breaks."""
        if self.criterion.role == "informs":
            return {}
        suspects = (-self.mean_gains > self._margins) | (self.groups.sum(self.is_broken) > 0)
        has_limits = (self.criterion.floor, self.criterion.ceiling) != (None, None)
        found = {}
        for group in {*np.flatnonzero(suspects | has_limits).tolist(), *self.doubts}:
            broken = [
                *self._judge_mean(group),
                *self._judge_items(group, pairing),
                *self._judge_limits(group),
            ]
            if broken:
                found[group] = min(broken, key=lambda ruling: ruling.verdict != "regression")
        return found

    def pooled_rulings(self) -> dict[int, Ruling]:
        """Pools the conditions, since each may have too few items to be significant alone."""
        if self.criterion.role == "informs" or not (self.is_worse(0) and self.is_significant[0]):
            return {}
        return {0: Ruling("regression", "mean", self._describe_loss(0))}

    def rows(
        self,
        pairing: ItemPairing,
        conditions: list[str | None],
        rulings: dict[int, Ruling],
        is_broken: Mask,
    ) -> Iterator[Change]:
        means, sizes = self.means, self.groups.count()
        own_means = self.groups.mean(self.paired.candidate)
        worse = self.groups.sum(self.has_lost)
        for group in np.flatnonzero(~np.isnan(own_means)).tolist():
            n, ruling = int(means.items[group]), rulings.get(group)
            worst = self._worst(group) if worse[group] else []
            yield Change(
                measure=self.name,
                condition=conditions[group],
                n=n,
                left_out=sizes[group] - n,
                units=means.units[group],
                worse=worse[group],
                better=self.moved[group] - worse[group],
                baseline=_number(self.baseline_means[group]),
                candidate=self.baseline_means[group] + means.mean[group] if n else own_means[group],
                change=_number(means.mean[group]),
                interval=(means.low[group], means.high[group]) if means.units[group] > 1 else None,
                p=_number(self.tested.p[group]),
                p_adjusted=_number(self._p_adjusted[group]),
                verdict=ruling.verdict if ruling else self._passing_verdict(group),
                rule=ruling and ruling.rule,
                reason=ruling and ruling.reason,
                worst=[self._item(row, pairing, bool(is_broken[row])) for row in worst],
            )

    def _worst(self, group: int) -> list[int]:
        rows = worst_losses(self.gains, self.groups.groups.members[group], _MOST_WORST)
        return list(map(int, rows))

    def _passing_verdict(self, group: int) -> str:
        if not self.means.items[group]:
            return "unpaired"
        if self.criterion.role == "informs":
            return "informs"
        is_better = self.is_significant[group] and self.mean_gains[group] > self._margins[group]
        return "improved" if is_better else "pass"

    def _judge_mean(self, group: int) -> Iterator[Ruling]:
        if doubt := self.doubts.get(group):
            yield Ruling("undecided", "doubt", doubt.reason)
        elif self.is_worse(group):
            loss = self._describe_loss(group)
            if self.is_significant[group] or not self.is_random[group]:
                yield Ruling("regression", "mean", loss)
            elif self.criterion.role == "fact":
                return
            elif self.means.units[group] < ENOUGH_UNITS:
                yield Ruling(
                    "undecided", "chance", f"{loss}, but with so few items it may be chance"
                )
            elif -self.mean_gains[group] > _MARGINS_TOO_LARGE_FOR_CHANCE * self._margins[group]:
                yield Ruling("undecided", "chance", f"{loss}, but the items scatter widely")

    def _judge_items(self, group: int, pairing: ItemPairing) -> Iterator[Ruling]:
        for fault, mask in self.item_faults.items():
            if len(rows := np.flatnonzero(mask & (self.groups.codes == group))):
                row = rows[np.argmin(np.nan_to_num(self.gains[rows]))]
                item = f"{self.describe_item(row)} in {pairing.candidate.items[row]}"
                others = f", as are {len(rows) - 1:,} more" if len(rows) > 1 else ""
                yield Ruling("regression", "item", f"{item}, {fault}{others}")

    def _judge_limits(self, group: int) -> Iterator[Ruling]:
        floor, ceiling = (
            limit.get(self.groups.names[group]) if isinstance(limit, dict) else limit
            for limit in (self.criterion.floor, self.criterion.ceiling)
        )
        if (floor, ceiling) == (None, None):
            return
        mean = self.groups.mean(self.paired.candidate)[group]
        if floor is not None and mean < floor:
            yield Ruling("regression", "limit", f"{mean:.4g} is under the floor of {floor:g}")
        if ceiling is not None and mean > ceiling:
            yield Ruling("regression", "limit", f"{mean:.4g} is over the ceiling of {ceiling:g}")

    def _describe_loss(self, group: int) -> str:
        criterion, tested = self.criterion, self.tested.items[group]
        if criterion.role == "fact" and tested == self.means.items[group]:
            before = self.baseline_means[group]
            loss = from_to(before, before + self.means.mean[group], criterion.unit)
        else:
            loss = f"worse by {amount(-self.mean_gains[group], criterion.unit)}"
        if tested < self.means.items[group]:
            loss += f" on the {count_items(tested)} that changed"
        return f"{loss}, beyond the margin of {self._margin(criterion.margin)}"

    def _margin(self, margin: float) -> str:
        return f"{margin:g}%" if self.criterion.percent else amount(margin, self.criterion.unit)

    def _scaled(self, margin: float, baseline: Floats) -> Floats:
        if self.criterion.percent:
            return margin / 100 * np.abs(baseline)
        return np.full(len(baseline), margin)

    def _as_gain(self, changes: Floats) -> Floats:
        if self.criterion.higher_is_better is None:
            return -np.abs(changes)
        return changes if self.criterion.higher_is_better else -changes

    def _item(self, row: int, pairing: ItemPairing, is_broken: bool) -> ItemChange:
        before, after = self.paired.baseline[row], self.paired.candidate[row]
        return ItemChange(
            item=pairing.candidate.items[row],
            baseline_item=pairing.baseline.items[pairing.counterpart[row]],
            baseline=before,
            candidate=after,
            change=after - before,
            broken=is_broken,
        )


def _number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
