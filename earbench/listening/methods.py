"""What sets the methods apart: P.800's ACR, DCR and CCR, P.835, and BS.1534's MUSHRA."""

from dataclasses import dataclass

from earbench.documents.listening import Method
from earbench.stats.scales import Scale


@dataclass(frozen=True)
class Procedure:
    scales: tuple[Scale, ...]
    """The questions of a trial. The last is on overall quality."""

    needs_reference: bool

    plays: float
    """How often each signal of a trial is played."""

    thinking_s: float
    """For each signal of a trial."""

    training: int

    vote_spread: float
    """The standard deviation of one listener's difference between two conditions on a sentence."""

    listener_spread: float
    """That of the listeners' own mean differences. docs/listen.md gives the source of both."""


PROCEDURES: dict[Method, Procedure] = {
    "acr": Procedure((Scale.ACR,), False, 1, 3, 4, 0.96, 0.42),
    "dcr": Procedure((Scale.DCR,), True, 1, 2, 3, 0.96, 0.42),
    "ccr": Procedure((Scale.CCR,), True, 1, 2, 3, 0.66, 0.3),
    "p835": Procedure((Scale.SIG, Scale.BAK, Scale.OVRL), False, 3, 9, 2, 0.96, 0.42),
    "mushra": Procedure((Scale.MUSHRA,), True, 1.2, 3, 1, 26.5, 7.6),
}
