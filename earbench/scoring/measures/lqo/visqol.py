"""ViSQOL 3, through `visqol-python`. Its audio mode and two speech mappings are three measures.

Speech mode hears up to 8 kHz at any rate. Like Google's program, it is run at the reference's own.
Audio mode is made for 48 kHz, so both signals are brought to that.
"""

import logging
from functools import cache, partial
from typing import Any

from earbench.audio.arrays import Samples
from earbench.scoring.measure import WIDEBAND_RATE, Measure, MeasureError, Outcome, Requirement
from earbench.scoring.measures.lqo.pieces import whole_or_in_pieces
from earbench.scoring.pair import Pair

# It needs about 4 MB for each second at 16 kHz and more above.
_LONGEST_S = 120
_AUDIO_RATE = 48_000


@cache
def _model(mode: str, lattice: bool) -> Any:
    from visqol import VisqolApi

    # It advises resampling for every pair above 16 kHz, and earbench has its own warnings.
    logging.getLogger("visqol").setLevel(logging.ERROR)
    model = VisqolApi()
    model.create(mode=mode, use_lattice_model=lattice)
    return model


def _visqol(pair: Pair, *, lattice: bool) -> float:
    if max(pair.reference.seconds, pair.degraded.seconds) > _LONGEST_S:
        raise MeasureError(
            f"ViSQOL is meant for about 10 s of audio, and is not run on more than {_LONGEST_S} s.",
            code="too_long",
        )
    return _mos(_model("speech", lattice), pair.rate, *pair.as_recorded(pair.rate))


def _visqol_audio(pair: Pair) -> float | Outcome:
    model = partial(_mos, _model("audio", lattice=False), _AUDIO_RATE)
    return whole_or_in_pieces(pair, _AUDIO_RATE, model, worst=1, aligns_for_itself=True)


def _mos(model: Any, rate: int, reference: Samples, degraded: Samples) -> float:
    try:
        result = model.measure_from_arrays(reference.astype(float), degraded.astype(float), rate)
        return float(result.moslqo)
    except IndexError as error:
        # This is how it fails on a reference with no whole patch of speech.
        raise MeasureError("ViSQOL needs about 0.6 s of speech.", code="too_short") from error
    except ValueError as error:
        raise MeasureError(f"ViSQOL gave no score: {error}", code="failed") from error


_measure = partial(
    Measure,
    family="mos",
    unit="MOS-LQO",
    widely_trusted=True,
    range=(1, 5),
    usual_range=(1, 5),
    higher_is_better=True,
    worst=None,
    working_rate=WIDEBAND_RATE,
    min_reference_rate=WIDEBAND_RATE,
    ignores_gain=True,
    ignores_polarity=True,
    mos_scale=True,
    default=False,
    source="Chinen, Lim, Skoglund, Gureev, O'Gorman and Hines, QoMEX 2020",
    requirement=Requirement.modules(
        "visqol",
        "visqol",
        "ai_edge_litert",
        how_to_get='ViSQOL is not installed. In the checkout, run `pip install ".[visqol]"`.',
    ),
)

MEASURES = (
    _measure(
        name="visqol",
        headline=True,
        gate_rank=4,
        title="ViSQOL, speech mode",
        compute=partial(_visqol, lattice=True),
        weakness="Slow, and an identical copy scores well short of 5.",
    ),
    _measure(
        name="visqol_poly",
        title="ViSQOL, speech mode, without the lattice mapping",
        compute=partial(_visqol, lattice=False),
        weakness="The older mapping, for comparing with papers that used it.",
    ),
    _measure(
        name="visqol_audio",
        title="ViSQOL, audio mode",
        compute=_visqol_audio,
        working_rate=_AUDIO_RATE,
        weakness="Fitted to music at 48 kHz, so bands that are empty in both files count as "
        "perfect. An identical copy scores 4.73.",
    ),
)
