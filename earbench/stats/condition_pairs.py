"""Every pair of conditions, and the groups within which none differ."""

from itertools import combinations

import numpy as np
from pydantic import Field

from earbench.errors import LimitError
from earbench.stats.condition_tests import Tested, how_tested
from earbench.stats.differences import Contrasts
from earbench.stats.inference import holm
from earbench.stats.labels import Mask
from earbench.stats.options import Correction
from earbench.stats.records import Interval, Record

MOST_CONDITIONS = 200


class PairFigures(Record):
    first: str = Field(description="The one with the higher MOS.")
    second: str
    difference: float = Field(description="The first less the second, over what is paired.")
    difference_ci: Interval | None = Field(description="Uncorrected.")
    t: float | None
    df: float | None
    p: float | None = Field(description="Two-sided, for this pair alone.")
    p_adjusted: float | None = Field(description="After any correction, over all the pairs.")
    differ: bool | None = Field(description="Null where `reason` forbids a verdict.")
    reason: str | None


class ConditionPair(Tested, PairFigures):
    """Two conditions against each other."""


class RankedCondition(Record):
    condition: str
    mos: float
    groups: list[str] = Field(description="Conditions that share a letter are not shown to differ.")


def compare_all(
    contrasts: Contrasts, correction: Correction = "holm", confidence: float = 95
) -> tuple[list[RankedCondition], list[ConditionPair]]:
    """The conditions from the best to the worst, and a two-sided test of each pair."""
    if len(contrasts.conditions) > MOST_CONDITIONS:
        raise LimitError(
            f"All pairs are tested for up to {MOST_CONDITIONS} conditions, not "
            f"{len(contrasts.conditions):,}: choose with `where`."
        )
    alpha = 1 - confidence / 100
    names = sorted(contrasts.conditions, key=contrasts.mos, reverse=True)
    places = list(combinations(range(len(names)), 2))
    differences = [contrasts.between(names[first], names[second]) for first, second in places]
    alone = np.minimum([2 * min(each.p(1), each.p(-1)) for each in differences], 1)
    adjusted = holm(alone) if correction == "holm" else alone

    pairs, alike = [], np.ones((len(names), len(names)), np.bool_)
    for (first, second), each, p, p_adjusted in zip(
        places, differences, alone.tolist(), adjusted.tolist(), strict=True
    ):
        differ = None if each.obstacle else p_adjusted < alpha
        alike[first, second] = alike[second, first] = not differ
        pairs.append(
            ConditionPair(
                first=names[first],
                second=names[second],
                difference=each.value,
                difference_ci=each.interval(alpha),
                t=each.t,
                df=None if np.isnan(each.t) else each.df,
                p=p,
                p_adjusted=p_adjusted,
                differ=differ,
                reason=each.obstacle,
                **dict(how_tested(each)),
            )
        )
    groups = _groups(alike)
    ranked = [
        RankedCondition(
            condition=name,
            mos=contrasts.mos(name),
            groups=[_letters(number) for number, group in enumerate(groups) if place in group],
        )
        for place, name in enumerate(names)
    ]
    return ranked, pairs


def _groups(alike: Mask) -> list[list[int]]:
    """Sets in which all are alike, such that each alike pair is together in one of them."""
    groups, apart = [], alike.copy()
    while apart.any():
        first = int(apart.any(axis=1).argmax())
        partners = [other for other in np.flatnonzero(apart[first]).tolist() if other != first]
        members = [first, *partners[:1]]
        fits = alike[first] & alike[members[-1]]
        for other in range(len(alike)):
            if fits[other] and other not in members:
                members.append(other)
                fits &= alike[other]
        apart[np.ix_(members, members)] = False
        groups.append(sorted(members))
    return sorted(groups)


def _letters(number: int) -> str:
    """a to z, then aa, ab and so on."""
    before, last = divmod(number, 26)
    return (_letters(before - 1) if before else "") + chr(ord("a") + last)
