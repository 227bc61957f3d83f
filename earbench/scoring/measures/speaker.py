"""How far the degraded file has moved from the voice of the reference."""

from collections.abc import Mapping

import numpy as np

from earbench.asr.speakers import sphericity, voice_of
from earbench.audio.framing import frames, hann
from earbench.audio.spectra import band_powers
from earbench.scoring.measure import WIDEBAND_RATE, Measure, MeasureError, Outcome
from earbench.scoring.pair import Pair
from earbench.scoring.records import Options

# Sentences of different talkers are about 1 apart, and speech and white noise about 3.
_CAP = 10.0

_FRAME_S = 0.016
# Clear of what a resampler leaves above 4 kHz.
_HIGH_BAND_HZ = 4500
_LEAST_HIGH_SHARE = 1e-5
_UNHEARD = (
    "The reference is narrowband, so the degraded file's band above 4 kHz is not heard. "
    "Judge an extension against the wideband original."
)


def speaker_distance(pair: Pair) -> Outcome:
    options = pair.options
    reference, degraded = pair.of_both(
        voice_of, pair.speech_rate, options.speaker_cepstra, options.speaker_order
    )
    if not reference.is_measurable:
        raise MeasureError(
            "The reference has too little speech to model a voice.", code="too_short"
        )
    distance = sphericity(reference, degraded) if degraded.is_measurable else _CAP
    return Outcome(distance, warnings=(_UNHEARD,) if _extends_the_band(pair) else ())


def _extends_the_band(pair: Pair) -> bool:
    samples, rate = pair.degraded.samples, pair.degraded.rate
    if pair.speech_rate == WIDEBAND_RATE or rate < WIDEBAND_RATE:
        return False
    n_fft = 2 * round(rate * _FRAME_S / 2)
    bands = np.stack([np.ones(n_fft // 2 + 1), np.fft.rfftfreq(n_fft, 1 / rate) > _HIGH_BAND_HZ])
    rows = frames(samples, n_fft, n_fft)
    whole, high = band_powers(rows, hann(n_fft), n_fft, bands).sum(axis=0)
    return bool(high > _LEAST_HIGH_SHARE * whole)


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
