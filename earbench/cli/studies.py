"""Listing, moving and deleting studies."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earbench.cli.options import AsJson

if TYPE_CHECKING:
    from earbench.documents.studies import StudyInfo

commands = typer.Typer()
study_commands = typer.Typer(help="List, archive, restore or delete studies.", no_args_is_help=True)
commands.add_typer(study_commands, name="study", rich_help_panel="Studies")


@study_commands.command("list")
def list_studies(
    search: Annotated[str | None, typer.Option(help="In name, series, commit or branch.")] = None,
    series: str | None = None,
) -> None:
    """List the studies, newest first."""
    from earbench.client import Client

    with Client() as client:
        for study in client.studies(search=search, series=series):
            typer.echo(_line(study))


@study_commands.command()
def show(study: str, as_json: AsJson = False) -> None:
    """Show how many items a study has, and how many are pending."""
    from earbench.client import Client

    with Client() as client:
        found = client.study(study)
    typer.echo(found.model_dump_json() if as_json else _line(found))


@study_commands.command()
def archive(study: str, file: Annotated[Path, typer.Argument(help="A .tar to write.")]) -> None:
    """Save a study, with its audio, scores and votes, in one file."""
    from earbench.client import Client

    with Client() as client:
        client.download_archive(study, file)


@study_commands.command()
def restore(study: Annotated[str, typer.Argument(help="A name not in use.")], file: Path) -> None:
    """Create a study from an archive."""
    from earbench.client import Client

    with Client() as client:
        typer.echo(_line(client.restore_archive(study, file)))


@study_commands.command()
def delete(study: str) -> None:
    """Delete a study with its items, scores, ratings and votes."""
    from earbench.client import Client

    with Client() as client:
        client.delete_study(study)


def _line(study: "StudyInfo") -> str:
    counts = f"{study.items:,} items" + (f", {study.pending:,} pending" if study.pending else "")
    fields = (study.name, f"{study.created_at:%Y-%m-%d %H:%M}", counts, study.series, study.commit)
    return "\t".join(field for field in fields if field)
