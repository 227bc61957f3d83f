"""A study's pooled recognition counts and its speaker identification rates."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from earbench.cli.listening_options import Where
from earbench.cli.options import AsJson

if TYPE_CHECKING:
    from earbench.documents.recognition import IdentificationRate, PooledMeasure

commands = typer.Typer()

_NO_CONDITION = "(no condition)"


@commands.command(rich_help_panel="Recognition")
def counts(study: str, where: Where = None, as_json: AsJson = False) -> None:
    """Pool a study's phone and word counts by condition, as HResults does."""
    from earbench.client.recognition import RecognitionCalls

    with RecognitionCalls() as client:
        found = client.recognition_counts(study, where=where or ())
    if as_json:
        typer.echo(found.model_dump_json(indent=2))
    elif found.measures:
        typer.echo("\n\n".join(map(_format_counts, found.measures)))
    else:
        typer.echo("No item has a score of phone_accuracy, phone_accuracy_text, wer or cer.")


@commands.command(rich_help_panel="Recognition")
def speakers(
    study: str,
    cepstra: Annotated[Literal["mel", "lp"], typer.Option(help="Mel cepstra or LPCC.")] = "mel",
    order: Annotated[int, typer.Option(min=4, max=32, help="How many of them.")] = 20,
    frame_ms: Annotated[float, typer.Option(min=10, max=64, help="The length of a frame.")] = 30,
    enrol: Annotated[
        Literal["reference", "condition"],
        typer.Option(help="Enrol on clean speech, or on each condition's own."),
    ] = "reference",
    enrol_seconds: Annotated[float, typer.Option(min=1, max=3600, help="For each talker.")] = 60,
    where: Where = None,
    as_json: AsJson = False,
) -> None:
    """Identify the talkers of a study whose items have a talker tag, in each condition."""
    from earbench.client.recognition import RecognitionCalls
    from earbench.documents.recognition import IdentificationQuery

    query = IdentificationQuery(
        cepstra=cepstra,
        order=order,
        frame_ms=frame_ms,
        enrol=enrol,
        enrol_seconds=enrol_seconds,
        where=where or [],
    )
    with RecognitionCalls() as client:
        found = client.identification(study, query)
    if as_json:
        typer.echo(found.model_dump_json(indent=2))
        return

    lengths = [enrolment.seconds for enrolment in found.talkers.values()]
    span = " to ".join(dict.fromkeys(f"{end(lengths):.0f}" for end in (min, max)))
    typer.echo(
        f"{len(lengths)} talkers, each enrolled on {span} s of "
        f"the {enrol}; {order} {cepstra} cepstra of {frame_ms:g} ms frames."
    )
    rows = [("(references)", found.reference), *found.conditions.items()]
    width = max(len(name or _NO_CONDITION) for name, _ in rows)
    for name, rate in rows:
        typer.echo(f"{name or _NO_CONDITION:{width}}  {_format_rate(rate)}")
    for warning in found.warnings:
        typer.echo(f"warning: {warning}", err=True)


def _format_counts(measure: "PooledMeasure") -> str:
    rows = [*measure.conditions.items(), ("(all)", measure.overall)]
    width = max(len(name or _NO_CONDITION) for name, _ in rows)
    lines = [f"{measure.measure} ({measure.version})"]
    for name, pooled in rows:
        summary = pooled.counts.summary() if pooled.items else "no counts"
        lines.append(f"{name or _NO_CONDITION:{width}}  {summary}{_left_out(pooled.left_out)}")
        classes = (pooled.classes or {}).items()
        if accuracies := [f"{kind} {each.accuracy:.1f}" for kind, each in classes if each.n]:
            lines.append(f"{'':{width}}  Acc by class: {', '.join(accuracies)}")
    return "\n".join(lines)


def _format_rate(found: "IdentificationRate") -> str:
    rate = "-" if found.rate is None else f"{found.rate:.1f}%"
    band = ", below 4 kHz" if found.sample_rate == 8000 else ""
    return f"{rate:>6}  {found.correct} of {found.tests}{_left_out(found.left_out)}{band}"


def _left_out(count: int) -> str:
    return f", {count} left out" if count else ""
