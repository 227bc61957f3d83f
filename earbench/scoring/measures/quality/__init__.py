"""`quality`, earbench's own MOS-LQO.

`hearing` turns each signal into auditory bands, `scene` takes the degraded one apart, `indicators`
measures each kind of damage, and `opinion` weighs them. `fitting` finds the weights.
"""

from itertools import pairwise

import numpy as np
from pydantic import JsonValue

from earbench.scoring.measure import NARROWBAND_RATE, Measure, Outcome
from earbench.scoring.measures.quality.hearing import (
    aligned_spectrogram,
    ear_for,
    frame_at,
    spectrogram,
)
from earbench.scoring.measures.quality.indicators import Indicators, indicators_of
from earbench.scoring.measures.quality.opinion import (
    BEST,
    WORST,
    fitted_weights,
    mos_of,
    sub_scores,
)
from earbench.scoring.measures.quality.scene import take_apart
from earbench.scoring.pair import Pair
from earbench.scoring.records import digest_of


def damage(pair: Pair) -> Indicators:
    """What happened to the speech, before any weighing."""
    rate, delay = pair.rate, pair.delay
    reference = pair.of_reference(spectrogram, rate)
    _, samples = pair.unshifted(rate)
    scene = take_apart(
        ear_for(rate), reference, aligned_spectrogram(samples, rate, delay, len(reference.bands))
    )
    stalls = [
        (frame_at(after.start_s, rate), after.delay_s - before.delay_s)
        for before, after in pairwise(delay.spans)
        if after.delay_s > before.delay_s
    ]
    return indicators_of(scene, stalls)


def quality(pair: Pair) -> Outcome:
    found, weights = damage(pair), fitted_weights()
    row = np.array(found)
    details: dict[str, JsonValue] = {
        name: round(score, 3) for name, score in sub_scores(row, weights).items()
    }
    details["indicators"] = {name: round(value, 4) for name, value in found._asdict().items()}
    return Outcome(round(float(mos_of(row, weights)), 6), details)


MEASURES = (
    Measure(
        name="quality",
        headline=True,
        gated_as=("MOS-LQO", 6),
        title="earbench's listening quality",
        family="mos",
        compute=quality,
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
        variant=lambda _: {"weights": digest_of(fitted_weights().tolist())[:8]},
        source="earbench's own auditory model; see docs/quality.md",
        weakness="Checked against listeners only on neural codecs and on noise, in English.",
    ),
)
