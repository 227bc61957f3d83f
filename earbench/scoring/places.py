"""Saying which channels and plays a warning or a failure is about."""

import re
from collections.abc import Iterable, Sequence

from earbench.scoring.parts import Part, Parts

_MOST_NAMED = 4
_MOST_ALIKE = 2
_FIGURE = re.compile(r"[-+]?[0-9.]+")


def with_places(parts: Parts, warnings: Sequence[Iterable[str]]) -> list[str]:
    """The warnings of each of `parts.all` as one short list, each saying where it holds."""
    by_kind: dict[str, dict[str, list[Part]]] = {}
    for part, own in zip(parts.all, warnings, strict=True):
        for warning in own:
            by_kind.setdefault(_FIGURE.sub("", warning), {}).setdefault(warning, []).append(part)
    joined = []
    for alike in by_kind.values():
        each = [placed(parts, some, warning) for warning, some in alike.items()]
        if len(each) > _MOST_ALIKE:
            others = [part for some in list(alike.values())[1:] for part in some]
            each = [f"{each[0]} Likewise in {_places(parts, others)}."]
        joined += each
    return joined


def placed(parts: Parts, some: Sequence[Part], message: str) -> str:
    """A message that starts with the channels and plays it is about, unless that is all of them."""
    if len(some) == len(parts.all) and len(parts.channels) == parts.count:
        return message
    return f"In {_places(parts, some)}: {message}"


def _places(parts: Parts, some: Sequence[Part]) -> str:
    names = []
    for channel in parts.channels:
        plays = [part.play for part in some if part.channel == channel.index]
        name = f"channel {channel.index}" if parts.count > 1 else ""
        if len(plays) == len(channel.plays.whole):
            names.append(name)
        else:
            of_channel = f" of {name}" if name else ""
            names += [f"the play at {play.origin_s:.1f} s{of_channel}" for play in plays]
    return listed(names)


def listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    shown = [*names[:_MOST_NAMED], f"{more} more"] if more > 0 else names
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if shown[1:] else shown[0]
