"""The classical measures of speech enhancement, as Loizou's book and code define them."""

from functools import partial

from earbench.scoring.measure import WIDEBAND_RATE, Measure
from earbench.scoring.measures.loizou import distances

_SOURCE = "Loizou, Speech Enhancement: Theory and Practice"

_distance = partial(
    Measure,
    family="spectral",
    higher_is_better=False,
    working_rate=WIDEBAND_RATE,
    ignores_polarity=True,
)
_ratio = partial(
    Measure,
    family="waveform",
    unit="dB",
    range=distances.SNR_RANGE_DB,
    higher_is_better=True,
    worst=distances.SNR_RANGE_DB[0],
    working_rate=WIDEBAND_RATE,
    source=_SOURCE,
)

MEASURES = (
    _distance(
        name="itakura_saito",
        title="Itakura-Saito distance",
        compute=distances.itakura_saito,
        range=(0, distances.ITAKURA_SAITO_CAP),
        usual_range=(0, 20),
        worst=distances.ITAKURA_SAITO_CAP,
        source=_SOURCE,
        weakness="A drop in level costs far more than a rise, though listeners mind neither much.",
    ),
    _distance(
        name="llr",
        title="Log-likelihood ratio",
        compute=distances.llr,
        range=(0, distances.LLR_CAP),
        usual_range=(0, 2),
        worst=distances.LLR_CAP,
        ignores_gain=True,
        source=_SOURCE,
        weakness="A lost band gives it its worst value. The worst 5% of frames are left out.",
    ),
    _distance(
        name="cepstral_distance",
        title="LP cepstral distance",
        compute=distances.cepstral_distance,
        unit="dB",
        range=(0, distances.CEPSTRAL_CAP_DB),
        usual_range=(0, 10),
        worst=distances.CEPSTRAL_CAP_DB,
        ignores_gain=True,
        source=f"Kitawaki, Nagabuchi and Itoh, 1988; {_SOURCE}",
        weakness="Pauses count as much as speech. The worst 5% of frames are left out.",
    ),
    _distance(
        name="wss",
        title="Weighted spectral slope distance",
        compute=distances.wss,
        range=(0, 300),
        usual_range=(0, 100),
        worst=300,
        ignores_gain=True,
        source=f"Klatt, ICASSP 1982; {_SOURCE}",
        weakness="Its bands end at 3.8 kHz. The worst 5% of frames are left out.",
    ),
    _ratio(
        name="seg_snr",
        title="Segmental signal-to-noise ratio",
        compute=distances.seg_snr,
        usual_range=(-10, 35),
        weakness="For waveform coders only. Noise in pauses pulls it down.",
    ),
    _ratio(
        name="fw_seg_snr",
        title="Frequency-weighted segmental SNR",
        compute=distances.fw_seg_snr,
        usual_range=(0, 35),
        ignores_gain=True,
        ignores_polarity=True,
        weakness="Its bands end at 3.8 kHz, and each frame's level is taken out.",
    ),
)
