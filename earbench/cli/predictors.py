"""Fitting and managing predictors of MOS."""

from typing import Annotated, Any, Literal

import typer

from earbench.cli import listening_options as option
from earbench.cli.options import AsJson

commands = typer.Typer()
predictor = typer.Typer(help="Fit measures to your listeners' MOS.", no_args_is_help=True)
commands.add_typer(predictor, name="predictor", rich_help_panel=option.PANEL)


@predictor.command()
@option.with_options(option.selection, option.controls)
def fit(
    name: str,
    study: Annotated[str, typer.Option(help="The study with the ratings and the scores.")],
    measures: Annotated[str, typer.Option(help="Its inputs, with commas.")],
    group_by: Annotated[
        str, typer.Option(help="The tag whose groups are left out in turn, to test it.")
    ] = "condition",
    mapping: Literal["linear", "cubic"] = "linear",
    as_json: AsJson = False,
    **selection: Any,
) -> None:
    """Fit and store a predictor, to be used as the measure predictor:NAME."""
    from earbench.client import Client

    given = {key: value for key, value in selection.items() if value is not None}
    with Client() as client:
        fitted = client.fit_predictor(
            name, study, measures.split(","), group_by=group_by, mapping=mapping, **given
        )
    typer.echo(fitted.model_dump_json() if as_json else str(fitted))


@predictor.command()
def show(name: str, version: int | None = None, as_json: AsJson = False) -> None:
    """Show a predictor and its accuracy on groups left out of the fit."""
    from earbench.client import Client

    with Client() as client:
        found = client.predictor(name, version)
    typer.echo(found.model_dump_json() if as_json else str(found))


@predictor.command("list")
def list_predictors() -> None:
    """Show each predictor's name, version, study and measures."""
    from earbench.client import Client

    with Client() as client:
        for each in client.predictors():
            typer.echo(f"{each.name}\t{each.version}\t{each.study}\t{','.join(each.inputs)}")


@predictor.command()
def delete(name: str) -> None:
    """Delete every version of a predictor."""
    from earbench.client import Client

    with Client() as client:
        client.delete_predictor(name)
