"""Scores a pair inside a child, telling the parent which measure is running."""

from collections.abc import Callable
from dataclasses import dataclass

from earbench.audio.decode import Recording
from earbench.execution.pairs import PairReader
from earbench.scoring.catalogue import resolve_measures
from earbench.scoring.engine import evaluate
from earbench.scoring.records import Diagnostics, Score, pair_digest

# A longer reference's analyses would hold too much memory in an idle child.
_LONGEST_KEPT_REFERENCE_S = 120


@dataclass(frozen=True)
class Planned:
    reference_rate: int | None
    seconds: float
    measures: list[str]


@dataclass(frozen=True)
class Started:
    measure: str


@dataclass(frozen=True)
class Finished:
    measure: str
    score: Score


Progress = Planned | Started | Finished


@dataclass(frozen=True)
class _Relay:
    emit: Callable[[Progress], None]

    def started(self, name: str) -> None:
        self.emit(Started(name))

    def finished(self, name: str, score: Score) -> None:
        self.emit(Finished(name, score))


_last_reference: dict[object, Recording] = {}


def score_in_child(
    reader: PairReader, measures: list[str] | None, *, emit: Callable[[Progress], None]
) -> tuple[Diagnostics, list[str]]:
    """Emit each score as it comes, so that a crash loses only the one being computed."""
    reader.claim_memory()
    reference = _read_reference(reader) if reader.pair.reference else None
    degraded, options = reader.read("degraded"), reader.pair.options
    rate = reference.rate if reference else None
    if measures != []:
        measures = resolve_measures(measures, reference_rate=rate, options=options)
    emit(Planned(rate, (reference or degraded).seconds, measures))
    result = evaluate(reference, degraded, measures, options, observer=_Relay(emit))
    return result.diagnostics, result.pair_warnings


def _read_reference(reader: PairReader) -> Recording:
    """The last reference is kept with its analyses, since a batch sends its pairs in a row."""
    pair = reader.pair
    key = pair.reference, pair.reference_name, pair_digest(pair.options)
    reference = _last_reference.pop(key, None) or reader.read("reference")
    _last_reference.clear()
    if reference.seconds <= _LONGEST_KEPT_REFERENCE_S:
        _last_reference[key] = reference
    return reference
