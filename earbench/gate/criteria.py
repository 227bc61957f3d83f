"""Which measures and diagnostics a comparison judges."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from earbench.gate.columns import column_of
from earbench.gate.policy import DIAGNOSTICS, Policy
from earbench.gate.records import Criterion
from earbench.scoring.catalogue import catalogue
from earbench.study.study import Study


@dataclass(frozen=True)
class Gated:
    criteria: dict[str, Criterion]
    notes: list[str]


def select_criteria(baseline: Study, policy: Policy) -> Gated:
    """The baseline decides, so that a candidate cannot pass by leaving a measure out."""
    kinds = _kinds() if policy.defaults else {}
    chosen = {kind: _of_a_kind(baseline, names) for kind, names in kinds.items()}
    names = [name for found in chosen.values() for name in found]
    names += [name for name in policy.measures if name not in DIAGNOSTICS]
    if policy.defaults and not names:
        names = [c.measure for c in baseline.scores.values() if c.measure in catalogue()]
    has_defaults = policy.defaults and baseline.pairs.has_audio.any()
    names += [name for name in DIAGNOSTICS if has_defaults or policy.demands(name)]
    return Gated(
        {name: policy.criterion(name) for name in names if policy.allows(name)},
        [
            f"No {kind} is gated, as {baseline.name} was scored with none."
            for kind, found in chosen.items()
            if not found
        ],
    )


def _kinds() -> dict[str, list[str]]:
    """The measures of each kind, in the order of their ranks."""
    kinds = defaultdict(list)
    for (kind, _), name in sorted((m.gated_as, m.name) for m in catalogue().values() if m.gated_as):
        kinds[kind].append(name)
    # Opinion scores lead the report.
    return dict(sorted(kinds.items(), key=lambda kind: _family_rank(kind[1][0])))


def _family_rank(name: str) -> tuple[bool, int]:
    return not catalogue()[name].mos_scale, list(catalogue()).index(name)


def _of_a_kind(baseline: Study, names: list[str]) -> list[str]:
    """Usually one measure. A test set of mixed rates has a PESQ for each."""
    chosen = []
    covered = np.zeros(len(baseline), np.bool_)
    for name in names:
        if covered.all():
            break
        column = column_of(baseline, name)
        if (column.known & ~covered).any():
            chosen.append(name)
            covered |= column.known
    # One that was asked for and always failed must stop the gate, not drop out of it.
    return chosen or [name for name in names if column_of(baseline, name).tried.any()][:1]
