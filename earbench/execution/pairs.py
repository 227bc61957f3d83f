"""What is to be scored, and what comes of it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from numpy.typing import NDArray

from earbench.audio.decode import AudioInfo, Limits, Recording, probe
from earbench.execution.memory import MemoryNeededError, allowed_bytes, memory_for
from earbench.scoring.catalogue import catalogue
from earbench.scoring.records import (
    ENVIRONMENT_FAILURES,
    Diagnostics,
    Options,
    Score,
    Side,
    pair_digest,
)


class Array(NamedTuple):
    samples: NDArray[Any]
    rate: int


Locate = Callable[[str], Path | Array]
"""Finds audio by its hash."""


@dataclass(frozen=True)
class PairInput:
    """Two recordings by their hashes, and how to score them. The names are for messages."""

    reference: str | None
    degraded: str
    options: Options
    reference_name: str = field(compare=False)
    degraded_name: str = field(compare=False)

    @property
    def hashes(self) -> dict[Side, str]:
        """Of the recordings that it has."""
        if self.reference is None:
            return {"degraded": self.degraded}
        return {"reference": self.reference, "degraded": self.degraded}

    @property
    def names(self) -> str:
        return " and ".join(map(self.name_of, self.hashes))

    def name_of(self, side: Side) -> str:
        return self.reference_name if side == "reference" else self.degraded_name

    @cached_property
    def cache_id(self) -> str:
        key = f"{self.reference} {self.degraded} {pair_digest(self.options)}"
        return hashlib.sha256(key.encode()).hexdigest()[:32]


@dataclass(frozen=True)
class PairReader:
    """All that a child process needs to read a pair."""

    pair: PairInput
    audio: dict[Side, Path | Array]
    limits: Limits

    @classmethod
    def of(cls, pair: PairInput, locate: Locate, limits: Limits) -> Self:
        return cls(pair, {side: locate(sha256) for side, sha256 in pair.hashes.items()}, limits)

    def claim_memory(self) -> None:
        """Call it before reading. Raises `MemoryNeededError` if the pair has to wait for memory."""
        needed = memory_for([self._probe(side) for side in self.audio])
        if needed > allowed_bytes.get():
            raise MemoryNeededError(needed, self.pair.names)

    def _probe(self, side: Side) -> AudioInfo:
        found = self.audio[side]
        if isinstance(found, Array):
            frames = max(found.samples.shape, default=0)
            return AudioInfo(found.rate, frames, found.samples.size // max(frames, 1))
        raw = self.pair.options.raw_format_of(side)
        return probe(found, name=self.pair.name_of(side), raw=raw, limits=self.limits)

    def read_reference(self) -> Recording | None:
        return self.read("reference") if self.pair.reference else None

    def read(self, side: Side) -> Recording:
        from earbench.scoring.api import load_audio  # Only a child needs the engine.

        found = self.audio[side]
        audio, rate = found if isinstance(found, Array) else (found, None)
        name = self.pair.name_of(side)
        return load_audio(audio, side, self.pair.options, rate=rate, name=name, limits=self.limits)


@dataclass(frozen=True)
class PairScores:
    reference_rate: int | None
    diagnostics: Diagnostics
    warnings: list[str]
    scores: dict[str, Score]


@dataclass(frozen=True)
class Known:
    """What was computed of a pair before, and the measures that are wanted now."""

    cached: PairScores
    wanted: list[str]

    @property
    def missing(self) -> list[str]:
        return [name for name in self.wanted if name not in self.cached.scores]


def measures_changed(old: PairInput, new: PairInput) -> tuple[str, ...] | None:
    """The measures whose scores do not carry over. None stands for all, and the diagnostics."""
    if old.cache_id != new.cache_id:
        return None
    # Evidence adds to a score's details, and leaves its value.
    before = old.options.model_copy(update={"evidence": new.options.evidence})
    measures = catalogue().items()
    return tuple(name for name, m in measures if m.digest(before) != m.digest(new.options))


def is_reusable(score: Score) -> bool:
    return score.error is None or score.error.code not in ENVIRONMENT_FAILURES
