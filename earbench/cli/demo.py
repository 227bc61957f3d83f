"""A first look: fills the local store with examples, then serves them."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earbench.cli.serve import Port, announce
from earbench.progress import progress

if TYPE_CHECKING:
    from earbench.client import Client, LocalPair

commands = typer.Typer()


@commands.command(rich_help_panel="Start here")
def sample_data(
    folder: Annotated[Path, typer.Argument(help="Created if it does not exist.")] = Path(),
) -> None:
    """Write the synthetic speech and the published tables that the manual's examples use."""
    from earbench.demo.samples import write_samples

    write_samples(folder)
    typer.echo(
        "speech/                      synthetic sentences, each with its text\n"
        "reference.wav, degraded.wav  one of them, clean and in noise\n"
        "tables/                      the ratings of published listening tests"
    )


@commands.command(rich_help_panel="Service")
def demo(
    port: Port = 8000,
    serve: Annotated[bool, typer.Option(help="Leave the service running.")] = True,
) -> None:
    """Score synthetic speech, load a published listening test, and serve the dashboard."""
    from earbench.app import server
    from earbench.client import Client
    from earbench.demo.studies import offer_listening_test
    from earbench.demo.summary import summarise
    from earbench.settings import load_settings

    settings = load_settings().model_copy(update={"run_batches": True})
    # Not EARBENCH_URL's service: that one may be a team's.
    with Client(settings=settings) as client:
        example = _fill(client, settings.home.expanduser().resolve() / "demo")
        typer.echo(summarise(client))
        page = offer_listening_test(client)
    if serve:
        server.serve(settings, "127.0.0.1", port, on_listening=partial(_invite, example, page))


def _fill(client: "Client", folder: Path) -> "LocalPair":
    """Returns one of the pairs, whose files stay in `folder` for the user to post."""
    from earbench.demo import studies

    typer.echo("Scoring a few synthetic sentences. No person spoke or rated them.\n")
    folder.mkdir(parents=True, exist_ok=True)
    references = studies.write_references(folder)
    pairs = studies.condition_pairs(references)
    batches = [
        *studies.submit_series(client, references),
        client.submit(studies.CONDITIONS_STUDY, pairs),
    ]
    studies.import_paper(client)
    with progress("Scoring") as update:
        for done, batch in enumerate(batches, start=1):
            client.wait(batch)
            update(done, len(batches))
    return pairs[0]


def _invite(example: "LocalPair", page: str, url: str) -> None:
    import shlex

    reference = shlex.quote(f"reference=@{example.reference}")
    degraded = shlex.quote(f"degraded=@{example.degraded}")
    typer.echo("Score a pair from another terminal:\n")
    typer.echo(f"  curl -F {reference} -F {degraded} {url}/v1/evaluations\n")
    typer.echo("Take a short listening test, and see which measure you agree with:\n")
    typer.echo(f"  {url}/{page}\n")
    typer.echo("Open the address below for the dashboard. Ctrl-C stops it.")
    announce(url)
