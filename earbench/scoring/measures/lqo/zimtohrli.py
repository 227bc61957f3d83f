"""Google's Zimtohrli, on the MOS scale that its own package maps it to."""

from earbench.audio.arrays import Samples
from earbench.scoring.measure import Measure, Outcome, Requirement
from earbench.scoring.measures.lqo.pieces import whole_or_in_pieces
from earbench.scoring.pair import Pair

_RATE = 48_000
# Past this, its own time warping counts a delay as damage and overlooks an end that is missing.
_SLACK_S = 0.05


def _zimtohrli(pair: Pair) -> float | Outcome:
    return whole_or_in_pieces(pair, _RATE, _mos, worst=1, aligns_for_itself=_is_in_step(pair))


def _is_in_step(pair: Pair) -> bool:
    start, stop = pair.extent_s
    return max(abs(start), abs(stop - pair.degraded.seconds)) <= _SLACK_S


def _mos(reference: Samples, degraded: Samples) -> float:
    import zimtohrli

    return float(zimtohrli.mos_from_signals(reference, degraded))


MEASURES = (
    Measure(
        name="zimtohrli",
        title="Zimtohrli",
        family="mos",
        compute=_zimtohrli,
        unit="MOS",
        range=(1, 5),
        usual_range=(1, 5),
        higher_is_better=True,
        worst=None,
        working_rate=_RATE,
        ignores_polarity=True,
        mos_scale=True,
        default=False,
        headline=True,
        requirement=Requirement.extra("zimtohrli", "zimtohrli"),
        source="Google's Zimtohrli 0.2",
        weakness="Made for just-noticeable differences, so it barely separates poor systems.",
    ),
)
