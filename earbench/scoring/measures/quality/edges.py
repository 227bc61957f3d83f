"""Sound at the very ends of the reference and just beyond them, where no frame reaches."""

from dataclasses import dataclass

import numpy as np

from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import excerpt
from earbench.scoring.measures.quality.hearing import FRAME_S, bands_of, time_of, without_offset
from earbench.scoring.measures.quality.rows import quantile, widened
from earbench.scoring.measures.quality.scene import Scene
from earbench.scoring.pair import Pair

# The frames of the scene take in all but this much of either end of the reference.
_UNSEEN_S = 0.025
# The reference this far in from an end can explain a sound there.
_CONTEXT_S = 0.08
_MARGIN = 4
_NEAR_FRAMES = 9
# What was sounding at an end may die away as slowly as in a hall with an RT60 of 2 s.
_TAIL_FRAMES = 10
_TAIL_DB_PER_FRAME = 0.3
# A sound that the file's end cuts off spreads this share of its power into every band.
_SPLATTER = 3e-4


@dataclass(frozen=True)
class Edge:
    times_s: Floats
    """Of its frames, on the reference's clock."""

    loudness: Floats
    """Of what the reference and the background do not explain, as a share of the speech's."""


def edges_of(pair: Pair, scene: Scene, degraded: Samples) -> list[Edge]:
    """The start and the end. `degraded` is at the reference's rate, and not shifted."""
    rate, spans, reference = pair.rate, pair.delay.spans, pair.reference.samples
    before, after = pair.margins(rate)
    context = min(round(_CONTEXT_S * rate), len(reference))
    start = round(spans[0].delay_s * rate)
    stop = len(reference) + round(spans[-1].delay_s * rate)

    # The start is played backwards, so that both ends lead from the speech outwards.
    offset = degraded.mean()
    head = without_offset(degraded, offset, start, start + context)[::-1]
    tail = without_offset(degraded, offset, stop - context, stop)
    opening, closing = (
        _beyond(scene, rate, inside, np.concatenate([heard, outside - offset]), last)
        for inside, heard, outside, last in (
            (reference[:context][::-1], head, before[::-1], scene.heard[:_TAIL_FRAMES]),
            (reference[-context:], tail, after, scene.heard[-_TAIL_FRAMES:]),
        )
    )
    return [
        Edge(-opening.times_s[::-1], opening.loudness[::-1]),
        Edge(len(reference) / rate + closing.times_s, closing.loudness),
    ]


def _beyond(scene: Scene, rate: int, reference: Samples, degraded: Samples, last: Floats) -> Edge:
    """Both signals start together, and times count from where the reference stops."""
    length = len(degraded) + round(FRAME_S * rate)
    ours, theirs = (
        gain * bands_of(excerpt(samples, 0, length), rate)
        for gain, samples in zip(scene.calibration, (reference, degraded), strict=True)
    )
    times_s = time_of(np.arange(len(ours), dtype=float), rate) - len(reference) / rate

    fading = 10 ** (-_TAIL_DB_PER_FRAME * np.arange(len(ours)) / 10)
    own = widened(ours * np.maximum(scene.response, 1), _NEAR_FRAMES)
    sounding = quantile(last, 0.5)
    own += scene.in_pauses + np.outer(fading, sounding + _SPLATTER * sounding.sum())
    own *= _MARGIN
    foreign = np.maximum(theirs - own, 0)
    loudness = scene.share(scene.ear.loudness(foreign, own + scene.ear.masked_by(own / _MARGIN)))
    unseen = times_s > -_UNSEEN_S
    return Edge(times_s[unseen], loudness[unseen])
