"""`earbench measures`: the catalogue, as a list or as the manual's tables."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from earbench.cli.options import AsJson

if TYPE_CHECKING:
    from earbench.scoring.measure import MeasureDescription

commands = typer.Typer()


@commands.command(rich_help_panel="Studies")
def measures(
    as_json: AsJson = False,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Print the tables of docs/measures.md.")
    ] = False,
) -> None:
    """List the measures, and how to get those that are missing here."""
    from earbench.scoring.catalogue import describe_measures

    described = describe_measures()
    if as_json:
        typer.echo(json.dumps({"measures": [each.model_dump() for each in described]}, indent=2))
    else:
        typer.echo(_markdown(described) if markdown else _listing(described))


def _listing(described: list["MeasureDescription"]) -> str:
    from earbench.scoring.catalogue import PANELS

    width = max(len(each.name) for each in described)
    lines = []
    missing: dict[str, list[str]] = {}
    for each in described:
        usual = f"{_span(each.usual_range)} {each.unit}"
        lines.append(f"{each.name:{width}}  {usual:18}  {_better(each):6} is better  {each.title}")
        if each.how_to_get:
            missing.setdefault(each.how_to_get, []).append(each.name)
    alone = [each.name for each in described if not each.needs_reference]
    lines += [f"\nWith no reference: {', '.join(alone)}"]
    lines += [f"\nThe panel {panel}: {', '.join(names)}" for panel, names in PANELS.items()]
    lines += [f"\n{', '.join(names)}: {how_to_get}" for how_to_get, names in missing.items()]
    return "\n".join(lines)


def _markdown(described: list["MeasureDescription"]) -> str:
    facts = [["Measure", "Better", "Range", "Usual", "If silent", "Hears up to", "Ignores"]]
    notes = [["Measure", "What it is", "Source", "Known weakness"]]
    for each in described:
        ignored = {"gain": each.ignores_gain, "polarity": each.ignores_polarity}
        facts.append(
            [
                f"`{each.name}`",
                _better(each),
                f"{_span(each.range)} {each.unit}".strip(),
                _span(each.usual_range),
                "null" if each.worst is None else f"{each.worst:.7g}",
                f"{each.working_rate / 2000:g} kHz" if each.working_rate else "whole band",
                ", ".join(name for name, is_ignored in ignored.items() if is_ignored),
            ]
        )
        notes.append([f"`{each.name}`", each.title, each.source, each.weakness])
    return "\n\n".join(
        "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
        for header, *rows in (facts, notes)
    )


def _span(ends: tuple[float, float]) -> str:
    return f"{ends[0]:.7g} to {ends[1]:.7g}"


def _better(measure: "MeasureDescription") -> str:
    return "higher" if measure.higher_is_better else "lower"


def note_missing_measures(measures: str | None) -> None:
    """Say what a named panel lacks on this machine, since it leaves that out."""
    from earbench.scoring.catalogue import missing_from_panels

    for how_to_get, names in missing_from_panels(measures).items():
        typer.echo(f"Left out: {', '.join(names)}. {how_to_get}", err=True)
