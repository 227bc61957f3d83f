"""The multi-scale mel and STFT distances that neural-codec papers report.

They are those of Kumar, Seetharaman, Luebs, Kumar and Kumar, "High-fidelity audio compression with
improved RVQGAN" (NeurIPS 2023), with the settings of that codec's conf/base.yml. Each is a sum over
window lengths of mean absolute differences. Windows are in samples, at the reference's own rate.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from earbench.audio.arrays import Samples
from earbench.audio.spectrograms import magnitude_blocks, slaney_filterbank
from earbench.scoring.measure import Measure
from earbench.scoring.pair import Pair

_MEL_BANDS_BY_WINDOW = {32: 5, 64: 10, 128: 20, 256: 40, 512: 80, 1024: 160, 2048: 320}
_STFT_WINDOWS = (2048, 512)
_FLOOR = 1e-5


def mel_distance(pair: Pair) -> float:
    distance = 0.0
    for window, bands in _MEL_BANDS_BY_WINDOW.items():
        filters = slaney_filterbank(pair.rate, window, bands)
        distance += _mean(
            _log_difference(ours @ filters, theirs @ filters)
            for ours, theirs in _magnitudes(pair, window)
        )
    return distance


def stft_distance(pair: Pair) -> float:
    """The differences in log10 power and in magnitude count alike."""
    return sum(
        _mean(
            2 * _log_difference(ours, theirs) + np.abs(ours - theirs)
            for ours, theirs in _magnitudes(pair, window)
        )
        for window in _STFT_WINDOWS
    )


def _magnitudes(pair: Pair, window: int) -> Iterator[tuple[Samples, Samples]]:
    ours, theirs = (magnitude_blocks(signal, window, window // 4) for signal in pair.aligned())
    return zip(ours, theirs, strict=True)


def _log_difference(ours: Samples, theirs: Samples) -> Samples:
    ratio = np.maximum(ours, _FLOOR) / np.maximum(theirs, _FLOOR)
    # NumPy's natural logarithm is several times as fast as its common one.
    difference: Samples = np.abs(np.log(ratio)) * np.float32(np.log10(np.e))
    return difference


def _mean(blocks: Iterator[Samples]) -> float:
    total, count = np.sum([(float(block.sum()), block.size) for block in blocks], axis=0)
    return float(total / count)


_distance = partial(
    Measure,
    family="spectral",
    range=(0, 40),
    usual_range=(0, 5),
    higher_is_better=False,
    worst=40,
    ignores_polarity=True,
    depends_on_rate=True,
    default=False,
    source="Kumar, Seetharaman, Luebs, Kumar and Kumar, NeurIPS 2023",
)

MEASURES = (
    _distance(
        name="mel_distance",
        title="Multi-scale mel distance",
        compute=mel_distance,
        weakness="It favours the neural codecs that are trained on it, and depends on the rate.",
    ),
    _distance(
        name="stft_distance",
        title="Multi-scale STFT distance",
        compute=stft_distance,
        weakness="Faint high bands and pauses count most. It depends on the level and sample rate.",
    ),
)
