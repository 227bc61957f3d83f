"""The one way from a pair of recordings to its scores, for every interface."""

import logging
import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from pydantic import JsonValue

from earbench.audio.recording import Recording
from earbench.errors import EarbenchError
from earbench.scoring.catalogue import catalogue, resolve_measures
from earbench.scoring.diagnostics import diagnose
from earbench.scoring.events import Event
from earbench.scoring.measure import Measure, MeasureError, Outcome
from earbench.scoring.merging import merge_scores
from earbench.scoring.pair import Pair
from earbench.scoring.parts import Parts
from earbench.scoring.records import Diagnostics, Options, Report, Score, build_report, events_of
from earbench.scoring.solo import diagnose_alone, warnings_alone
from earbench.scoring.warnings import pair_warnings

logger = logging.getLogger(__name__)


class Observer(Protocol):
    """Told of each measure, so that a supervisor knows which one a crash or a hang belongs to.

    A measure is started once for each channel and play, and finished once.
    """

    def started(self, name: str) -> None: ...

    def finished(self, name: str, score: Score) -> None: ...


@dataclass(frozen=True)
class Result:
    """A pair's scores. Its diagnostics are worked out when they are first read."""

    scores: dict[str, Score]
    parts: Parts = field(repr=False)

    @property
    def pair(self) -> Pair:
        """The recordings as they were given. Measures see `parts`."""
        return self.parts.pair

    @property
    def events(self) -> list[Event] | None:
        return events_of(self.scores)[0]

    @property
    def more_events(self) -> int:
        return events_of(self.scores)[1]

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return (diagnose if self.pair.has_reference else diagnose_alone)(self.parts)

    @property
    def pair_warnings(self) -> list[str]:
        """The warnings that hold whichever measures are asked for."""
        warnings_of = pair_warnings if self.pair.has_reference else warnings_alone
        return warnings_of(self.parts, self.diagnostics)

    @property
    def warnings(self) -> list[str]:
        return self.report().warnings

    def report(self) -> Report:
        return build_report(self.scores, self.diagnostics, self.pair_warnings)


def evaluate(
    reference: Recording | None,
    degraded: Recording,
    measures: str | Iterable[str] | None = None,
    options: Options | None = None,
    *,
    observer: Observer | None = None,
) -> Result:
    """Score a pair. `measures=None` is the default panel; an empty list gives diagnostics alone.

    A silent reference, an unknown name, unpaired channels and too many plays raise. A measure that
    fails has a null score.
    """
    pair = Pair(reference, degraded, options)
    names = (
        []
        if measures in ([], ())
        else resolve_measures(measures, reference_rate=pair.reference_rate, options=pair.options)
    )
    parts = Parts(pair)
    by_part: dict[str, list[Score]] = {name: [] for name in names}
    scores = {}
    ordered = sorted(names, key=lambda name: _turn(catalogue()[name]))
    for part in parts.in_turn():
        for name in ordered:
            if observer:
                observer.started(name)
            by_part[name].append(_score(catalogue()[name], part.pair))
            if part is parts.all[-1]:
                scores[name] = merge_scores(parts, by_part[name])
                if observer:
                    observer.finished(name, scores[name])
    return Result({name: scores[name] for name in names}, parts)


def _turn(measure: Measure) -> tuple[bool, bool]:
    """The order that keeps the peak of memory low on a long pair.

    With the whole-band measures first, it is never held at every rate at once. Next come those
    that need much for a moment, before the others have piled up the analyses that they share.
    """
    return measure.working_rate is not None, measure.family not in (
        "recognition",
        "intelligibility",
    )


def _score(measure: Measure, pair: Pair) -> Score:
    options = pair.options
    if obstacle := measure.obstacle(pair.reference_rate, options):
        return measure.failed(options, obstacle.code, obstacle.message)
    try:
        outcome = _outcome(measure, pair)
        top_hz = min(pair.rate, measure.working_rate or pair.rate) // 2
        band: list[JsonValue] = [0, top_hz]
        return Score(
            value=outcome.value,
            version=measure.identity(options),
            details={"band_hz": band, **outcome.details},
            warnings=outcome.warnings,
        )
    except EarbenchError as error:
        return measure.failed(options, error.code, str(error))
    except MemoryError:
        return measure.failed(options, "out_of_memory", f"{measure.name} ran out of memory.")
    except Exception as error:
        # A bug in one measure, which may be another distribution's, costs that measure only.
        logger.exception("%s failed", measure.name)
        message = f"{measure.name} failed with {type(error).__name__}: {error}"
        return measure.failed(options, "internal_error", message)


def _outcome(measure: Measure, pair: Pair) -> Outcome:
    if pair.degraded.silent and not measure.scores_silence:
        if measure.worst is None:
            raise MeasureError("The degraded file is silent.", code="silent")
        return Outcome(measure.worst)

    computed = measure.compute(pair)
    outcome = computed if isinstance(computed, Outcome) else Outcome(computed)
    value = float(outcome.value)
    if measure.worst is not None and not math.isnan(value):
        value = min(max(value, measure.range[0]), measure.range[1])
    if not math.isfinite(value):
        raise MeasureError(f"{measure.name} is not defined for this pair.", code="undefined")
    return Outcome(value, outcome.details, outcome.warnings)
