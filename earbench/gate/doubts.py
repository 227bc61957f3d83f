"""Whether the measures can tell which build sounds better.

Between two builds with the same kind of damage, a small change of score is a change in quality.
Between kinds it is not. docs/ci.md says how these figures were checked against listeners.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from earbench.gate.changes import ChangeTable, Doubt
from earbench.gate.columns import QUALITY, sub_scores
from earbench.gate.facts import keeps_waveform
from earbench.gate.pairing import ItemPairing
from earbench.scoring.catalogue import catalogue

_LEAST_TRADE = 0.1
_LEAST_DISAGREEMENT = 0.3
# Measures with a reference penalise a regenerated waveform for differences that nobody hears.
_WAVEFORM_BIAS = 2


def find_doubts(
    lead: ChangeTable, tables: Mapping[str, ChangeTable], pairing: ItemPairing, resolution: float
) -> dict[int, Doubt]:
    """For each condition on which the leading measure's change is too small to be trusted."""
    parts = [tables[name] for name in sub_scores() if name in tables and lead.name == QUALITY]
    opinions = [
        table
        for name, table in tables.items()
        if table is not lead and name in catalogue() and catalogue()[name].mos_scale
    ]
    has_reference = catalogue()[lead.name].needs_reference
    before = pairing.of_counterparts(keeps_waveform(pairing.baseline))
    kept = np.nan_to_num(lead.groups.mean(keeps_waveform(pairing.candidate) - before)).round()

    def doubts_about(group: int) -> Iterator[tuple[str, float]]:
        if kept[group] and has_reference:
            favoured = kept[group] * lead.mean_gains[group] > 0
            keeper = "this build" if kept[group] > 0 else "the baseline"
            yield f"only {keeper} keeps the waveform", _WAVEFORM_BIAS if favoured else 1
        better, worse = (_moved(parts, group, way * _LEAST_TRADE) for way in (1, -1))
        if better and worse:
            yield f"{_change(better, group)} while {_change(worse, group)}", 1
        against = _LEAST_DISAGREEMENT if lead.is_worse(group) else -_LEAST_DISAGREEMENT
        if other := _moved(opinions, group, against):
            yield _change(other, group), 1

    found: dict[int, Doubt] = {}
    for group in np.flatnonzero(lead.means.items).tolist():
        for cause, factor in doubts_about(group):
            if abs(gain := lead.mean_gains[group]) < (least := factor * resolution):
                reason = (
                    f"a change of {gain:+z.2f} is too small to trust (under {least:g}) when {cause}"
                )
                found.setdefault(group, Doubt(reason, least))
    return found


def _moved(tables: list[ChangeTable], group: int, beyond: float) -> ChangeTable | None:
    """The one that has significantly gone furthest past this gain, or this loss if negative."""
    past = [t for t in tables if t.mean_gains[group] / beyond > 1 and t.is_significant[group]]
    return max(past, key=lambda table: abs(table.mean_gains[group]), default=None)


def _change(table: ChangeTable, group: int) -> str:
    gain = table.mean_gains[group]
    return f"{table.name} {'gains' if gain > 0 else 'loses'} {abs(gain):.2f}"
