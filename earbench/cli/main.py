"""The `earbench` program: gathers the commands and turns errors into exit codes."""

import io
import sys
import traceback
import warnings
from typing import Annotated, Any

import typer

from earbench.cli import (
    EXIT_COULD_NOT_RUN,
    admin,
    analyses,
    builds,
    conditions,
    demo,
    gate,
    listen,
    measures,
    predictors,
    ratings,
    recognition,
    recognition_studies,
    report,
    score,
    serve,
    studies,
    submit,
    summary,
)
from earbench.errors import EarbenchError
from earbench.garbage import pause_collection

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)

# In the order of the help.
_MODULES = (
    *(score, measures, builds, submit, summary, gate, report, studies),
    *(listen, ratings, analyses, predictors),
    *(recognition, recognition_studies, conditions),
    *(serve, demo, admin),
)
for module in _MODULES:
    app.add_typer(module.commands)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"earbench {version('earbench')}")
        raise typer.Exit


@app.callback()
def earbench(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Score degraded speech, and learn which measure listeners agree with."""


def _hide_flag_types(command: Any) -> None:
    """Typer would show `<bool>` beside a flag, as if it took a value."""
    for parameter in command.get_params(typer.Context(command)):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for each in getattr(command, "commands", {}).values():
        _hide_flag_types(each)


def _with_only(first_word: list[str]) -> typer.Typer | None:
    """The program with just the named command, since building every command takes 0.1 s."""
    program = typer.Typer(pretty_exceptions_enable=False, add_completion=False)
    program.registered_callback = app.registered_callback
    for module in _MODULES:
        for command in module.commands.registered_commands:
            assert command.callback
            if [
                command.name or typer.main.get_command_name(command.callback.__name__)
            ] == first_word:
                program.registered_commands.append(command)
        for group in module.commands.registered_groups:
            if [group.name] == first_word:
                program.registered_groups.append(group)
    return program if program.registered_commands or program.registered_groups else None


def _write_utf8() -> None:
    """Windows would give a pipe its legacy code page, and a CSV file's lines a second CR."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="\n")


def main() -> None:
    pause_collection()
    _write_utf8()
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    command = typer.main.get_command(_with_only(sys.argv[1:2]) or app)
    _hide_flag_types(command)
    try:
        command(prog_name="earbench")
    except (EarbenchError, OSError) as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(EXIT_COULD_NOT_RUN)
    except Exception:  # noqa: BLE001
        # Python's own status for this is 1, which CI would read as a regression.
        traceback.print_exc()
        sys.exit(EXIT_COULD_NOT_RUN)
