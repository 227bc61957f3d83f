"""The scales on which listeners vote."""

from collections.abc import Collection
from enum import StrEnum

from earbench.errors import InputError


class Scale(StrEnum):
    """P.800's ACR, DCR and CCR, P.835's three questions, and BS.1534's MUSHRA."""

    ACR = "acr"
    OVRL = "ovrl"
    MUSHRA = "mushra"
    DCR = "dcr"
    CCR = "ccr"
    SIG = "sig"
    BAK = "bak"

    @classmethod
    def _missing_(cls, value: object) -> "Scale | None":
        """Accept `ACR`, `P.835 SIG`, `p835_bak`, and `p835` alone for its overall question."""
        name = "".join(filter(str.isalnum, str(value).lower()))
        name = "ovrl" if name in ("p835", "ovl") else name.removeprefix("p835")
        return next((scale for scale in cls if scale.value == name), None)

    @property
    def bounds(self) -> tuple[float, float]:
        return {Scale.CCR: (-3.0, 3.0), Scale.MUSHRA: (0.0, 100.0)}.get(self, (1.0, 5.0))

    @property
    def margin(self) -> float:
        """The largest loss that "not worse" allows, unless the user states another."""
        return 7.5 if self is Scale.MUSHRA else 0.3

    @property
    def label(self) -> str:
        return f"P.835 {self.name}" if self in (Scale.OVRL, Scale.SIG, Scale.BAK) else self.name

    @property
    def mean(self) -> str:
        """What a mean of its votes is called."""
        return {Scale.ACR: "MOS", Scale.DCR: "DMOS", Scale.CCR: "CMOS"}.get(self, self.name)

    @property
    def is_overall(self) -> bool:
        return self not in (Scale.SIG, Scale.BAK)

    def holds(self, value: float) -> bool:
        low, high = self.bounds
        return low <= value <= high

    def describe(self) -> str:
        low, high = self.bounds
        return f"the {self.name} scale ({low:g} to {high:g})"


def infer_scale(lowest: float, highest: float, preferred: Collection[Scale] = ()) -> Scale:
    """The scale of ratings that name none: a preferred one, else ACR, CCR or MUSHRA, if it fits."""
    candidates = [scale for scale in Scale if scale.is_overall and scale in preferred]
    for scale in (*candidates, Scale.ACR, Scale.CCR, Scale.MUSHRA):
        if scale.holds(lowest) and scale.holds(highest):
            return scale
    found = f"{lowest:g}" if lowest == highest else f"{lowest:g} to {highest:g}"
    raise InputError(
        f"a rating of {found} fits no scale: ACR, DCR and P.835 run from 1 to 5, "
        "CCR from -3 to 3 and MUSHRA from 0 to 100"
    )


def scale_of_mos(mos: float, stated: Scale | None, in_use: Collection[str] = ()) -> Scale:
    """The stated scale, else one of a study's own, else an inferred one. It must hold the MOS."""
    own = [stated] if stated else [each for each in Scale if each.is_overall and each in in_use]
    if own and not any(each.holds(mos) for each in own):
        advice = "" if stated else " If it is on another, state it."
        raise InputError(f"A MOS of {mos:g} is outside {own[0].describe()}.{advice}")
    return stated or infer_scale(mos, mos, own)
