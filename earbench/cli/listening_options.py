"""The options that the analyses of a listening test share. Each is a query parameter too."""

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

import typer

from earbench.cli.options import AsJson

if TYPE_CHECKING:
    from earbench.client.listening import Analysis

PANEL = "Listening tests"

Command = TypeVar("Command", bound=Callable[..., None])

Format = Literal["text", "csv", "markdown", "latex", "json"]
Scale = Annotated[str | None, typer.Option(help="acr, dcr, ccr, ovrl, sig, bak or mushra.")]
Panel = Annotated[str | None, typer.Option(help="One panel of listeners. Default: all, pooled.")]
Where = Annotated[
    list[str] | None, typer.Option(help="Only items with tag=value, or tag!=value. Repeatable.")
]
Level = Annotated[
    Literal["item", "condition"], typer.Option(help="Correlate over items, or over conditions.")
]
Mapping = Annotated[
    Literal["none", "linear", "cubic"],
    typer.Option(help="The fit from score to MOS, before the rmse is taken."),
]
Measures = Annotated[
    str | None, typer.Option(help="Names, with commas between. Default: all of the study's.")
]
HiddenReference = Annotated[
    str | None, typer.Option(help="The hidden reference's condition, if not called reference.")
]
Over = Annotated[
    Literal["listeners", "talkers"],
    typer.Option(help="talkers: a verdict must hold for other talkers as well."),
]
Confidence = Annotated[float, typer.Option(help="In percent, such as 95 or 99.")]
Margin = Annotated[
    float | None,
    typer.Option(help='The largest loss that "not worse" allows. Default: 0.3; MUSHRA 7.5.'),
]


def selection(
    scale: Scale = None,
    panel: Panel = None,
    where: Where = None,
    screening: Annotated[
        Literal["none", "bs1534", "bt500", "bt500_literal"],
        typer.Option(help="Leave out unreliable listeners."),
    ] = "none",
    hidden_reference: HiddenReference = None,
    mid_anchor: Annotated[
        str | None, typer.Option(help="The 7 kHz anchor's condition, if not called anchor70.")
    ] = None,
    remove_bias: Annotated[
        bool, typer.Option("--remove-bias", help="Subtract each listener's bias (P.913).")
    ] = False,
    pair_by: Annotated[
        str | None,
        typer.Option(help="The tags that name an item's sentence, with commas, or none."),
    ] = None,
) -> None:
    """The options that choose a study's items and ratings."""


def controls(
    anchors: Annotated[
        list[str] | None, typer.Option(help="A condition that is an anchor. Repeatable.")
    ] = None,
    keep_controls: Annotated[
        bool, typer.Option("--keep-controls", help="Keep the hidden reference and anchors in.")
    ] = False,
) -> None:
    """The options of the analyses that judge measures."""


def output(
    format: Annotated[Format, typer.Option(help="The output's format.")] = "text",
    as_json: AsJson = False,
) -> None:
    """The options that choose how an analysis is printed."""


def with_options(*groups: Callable[..., None]) -> Callable[[Command], Command]:
    """Give a command the groups' options in place of its `**` parameter, where Typer looks."""

    def extend(command: Command) -> Command:
        functions: list[Callable[..., None]] = [command, *groups]
        parameters = [
            parameter
            for function in functions
            for parameter in inspect.signature(function).parameters.values()
            if parameter.kind is not parameter.VAR_KEYWORD
        ]
        command.__dict__["__signature__"] = inspect.Signature(parameters)
        return command

    return extend


def query_of(context: typer.Context, *in_path: str) -> dict[str, Any]:
    """A command's options as its route's query."""
    query = {name: value for name, value in context.params.items() if name not in in_path}
    if query.pop("as_json"):
        query["format"] = "json"
    return query


def print_analysis(kind: "Analysis", context: typer.Context) -> None:
    from earbench.client import Client

    with Client() as client:
        text = client.analysis(context.params["study"], kind, **query_of(context, "study"))
    typer.echo(text, nl=not text.endswith("\n"))
