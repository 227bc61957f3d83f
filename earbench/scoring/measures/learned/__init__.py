"""Learned models that predict listeners' ratings from the degraded recording alone.

Each hears the recording as it is, not shifted or cut to a reference. They were trained on speech,
and give silence or noise a middling score, so a recording with no speech gets none.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import runs
from earbench.audio.recording import is_silent
from earbench.scoring.measure import WIDEBAND_RATE, Measure, MeasureError, Outcome, Requirement
from earbench.scoring.measures.learned import distill_mos, dnsmos, plcmos
from earbench.scoring.measures.lqo.pieces import LONGEST_WHOLE_S, mean_of_pieces
from earbench.scoring.measures.lqo.utterances import pieces
from earbench.scoring.pair import Pair
from earbench.scoring.speech import at_16_khz, speaking

_SHORTEST_S = 1.0


def _speech(pair: Pair) -> Samples:
    """The degraded recording at 16 kHz, if it is one that the models can judge."""
    if pair.degraded.seconds < _SHORTEST_S:
        raise MeasureError(
            f"The recording lasts {pair.degraded.seconds:.2f} s, and {_SHORTEST_S:g} s is needed.",
            code="too_short",
        )
    if not pair.once(speaking).any():
        raise MeasureError("No speech was found in the recording.", code="no_speech")
    return pair.once(at_16_khz)


def _p835_windows(pair: Pair) -> Floats:
    return dnsmos.p835(_speech(pair))


def _p835(pair: Pair, column: int) -> Outcome:
    return _mean_of_windows(pair.once(_p835_windows)[:, column], *_unheard(pair))


def _p808(pair: Pair) -> Outcome:
    return _mean_of_windows(dnsmos.p808(_speech(pair)), *_unheard(pair))


def _unheard(pair: Pair) -> Iterator[str]:
    """A warning of the stretch that DNSMOS leaves out, unless that is the last 2 s."""
    heard = np.full(int(pair.degraded.seconds), pair.degraded.seconds < dnsmos.WINDOW_S)
    for start in dnsmos.window_starts(len(pair.once(at_16_khz))):
        heard[start : start + int(dnsmos.WINDOW_S)] = True
    for start, stop in runs(~heard):
        if stop - start > 1:
            yield f"Like Microsoft's script, DNSMOS does not hear {start} to {stop} s."


def _plcmos(pair: Pair) -> float | Outcome:
    samples = _speech(pair)
    if pair.degraded.seconds <= LONGEST_WHOLE_S:
        return plcmos.plcmos(samples)
    return mean_of_pieces(
        (plcmos.plcmos(samples[piece]), share)
        for piece, share in pieces(samples, WIDEBAND_RATE)
        if share and not is_silent(samples[piece])
    )


def _distill_mos(pair: Pair) -> Outcome:
    _speech(pair)
    return _mean_of_windows(distill_mos.distill_mos(pair.degraded.samples, pair.degraded.rate))


def _mean_of_windows(scores: Floats, *warnings: str) -> Outcome:
    details = {"windows": len(scores), "lowest_window": float(scores.min())}
    return Outcome(float(scores.mean()), details, warnings)


_measure = partial(
    Measure,
    family="mos",
    unit="MOS",
    range=(1, 5),
    usual_range=(1, 5),
    higher_is_better=True,
    worst=None,
    working_rate=WIDEBAND_RATE,
    mos_scale=True,
    needs_reference=False,
    default=False,
)
_from_speechmos = partial(
    _measure,
    ignores_polarity=True,
    requirement=Requirement.extra("dnsmos", "speechmos", "onnx", "onnxruntime"),
)
_dnsmos_p835 = partial(_from_speechmos, source="Reddy, Gopal and Cutler, ICASSP 2022")

MEASURES = (
    _measure(
        name="distill_mos",
        gate_rank=5,
        title="Distill-MOS",
        compute=_distill_mos,
        ignores_gain=True,
        headline=True,
        requirement=Requirement.extra("distill-mos", "distillmos", "torch"),
        source="Stahl and Gamper, ICASSP 2025",
        weakness="It cannot tell whether the words or the voice are still the same.",
    ),
    _dnsmos_p835(
        name="dnsmos_ovrl",
        gate_rank=7,
        title="DNSMOS P.835, overall",
        compute=partial(_p835, column=2),
        headline=True,
        weakness="Made for noise suppressors. It does not rank codecs, and the level moves it.",
    ),
    _dnsmos_p835(
        name="dnsmos_sig",
        title="DNSMOS P.835, speech",
        compute=partial(_p835, column=0),
        weakness="Clean speech seldom passes 3.7, and the level moves it.",
    ),
    _dnsmos_p835(
        name="dnsmos_bak",
        title="DNSMOS P.835, background",
        compute=partial(_p835, column=1),
        weakness="Removing speech along with the noise costs nothing.",
    ),
    _from_speechmos(
        name="dnsmos_p808",
        gate_rank=6,
        title="DNSMOS P.808",
        compute=_p808,
        ignores_gain=True,
        source="Reddy, Gopal and Cutler, ICASSP 2021",
        weakness="Made for noise suppressors. It does not rank neural codecs as listeners do.",
    ),
    _from_speechmos(
        name="plcmos",
        gate_rank=8,
        title="PLCMOS",
        compute=_plcmos,
        source="Diener, Purin, Sootla, Saabas, Aichner and Cutler, 2023",
        weakness="Made for packet loss in clips of about 10 s. It forgives steady noise.",
    ),
)
