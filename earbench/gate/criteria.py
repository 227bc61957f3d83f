"""Which measures and facts a comparison judges, and which only inform."""

import numpy as np

from earbench.gate.columns import QUALITY, column_of, sub_scores
from earbench.gate.facts import FACTS
from earbench.gate.policy import Policy
from earbench.gate.records import Criterion, Role
from earbench.scoring.catalogue import catalogue
from earbench.scoring.measure import Measure
from earbench.study.study import Study


def select_criteria(baseline: Study, policy: Policy) -> dict[str, Criterion]:
    return {
        name: policy.criterion(name).model_copy(update={"role": role})
        for name, role in select_roles(baseline, policy).items()
    }


def select_roles(baseline: Study, policy: Policy) -> dict[str, Role]:
    """The baseline decides, so that a candidate cannot pass by leaving a measure out."""
    scored = {column.measure for column in baseline.scores.values()}
    allowed = [name for name in catalogue() if name in scored and policy.allows(name)]
    named = list(filter(policy.demands, policy.measures))
    roles: dict[str, Role] = {}
    if policy.defaults:
        roles |= dict.fromkeys(_leading(baseline, allowed), "leads")
        if not roles and FACTS.keys() >= set(named):
            named += allowed
    for name in named:
        roles.setdefault(name, "fact" if name in FACTS else "gated")
    if policy.defaults:
        roles |= {name: "fact" for name in FACTS if policy.allows(name)}
        informing = [n for n in allowed if catalogue()[n].headline or catalogue()[n].mos_scale]
        for name in [*(sub_scores() if QUALITY in roles else ()), *informing]:
            if policy.allows(name):
                roles.setdefault(name, "informs")
    return roles


def ranked_measures() -> list[Measure]:
    """Those that can lead, the most trusted first."""
    ranked = (measure for measure in catalogue().values() if measure.gate_rank is not None)
    return sorted(ranked, key=lambda measure: (measure.gate_rank, measure.name != QUALITY))


def _leading(baseline: Study, scored: list[str]) -> list[str]:
    """The trusted measures, and for the items that they leave out, the next in rank."""
    ranked = [measure.name for measure in ranked_measures() if measure.name in scored]
    chosen = []
    covered = np.zeros(len(baseline), np.bool_)
    for name in ranked:
        known = column_of(baseline, name).known
        if (known if catalogue()[name].gate_rank == 0 else known & ~covered).any():
            chosen.append(name)
            covered |= known
    # One that was asked for and always failed must stop the gate, not drop out of it.
    return chosen or ranked[:1]
