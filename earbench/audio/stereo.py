"""The stereo image: how two channels stand to each other in level and in phase."""

import math
from dataclasses import dataclass

from earbench.audio.framing import SUM_LENGTH, chunks, energy
from earbench.audio.recording import Recording

WIDEST_DB = 60.0
"""A silent channel counts as this far under the other."""

_IDLE_DB = 45


@dataclass(frozen=True)
class Image:
    level_db: float
    """The second channel's power over the first's."""

    correlation: float
    """As a phase meter shows it: 1 for mono, 0 for unrelated channels, -1 for opposite ones."""


def idle_channels(recording: Recording) -> list[bool]:
    """Which channels are silent, or hold only the hiss of an input that was not used."""
    channels = recording.channels
    if len(channels) == 1:
        return [recording.silent]
    powers = [0 if each.silent else each.rms**2 - each.offset**2 for each in channels]
    return [power <= max(powers) * 10 ** (-_IDLE_DB / 10) for power in powers]


def image_of(left: Recording, right: Recording, kept: range | None = None) -> Image:
    """Of two channels of one recording, during the `kept` frames if there are any."""
    if left is right:
        return Image(0.0, 1.0)
    first, second = ((each.excerpt(kept) if kept else each).samples for each in (left, right))
    count = len(first)
    means = [float(channel.mean()) for channel in (first, second)]
    powers = [
        energy(each) / count - mean**2 for each, mean in zip((first, second), means, strict=True)
    ]
    floor = max(*powers, 1e-20) * 10 ** (-WIDEST_DB / 10)
    one, other = (max(power, floor) for power in powers)
    shared = sum(float(first[some] @ second[some]) for some in chunks(count, SUM_LENGTH)) / count
    correlation = (shared - means[0] * means[1]) / math.sqrt(one * other)
    return Image(10 * math.log10(other / one), min(max(correlation, -1.0), 1.0))
