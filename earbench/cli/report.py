"""A study as one HTML file, to attach to a CI run."""

from pathlib import Path
from typing import Annotated

import typer

from earbench.cli import listening_options as option
from earbench.cli.gate import PolicyFile, read_policy

commands = typer.Typer()


@commands.command(rich_help_panel="Studies")
def report(
    study: str,
    output: Annotated[Path, typer.Option("--output", "-o")] = Path("earbench-report.html"),
    baseline: Annotated[
        str | None, typer.Option(help="Compare with this. Default: the study's series, if any.")
    ] = None,
    policy: PolicyFile = None,
    scale: option.Scale = None,
    panel: option.Panel = None,
    where: option.Where = None,
    keep_controls: Annotated[
        bool, typer.Option("--keep-controls", help="Keep the hidden reference and anchors in.")
    ] = False,
    audio: Annotated[
        int, typer.Option(min=0, max=100, help="Include the audio of this many items, worst first.")
    ] = 0,
) -> None:
    """Write the dashboard's pages of a study as one HTML file that needs no service."""
    from earbench.client.connection import Connection, path_of
    from earbench.dashboard.report import Contents, build_report

    contents = Contents(
        baseline=baseline,
        policy=read_policy(policy),
        policy_name=policy.name if policy else None,
        scale=scale,
        panel=panel,
        where=where or (),
        keep_controls=keep_controls,
        audio_items=audio,
    )
    with Connection() as connection:
        page = build_report(
            lambda path, query: connection.request("GET", path_of(*path), params=query).content,
            study,
            contents,
        )
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(page, encoding="utf-8")
    typer.echo(f"Wrote {output} ({output.stat().st_size / 1e6:.1f} MB).")
