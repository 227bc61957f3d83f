"""`earbench measures`: the catalogue as a list, as whole records or as the manual's table."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from earbench.cli.options import AsJson

if TYPE_CHECKING:
    from earbench.scoring.measure import MeasureDescription

commands = typer.Typer()


@commands.command(rich_help_panel="Studies")
def measures(
    names: Annotated[
        list[str] | None, typer.Argument(help="Show these in full, with source and weakness.")
    ] = None,
    as_json: AsJson = False,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Print the table of docs/measures.md.")
    ] = False,
) -> None:
    """List the measures, and how to get those that are missing here."""
    from earbench.scoring.catalogue import PANELS, check_measures, describe_measures

    described = describe_measures()
    if names:
        asked = check_measures(",".join(names))
        wanted = {each for name in asked for each in PANELS.get(name, [name])}
        described = [each for each in described if each.name in wanted]
    if as_json:
        typer.echo(json.dumps({"measures": [each.model_dump() for each in described]}, indent=2))
    elif markdown:
        typer.echo(_markdown(described))
    else:
        typer.echo("\n\n".join(map(_record, described)) if names else _listing(described))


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


def _record(measure: "MeasureDescription") -> str:
    ignored = {"gain": measure.ignores_gain, "polarity": measure.ignores_polarity}
    rate = measure.working_rate
    facts = {
        "Range": f"{_range(measure)}, usually {_span(measure.usual_range)}",
        "Better": _better(measure),
        "If silent": "null" if measure.worst is None else f"{measure.worst:.7g}",
        "Hears": f"up to {rate / 2000:g} kHz" if rate else "the reference's whole band",
        "Ignores": ", ".join(name for name, is_ignored in ignored.items() if is_ignored),
        "Weakness": measure.weakness,
        "Source": measure.source,
        "Missing": measure.how_to_get,
    }
    lines = [f"  {label:10} {fact}" for label, fact in facts.items() if fact]
    return "\n".join([f"{measure.name}: {measure.title}", *lines])


def _markdown(described: list["MeasureDescription"]) -> str:
    rows = [
        f"| `{each.name}` {'↑' if each.higher_is_better else '↓'} | {each.title} "
        f"| {_range(each)} | {each.weakness} |"
        for each in described
    ]
    return "\n".join(["| Measure | What it is | Range | Weakness |", "|---|---|---|---|", *rows])


def _range(measure: "MeasureDescription") -> str:
    return f"{_span(measure.range)} {measure.unit}".strip()


def _span(ends: tuple[float, float]) -> str:
    return f"{ends[0]:.7g} to {ends[1]:.7g}"


def _better(measure: "MeasureDescription") -> str:
    return "higher" if measure.higher_is_better else "lower"


def note_missing_measures(measures: str | None) -> None:
    """Say what a named panel lacks on this machine, since it leaves that out."""
    from earbench.scoring.catalogue import missing_from_panels

    for how_to_get, names in missing_from_panels(measures).items():
        typer.echo(f"Left out: {', '.join(names)}. {how_to_get}", err=True)
