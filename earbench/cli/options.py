"""The flags that several commands share."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

_PANEL = "Scoring"

AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON, as the HTTP API gives it.")]
MeasureNames = Annotated[
    str | None,
    typer.Option(
        "--measures",
        help="Names, or the panels codec, enhancement and voip, with commas between. "
        "Unset: the default panel.",
        rich_help_panel=_PANEL,
    ),
]


def _flag(name: str, kind: Any, description: str, default: object = None) -> inspect.Parameter:
    option = typer.Option(help=description, rich_help_panel=_PANEL)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option]
    )


# One for each field of `Options`, which is not imported here so that `--help` stays instant.
_SCORING_FLAGS = (
    _flag("align", bool, "Find and compensate delay.", default=True),
    _flag("delay_ms", float | None, "A known delay; positive if the degraded file lags."),
    _flag("transcript", str | None, "What the reference says."),
    _flag("channel", str | None, "The channel to score, from 0, or mix. Unset: each is scored."),
    _flag("raw_rate", int | None, "Headerless files: the sample rate in Hz."),
    _flag("raw_encoding", str | None, "Headerless files: pcm16, pcm24, float32, alaw, ulaw..."),
    _flag("raw_byte_order", str | None, "Headerless files: little or big."),
    _flag("degraded_raw_rate", int | None, "In place of --raw-rate, for the degraded file."),
    _flag("degraded_raw_encoding", str | None, "In place of --raw-encoding, likewise."),
    _flag("degraded_raw_byte_order", str | None, "In place of --raw-byte-order, likewise."),
    _flag("lp_band", str | None, "The band of lsd and cosh in Hz, such as 300-3400."),
    _flag("phone_model", str | None, "The name of a built-in or installed phoneme model."),
    _flag("speaker_cepstra", str | None, "The cepstra of speaker_distance: mel or lp."),
    _flag("speaker_order", int | None, "How many cepstra speaker_distance compares."),
    _flag(
        "evidence",
        bool,
        "Add evidence, such as the phoneme alignment, to each score's details.",
        default=False,
    ),
)


def takes_scoring_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the scoring flags. It receives them as its keyword argument `options`."""

    @functools.wraps(command)
    def with_flags(**arguments: Any) -> None:
        from earbench.scoring.records import parse_options

        flags = {flag.name: arguments.pop(flag.name) for flag in _SCORING_FLAGS}
        given = {name: value for name, value in flags.items() if value is not None}
        command(**arguments, options=parse_options(given))

    own = [
        each for each in inspect.signature(command).parameters.values() if each.name != "options"
    ]
    parameters = [*own, *_SCORING_FLAGS]
    with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_flags.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_flags
