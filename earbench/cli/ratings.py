"""Bringing ratings in, correcting them, and taking a study's rows out."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from earbench.cli import listening_options as option
from earbench.cli.listening_options import PANEL
from earbench.cli.options import AsJson

if TYPE_CHECKING:
    from earbench.documents.ratings import Imported

commands = typer.Typer()


@commands.command("import", rich_help_panel=PANEL)
def import_table(
    table: Annotated[Path, typer.Argument(help="CSV, xlsx or JSON Lines.")],
    study: Annotated[str, typer.Option(help="Created on first use.")],
    scale: option.Scale = None,
    column: Annotated[
        list[str] | None, typer.Option(help="HEADER=ROLE, such as userid=listener. Repeatable.")
    ] = None,
    wide: Annotated[
        str | None, typer.Option(help="The columns that each hold votes, such as 'L*'.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="The sheet to read from an xlsx file.")] = None,
    higher_is_better: Annotated[
        list[str] | None, typer.Option(help="Scores where more is better. Repeatable.")
    ] = None,
    lower_is_better: Annotated[
        list[str] | None, typer.Option(help="Scores where less is better. Repeatable.")
    ] = None,
    existing: Annotated[
        Literal["check", "add", "replace"],
        typer.Option(help="Stored votes: check for a repeat, add to them, or replace them."),
    ] = "check",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, but store nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Store a table of ratings, votes or scores made elsewhere."""
    from earbench.client import Client

    how = {"scale": scale, "column": column, "wide": wide, "sheet": sheet, "existing": existing}
    how |= {"higher_is_better": higher_is_better, "lower_is_better": lower_is_better}
    with Client() as client:
        imported = client.import_table(study, table, dry_run=dry_run, **how)
    typer.echo(imported.model_dump_json() if as_json else describe_import(imported))


def describe_import(imported: "Imported") -> str:
    counts = {
        f"items ({imported.new_items:,} new)": imported.items,
        "ratings": imported.ratings,
        "votes": imported.votes,
        **{f"scores of {name}": count for name, count in imported.scores.items()},
    }
    stored = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    lines = [
        f"{'Would import' if imported.dry_run else 'Imported'} into {imported.study}: {stored}."
    ]
    if imported.scales:
        how = " (inferred; --scale states another)" if imported.scale_was_inferred else ""
        lines.append(f"Scale: {', '.join(scale.name for scale in imported.scales)}{how}.")
        if imported.unrated_items:
            lines.append(f"Left out, with no rating: {imported.unrated_items:,} items.")
    replaced = {
        "vote": imported.votes_replaced,
        "rating": imported.ratings_replaced,
        "score": imported.scores_replaced,
    }
    if some := [f"{n:,} stored {what}{'s' * (n > 1)}" for what, n in replaced.items() if n]:
        lines.append(f"They take the place of {' and '.join(some)}.")
    taken = [f"{header!r} as {role}" for header, role in imported.columns.items() if header != role]
    if taken:
        lines.append(f"Columns: {', '.join(taken)}.")
    return "\n".join([*lines, *imported.notes])


@commands.command(rich_help_panel=PANEL, context_settings={"ignore_unknown_options": True})
def rate(
    study: str, item: str, mos: float, scale: option.Scale = None, panel: option.Panel = None
) -> None:
    """Set or correct one item's MOS."""
    from earbench.client import Client

    with Client() as client:
        ratings = client.rate(study, item, mos, scale=scale, panel=panel)
    for rating in ratings:
        typer.echo(f"{rating.scale.name}\t{rating.mos:g}\t{rating.panel or ''}".rstrip())


@commands.command("delete-votes", rich_help_panel=PANEL)
def delete_votes(
    study: str,
    listener: str | None = None,
    item: str | None = None,
    panel: str | None = None,
    scale: option.Scale = None,
) -> None:
    """Delete the votes that match all that is given, as when a listener withdraws."""
    from earbench.client import Client

    with Client() as client:
        count = client.delete_votes(study, listener=listener, item=item, panel=panel, scale=scale)
    typer.echo(f"Deleted {count:,} votes.")


@commands.command(rich_help_panel=PANEL)
def export(
    study: str,
    rows: Literal["items", "scores", "ratings", "votes", "events"],
    format: Literal["csv", "json"] = "csv",
) -> None:
    """Print a study's items, scores, ratings or votes, which can be imported again, or events."""
    from earbench.client import Client

    with Client() as client:
        for piece in client.export(study, rows, format):
            typer.echo(piece, nl=False)
