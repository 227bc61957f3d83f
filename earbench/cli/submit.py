"""Submitting a test set, and managing its batches."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from earbench.cli import EXIT_COULD_NOT_RUN, START
from earbench.cli.ci_variables import branch_in_ci, commit_in_ci
from earbench.cli.measures import note_missing_measures
from earbench.cli.options import AsJson, MeasureNames, takes_scoring_options
from earbench.cli.ratings import describe_import
from earbench.cli.sources import is_folder, pairs_in_folders, pairs_in_manifest
from earbench.errors import InputError
from earbench.progress import progress

if TYPE_CHECKING:
    from earbench.client import Client, LocalPair
    from earbench.documents.batches import Batch
    from earbench.scoring.records import Options

commands = typer.Typer()
batch_commands = typer.Typer(help="Follow, cancel or retry a batch.", no_args_is_help=True)
commands.add_typer(batch_commands, name="batch", rich_help_panel="Studies")

_MOST_FAILURES_SHOWN = 10

DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Say what it would replace, but store nothing.")
]


@commands.command(rich_help_panel=START)
@takes_scoring_options
def submit(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[MANIFEST | [REFERENCES] DEGRADED...]",
            help="A table of pairs. Or a folder or scp list of references, then one for each "
            "condition, as PATH or NAME=PATH. With no references, one folder, or each as "
            "NAME=PATH. Or nothing, to add measures to the study's items.",
        ),
    ] = None,
    *,
    study: Annotated[str, typer.Option(help="Created on first use.")],
    measures: MeasureNames = None,
    series: Annotated[
        str | None, typer.Option(help="The series that it joins, such as opus/main.")
    ] = None,
    commit: Annotated[str | None, typer.Option(help="Default: the CI job's.")] = None,
    branch: Annotated[str | None, typer.Option(help="Default: the CI job's.")] = None,
    tag: Annotated[
        list[str] | None,
        typer.Option(help="NAME=VALUE for every item, or CONDITION:NAME=VALUE. Repeatable."),
    ] = None,
    scale: Annotated[str | None, typer.Option(help="The scale of the manifest's ratings.")] = None,
    column: Annotated[
        list[str] | None, typer.Option(help="HEADER=ROLE, such as clean=reference. Repeatable.")
    ] = None,
    wait: Annotated[bool, typer.Option(help="Wait for the scores.")] = True,
    dry_run: DryRun = False,
    as_json: AsJson = False,
    options: "Options",
) -> None:
    """Upload and score a test set. Run it again to resume; nothing is done twice."""
    from earbench.client import Client

    manifest, pairs = None, None
    if sources and (len(sources) > 1 or is_folder(sources[0])):
        pairs = pairs_in_folders(sources)
    elif sources:
        manifest = Path(sources[0])
        pairs = pairs_in_manifest(manifest, scale=scale, columns=column or ())
    for clause in tag or ():
        pairs = _tagged(pairs or [], clause)
    with Client() as client:
        if client.is_local:
            note_missing_measures(measures)
        if dry_run:
            if not pairs:
                raise InputError("A dry run needs files. Adding measures replaces nothing.")
            replaced = client.preview(study, pairs, options=options)
            typer.echo(replaced.model_dump_json() if as_json else replaced.describe())
            if manifest:
                how = {"scale": scale, "column": column, "dry_run": True}
                imported = client.import_table(study, manifest, **how)
                typer.echo(describe_import(imported), err=as_json)
            return
        with progress("Uploading") as update:
            batch = client.submit(
                study,
                pairs,
                measures=measures.split(",") if measures else None,
                options=options,
                series=series,
                # Adding a measure later, from another commit's job, does not move the study.
                commit=(commit or commit_in_ci()) if pairs else None,
                branch=(branch or branch_in_ci()) if pairs else None,
                on_upload=update,
            )
        if manifest:
            imported = client.import_table(study, manifest, scale=scale, column=column)
            if imported.ratings or imported.votes or imported.scores:
                typer.echo(describe_import(imported), err=as_json)
        _finish(client, batch, wait=wait, as_json=as_json)


@batch_commands.command("wait")
def wait_for_batch(batch_id: str, as_json: AsJson = False) -> None:
    """Wait until nothing is pending."""
    from earbench.client import Client

    with Client() as client:
        _finish(client, client.batch(batch_id), wait=True, as_json=as_json)


@batch_commands.command()
def cancel(batch_id: str, as_json: AsJson = False) -> None:
    """Drop the pending items. Those already scored keep their scores."""
    from earbench.client import Client

    with Client() as client:
        batch = client.cancel(batch_id)
    typer.echo(batch.model_dump_json() if as_json else _counts(batch))


@batch_commands.command()
def retry(batch_id: str, as_json: AsJson = False) -> None:
    """Score the failed and cancelled items again."""
    from earbench.client import Client

    with Client() as client:
        _finish(client, client.retry(batch_id), wait=True, as_json=as_json)


def submit_with_progress(
    client: "Client", study: str, pairs: Sequence["LocalPair"], **submission: Any
) -> None:
    """Submit, wait and report. Exits with status 2 unless every item was scored."""
    with progress("Uploading") as update:
        batch = client.submit(study, pairs, on_upload=update, **submission)
    _finish(client, batch, wait=True, as_json=False)


def _finish(client: "Client", batch: "Batch", *, wait: bool, as_json: bool) -> None:
    if batch.replaced:
        typer.echo(f"warning: {batch.replaced.describe()}", err=True)
    if wait:
        with progress("Scoring") as update:
            batch = client.wait(batch, on_progress=lambda b: update(b.total - b.pending, b.total))
    typer.echo(batch.model_dump_json() if as_json else _counts(batch))
    if batch.done and not (batch.pending or as_json):
        _print_means(client, batch)
    if batch.pending and client.is_local:
        typer.echo(f"`earbench serve` or `earbench batch wait {batch.id}` scores them.", err=True)
    if batch.failed:
        _explain_failures(client, batch)
    if batch.failed or batch.cancelled:
        raise typer.Exit(EXIT_COULD_NOT_RUN)


def _counts(batch: "Batch") -> str:
    others = {"pending": batch.pending, "failed": batch.failed, "cancelled": batch.cancelled}
    counts = "".join(f", {count:,} {state}" for state, count in others.items() if count)
    return (
        f"{batch.study}: {batch.done:,} of {batch.total:,} items scored{counts} (batch {batch.id})."
    )


def _print_means(client: "Client", batch: "Batch") -> None:
    chosen = {"measures": batch.measures, "headline": True}
    # The scores are stored, so a study that is too large to sum up is no failure.
    with suppress(InputError):
        typer.echo("\n" + client.analysis(batch.study, "summary", format="text", **chosen).rstrip())


def _explain_failures(client: "Client", batch: "Batch") -> None:
    from earbench.scoring.records import ENVIRONMENT_FAILURES

    items_by_cause: dict[str, list[str]] = {}
    for item in client.results(batch.id, state="failed"):
        causes = [item.error.message] if item.error else []
        for name, score in item.scores.items():
            if score.error and score.error.code in ENVIRONMENT_FAILURES:
                causes.append(f"{name}: {score.error.message}")
        for cause in causes or ["a measure failed on this machine; its earlier value is kept"]:
            items_by_cause.setdefault(cause, []).append(item.name)
    for cause, (first, *others) in list(items_by_cause.items())[:_MOST_FAILURES_SHOWN]:
        more = f" and {len(others):,} more" if others else ""
        typer.echo(f"failed: {first}{more}: {cause}", err=True)


def _tagged(pairs: Sequence["LocalPair"], clause: str) -> list["LocalPair"]:
    target, _, value = clause.rpartition("=")
    condition, _, name = target.rpartition(":")
    if not name:
        raise InputError(f"A tag is NAME=VALUE or CONDITION:NAME=VALUE, not {clause!r}.")
    applies = [condition in ("", pair.condition) for pair in pairs]
    if not any(applies):
        raise InputError(f"The tag {clause!r} applies to none of the pairs being submitted.")
    return [
        replace(pair, tags={**pair.tags, name: value}) if is_tagged else pair
        for pair, is_tagged in zip(pairs, applies, strict=True)
    ]
