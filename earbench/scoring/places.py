"""Saying which channels and plays a warning or a failure is about."""

from collections.abc import Iterable, Sequence

from earbench.scoring.parts import Part, Parts

_MOST_NAMED = 4
_MOST_WARNINGS = 12


def with_places(parts: Parts, warnings: Sequence[Iterable[str]]) -> list[str]:
    """The warnings of each of `parts.all` as one short list, each saying where it holds."""
    where: dict[str, list[Part]] = {}
    for part, own in zip(parts.all, warnings, strict=True):
        for warning in own:
            where.setdefault(warning, []).append(part)
    joined = [placed(parts, some, warning) for warning, some in where.items()]
    if len(joined) <= _MOST_WARNINGS:
        return joined
    return [*joined[:_MOST_WARNINGS], f"There are {len(joined) - _MOST_WARNINGS} more like these."]


def placed(parts: Parts, some: Sequence[Part], message: str) -> str:
    """A message that starts with the channels and plays it is about, unless that is all of them."""
    if len(some) == len(parts.all) and len(parts.channels) == parts.count:
        return message
    names = []
    for channel in parts.channels:
        plays = [part.play for part in some if part.channel == channel.index]
        name = f"channel {channel.index}" if parts.count > 1 else ""
        if len(plays) == len(channel.plays.whole):
            names.append(name)
        else:
            of_channel = f" of {name}" if name else ""
            names += [f"the play at {play.origin_s:.1f} s{of_channel}" for play in plays]
    return f"In {listed(names)}: {message}"


def listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    shown = [*names[:_MOST_NAMED], f"{more} more"] if more > 0 else names
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if shown[1:] else shown[0]
