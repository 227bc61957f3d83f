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
from earbench.errors import InputError, explain_faults

# Raise this when decoding, alignment or the diagnostics change what they give. Past 1 it becomes
# part of every score's version, so that scores from before and after are not compared.
ANALYSIS_VERSION = "1"

ENVIRONMENT_FAILURES = frozenset(
    {"unavailable", "timeout", "licence", "crashed", "out_of_memory", "internal_error"}
)
"""Failure codes that describe the machine and not the pair, and so must never be reused."""

Polarity = Literal["normal", "inverted", "unknown"]

Side = Literal["reference", "degraded"]

_RAW_OPTIONS = ("raw_rate", "raw_encoding", "raw_byte_order")
_PAIR_OPTIONS = {"align", "delay_ms", "channel", *_RAW_OPTIONS}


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
    def raw_format(self) -> RawFormat | None:
        return self.raw_format_of("reference")

    def _raw_fields(self, side: Side) -> tuple[int | None, RawEncoding | None, ByteOrder | None]:
        return self.raw_rate, self.raw_encoding, self.raw_byte_order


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


class Diagnostics(Record):
    """What happened to the signal, whether or not a measure hears it."""

    delay_ms: float
    """The delay compensated for most of the speech. Positive if the degraded file lags."""

    delay_method: Literal["waveform", "envelope", "declared", "off", "not_found"]

    delay_confidence: float
    """How alike the envelopes are at the delay that the search found, 0 to 1."""

    delay_changes: tuple[DelayChange, ...] = ()

    reference_level_db: float | None
    """Active speech level (P.56) in dBov."""

    degraded_level_db: float | None

    gain_db: float | None
    """The degraded file's power over the reference's, while both hold speech."""

    polarity: Polarity

    reference_clipping: float
    """The share of samples that are clipped, 0 to 1."""

    degraded_clipping: float

    reference_bandwidth_hz: float

    degraded_bandwidth_hz: float
    """How far up the reference's band survives."""

    missing_speech: float
    """The share of the reference's speech that the degraded file lacks, 0 to 1."""

    silent: bool
    """Whether the degraded file is silent."""

    reference_rate: int
    degraded_rate: int
    reference_seconds: float
    degraded_seconds: float


class Report(Record):
    """The evaluation of one pair."""

    scores: dict[str, Score]
    diagnostics: Diagnostics
    warnings: list[str]


def build_report(
    scores: Mapping[str, Score], diagnostics: Diagnostics, pair_warnings: Iterable[str]
) -> Report:
    """Join the parts of an evaluation. A warning that several measures share is given once."""
    warned: dict[str, list[str]] = {}
    for name, score in scores.items():
        for warning in score.warnings:
            warned.setdefault(warning, []).append(name)
    from_measures = [f"{', '.join(names)}: {warning}" for warning, names in warned.items()]
    return Report(
        scores=dict(scores), diagnostics=diagnostics, warnings=[*pair_warnings, *from_measures]
    )


def digest_of(*parts: JsonValue) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def pair_digest(options: Options) -> str:
    """A digest of all but the audio that decides a pair's alignment, diagnostics and warnings."""
    return digest_of(ANALYSIS_VERSION, options.model_dump(include=_PAIR_OPTIONS))
