"""DNSMOS P.835 and P.808: Microsoft's models, on the windows that Microsoft's script takes.

That script doubles a clip until it has 9.01 s, rates a window of that length every second, and
averages. Convolutions are nearly all of the work of P.835, and each of their rows depends on a few
frames only. So a window takes over the rows of the one before it, apart from those that its own
zero padding reaches. The values are the script's.
"""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import chunks, frames
from earbench.audio.spectra import decibels
from earbench.audio.spectrograms import mel_spectrogram
from earbench.scoring.measures.learned.convolution import Convolutions
from earbench.scoring.measures.learned.graphs import Graph, Subgraph

RATE = 16_000
WINDOW_S = 9.01

_WINDOW = int(WINDOW_S * RATE)
_HOP = 160
_ROWS_AT_ONCE = 184
_AFTER_FOUR = "mos_estimator_logpow/conv2d_3/Relu:0_pooling0"
_AFTER_SIX = "mos_estimator_logpow/conv2d_5/Relu:0"

# From the model's outputs to SIG, BAK and OVRL, highest power first.
_CALIBRATIONS = (
    (-0.08397278, 1.22083953, 0.0052439),
    (-0.13166888, 1.60915514, -0.39604546),
    (-0.06766283, 1.11546468, 0.04602535),
)


def p835(samples: Samples) -> Floats:
    """SIG, BAK and OVRL of each window, a row each."""
    model, raw = _p835_model(), []
    first, middle = _Sliding(model.first, reach=4), _Sliding(model.middle, reach=6)
    last_second = -10
    for second, window in _windows(samples):
        shift = (second - last_second) * RATE // _HOP
        rows = first(frames(window, 2 * _HOP, _HOP), shift)
        raw.append(model.last(middle(rows, shift // 2)))
        last_second = second
    return np.transpose(list(map(np.polyval, _CALIBRATIONS, np.transpose(raw))))


def p808(samples: Samples) -> Floats:
    """The MOS of each window. They share nothing, since each is levelled by its own peak."""
    scores = []
    for _, window in _windows(samples):
        levels = decibels(mel_spectrogram(window[:-_HOP], RATE, 2 * _HOP + 1, _HOP, 120), 1e-10)
        below_peak = np.maximum(levels - levels.max(), -80)
        scores.append(_p808_model()(below_peak[None] / 40 + 1)[0].item())
    return np.array(scores)


def window_starts(length: int) -> list[int]:
    """The seconds at which the script's windows start, in a signal of this many samples.

    It drops a window that rounding leaves one sample short: those at 7 to 23 s and 119 to 122 s.
    """
    seconds = range(int(length // RATE - WINDOW_S) + 1)
    return [
        second
        for second in seconds
        if min(int((second + WINDOW_S) * RATE), length) - second * RATE >= _WINDOW
    ]


def _windows(samples: Samples) -> Iterator[tuple[int, Samples]]:
    while len(samples) < _WINDOW:
        samples = np.tile(samples, 2)
    for second in window_starts(len(samples)):
        yield second, samples[second * RATE :][:_WINDOW]


class _Sliding:
    """A stage that halves the rows of each window, and reuses those of the window before.

    The first and last `reach` rows of its input are affected by where the window ends.
    """

    def __init__(self, stage: Callable[[Floats], Samples], reach: int) -> None:
        self._stage, self._reach = stage, reach
        self._earlier = np.empty(0, np.float32)

    def __call__(self, rows: Floats, shift: int) -> Samples:
        """The output for a window that starts `shift` rows after the last."""
        reach = self._reach
        first_new = len(rows) - shift - reach
        if first_new <= reach:
            parts = [self._part(rows, some) for some in chunks(len(rows), _ROWS_AT_ONCE)]
        else:
            parts = [
                self._part(rows, slice(0, reach)),
                self._earlier[(shift + reach) // 2 : -reach // 2],
                self._part(rows, slice(first_new, len(rows))),
            ]
        self._earlier = np.concatenate(parts)
        return self._earlier

    def _part(self, rows: Floats, wanted: slice) -> Samples:
        first = max(wanted.start - self._reach, 0)
        found = self._stage(rows[first : wanted.stop + self._reach])
        return found[(wanted.start - first) // 2 : (wanted.stop - first) // 2]


class _P835:
    """The model in three stages, each of which takes and gives a row for each step in time."""

    def __init__(self) -> None:
        graph = Graph("dnsmos_models/sig_bak_ovr.onnx")
        real, imaginary, *layers = (
            graph.weights(f"convolution_output{number}") for number in range(8, 2, -1)
        )
        self._transform = np.vstack([*real, *imaginary])[:, :, 0].T
        self._convolutions = Convolutions(layers)
        self._middle = graph.part([_AFTER_FOUR], [_AFTER_SIX])
        self._last = graph.part([_AFTER_SIX], ["Identity:0"])

    def first(self, rows: Floats) -> Samples:
        """A learned transform of each frame, four convolutions and a pooling."""
        real, imaginary = np.hsplit(np.ascontiguousarray(rows) @ self._transform, 2)
        found = self._convolutions(np.log10(np.maximum(real**2 + imaginary**2, 1e-12)))
        by_time = np.maximum(found[::2], found[1::2])
        pooled: Samples = np.maximum(by_time[:, :-1:2], by_time[:, 1::2])
        return pooled.swapaxes(1, 2).copy()

    def middle(self, rows: Floats) -> Samples:
        """Two convolutions with a pooling between them."""
        (found,) = self._middle(rows.swapaxes(0, 1)[None])
        return found.squeeze(0).swapaxes(0, 1)

    def last(self, rows: Floats) -> Samples:
        """It pools pairs of rows, and cannot be shared, since windows are 25 rows apart."""
        (found,) = self._last(rows.swapaxes(0, 1)[None])
        return found.ravel()


_p835_model = cache(_P835)


@cache
def _p808_model() -> Subgraph:
    return Graph("dnsmos_models/model_v8.onnx").part(["input_1"], ["Identity:0"])
