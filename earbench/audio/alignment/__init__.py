"""Finding the delay of a degraded signal, constant or changing, and taking it out."""

from earbench.audio.alignment.delay import Delay, Span, compensate
from earbench.audio.alignment.envelope import REACH_S, Sketch, sketch
from earbench.audio.alignment.search import find_delay

__all__ = ["REACH_S", "Delay", "Sketch", "Span", "compensate", "find_delay", "sketch"]
