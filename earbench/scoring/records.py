"""What goes into an evaluation and what comes out, as every interface shows it."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    NonNegativeInt,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from earbench.audio.raw import ByteOrder, RawEncoding, RawFormat
from earbench.errors import EarbenchError, InputError, explain_faults
from earbench.scoring.events import Event, events_in

# Raise this when decoding, alignment or the diagnostics change what they give for every pair. Past
# 1 it becomes part of every score's version, so that scores from before and after are not compared.
ANALYSIS_VERSION = "1"
# Raise this when they change for some pairs, so that nothing is reused from the cache.
_CACHE_VERSION = 2

ENVIRONMENT_FAILURES = frozenset(
    {"unavailable", "timeout", "licence", "crashed", "out_of_memory", "internal_error"}
)
"""Failure codes that describe the machine and not the pair, and so must never be reused."""

Polarity = Literal["normal", "inverted", "unknown"]

Side = Literal["reference", "degraded"]

_RAW_OPTIONS = ("raw_rate", "raw_encoding", "raw_byte_order")
_DEGRADED_RAW_OPTIONS = tuple(f"degraded_{name}" for name in _RAW_OPTIONS)
_PAIR_OPTIONS = {"align", "delay_ms", "channel", *_RAW_OPTIONS, *_DEGRADED_RAW_OPTIONS}


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, defer_build=True)


class Options(Record):
    """Everything besides the audio and the list of measures that a caller can choose."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    align: bool = True
    """Find and compensate delay. PESQ, POLQA and ViSQOL always align for themselves."""

    delay_ms: float | None = Field(default=None, ge=-3_600_000, le=3_600_000)
    """A known delay, compensated in place of a search. Positive if the degraded file lags."""

    transcript: str | None = Field(default=None, max_length=200_000)
    """What the reference says, for the measures that compare with text."""

    channel: NonNegativeInt | Literal["mix"] | None = None
    """The channel to score, from 0, or `mix` for their mean. Unset, each is scored."""

    raw_rate: int | None = Field(default=None, ge=4_000, le=192_000)
    """The sample rate of a file that has no header."""

    raw_encoding: RawEncoding | None = None
    """The sample encoding of a file that has no header."""

    raw_byte_order: ByteOrder | None = None
    """The byte order of a file that has no header, unless its samples are single bytes."""

    degraded_raw_rate: int | None = Field(default=None, ge=4_000, le=192_000)
    """In place of `raw_rate`, for the degraded file."""

    degraded_raw_encoding: RawEncoding | None = None
    """In place of `raw_encoding`, for the degraded file."""

    degraded_raw_byte_order: ByteOrder | None = None
    """In place of `raw_byte_order`, for the degraded file."""

    lp_band: str | None = Field(default=None, pattern=r"^[0-9]{1,5}-[0-9]{1,5}$")
    """The band of `lsd` and `cosh` in Hz, such as 300-3400. Unset, it is the whole band."""

    phone_model: str | None = Field(default=None, pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$")
    """The name of a built-in or installed phoneme model."""

    speaker_cepstra: Literal["mel", "lp"] = "mel"
    """The kind of cepstra that `speaker_distance` compares."""

    speaker_order: int = Field(default=20, ge=4, le=32)
    """How many of them."""

    evidence: bool = False
    """Add what lies behind a score, such as the phoneme alignment, to its details."""

    @field_validator("transcript")
    @classmethod
    def _transcript_is_text(cls, transcript: str | None) -> str | None:
        if transcript and "\0" in transcript:
            raise ValueError("it holds NUL characters, as UTF-16 does; it must be UTF-8 text")
        return transcript

    @field_validator("lp_band")
    @classmethod
    def _band_rises(cls, band: str | None) -> str | None:
        if band is None:
            return None
        low, high = map(int, band.split("-"))
        if low >= high:
            raise ValueError("the band must be LOW-HIGH in Hz, such as 300-3400")
        return f"{low}-{high}"

    @field_validator("channel", mode="wrap")
    @classmethod
    def _channel_has_one_fault(cls, channel: Any, check: ValidatorFunctionWrapHandler) -> Any:
        try:
            return check(channel)
        except ValidationError:
            raise ValueError("it must be a channel's number, from 0, or mix") from None

    @model_validator(mode="after")
    def _raw_formats_are_whole(self) -> Self:
        for side in get_args(Side):
            declared, raw = self._raw_fields(side), self.raw_format_of(side)
            if any(declared) and (raw is None or (raw.sample_bytes > 1 and not all(declared))):
                raise ValueError("headerless audio needs raw_rate, raw_encoding and raw_byte_order")
        return self

    def raw_format_of(self, side: Side) -> RawFormat | None:
        """How to read that file of the pair, if it has no header."""
        rate, encoding, byte_order = self._raw_fields(side)
        return RawFormat(rate, encoding, byte_order or "little") if rate and encoding else None

    @property
    def version_suffix(self) -> str:
        """Ends every score's version, since how a pair is aligned and mixed changes all of them."""
        suffix = "" if self.align else "+align=off"
        if self.delay_ms is not None:
            suffix += f"+delay_ms={self.delay_ms + 0.0:.12g}"
        return suffix if self.channel is None else f"{suffix}+channel={self.channel}"

    def _raw_fields(self, side: Side) -> tuple[int | None, RawEncoding | None, ByteOrder | None]:
        if side == "reference":
            return self.raw_rate, self.raw_encoding, self.raw_byte_order
        return (
            self.degraded_raw_rate or self.raw_rate,
            self.degraded_raw_encoding or self.raw_encoding,
            self.degraded_raw_byte_order or self.raw_byte_order,
        )


def parse_options(given: Mapping[str, Any]) -> Options:
    """Build `Options`, turning a fault into an `InputError` that names the field."""
    try:
        return Options(**given)
    except ValidationError as error:
        cause = explain_faults(error.errors())
        if given.keys() - Options.model_fields.keys():
            cause += f". There are {', '.join(Options.model_fields)}."
        raise InputError(cause, code="invalid_option") from error


class Failure(Record):
    code: str
    """Stable, for programs."""

    message: str
    """A sentence, for people."""

    @classmethod
    def of(cls, error: EarbenchError) -> Self:
        return cls(code=error.code, message=str(error))


class Score(Record):
    """A value or the reason why there is none."""

    value: float | None = None
    error: Failure | None = None

    version: str = "1"
    """The measure's version and the options that change it. Only equal versions are comparable."""

    details: dict[str, JsonValue] = {}
    """What was judged and how, such as the band."""

    warnings: tuple[str, ...] = ()


class DelayChange(Record):
    time_s: float
    """Where in the reference the new delay starts."""

    delay_ms: float
    jump_ms: float


class OutsideSound(Record):
    """Sound that lies before, between or after the plays of the reference."""

    start_s: float
    """On the degraded file's clock."""

    end_s: float

    level_db: float
    """In dBov."""

    channel: int = 0


class SignalDiagnostics(Record):
    """What can be said of one channel and one play.

    For a recording with no reference, all that would need one is null.
    """

    delay_ms: float | None = None
    """The delay compensated for most of the speech. Positive if the degraded file lags."""

    delay_method: Literal["waveform", "envelope", "declared", "off", "not_found"] | None = None

    delay_confidence: float | None = None
    """How alike the envelopes are at the delay that the search found, 0 to 1."""

    delay_changes: tuple[DelayChange, ...] = ()

    drift_ppm: float | None = None
    """How fast the delay grows steadily, in parts per million. Null if no alignment was found."""

    reference_level_db: float | None = None
    """Active speech level (P.56) in dBov."""

    degraded_level_db: float | None

    gain_db: float | None = None
    """The degraded file's power over the reference's, while both hold speech."""

    polarity: Polarity | None = None

    reference_clipping: float | None = None
    """The share of samples that are clipped, 0 to 1."""

    degraded_clipping: float

    reference_bandwidth_hz: float | None = None

    degraded_bandwidth_hz: float
    """How far up the reference's band survives or, with no reference, where its own ends."""

    missing_speech: float | None = None
    """The share of the reference's speech that the degraded file lacks, 0 to 1."""

    speech_activity: float | None = None
    """The share of the time that holds speech, 0 to 1. Given only with no reference."""

    noise_floor_db: float | None = None
    """The level of the pauses in dBov, down to -120. Given only with no reference."""

    background_gap_db: float | None = None
    """How far the reference's background sinks at worst in the pauses, as under DTX."""

    added_treble_db: float | None = None
    """Whistles and images at the top of the reference's band or above it. -40 for none."""

    degraded_offset: float | None = None
    """The DC offset as a share of full scale, or 0 if it is too small to tell from the speech."""

    silent: bool
    """Whether the degraded file is silent."""


class PartDiagnostics(SignalDiagnostics):
    channel: int
    play: int


class Diagnostics(SignalDiagnostics):
    """What happened to the signal, whether or not a measure hears it.

    Of several channels or plays it gives the worst. A field that release 0.1.0 did not store is
    null for the items that it scored.
    """

    reference_rate: int | None = None
    degraded_rate: int
    reference_seconds: float | None = None
    degraded_seconds: float

    reference_channels: int | None = None
    degraded_channels: int | None = None

    silent_channels: int | None = None
    """How many channels are silent though the reference's has sound."""

    inverted_channels: int | None = None

    leakage_db: float | None = None
    """The loudest channel that the reference leaves silent, against the others. -60 for none."""

    channel_level_change_db: float | None = None
    """The change in a channel's level against the first channel's, within 60 dB of it."""

    channel_delay_change_ms: float | None = None
    """A channel's delay less the first channel's. Null if either was not found."""

    channel_correlation_change: float | None = None
    """The change in a channel's correlation with the first, from -2 to 2."""

    plays: int | None = None
    """How often the reference occurs."""

    outside_seconds: float | None = None
    """For how long there is sound outside the reference."""

    outside_sound_db: float | None = None
    """The loudest of it, against the speech. -35 for none."""

    edge_sound_db: float | None = None
    """The same, within half a second of the reference."""

    outside_sounds: tuple[OutsideSound, ...] = ()
    """The ten loudest, in order of time."""

    parts: tuple[PartDiagnostics, ...] = ()
    """Each channel's and play's own, if there are several."""


class Report(Record):
    """The evaluation of one pair."""

    scores: dict[str, Score]
    diagnostics: Diagnostics
    warnings: list[str]

    events: list[Event] | None = None
    """The worst faults that have a place in time. Null unless `quality` was asked for."""

    more_events: int = 0
    """How many more there are."""


def build_report(
    scores: Mapping[str, Score], diagnostics: Diagnostics, pair_warnings: Iterable[str]
) -> Report:
    """Join the parts of an evaluation. A warning that several measures share is given once."""
    warned: dict[str, list[str]] = {}
    for name, score in scores.items():
        for warning in score.warnings:
            warned.setdefault(warning, []).append(name)
    from_measures = [f"{', '.join(names)}: {warning}" for warning, names in warned.items()]
    events, more_events = events_of(scores)
    return Report(
        scores=dict(scores),
        diagnostics=diagnostics,
        warnings=[*pair_warnings, *from_measures],
        events=events,
        more_events=more_events,
    )


def events_of(scores: Mapping[str, Score]) -> tuple[list[Event] | None, int]:
    """The events that `quality` listed, and how many it left off. Its first version lists none."""
    details = scores["quality"].details if "quality" in scores else {}
    return events_in(details) if "events" in details else (None, 0)


def digest_of(*parts: JsonValue) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def pair_digest(options: Options) -> str:
    """A digest of all but the audio that decides a pair's alignment, diagnostics and warnings."""
    return digest_of(ANALYSIS_VERSION, _CACHE_VERSION, options.model_dump(include=_PAIR_OPTIONS))
