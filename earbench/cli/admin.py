"""Tokens, and looking after the store: its disk space, its files and its backups."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from earbench.cli import EXIT_COULD_NOT_RUN
from earbench.errors import InputError, NotFoundError

if TYPE_CHECKING:
    from earbench.db.backup import Copied
    from earbench.db.database import Database
    from earbench.db.store import AudioStore, LostAudioError

commands = typer.Typer()
token = typer.Typer(help="Create, list and revoke access tokens.", no_args_is_help=True)
commands.add_typer(token, name="token", rich_help_panel="Service")


@token.command()
def create(
    name: str,
    role: Annotated[
        Literal["read", "write", "admin"],
        typer.Option(help="write also submits and imports; admin also deletes and makes tokens."),
    ],
) -> None:
    """Print a new token, this once. From the first token on, the service needs one."""
    from earbench.client import Client

    with Client() as client:
        typer.echo(client.create_token(name, role))


@token.command("list")
def list_tokens() -> None:
    """Show each token's name and role."""
    from earbench.client import Client

    with Client() as client:
        for found in client.tokens():
            state = "revoked" if found.revoked_at else "in use"
            typer.echo(f"{found.name}\t{found.role}\t{found.created_at:%Y-%m-%d}\t{state}")


@token.command()
def revoke(name: str) -> None:
    """Make a token stop working, at once and on every server."""
    from earbench.client import Client

    with Client() as client:
        client.revoke_token(name)


@commands.command(rich_help_panel="Service")
def reclaim(
    idle_hours: Annotated[float, typer.Option(help="Spare audio sent this recently.")] = 24,
) -> None:
    """Delete the audio that no item or evaluation refers to."""
    from earbench.client import Client

    with Client() as client:
        reclaimed = client.reclaim(idle_hours=idle_hours)
    typer.echo(f"Deleted {reclaimed.files:,} files, {reclaimed.bytes / 1e6:,.1f} MB.")


@commands.command(rich_help_panel="Service")
def backup(
    folder: Path,
    update: Annotated[
        bool, typer.Option("--update", help="Renew the backup in the folder, with new audio only.")
    ] = False,
) -> None:
    """Copy the database and the audio into a folder. The server can keep running."""
    from earbench.db.backup import back_up

    with _own_store() as (database, store):
        copied = back_up(database, store, folder, update=update)
        _report(copied, database.address, str(folder))


@commands.command(rich_help_panel="Service")
def restore(
    folder: Path,
    replace: Annotated[
        bool, typer.Option("--replace", help="Set aside the SQLite database that is there.")
    ] = False,
) -> None:
    """Fill the store from a backup. Stop the server first."""
    from earbench.db import backup as backups

    with _own_store() as (database, store):
        copied = backups.restore(folder, database, store, replace=replace)
        _report(copied, str(folder), database.address)


@commands.command(rich_help_panel="Service")
def verify() -> None:
    """Read all the audio that is in use, and name the files that are missing or damaged."""
    from earbench.db.audio import studies_using, verify_audio
    from earbench.db.migrate import migrate

    with _own_store() as (database, store):
        if database.file and not database.file.exists():
            raise NotFoundError(f"There is no store at {database.address}.")
        migrate(database)
        files, lost = verify_audio(database, store)
        with database.reading() as session:
            studies = {name for error in lost for name in studies_using(session, error.sha256)}
    typer.echo(f"{files - len(lost):,} of {files:,} files are whole.")
    if studies:
        typer.echo(f"These studies use the others: {', '.join(sorted(studies))}")
    _fail_for(lost)


@contextmanager
def _own_store() -> Iterator[tuple["Database", "AudioStore"]]:
    from earbench.db.database import Database
    from earbench.db.store import AudioStore
    from earbench.settings import load_settings

    settings = load_settings()
    if os.environ.get("EARBENCH_URL") and not {"home", "database_url"} & settings.model_fields_set:
        raise InputError(
            "This command works on the store itself, not through EARBENCH_URL. Run it where the "
            "server runs, with the server's EARBENCH_HOME or EARBENCH_DATABASE_URL."
        )
    with closing(Database(settings.database())) as database:
        yield database, AudioStore(settings.storage())


def _report(copied: "Copied", source: str, target: str) -> None:
    typer.echo(f"Copied {copied.studies:,} studies, {copied.files:,} files: {source} to {target}.")
    if copied.set_aside:
        typer.echo(f"The database that was there is now in {copied.set_aside}.")
    if copied.cancelled_items:
        typer.echo(
            f"{copied.cancelled_items:,} pending items are cancelled in the copy. "
            "`earbench batch retry`, or the same submission, scores them."
        )
    _fail_for(copied.lost)


def _fail_for(lost: Sequence["LostAudioError"]) -> None:
    for error in lost:
        typer.echo(f"error: {error}", err=True)
    if lost:
        raise typer.Exit(EXIT_COULD_NOT_RUN)
