"""`quality`, earbench's own MOS-LQO.

`hearing` and `texture` analyse each signal, `scene` takes the degraded one apart, and `edges` hears
what lies beyond the reference's ends. `listening` joins those. From it `indicators` measures each
kind of damage, one of them with the network of `naturalness`, and `faults` finds the events.
`opinion` weighs the indicators, and `fitting` finds the weights.
"""

import hashlib
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import numpy as np
from pydantic import JsonValue

from earbench.scoring.events import Event, event_details
from earbench.scoring.measure import NARROWBAND_RATE, Measure, Outcome
from earbench.scoring.measures.quality.faults import events_of
from earbench.scoring.measures.quality.hearing import HOP_S, frame_at
from earbench.scoring.measures.quality.listening import Listening, listen
from earbench.scoring.measures.quality.naturalness import installed_network
from earbench.scoring.measures.quality.opinion import (
    BEST,
    SUB_SCORES,
    WORST,
    fitted_weights,
    mos_of,
    sub_scores,
)
from earbench.scoring.pair import Pair

_OVER_TIME_FROM_S = 60
_STRETCH_S = 10
_LEAST_SPEECH_S = 1


def quality(pair: Pair) -> Outcome:
    if pair.degraded.silent:
        end_s = round(pair.reference.seconds, 3)
        return Outcome(
            WORST, event_details([Event(kind="dropout", start_s=0, end_s=end_s, severity=1)])
        )

    heard, weights = listen(pair), fitted_weights()
    found = heard.indicators(installed_network())
    row = np.array(found)
    details: dict[str, JsonValue] = {
        name: round(score, 3) for name, score in sub_scores(row, weights).items()
    }
    details["indicators"] = {name: round(value, 4) for name, value in found._asdict().items()}
    details |= event_details(events_of(pair, heard))
    if pair.reference.seconds >= _OVER_TIME_FROM_S:
        details["over_time"] = list(_over_time(pair, heard))
    return Outcome(round(float(mos_of(row, weights)), 6), details)


def _over_time(pair: Pair, heard: Listening) -> Iterator[JsonValue]:
    """Each stretch judged by itself. One in which the reference hardly speaks has no value."""
    seconds = pair.reference.seconds
    starts = range(0, round(seconds - _STRETCH_S / 2), _STRETCH_S)
    for start_s, end_s in pairwise([*starts, round(seconds, 3)]):
        frames = slice(frame_at(start_s, pair.rate), frame_at(end_s, pair.rate))
        value = None
        if heard.scene.speech[frames].sum() * HOP_S >= _LEAST_SPEECH_S:
            found = np.array(heard.part(frames).indicators(installed_network()))
            value = round(float(mos_of(found, fitted_weights())), 3)
        yield {"start_s": start_s, "end_s": end_s, "value": value}


@cache
def _digest() -> str:
    arrays = [fitted_weights(), *installed_network().values()]
    return hashlib.sha256(b"".join(each.tobytes() for each in arrays)).hexdigest()[:8]


MEASURES = (
    Measure(
        name="quality",
        finds_events=True,
        scores_silence=True,
        headline=True,
        gate_rank=0,
        margins=(0.1, 0.5),
        sub_scores=tuple(SUB_SCORES),
        title="earbench's listening quality",
        family="mos",
        compute=quality,
        version="2",
        unit="MOS",
        range=(WORST, BEST),
        usual_range=(WORST, BEST),
        higher_is_better=True,
        worst=WORST,
        min_reference_rate=NARROWBAND_RATE,
        ignores_gain=True,
        ignores_polarity=True,
        mos_scale=True,
        # Scores from other weights are another version, so they are never pooled or reused.
        variant=lambda _: {"weights": _digest()},
        source="earbench's own auditory model and small network; see docs/quality.md",
        weakness="Checked against listeners only on codecs and on noise, in English.",
    ),
)
