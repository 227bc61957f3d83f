"""The analyses of a study. Each command's options go to its route as they are."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from earbench.cli import START
from earbench.cli import listening_options as option
from earbench.cli.listening_options import (
    PANEL,
    controls,
    output,
    print_analysis,
    query_of,
    selection,
    with_options,
)

commands = typer.Typer()


@commands.command(rich_help_panel=START)
@with_options(selection, controls, output)
def correlate(
    context: typer.Context,
    study: str,
    level: option.Level = "item",
    mapping: option.Mapping = "linear",
    measures: option.Measures = None,
    by: Annotated[str | None, typer.Option(help="Also for each value of this tag.")] = None,
    **_: Any,
) -> None:
    """Show how far each measure agrees with the listeners."""
    print_analysis("correlations", context)


@commands.command(rich_help_panel=PANEL)
@with_options(selection, output)
def mos(
    context: typer.Context,
    study: str,
    by: Annotated[str, typer.Option(help="condition, item, panel or a tag.")] = "condition",
    **_: Any,
) -> None:
    """Show MOS with 95% intervals, beside each measure's mean."""
    print_analysis("mos", context)


@commands.command("test-conditions", rich_help_panel=PANEL)
@with_options(selection, output)
def condition_tests(
    context: typer.Context,
    study: str,
    reference: Annotated[
        str | None, typer.Option(help="The condition to test against. Default for CCR: zero.")
    ] = None,
    correction: Annotated[
        Literal["holm", "none"],
        typer.Option(help="Corrects the tests of gains for the number of conditions."),
    ] = "holm",
    over: option.Over = "listeners",
    confidence: option.Confidence = 95,
    margin: option.Margin = None,
    **_: Any,
) -> None:
    """Test which conditions are better than, or not worse than, a reference."""
    print_analysis("condition-tests", context)


@commands.command("test-requirements", rich_help_panel=PANEL)
@with_options(selection, output)
def requirement_tests(
    context: typer.Context,
    study: str,
    terms: Annotated[Path, typer.Argument(help="A table of condition, reference and requirement.")],
    over: option.Over = "listeners",
    confidence: Annotated[float, typer.Option(help="In percent, for rows that give none.")] = 95,
    margin: option.Margin = None,
    **_: Any,
) -> None:
    """Judge a table of terms of reference."""
    from earbench.tables.terms import read_terms

    del context.params["terms"]
    context.params.update(read_terms(terms, confidence))
    print_analysis("requirement-tests", context)


@commands.command("test-pairs", rich_help_panel=PANEL)
@with_options(selection, output)
def condition_pairs(
    context: typer.Context,
    study: str,
    correction: Annotated[
        Literal["holm", "none"], typer.Option(help="For testing many pairs.")
    ] = "holm",
    over: option.Over = "listeners",
    confidence: option.Confidence = 95,
    **_: Any,
) -> None:
    """Test all pairs of conditions, and group those that do not differ."""
    print_analysis("condition-pairs", context)


@commands.command("test-measures", rich_help_panel=PANEL)
@with_options(selection, controls, output)
def measure_tests(
    context: typer.Context,
    study: str,
    level: option.Level = "item",
    mapping: option.Mapping = "linear",
    measures: option.Measures = None,
    **_: Any,
) -> None:
    """Test whether one measure agrees significantly better with listeners than another."""
    print_analysis("measure-tests", context)


@commands.command("wrong-pairs", rich_help_panel=PANEL)
@with_options(selection, controls, output)
def wrong_pairs(
    context: typer.Context, study: str, measures: option.Measures = None, **_: Any
) -> None:
    """List the conditions that listeners tell apart and a measure ranks the wrong way."""
    print_analysis("wrong-pairs", context)


@commands.command(rich_help_panel=PANEL)
@with_options(selection, output)
def listeners(context: typer.Context, study: str, **_: Any) -> None:
    """Show each listener's bias, and whom a screening leaves out."""
    print_analysis("listeners", context)


@commands.command(rich_help_panel=PANEL)
@with_options(selection, output)
def p835(context: typer.Context, study: str, **_: Any) -> None:
    """Regress OVRL on SIG and BAK, for each panel."""
    print_analysis("p835", context)


@commands.command(rich_help_panel=PANEL)
@with_options(controls, output)
def intercorrelate(
    context: typer.Context,
    study: str,
    level: option.Level = "item",
    measures: option.Measures = None,
    where: option.Where = None,
    hidden_reference: option.HiddenReference = None,
    **_: Any,
) -> None:
    """Show the correlations between the measures themselves."""
    print_analysis("intercorrelations", context)


@commands.command(rich_help_panel=PANEL)
@with_options(selection, controls, output)
def agreement(
    context: typer.Context,
    measure: str,
    studies: list[str],
    level: option.Level = "item",
    mapping: option.Mapping = "linear",
    **_: Any,
) -> None:
    """Judge one measure on several studies, each with a mapping of its own."""
    from earbench.client import Client

    with Client() as client:
        text = client.agreement_across(studies, measure, **query_of(context, "studies", "measure"))
    typer.echo(text, nl=not text.endswith("\n"))
