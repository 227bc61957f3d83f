"""A pair taken apart into what measures judge: one channel and one play at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from earbench.audio.stereo import idle_channels
from earbench.errors import InputError
from earbench.scoring.pair import LONG_S, Pair
from earbench.scoring.plays import (
    MOST_PLAYS,
    Play,
    Plays,
    find_plays,
    too_many_plays,
    with_lost_plays,
)


@dataclass(frozen=True)
class Channel:
    index: int

    pair: Pair
    """The whole of this channel of both recordings."""

    plays: Plays


@dataclass(frozen=True)
class Part:
    channel: int
    number: int
    """Which play of its channel it is, from 0."""

    play: Play

    @property
    def pair(self) -> Pair:
        return self.play.pair


class Parts:
    """The channels in which the reference has sound, and the plays in each."""

    def __init__(self, pair: Pair) -> None:
        self.pair = pair
        ours, theirs = pair.reference.channels, pair.degraded.channels
        self.count = max(len(ours), len(theirs))
        """How many channels the pair has, scored or not."""

        if min(len(ours), len(theirs)) not in (1, self.count):
            raise InputError(
                f"{pair.reference.name} has {len(ours)} channels and {pair.degraded.name} has "
                f"{len(theirs)}, so they cannot be paired. Set `channel` to a number or to mix.",
                code="channels_differ",
            )
        self._is_large = self.count * pair.degraded.seconds > LONG_S
        self.channels: list[Channel] = []
        is_idle, plays = idle_channels(pair.reference), 0
        for index in range(self.count):
            reference, degraded = ours[index % len(ours)], theirs[index % len(theirs)]
            # A silent recording with no reference keeps a channel, for its scores to be of.
            if not is_idle[index % len(ours)] or (index == 0 and pair.reference.silent):
                given = reference if pair.has_reference else None
                mono = pair if self.count == 1 else Pair(given, degraded, pair.options)
                channel = Channel(index, mono, find_plays(mono))
                self.channels.append(channel)
                if (plays := plays + len(channel.plays.whole)) > MOST_PLAYS:
                    raise too_many_plays(pair)
                if self._is_large and (self.count > 1 or channel.plays.whole[0].pair is not mono):
                    self._release(mono)
        fullest = max((channel.plays for channel in self.channels), key=lambda of: len(of.whole))
        self.channels = [
            replace(channel, plays=with_lost_plays(channel.pair, channel.plays, fullest))
            for channel in self.channels
        ]
        self.all = [
            Part(channel.index, number, play)
            for channel in self.channels
            for number, play in enumerate(channel.plays.whole)
        ]
        if len(self.all) > MOST_PLAYS:
            raise too_many_plays(pair)

    def in_turn(self) -> Iterator[Part]:
        """Each part, holding the analyses of only one at a time if they would be large."""
        for part in self.all:
            yield part
            if self._is_large:
                self._release(part.pair)

    def _release(self, pair: Pair) -> None:
        pair.forget()
        reference = self.pair.reference
        if not reference.is_mono and len(reference.channels) * reference.seconds > LONG_S:
            pair.reference.analyses.clear()
