"""Finding the reference within a longer recording, as often as it occurs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from earbench.audio.alignment import REACH_S, Delay
from earbench.audio.alignment.repeats import lies_within, likely_delays, speech_extent
from earbench.audio.outside import TAIL_S, sounds_outside
from earbench.audio.recording import MIN_SECONDS
from earbench.errors import LimitError
from earbench.scoring.pair import MARGIN_S, Pair

MOST_PLAYS = 2000
"""In all channels together. Each is listed in every score."""

# Another play is sought only if the recording has room for this share of its speech.
_ROOM_SHARE = 0.3
# A play of which the recording holds less was cut off by the recorder, and is not scored.
_WHOLE_SHARE = 0.97
# One play with a long stall is also found as two, each of which matches only a part.
_ONE_PLAY_ADVANTAGE = 1.4
# Another phrase of the same talker can match better than chance. So a play without the waveform
# must match nearly as well as the best or, if none has the waveform, plainly.
_NEAR_THE_BEST = 0.8
_PLAIN_CONFIDENCE = 0.5
_SLACK_S = 0.02


@dataclass(frozen=True)
class Play:
    pair: Pair
    """The reference, and the stretch of the recording that is judged."""

    origin_s: float = 0.0
    """Where that stretch starts in the recording."""

    @property
    def extent_s(self) -> tuple[float, float]:
        """Where the reference starts and ends in the recording."""
        start, stop = self.pair.extent_s
        return self.origin_s + start, self.origin_s + stop

    @property
    def search(self) -> Delay:
        """What the search found, on the clock of the whole recording."""
        return self.pair.search.later_by(self.origin_s)


@dataclass(frozen=True)
class Plays:
    whole: list[Play]

    cut_off: Sequence[Delay] = ()
    """Further plays that the start or the end of the recording cuts off."""


def find_plays(pair: Pair) -> Plays:
    """At least one play. That of an ordinary pair is the pair itself, untouched."""
    reference, degraded = pair.reference, pair.degraded
    as_it_is = Plays([Play(pair)])
    if degraded.silent or not (pair.aligns or pair.declared_delay_ms is not None):
        return as_it_is
    if degraded.seconds <= reference.seconds + MARGIN_S and lies_within(
        reference.samples, reference.rate, degraded.samples, degraded.rate, MARGIN_S
    ):
        # This spares the search for measures that align for themselves.
        return as_it_is

    delay = pair.search if pair.declared_delay_ms is None else pair.delay
    is_found = delay.method != "not_found"
    start, stop = delay.extent_s(reference.seconds)
    sounds = sounds_outside(degraded, [(start, stop)]) if is_found else []
    # Another play would show as sound outside or as a jump, unless it is short enough to be a tail.
    is_alone = is_found and not sounds and len(delay.spans) == 1 and stop - start > 2 * TAIL_S
    if pair.declared_delay_ms is None and not is_alone and (repeats := _repeats(pair)):
        return repeats

    if not is_found or min(stop, degraded.seconds) - max(start, 0) < MIN_SECONDS:
        return as_it_is
    holds_more_than_a_delay = max(start, degraded.seconds - stop) > REACH_S or any(
        sound.start_s < start - MARGIN_S or sound.end_s > stop + MARGIN_S for sound in sounds
    )
    return _cut_out(pair, [delay]) if holds_more_than_a_delay else as_it_is


def with_lost_plays(pair: Pair, plays: Plays, fullest: Plays) -> Plays:
    """A channel's plays, and those that it lacks of a channel with which it keeps in step."""
    if len(plays.whole) == len(fullest.whole) or plays.whole[0].search.method == "not_found":
        return plays
    own = [play.search for play in plays.whole]
    ours = np.array([delay.main_s for delay in (*own, *plays.cut_off)])
    theirs = np.array([play.search.main_s for play in fullest.whole])
    together = np.abs(ours[:, None] - theirs) < min(MARGIN_S, pair.reference.seconds / 2)
    if not together[: len(own)].any(axis=1).all():
        return plays
    lag_s = ours[0] - theirs[together[0]][0]
    lost_s = theirs[~together.any(axis=0)] + lag_s
    lost = [Delay.constant(delay_s, "not_found") for delay_s in lost_s.tolist()]
    return _cut_out(pair, [*own, *lost], plays.cut_off)


def too_many_plays(pair: Pair) -> LimitError:
    return LimitError(
        f"The reference occurs more than {MOST_PLAYS:,} times in {pair.degraded.name}, counting "
        "each channel. Score a shorter part of it."
    )


def _repeats(pair: Pair) -> Plays | None:
    """Every play, or None if one search of the whole recording finds all that there is."""
    seconds = pair.degraded.seconds
    first, last = speech_extent(pair.reference_sketch)
    if seconds - pair.reference.seconds < _ROOM_SHARE * (last - first):
        return None
    likely = likely_delays(pair.reference_sketch, pair.recorded_sketch)
    found_once = pair.search.method != "not_found"
    if found_once and len(likely) < 2:
        return None

    found = list(islice(_borne_out(pair, likely, first, last), MOST_PLAYS + 1))
    if len(found) > MOST_PLAYS:
        raise too_many_plays(pair)
    best = max((delay.confidence for delay in found), default=0)
    if found_once and pair.search.confidence > _ONE_PLAY_ADVANTAGE * best:
        return None
    least = _NEAR_THE_BEST * best
    if all(delay.method != "waveform" for delay in found):
        least = min(least, _PLAIN_CONFIDENCE)
    whole, cut_off = [], []
    for delay in found:
        held = min(last + delay.at(last), seconds) - max(first + delay.at(first), 0)
        beyond = max(-first - delay.at(first), 0) + max(last + delay.at(last) - seconds, 0)
        if held < _WHOLE_SHARE * (held + beyond):
            cut_off.append(delay)
        elif delay.method == "waveform" or delay.confidence >= least:
            whole.append(delay)
    if not whole or (found_once and len(whole) + len(cut_off) == 1):
        return None
    return _cut_out(pair, whole, cut_off)


def _borne_out(pair: Pair, likely: list[float], first: float, last: float) -> Iterator[Delay]:
    """What a search finds around each likely delay. The reference speaks from `first` to `last`."""
    degraded = pair.degraded
    for index, delay_s in enumerate(likely):
        # The window stops short of the neighbours' speech, or the search could hop between plays.
        start, stop = delay_s - REACH_S, delay_s + pair.reference.seconds + REACH_S
        if index > 0:
            start = max(start, min(likely[index - 1] + last, delay_s + first) - _SLACK_S)
        if index + 1 < len(likely):
            stop = min(stop, max(likely[index + 1] + first, delay_s + last) + _SLACK_S)
        window = degraded.frames_between(start, stop)
        if len(window) < MIN_SECONDS * degraded.rate:
            continue
        search = Pair(pair.reference, degraded.excerpt(window)).search
        found = search.later_by(window.start / degraded.rate)
        # A match further off is the edge of a neighbour.
        if found.method != "not_found" and abs(found.main_s - delay_s) < (last - first) / 3:
            yield found


def _cut_out(pair: Pair, whole: Sequence[Delay], cut_off: Sequence[Delay] = ()) -> Plays:
    """Each whole play as long as the reference, with margins that reach no other play."""
    degraded = pair.degraded
    ordered = sorted([*whole, *cut_off], key=lambda delay: delay.main_s)
    extents = [delay.extent_s(pair.reference.seconds) for delay in ordered]
    earliest = [0.0, *(stop for _, stop in extents[:-1])]
    latest = [*(start for start, _ in extents[1:]), degraded.seconds]
    plays = []
    for index, (delay, (start, stop)) in enumerate(zip(ordered, extents, strict=True)):
        if delay in cut_off:
            continue
        before, kept, after = (
            degraded.frames_between(*times)
            for times in (
                (max(start - MARGIN_S, earliest[index]), start),
                (start, stop),
                (stop, min(stop + MARGIN_S, latest[index])),
            )
        )
        plays.append(Play(pair.cut(before, kept, after, delay), kept.start / degraded.rate))
    return Plays(plays, cut_off)
