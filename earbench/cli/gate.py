"""The CI gate: comparing a study with its baseline, and looking after a series."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from earbench.cli import EXIT_COULD_NOT_RUN, START
from earbench.cli.options import AsJson
from earbench.errors import ForbiddenError, InputError
from earbench.files import read_text
from earbench.progress import progress

if TYPE_CHECKING:
    from earbench.client import Client
    from earbench.gate.records import Comparison

commands = typer.Typer()

_PANEL = "Studies"
_EXIT_CODES = {"pass": 0, "regression": 1, "undecided": EXIT_COULD_NOT_RUN}

Junit = Annotated[Path | None, typer.Option(help="Also write JUnit XML here.")]
Markdown = Annotated[Path | None, typer.Option(help="Also write Markdown here.")]
PolicyFile = Annotated[
    Path | None,
    typer.Option(
        "--policy", help="A TOML file of measures, margins and floors. Default: the series' own."
    ),
]


@commands.command(rich_help_panel=START)
def compare(
    study: str,
    baseline: Annotated[
        str | None, typer.Option(help="A study or a series. Default: the study's own series.")
    ] = None,
    policy: PolicyFile = None,
    junit: Junit = None,
    markdown: Markdown = None,
    wait: Annotated[bool, typer.Option(help="Wait for pending items.")] = True,
    timeout: Annotated[float, typer.Option(min=0, help="Seconds to wait at most.")] = 3600,
    as_json: AsJson = False,
) -> None:
    """Judge a stored study against its baseline. Exit 0: pass, 1: regression, 2: undecided."""
    from earbench.client import Client

    toml = read_policy(policy)
    with Client() as client, progress("Comparing") as update:
        if baseline is None:
            _keep_policy(client, study, toml)
        comparison = client.compare(
            study,
            baseline,
            policy=toml,
            wait_s=timeout if wait else 0,
            on_progress=lambda batch: update(batch.total - batch.pending, batch.total),
        )
    finish(comparison, junit, markdown, as_json)


def _keep_policy(client: "Client", study: str, toml: str | None) -> None:
    """So that the study's pages give the verdict that this command does."""
    try:
        client.set_study_policy(study, toml)
    except ForbiddenError:
        if toml is not None:
            typer.echo("This token cannot store the policy, so the pages do not use it.", err=True)


def finish(
    comparison: "Comparison", junit: Path | None, markdown: Path | None, as_json: bool
) -> NoReturn:
    from earbench.gate.reports import as_junit, as_markdown

    typer.echo(comparison.model_dump_json(indent=2) if as_json else str(comparison))
    for path, write in ((junit, as_junit), (markdown, as_markdown)):
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(write(comparison), encoding="utf-8")
    raise typer.Exit(_EXIT_CODES[comparison.verdict])


@commands.command(rich_help_panel=_PANEL)
def trend(
    series: str,
    condition: Annotated[str | None, typer.Option(help="Its means, not all items'.")] = None,
    branch: Annotated[str | None, typer.Option(help="Only the studies of this branch.")] = None,
    last: Annotated[int, typer.Option(min=1, max=1000, help="How many studies.")] = 20,
    policy: PolicyFile = None,
    as_json: AsJson = False,
) -> None:
    """Show a series' means and verdicts commit by commit, and the change that has added up."""
    from earbench.client import Client
    from earbench.gate.reports import trend_as_text

    toml = read_policy(policy)
    with Client() as client:
        found = client.trend(series, condition=condition, branch=branch, policy=toml, limit=last)
    typer.echo(found.model_dump_json(indent=2) if as_json else trend_as_text(found).rstrip())


@commands.command(rich_help_panel=_PANEL)
def pin(
    study: str,
    series: Annotated[str | None, typer.Option(help="Default: the study's own.")] = None,
) -> None:
    """Accept a study's changes, and make it the fixed baseline of a series."""
    from earbench.client import Client

    with Client() as client:
        series = series or client.study(study).series
        if series is None:
            raise InputError(f"{study} is in no series, so name one with --series.")
        pinned = client.pin(series, study)
    typer.echo(f"{pinned.name} is compared with {pinned.pinned} until it is unpinned.")


@commands.command(rich_help_panel=_PANEL)
def unpin(
    series: str,
    study: Annotated[
        str | None, typer.Argument(help="Unpin only this one. Needed for another token's pin.")
    ] = None,
) -> None:
    """Let a series' baseline move on from the pinned study, to each later one that passes."""
    from earbench.client import Client

    with Client() as client:
        client.unpin(series, study)
    typer.echo(f"{series} is compared with its newest study that passed or was accepted.")


@commands.command("set-policy", rich_help_panel=_PANEL)
def set_policy(
    series: str,
    file: Annotated[Path, typer.Argument(help="TOML. An empty file restores the defaults.")],
) -> None:
    """Store the policy that a series' comparisons, trend and dashboard use by default."""
    from earbench.client import Client

    toml = read_policy(file)
    with Client() as client:
        client.set_policy(series, toml or None)


def read_policy(file: Path | None) -> str | None:
    from earbench.gate.records import LONGEST_POLICY

    toml = read_text(file) if file else None
    if toml and len(toml) > LONGEST_POLICY:
        raise InputError(f"{file} is longer than a policy can be: {LONGEST_POLICY:,} characters.")
    return toml
