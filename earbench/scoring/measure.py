"""The record that declares a measure, once, for the API, the CLI, the dashboard and the docs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from pydantic import JsonValue

from earbench.errors import EarbenchError
from earbench.scoring.records import ANALYSIS_VERSION, Failure, Options, Record, Score, digest_of

if TYPE_CHECKING:
    from earbench.scoring.pair import Pair

NARROWBAND_RATE = 8_000
WIDEBAND_RATE = 16_000
MOS_MARGINS = (0.05, 1.0)
_MARGINS_AS_SHARES = (0.0125, 0.25)


class MeasureError(EarbenchError):
    """A measure has no value for this pair. It becomes the score's `error`."""

    code = "not_applicable"


@dataclass(frozen=True)
class Outcome:
    """What a measure returns when it has more to say than a number."""

    value: float
    details: Mapping[str, JsonValue] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Requirement:
    """A package or program that some measures need and the base install lacks."""

    name: str
    is_met: Callable[[], bool]
    how_to_get: str

    @classmethod
    def modules(cls, name: str, *modules: str, how_to_get: str) -> "Requirement":
        """Met if every one of these top-level modules is installed. None is imported."""
        return cls(name, cache(lambda: all(map(find_spec, modules))), how_to_get)

    @classmethod
    def extra(cls, name: str, *modules: str) -> "Requirement":
        """The modules that one of earbench's extras installs."""
        advice = f'The {name} extra is not installed. In the checkout, run: pip install ".[{name}]"'
        return cls.modules(name, *modules, how_to_get=advice)


class MeasureDescription(Record):
    """An entry of the catalogue."""

    name: str
    title: str
    family: str
    version: str
    unit: str
    range: tuple[float, float]
    usual_range: tuple[float, float]
    higher_is_better: bool

    worst: float | None
    """What a silent degraded file gets. Null if it gets no value."""

    working_rate: int | None
    """It judges nothing above half this rate. Null if it judges the reference's whole band."""

    min_reference_rate: int
    ignores_gain: bool
    ignores_polarity: bool

    mos_scale: bool
    """Whether it predicts a mean opinion score of 1 to 5."""

    headline: bool
    """Whether a summary shows it when no measures are named."""

    widely_trusted: bool
    """Whether people tend to believe it unchecked, so that a warning about it comes first."""

    needs_reference: bool = True
    """If not, it also scores a recording that has none."""

    needs_transcript: bool

    sub_scores: tuple[str, ...] = ()
    """The keys of its details that each score one kind of damage."""

    source: str
    weakness: str
    available: bool

    how_to_get: str | None
    """Null if it is available."""


@dataclass(frozen=True, kw_only=True)
class Measure:
    """A pure function of a `Pair`, and the facts that `MeasureDescription` explains."""

    name: str
    title: str
    family: str
    compute: Callable[["Pair"], float | Outcome]
    range: tuple[float, float]
    """Its limits. If it has a `worst`, its values are capped to them."""

    usual_range: tuple[float, float]
    higher_is_better: bool
    worst: float | None
    source: str
    weakness: str
    version: str = "1"
    unit: str = ""
    working_rate: int | None = None
    min_reference_rate: int = 0
    ignores_gain: bool = False
    ignores_polarity: bool = False
    mos_scale: bool = False
    headline: bool = False
    widely_trusted: bool = False
    needs_reference: bool = True
    needs_transcript: bool = False
    requirement: Requirement | None = None

    reads_transcript: bool = False
    """Whether it uses a transcript if there is one, though it can do without."""

    scores_silence: bool = False
    """Whether `compute` is called for a silent degraded file too, to give `worst` with details."""

    default: bool | Callable[[int], bool] = True
    """Whether it is in the default panel where it applies, perhaps by the reference's rate.

    A recording with no reference gets every measure that can score it.
    """

    variant: Callable[[Options], Mapping[str, object]] | None = None
    """The settings that make its values incomparable. Leave out those at their defaults."""

    margins: tuple[float, float] | None = None
    """How much worse the gate lets a mean and an item get. Unset: by its scale."""

    gate_rank: int | None = None
    """Those of rank 0 lead the gate. Where a baseline has none of them, the next in rank does."""

    depends_on_rate: bool = False
    """Whether the same damage scores differently at another sample rate."""

    sub_scores: tuple[str, ...] = ()
    """The keys of its details that each score one kind of damage."""

    counts_of: str | None = None
    """The measure whose hits, deletions, substitutions and insertions are in its details."""

    finds_events: bool = False
    """Whether its details list the faults that it finds, with their times."""

    @property
    def gate_margins(self) -> tuple[float, float]:
        width = self.usual_range[1] - self.usual_range[0]
        of_mean, of_item = (round(share * width, 6) for share in _MARGINS_AS_SHARES)
        return self.margins or (MOS_MARGINS if self.mos_scale else (of_mean, of_item))

    @property
    def available(self) -> bool:
        return self.requirement is None or self.requirement.is_met()

    @property
    def uses_transcript(self) -> bool:
        return self.needs_transcript or self.reads_transcript

    def identity(self, options: Options) -> str:
        """The `version` of its scores under these options, such as `1+band=300-3400`."""
        settings = dict(self.variant(options)) if self.variant else {}
        if ANALYSIS_VERSION != "1":
            settings["analysis"] = ANALYSIS_VERSION
        own = "+".join([self.version, *(f"{key}={value}" for key, value in settings.items())])
        return own + options.version_suffix

    def digest(self, options: Options) -> str:
        """A digest of all but the audio and its alignment that decides its score."""
        transcript = options.transcript if self.uses_transcript else None
        return digest_of(self.name, self.identity(options), transcript, options.evidence)

    def obstacle(self, reference_rate: int | None, options: Options) -> Failure | None:
        """Why it cannot be computed here for such a pair, if that is known beforehand.

        The rate is None if there is no reference.
        """
        if reference_rate is None and self.needs_reference:
            return Failure(code="needs_reference", message=f"{self.name} needs a reference.")
        if reference_rate is None and self.reads_transcript and not options.transcript:
            message = f"{self.name} needs a reference or a transcript."
            return Failure(code="needs_transcript", message=message)
        if reference_rate is not None and reference_rate < self.min_reference_rate:
            return Failure(
                code="not_applicable",
                message=f"{self.name} needs a reference sampled at {self.min_reference_rate} Hz "
                f"or more, and this one is at {reference_rate} Hz.",
            )
        if self.requirement and not self.available:
            return Failure(code="unavailable", message=self.requirement.how_to_get)
        if self.needs_transcript and not options.transcript:
            return Failure(code="needs_transcript", message=f"{self.name} needs a transcript.")
        return None

    def failed(self, options: Options, code: str, message: str) -> Score:
        return Score(error=Failure(code=code, message=message), version=self.identity(options))

    def describe(self) -> MeasureDescription:
        shared = MeasureDescription.model_fields.keys() & {each.name for each in fields(self)}
        missing = None if self.available else self.requirement
        return MeasureDescription(
            **{name: getattr(self, name) for name in shared},
            available=missing is None,
            how_to_get=missing.how_to_get if missing else None,
        )
