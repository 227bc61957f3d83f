"""Running a listening test in the browser."""

import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from earbench.cli.listening_options import PANEL
from earbench.cli.options import AsJson
from earbench.cli.serve import Port
from earbench.errors import InputError

if TYPE_CHECKING:
    from earbench.documents.listening import Invitation, Plan

commands = typer.Typer()
listen = typer.Typer(help="Run a listening test in the browser.", no_args_is_help=True)
commands.add_typer(listen, name="listen", rich_help_panel=PANEL)

Serve = Annotated[
    bool, typer.Option("--serve", help="Also serve the listeners' page, until Ctrl-C.")
]
Host = Annotated[str, typer.Option(help="With --serve. 0.0.0.0 lets your network reach it.")]


@listen.command()
def create(
    name: str,
    *,
    study: Annotated[
        str | None, typer.Option(help="The study whose items are played and rated.")
    ] = None,
    method: Annotated[Literal["acr", "dcr", "ccr", "p835", "mushra"] | None, typer.Option()] = None,
    baseline: Annotated[
        str | None, typer.Option(help="Test against this build: a study or a series.")
    ] = None,
    settings: Annotated[
        Path | None, typer.Option(help="A TOML file of wording and design. Flags override it.")
    ] = None,
    condition: Annotated[
        list[str] | None, typer.Option(help="Play only this condition. Repeatable.")
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(help="The most time for one listener. Default: 15.")
    ] = None,
    difference: Annotated[
        float | None,
        typer.Option(help="The smallest MOS difference to detect. Default: 0.3; MUSHRA 7.5."),
    ] = None,
    listeners: Annotated[
        int | None, typer.Option(help="Default: enough to detect --difference.")
    ] = None,
    pick: Annotated[
        Literal["random", "disagreement"] | None,
        typer.Option(help="disagreement: the sentences that the measures dispute most."),
    ] = None,
    sentences: Annotated[int | None, typer.Option(help="How many sentences to play.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only print the plan.")] = False,
    serve: Serve = False,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    as_json: AsJson = False,
) -> None:
    """Make a test, and print its link. The plan goes to standard error."""
    from earbench.client import Client

    flags = {
        "study": study,
        "method": method,
        "baseline": baseline,
        "conditions": condition,
        "minutes": minutes,
        "difference": difference,
        "listeners": listeners,
        "pick": pick,
        "sentences": sentences,
    }
    given = _read_settings(settings) | {
        key: flag for key, flag in flags.items() if flag is not None
    }
    if missing := [f"--{key}" for key in ("study", "method") if key not in given]:
        raise InputError(f"A listening test needs {' and '.join(missing)}.")
    with Client() as client:
        if dry_run:
            plan = client.plan_listening_test(name, **given)
            typer.echo(plan.model_dump_json() if as_json else _describe(plan))
            return
        _check_can_serve(serve, client.is_local)
        invitation = client.create_listening_test(name, **given)
    if not as_json:
        typer.echo(_describe(invitation.plan), err=True)
    _invite(invitation, "json" if as_json else "link", serve and (host, port), client.is_local)


@listen.command()
def link(
    name: str,
    try_out: Annotated[bool, typer.Option("--try", help="The link that stores no vote.")] = False,
    serve: Serve = False,
    host: Host = "127.0.0.1",
    port: Port = 8000,
) -> None:
    """Print a test's link again."""
    from earbench.client import Client

    with Client() as client:
        _check_can_serve(serve, client.is_local)
        invitation = client.listening_links(name)
    _invite(invitation, "try_link" if try_out else "link", serve and (host, port), client.is_local)


@listen.command()
def status(
    name: str,
    format: Annotated[Literal["text", "csv", "markdown", "latex"], typer.Option()] = "text",
    as_json: AsJson = False,
) -> None:
    """Show progress, intervals, who was screened out, and any verdict."""
    from earbench.client import Client
    from earbench.client.connection import path_of

    with Client() as client:
        asked = {"format": "json" if as_json else format}
        answer = client.request("GET", path_of("listening-tests", name), params=asked)
    typer.echo(answer.text.rstrip())


@listen.command("list")
def list_tests(study: Annotated[str | None, typer.Option(help="Only its tests.")] = None) -> None:
    """List the tests, newest first."""
    from earbench.client import Client

    with Client() as client:
        for test in client.listening_tests(study):
            state = "closed" if test.closed_at else "open"
            typer.echo("\t".join([test.name, test.method, test.study, state]))


@listen.command()
def close(name: str) -> None:
    """End a test. Its links stop working, and its votes stay."""
    from earbench.client import Client

    with Client() as client:
        client.close_listening_test(name)
        typer.echo(client.listening_status(name).summary)


@listen.command()
def withdraw(name: str, listener: Annotated[str, typer.Argument(help="Such as L7.")]) -> None:
    """Delete one listener's answers and votes."""
    from earbench.client import Client

    with Client() as client:
        client.withdraw_listener(name, listener)
    typer.echo(f"{listener} has been withdrawn from {name}.")


def _read_settings(file: Path | None) -> dict[str, Any]:
    from pydantic_core import to_jsonable_python

    try:
        read = tomllib.loads(file.read_text(encoding="utf-8-sig")) if file else {}
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{file} is not TOML in UTF-8: {error}") from None
    return dict(to_jsonable_python(read, inf_nan_mode="strings"))


def _describe(plan: "Plan") -> str:
    return "\n".join([plan.summary, *plan.notes])


def _check_can_serve(serve: bool, is_local: bool) -> None:
    if serve and not is_local:
        raise InputError("The service at EARBENCH_URL serves its own tests: leave out --serve.")


def _invite(
    invitation: "Invitation", shown: str, address: tuple[str, int] | Literal[False], is_local: bool
) -> None:
    """`shown` is the name of a link, or `json`. With an address, this serves until Ctrl-C."""

    def show(url: str | None) -> None:
        links = {name: getattr(invitation, name) for name in ("link", "try_link")}
        if url:
            links = {name: f"{url}/{each.rpartition('/')[2]}" for name, each in links.items()}
        at_url = invitation.model_copy(update=links)
        typer.echo(at_url.model_dump_json() if shown == "json" else links[shown])

    if address:
        from earbench.app.server import serve_listeners
        from earbench.settings import load_settings

        serve_listeners(load_settings(), *address, on_listening=show)
    else:
        show(None)
        if is_local:
            typer.echo("The link works while `earbench serve` runs. Or add --serve.", err=True)
