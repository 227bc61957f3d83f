"""The table for a paper."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from earbench.cli import START
from earbench.cli import listening_options as option
from earbench.cli.listening_options import output, query_of, with_options

if TYPE_CHECKING:
    from earbench.study.analyses.summary import Summary

commands = typer.Typer()

Against = Annotated[str | None, typer.Option(help="Test each condition against this one.")]
Chart = Annotated[Path | None, typer.Option(help="Also draw the means, in this HTML file.")]


@commands.command(rich_help_panel=START)
@with_options(output)
def summary(
    context: typer.Context,
    study: str,
    measures: option.Measures = None,
    against: Against = None,
    by: Annotated[str | None, typer.Option(help="For each value of this tag.")] = None,
    where: option.Where = None,
    pair_by: Annotated[
        str | None, typer.Option(help="The tags that name an item's sentence, with commas.")
    ] = None,
    chart: Chart = None,
    **_: Any,
) -> None:
    """Show each system's mean scores with 95% intervals, and test their differences."""
    from earbench.client import Client

    query = query_of(context, "study", "chart")
    with Client() as client:
        typer.echo(client.analysis(study, "summary", **query).rstrip())
        if chart:
            write_chart(client.summary(study, **query | {"format": "json"}), chart)


def write_chart(found: "Summary", file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    # The camera in its corner saves the chart for a paper.
    config = {"toImageButtonOptions": {"format": "svg"}, "showSendToCloud": False}
    found.chart().write_html(file, config=config)
