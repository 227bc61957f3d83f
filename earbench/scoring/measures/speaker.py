"""How far the degraded file has moved from the voice of the reference."""

from collections.abc import Mapping

from earbench.asr.speakers import sphericity, voice_of
from earbench.scoring.measure import WIDEBAND_RATE, Measure, MeasureError
from earbench.scoring.pair import Pair
from earbench.scoring.records import Options

# Sentences of different talkers are about 1 apart, and speech and white noise about 3.
_CAP = 10.0


def speaker_distance(pair: Pair) -> float:
    options = pair.options
    reference, degraded = pair.of_both(
        voice_of, pair.speech_rate, options.speaker_cepstra, options.speaker_order
    )
    if not reference.is_measurable:
        raise MeasureError(
            "The reference has too little speech to model a voice.", code="too_short"
        )
    return sphericity(reference, degraded) if degraded.is_measurable else _CAP


def _cepstra(options: Options) -> Mapping[str, object]:
    chosen = options.model_dump(include={"speaker_cepstra", "speaker_order"}, exclude_defaults=True)
    return {name.removeprefix("speaker_"): value for name, value in chosen.items()}


MEASURES = (
    Measure(
        name="speaker_distance",
        title="Sphericity distance between the voices",
        family="recognition",
        compute=speaker_distance,
        range=(0, _CAP),
        usual_range=(0, 1),
        higher_is_better=False,
        worst=_CAP,
        working_rate=WIDEBAND_RATE,
        ignores_gain=True,
        ignores_polarity=True,
        variant=_cepstra,
        source="The arithmetic-harmonic sphericity of covariance models",
        weakness="It ignores the order of frames and any fixed equaliser.",
    ),
)
