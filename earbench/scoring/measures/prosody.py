"""Whether the pitch and the voicing of the reference survive, frame by frame."""

from functools import partial

import numpy as np

from earbench.audio.arrays import Floats, Samples
from earbench.audio.pitch import track_pitch
from earbench.scoring.measure import WIDEBAND_RATE, Measure, MeasureError, Outcome
from earbench.scoring.pair import Pair

# About the whole range of the tracker.
_CAP_CENTS = 3600.0
_FEWEST_VOICED_FRAMES = 10


def f0_rmse(pair: Pair) -> Outcome:
    """Over the frames that are voiced in both signals."""
    ours, theirs = pair.of_both(_pitch, WIDEBAND_RATE)
    if np.isfinite(ours).sum() < _FEWEST_VOICED_FRAMES:
        raise MeasureError("The reference has under 0.1 s of voiced speech.", code="no_speech")
    cents = 1200 * np.log2(theirs / ours)
    cents = cents[np.isfinite(cents)]
    # Speech that has lost its pitch altogether must not drop out of a mean.
    error = np.sqrt(np.mean(cents**2)) if len(cents) else _CAP_CENTS
    return Outcome(float(error), {"frames_voiced_in_both": len(cents)})


def voicing_error(pair: Pair) -> float:
    ours, theirs = pair.of_both(_pitch, WIDEBAND_RATE)
    return 100 * float(np.mean(np.isnan(ours) != np.isnan(theirs)))


def _pitch(samples: Samples, _rate: int) -> Floats:
    return track_pitch(samples)


_measure = partial(
    Measure,
    family="spectral",
    higher_is_better=False,
    working_rate=WIDEBAND_RATE,
    ignores_gain=True,
    ignores_polarity=True,
    default=False,
    source="pYIN (Mauch and Dixon, ICASSP 2014), with librosa's settings",
)

MEASURES = (
    _measure(
        name="f0_rmse",
        title="RMS error of the pitch",
        compute=f0_rmse,
        unit="cents",
        range=(0, _CAP_CENTS),
        usual_range=(0, 300),
        worst=_CAP_CENTS,
        weakness="A few octave errors swamp the rest, and frames that lose their voicing cost "
        "nothing.",
    ),
    _measure(
        name="voicing_error",
        title="Frames with the wrong voicing",
        compute=voicing_error,
        unit="%",
        range=(0, 100),
        usual_range=(0, 40),
        worst=100,
        weakness="Long pauses lower it, and noise makes the tracker miss voicing that is there.",
    ),
)
