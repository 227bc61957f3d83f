"""PLCMOS v2: Microsoft's model of how listeners rate speech after packet loss.

It predicts the vote of a rater whom a random vector describes, and Microsoft's script averages 15
of them. Here they are always the same 15, and the audio's part of the model runs once for all.
"""

from functools import cache

import numpy as np

from earbench.audio.arrays import Samples
from earbench.audio.framing import excerpt, frames
from earbench.scoring.measures.learned.graphs import Graph, Subgraph

SEED = 162
"""Of the first 300 seeds, the one whose 15 raters come nearest to the mean of all: within 0.005."""

_RATERS = np.random.RandomState(SEED).normal(size=(15, 64))
_LENGTH, _HOP = 512, 256
_SUMMARIES = ["onnx::Concat_335", "onnx::Concat_337"]


def plcmos(samples: Samples) -> float:
    listen, vote = _model()
    summaries = listen(_log_spectrum(samples)[None, None])
    (votes,) = vote(*(each.repeat(len(_RATERS), axis=0) for each in summaries), _RATERS)
    return float(votes.mean())


def _log_spectrum(samples: Samples) -> Samples:
    padded = excerpt(samples, -_HOP, len(samples) + _HOP + -len(samples) % _HOP)
    # In double precision, since the model takes the faintest bins as they are.
    windowed = frames(padded, _LENGTH, _HOP) * np.hamming(_LENGTH + 1)[:-1]
    power = np.abs(np.fft.rfft(windowed)) ** 2
    # Digital silence is put 120 dB below the faintest sound.
    power[power == 0] = 1e-12 * power[power > 0].min()
    spectrum: Samples = (np.log(power) / 20).astype(np.float32)
    return spectrum


@cache
def _model() -> tuple[Subgraph, Subgraph]:
    graph = Graph("plcmos_models/plcmos_v2.onnx")
    return (
        graph.part(["degraded_audio"], _SUMMARIES),
        graph.part([*_SUMMARIES, "rater_embed"], ["plcmos"]),
    )
