"""PESQ (ITU-T P.862), through the `pesq` distribution, and the composites that build on it.

The library aligns for itself, so it gets the judged stretch resampled and otherwise untouched. A
pair too long for it is scored in pieces, whose raw scores are averaged by their share of speech.
"""

import importlib
import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from earbench.audio.arrays import Samples
from earbench.audio.framing import excerpt
from earbench.audio.recording import is_silent
from earbench.scoring.measure import (
    NARROWBAND_RATE,
    WIDEBAND_RATE,
    Measure,
    MeasureError,
    Outcome,
    Requirement,
)
from earbench.scoring.measures.loizou import distances
from earbench.scoring.measures.lqo.utterances import LIBRARY_LOCK, NEVER_SAFE_S, fits, pieces
from earbench.scoring.pair import Pair

_PESQ = Requirement.modules(
    "pesq",
    "pesq",
    how_to_get='PESQ is not installed. In the checkout, run `pip install ".[pesq]"`, which needs '
    "a C compiler. The ITU's notice asks for a licence for most uses.",
)
_PESQ_C2 = Requirement.modules(
    "pesqc2",
    "pesqc2",
    how_to_get="PESQ with Corrigendum 2 is not installed. In the checkout, run "
    '`pip install ".[pesq-c2]"`, then '
    "`pip install --no-deps --no-build-isolation --no-cache-dir pesqc2==0.0.4`, which needs "
    "a C compiler. The ITU's notice asks for a licence for most uses.",
)

_RAW_RANGE = (-0.5, 4.5)
_SHORTEST_S = 0.25


@dataclass(frozen=True)
class _Mode:
    """A mode of the library, and the logistic curve by which it maps raw scores to MOS-LQO."""

    name: str
    slope: float
    offset: float

    def mapped(self, raw: float) -> float:
        return 0.999 + 4 / (1 + math.exp(self.offset - self.slope * raw))

    def raw(self, mapped: float) -> float:
        return (self.offset - math.log(4 / (mapped - 0.999) - 1)) / self.slope


_NARROWBAND = _Mode("nb", 1.4945, 4.6607)  # P.862.1
_WIDEBAND = _Mode("wb", 1.3669, 3.8224)  # P.862.2


def _mos_lqo(mode: _Mode, library: str, pair: Pair) -> Outcome:
    return pair.once(_whole_or_in_pieces, mode, library)


def _raw(pair: Pair) -> Outcome:
    outcome = _mos_lqo(_NARROWBAND, "pesq", pair)
    return replace(outcome, value=_NARROWBAND.raw(outcome.value))


def _whole_or_in_pieces(pair: Pair, mode: _Mode, library: str) -> Outcome:
    rate = pair.speech_rate
    if min(pair.reference.seconds, pair.degraded.seconds) < _SHORTEST_S:
        raise MeasureError(f"PESQ needs {_SHORTEST_S} s of audio in each file.", code="too_short")
    if pair.degraded.seconds > NEVER_SAFE_S or not pair.of_reference(
        fits, rate, library, mode.name
    ):
        return _in_pieces(pair, mode, library)
    value = _call(library, mode, rate, *pair.as_recorded(rate))
    if value is None:
        raise _no_speech()
    return Outcome(value)


def _in_pieces(pair: Pair, mode: _Mode, library: str) -> Outcome:
    rate = pair.speech_rate
    reference, degraded = pair.unshifted(rate)
    # Both files must be cut at the same pause, even if alignment is off for the other measures.
    delay = pair.found_delay if pair.delay.method == "off" else pair.delay
    scores, shares = [], []
    for piece, share in pair.of_reference(pieces, rate):
        if share == 0:
            continue
        start, stop = (
            end + round(delay.at(end / rate) * rate) for end in (piece.start, piece.stop)
        )
        theirs = excerpt(degraded, start, max(stop, start + rate))
        if is_silent(theirs):
            value: float | None = mode.mapped(_RAW_RANGE[0])
        else:
            value = _call(library, mode, rate, reference[piece], theirs)
        if value is not None:
            scores.append(mode.raw(value))
            shares.append(share)
    if not scores:
        raise _no_speech()
    return Outcome(
        mode.mapped(float(np.average(scores, weights=shares))),
        {"pieces": len(scores), "lowest_piece": mode.mapped(min(scores))},
        (f"It is too long for PESQ, so it was scored in {len(scores)} pieces cut at pauses.",),
    )


def _call(library: str, mode: _Mode, rate: int, ours: Samples, theirs: Samples) -> float | None:
    """The library's MOS-LQO, or None if it finds no utterance."""
    module = importlib.import_module(library)
    errors = module.PesqError
    with LIBRARY_LOCK:
        value = float(module.pesq(rate, ours, theirs, mode.name, on_error=errors.RETURN_VALUES))
    if value == errors.NO_UTTERANCES_DETECTED:
        return None
    if value in (errors.OUT_OF_MEMORY_REF, errors.OUT_OF_MEMORY_DEG, errors.OUT_OF_MEMORY_TMP):
        raise MemoryError
    if not value > 0:
        raise MeasureError(
            f"PESQ gave no score for this pair (it returned {value}).", code="failed"
        )
    return value


def _no_speech() -> MeasureError:
    return MeasureError("PESQ found no utterance that the two files share.", code="no_speech")


def _composite(
    pair: Pair, *, constant: float, pesq: float, wss: float, llr: float = 0, seg_snr: float = 0
) -> Outcome:
    """A regression of Hu and Loizou's, with the coefficients and the uncapped LLR of their code."""
    base = _mos_lqo(_WIDEBAND, "pesq", pair) if _is_wideband(pair.rate) else _raw(pair)
    terms = np.dot([wss, llr, seg_snr], pair.once(_composite_terms))
    return Outcome(constant + pesq * base.value + terms, warnings=base.warnings)


def _composite_terms(pair: Pair) -> tuple[float, float, float]:
    return distances.wss(pair), distances.llr(pair, capped=False), distances.seg_snr(pair)


def _is_wideband(rate: int) -> bool:
    return rate >= WIDEBAND_RATE


_pesq = partial(
    Measure,
    family="mos",
    unit="MOS-LQO",
    range=(1, 4.65),
    usual_range=(1, 4.65),
    higher_is_better=True,
    worst=None,
    working_rate=WIDEBAND_RATE,
    ignores_gain=True,
    ignores_polarity=True,
    mos_scale=True,
    widely_trusted=True,
    requirement=_PESQ,
)
_narrowband_pesq = partial(
    _pesq,
    working_rate=NARROWBAND_RATE,
    default=lambda rate: not _is_wideband(rate),
    weakness="Hears only the telephone band. Withdrawn by the ITU in favour of P.863.",
)
_composite_measure = partial(
    Measure,
    family="mos",
    unit="MOS",
    range=(1, 5),
    usual_range=(1, 5),
    higher_is_better=True,
    worst=1,
    working_rate=WIDEBAND_RATE,
    mos_scale=True,
    requirement=_PESQ,
    source="Hu and Loizou, 2008",
    weakness="Fitted to narrowband noise suppressors; a lost band gives it its worst value.",
)

MEASURES = (
    _narrowband_pesq(
        name="pesq_raw",
        title="PESQ, raw score",
        compute=_raw,
        unit="",
        range=_RAW_RANGE,
        usual_range=_RAW_RANGE,
        mos_scale=False,
        source="ITU-T P.862",
    ),
    _narrowband_pesq(
        name="pesq_nb",
        headline=True,
        gate_rank=2,
        title="PESQ, narrowband",
        compute=partial(_mos_lqo, _NARROWBAND, "pesq"),
        range=(1, 4.55),
        usual_range=(1, 4.55),
        source="ITU-T P.862.1",
    ),
    _pesq(
        name="pesq_wb",
        headline=True,
        gate_rank=1,
        title="PESQ, wideband",
        compute=partial(_mos_lqo, _WIDEBAND, "pesq"),
        min_reference_rate=WIDEBAND_RATE,
        source="ITU-T P.862.2",
        weakness="Does not rank neural codecs as listeners do, and is deaf above 8 kHz.",
    ),
    _pesq(
        name="pesq_wb_c2",
        gate_rank=3,
        title="PESQ, wideband, with Corrigendum 2",
        compute=partial(_mos_lqo, _WIDEBAND, "pesqc2"),
        min_reference_rate=WIDEBAND_RATE,
        requirement=_PESQ_C2,
        default=False,
        source="ITU-T P.862 Corrigendum 2",
        weakness="Scores higher than `pesq_wb`, which is what most papers report.",
    ),
    _composite_measure(
        name="csig",
        title="Composite rating of signal distortion",
        compute=partial(_composite, constant=3.093, pesq=0.603, wss=-0.009, llr=-1.029),
        ignores_gain=True,
        ignores_polarity=True,
    ),
    _composite_measure(
        name="cbak",
        title="Composite rating of background noise",
        compute=partial(_composite, constant=1.634, pesq=0.478, wss=-0.007, seg_snr=0.063),
        weakness="Fitted to narrowband noise suppressors; it needs the waveform to survive.",
    ),
    _composite_measure(
        name="covl",
        title="Composite rating of overall quality",
        compute=partial(_composite, constant=1.594, pesq=0.805, wss=-0.007, llr=-0.512),
        ignores_gain=True,
        ignores_polarity=True,
    ),
)
