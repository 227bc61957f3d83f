"""Where the faults are: the moments that stand out from a pair's usual damage.

Each finder gives every frame a size, in units of the least that counts as an event. A run of such
frames is one event, whose size is their root sum of squares.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from earbench.audio.arrays import Floats, Mask
from earbench.audio.damage import clipped_samples
from earbench.audio.framing import excerpt, runs
from earbench.audio.spectra import decibels
from earbench.scoring.events import Event, Kind
from earbench.scoring.measures.quality.edges import Edge
from earbench.scoring.measures.quality.hearing import FRAME_S, HOP_S, frame_at, time_of
from earbench.scoring.measures.quality.indicators import Stall
from earbench.scoring.measures.quality.listening import Listening
from earbench.scoring.measures.quality.rows import narrowed, quantile, widened
from earbench.scoring.measures.quality.scene import Scene
from earbench.scoring.pair import Pair

# A sound is added if it is 2 dB over the reference within 10 ms.
_MARGIN = 1.6
_NEAR_FRAMES = 3
# The least sizes that count, as shares of the usual loudness of the speech.
_LEAST_ADDED = 0.06
_LEAST_OUTSIDE = 0.15
_LEAST_MISSING = 0.4
# Frames of under this size neither start nor prolong an event.
_FAINT = 0.15
_BRIDGED_FRAMES = 5

# Damage in a fifth of the frames, or in most half seconds, is steady and so gives no event.
_USUAL_SHARE = 0.8
_STRETCH_FRAMES = 50
_MOST_USUAL = 0.16
_MOST_RECURRING = 0.05
_USUAL_FACTOR = 8
_RECURRING_FACTOR = 4
_REPLACED_FACTOR = 4
_REPLACED_FRAMES = 9

_TONE_FRAMES = 5
_TONE_PROMINENCE = 4
_LONGEST_CLICK_S = 0.01
_SHORT_FRAMES = 7
# The variance in time that the window alone gives an impulse's power, in seconds squared.
_WINDOW_VARIANCE = 0.00453**2

# Speech starts to be missing at the first of these losses, and is gone at the second.
_MISSING_DB = (15, 35)
_PLAIN_SPEECH = 0.5
_SHORTEST_STALL_S = 0.02

_CLIPPING_GAP_S = 0.15
_LEAST_OVERSHOOT_DB = 2


def events_of(pair: Pair, heard: Listening) -> list[Event]:
    scene, rate, seconds = heard.scene, pair.rate, pair.reference.seconds
    explained = [*_clipping(pair, scene), *_missing(scene, rate, heard.stalls)]
    # The edges cover the first and last frames. Clipping and the ends of a hole add sound too.
    judged = np.ones(len(scene.heard), bool)
    judged[[0, -1]] = False
    for event in explained:
        judged[frame_at(event.start_s - FRAME_S, rate) : frame_at(event.end_s + FRAME_S, rate)] = 0
    return [
        *explained,
        *_added(scene, rate, judged),
        *_steady_tone(scene, seconds),
        *(event for edge in heard.edges for event in _outside(edge, seconds)),
    ]


def _added(scene: Scene, rate: int, judged: Mask) -> Iterator[Event]:
    power, amounts, held = _foreign(scene)
    usual, least = _tolerance(scene, amounts, judged)
    for frames, size in _runs_of(np.maximum(amounts - usual, held) / least * judged):
        start_s, end_s = _extent(power[frames], frames, rate)
        if held[frames].sum() > amounts[frames].sum() / 3:
            yield _event("tone", start_s, end_s, size)
        else:
            brief = end_s - start_s < _LONGEST_CLICK_S
            yield _event("click" if brief else "burst", start_s, end_s, size)


def _foreign(scene: Scene) -> tuple[Floats, Floats, Floats]:
    """For each frame: the power that is added, its loudness, and the loudness of held tones."""
    own = _MARGIN * (widened(scene.filtered, _NEAR_FRAMES) + scene.noise)
    foreign = np.maximum(scene.heard - own, 0)
    own += scene.masker
    loudness = scene.ear.loudness(foreign, own)
    del own
    amounts = scene.share(loudness)
    loudness *= _prominent(foreign, foreign)
    held = scene.share(widened(narrowed(loudness, _TONE_FRAMES), _TONE_FRAMES))
    return foreign.sum(axis=1), amounts, held


def _tolerance(scene: Scene, amounts: Floats, judged: Mask) -> tuple[float, Floats]:
    """How much sound is usually added, and how much more each frame needs to stand out."""
    stretches = np.arange(0, len(amounts), _STRETCH_FRAMES)
    recurring, lasting = (
        np.median(np.maximum.reduceat(each, stretches))
        for each in (amounts, narrowed(amounts, _SHORT_FRAMES))
    )
    # A coarse codec or a concealed loss gives other sound in place of the speech, not on top of it.
    lacking = np.maximum(narrowed(scene.filtered, _NEAR_FRAMES) - _MARGIN * scene.heard, 0)
    replaced = scene.share(scene.ear.loudness(lacking, _MARGIN * scene.heard + scene.masker))
    # A hole is an event of its own, and must not excuse a click elsewhere.
    coarseness = scene.during_speech(replaced * judged)
    usual = min(float(np.max([quantile(amounts, _USUAL_SHARE), lasting, coarseness])), _MOST_USUAL)
    throughout = max(_USUAL_FACTOR * usual, _RECURRING_FACTOR * min(recurring, _MOST_RECURRING))
    nearby = _REPLACED_FACTOR * widened(replaced, _REPLACED_FRAMES)
    return usual, _LEAST_ADDED + throughout + nearby


def _steady_tone(scene: Scene, seconds: float) -> Iterator[Event]:
    """A whistle that never stops is part of the background."""
    steady = scene.background + scene.own_background + scene.ear.threshold
    loudness = scene.ear.loudness(scene.background, 4 * scene.own_background)
    size = float(scene.share(loudness * _prominent(scene.background, steady))) / _LEAST_ADDED
    if size > 1:
        yield _event("tone", 0, seconds, size)


def _missing(scene: Scene, rate: int, stalls: Sequence[Stall]) -> Iterator[Event]:
    loudness, loss_db = scene.spoken, scene.loss_db
    sizes = loudness * np.interp(loss_db, _MISSING_DB, (0, 1)) / _LEAST_MISSING
    for frame, stall_s in stalls:
        if frame < len(sizes):
            interrupted = excerpt(loudness, frame - 2, frame + 3).min()
            unseen_frames = np.clip(stall_s - _SHORTEST_STALL_S, 0, 0.2) / HOP_S
            sizes[frame] = max(sizes[frame], interrupted * np.sqrt(unseen_frames) / _LEAST_MISSING)

    # A hole lasts until speech is heard again, however many pauses it spans.
    gone = (loss_db > _MISSING_DB[0]) | (scene.speech < _PLAIN_SPEECH)
    survived = np.flatnonzero(~gone)
    for frames, size in _runs_of(sizes, joined=gone):
        start_s, end_s = time_of(frames.start - 1, rate), time_of(frames.stop, rate)
        if len(survived) and frames.stop <= survived[0] + _NEAR_FRAMES:
            yield _event("cut_start", start_s, end_s, size)
        elif len(survived) and frames.start >= survived[-1] - _NEAR_FRAMES:
            yield _event("cut_end", start_s, end_s, size)
        else:
            yield _event("dropout", start_s, end_s, size)


def _clipping(pair: Pair, scene: Scene) -> Iterator[Event]:
    """Flat tops in the degraded signal, where the reference at the same level goes on rising."""
    degraded, reference = pair.degraded, pair.reference
    at = clipped_samples(degraded.samples)
    if len(at) == 0:
        return
    ceiling = np.abs(degraded.samples[at]).min() * np.sqrt(scene.calibration[1])
    for stretch in np.split(at, 1 + np.flatnonzero(np.diff(at) > _CLIPPING_GAP_S * degraded.rate)):
        times = stretch[[0, -1]] / degraded.rate
        start_s, end_s = times - pair.delay.at(max(times[0] - pair.delay.main_s, 0))
        first, last = (round(time * reference.rate) for time in (start_s - 0.005, end_s + 0.005))
        peak = np.abs(excerpt(reference.samples, first, last)).max() * np.sqrt(scene.calibration[0])
        size = float(decibels((peak / ceiling) ** 2)) / _LEAST_OVERSHOOT_DB
        if size > 1 and len(stretch) >= 3:
            yield _event("clipping", start_s, end_s, size)


def _outside(edge: Edge, seconds: float) -> Iterator[Event]:
    for frames, size in _runs_of(edge.loudness / _LEAST_OUTSIDE):
        loudness, times_s = edge.loudness[frames], edge.times_s[frames]
        start_s, end_s = times_s[loudness > 0.6 * loudness.max()][[0, -1]]
        at_the_end = start_s > -HOP_S and end_s < seconds + HOP_S
        yield _event("click" if at_the_end else "outside_speech", start_s, end_s, size)


def _prominent(added: Floats, heard: Floats) -> Mask:
    """The bands whose added sound is far over all that is heard two bands to either side."""
    beside = np.zeros_like(heard)
    beside[..., 2:] = heard[..., :-2]
    np.maximum(beside[..., :-2], heard[..., 2:], out=beside[..., :-2])
    prominent: Mask = added > _TONE_PROMINENCE * beside
    return prominent


def _runs_of(sizes: Floats, joined: Mask | None = None) -> Iterator[tuple[slice, float]]:
    """The frames and size of each event. Short gaps are bridged, and any that are `joined`."""
    marked = sizes > _FAINT
    if not marked.any():
        return
    bridged = widened(sizes, _BRIDGED_FRAMES) > _FAINT
    for start, stop in runs(bridged if joined is None else bridged | joined):
        inside = start + np.flatnonzero(marked[start:stop])
        if (size := float(np.linalg.norm(sizes[inside]))) > 1:
            yield slice(inside[0], inside[-1] + 1), size


def _extent(power: Floats, frames: slice, rate: int) -> tuple[float, float]:
    """When a sound starts and ends. A short one is placed by its spread, within a frame."""
    if len(power) > _SHORT_FRAMES:
        return time_of(frames.start + 0.5, rate), time_of(frames.stop - 1.5, rate)
    times = time_of(np.arange(frames.start, frames.stop, dtype=float), rate)
    centre = float(np.average(times, weights=power))
    variance = np.average((times - centre) ** 2, weights=power) - _WINDOW_VARIANCE
    half = max(float(np.sqrt(3 * max(variance, 0))), 0.001)
    return centre - half, centre + half


def _event(kind: Kind, start_s: float, end_s: float, size: float) -> Event:
    start_s, end_s, severity = (
        round(float(value), 3) for value in (start_s, end_s, (size - 1) / (size + 1))
    )
    return Event(kind=kind, start_s=start_s, end_s=end_s, severity=severity)
