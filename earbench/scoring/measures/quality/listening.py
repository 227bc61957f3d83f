"""All that is heard in a pair, from which both its score and its events follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from earbench.scoring.measures.quality.edges import Edge, edges_of
from earbench.scoring.measures.quality.hearing import (
    aligned_spectrogram,
    ear_for,
    frame_at,
    spectrogram,
)
from earbench.scoring.measures.quality.indicators import Indicators, Stall, indicators_of
from earbench.scoring.measures.quality.naturalness import Network
from earbench.scoring.measures.quality.scene import Scene, take_apart
from earbench.scoring.pair import Pair


@dataclass(frozen=True)
class Listening:
    scene: Scene
    stalls: Sequence[Stall]
    edges: Sequence[Edge]

    def indicators(self, network: Network) -> Indicators:
        outside = np.concatenate([[0.0], *(edge.loudness for edge in self.edges)])
        return indicators_of(self.scene, self.stalls, outside, network)

    def part(self, frames: slice) -> "Listening":
        """Some frames by themselves, with a response and a background of their own."""
        whole, first = self.scene, frames.start
        scene = take_apart(
            whole.ear, whole.reference[frames], whole.degraded[frames], whole.calibration
        )
        stalls = [(at - first, seconds) for at, seconds in self.stalls if first <= at < frames.stop]
        reached = first == 0, frames.stop >= len(whole.heard)
        edges = [edge for edge, within in zip(self.edges, reached, strict=True) if within]
        return Listening(scene, stalls, edges)


def listen(pair: Pair) -> Listening:
    rate, delay = pair.rate, pair.delay
    reference = pair.of_reference(spectrogram, rate)
    _, samples = pair.unshifted(rate)
    degraded = aligned_spectrogram(samples, rate, delay, len(reference.bands))
    scene = take_apart(ear_for(rate), reference, degraded)
    stalls = [
        (frame_at(after.start_s, rate), after.delay_s - before.delay_s)
        for before, after in pairwise(delay.spans)
        if after.delay_s > before.delay_s
    ]
    return Listening(scene, stalls, edges_of(pair, scene, samples))
