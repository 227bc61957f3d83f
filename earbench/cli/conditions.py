"""Commands that make degraded speech. They run on this machine, never in the service."""

from itertools import starmap
from pathlib import Path
from typing import Annotated

import typer

from earbench.cli.recordings import Channel, RawByteOrder, RawEncoding, RawRate, read_with_warnings
from earbench.cli.sources import pairs_in_manifest
from earbench.cli.submit import DryRun, submit_with_progress
from earbench.errors import InputError
from earbench.progress import progress

commands = typer.Typer()

_PANEL = "Conditions"


@commands.command(rich_help_panel=_PANEL)
def degrade(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A recording, or a folder.")],
    target: Annotated[
        Path,
        typer.Argument(
            metavar="OUT",
            help="A .wav or .flac file, or 16-bit .raw or .pcm. For a folder, a folder of .wav.",
        ),
    ],
    chain: Annotated[
        str, typer.Option(help="Steps, such as level:-26,mnru:20. See `earbench steps`.")
    ],
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same file.")] = 0,
    channel: Channel = None,
    raw_rate: RawRate = None,
    raw_encoding: RawEncoding = "pcm16",
    raw_byte_order: RawByteOrder = "little",
) -> None:
    """Put a file, or each file of a folder, through a chain of steps."""
    from earbench.conditions import Chain, Signal
    from earbench.conditions.batches import CleanClip, Output, write_all
    from earbench.settings import usable_cores

    def read(clean: Path, degraded: Path, own_seed: int) -> CleanClip:
        recording = read_with_warnings(clean, channel, raw_rate, raw_encoding, raw_byte_order)
        signal = Signal(recording.samples, recording.rate, name=recording.name)
        return CleanClip(signal, own_seed, degraded)

    output = Output(Chain.parse(chain), Path())
    files = _files_to_degrade(source, target, seed)
    with progress("Making files") as update:
        write_all(starmap(read, files), len(files), [output], usable_cores(), update)


def _files_to_degrade(source: Path, target: Path, seed: int) -> list[tuple[Path, Path, int]]:
    """Each input with its output and its seed. No output is one of the inputs."""
    from earbench.asr.sources import find_speech

    if not source.is_dir():
        if source.exists() and target.exists() and source.samefile(target):
            raise InputError(
                f"{target} is the input. Write to another file, and keep the reference."
            )
        return [(source, target, seed)]
    files = [
        (each.path, target / f"{each.name}.wav", each.seed(seed)) for each in find_speech(source)
    ]
    inputs = {clean.resolve() for clean, _, _ in files}
    if target.resolve().is_relative_to(source.resolve()) or any(
        degraded.resolve() in inputs for _, degraded, _ in files
    ):
        raise InputError(f"{target} overlaps {source}. Write to another folder.")
    return files


@commands.command(rich_help_panel=_PANEL)
def steps() -> None:
    """List the steps that a chain can hold, with their options."""
    from earbench.conditions.catalogue import FAMILIES, summary, usage

    for family, kinds in FAMILIES.items():
        typer.echo(family)
        for kind in kinds:
            typer.echo(f"  {usage(kind)}\n      {summary(kind)}")


@commands.command(rich_help_panel=_PANEL)
def experiment(
    plan: Annotated[Path, typer.Argument(help="A TOML file of conditions and sweeps.")],
    speech: Annotated[
        Path | None, typer.Option(help="The folder of clean speech. Unset: the plan's.")
    ] = None,
    study: Annotated[
        str | None, typer.Option(help="Unset: the plan's, or else the name of its file.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The folder to write to. Unset: one named after the study.")
    ] = None,
    measures: Annotated[
        str | None, typer.Option(help="Names, with commas between. Unset: the plan's.")
    ] = None,
    phone_model: Annotated[
        str | None, typer.Option(help="A built-in or installed model's name. Unset: the plan's.")
    ] = None,
    series: Annotated[str | None, typer.Option(help="The series that the study joins.")] = None,
    submit: Annotated[bool, typer.Option(help="Score the files, or only write them.")] = True,
    dry_run: DryRun = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Cores to make the files on. Unset: all.")
    ] = None,
) -> None:
    """Put a folder of speech through a plan's conditions, and score the result as a study."""
    from earbench.client import Client
    from earbench.conditions.experiment import Experiment, folder_name
    from earbench.scoring.catalogue import check_measures
    from earbench.scoring.records import Options
    from earbench.settings import usable_cores
    from earbench.tables.columns import ROLES

    planned = Experiment.load(plan, speech, reserved=ROLES)
    study = study or planned.plan.study or plan.stem
    wanted = measures or planned.plan.measures
    # A misspelt measure is refused now, before the files are made. Named ones need no rate.
    names = check_measures(wanted) or None
    options = Options(phone_model=phone_model or planned.plan.phone_model)
    with progress("Making files") as update:
        manifest = planned.write(
            out or Path(folder_name(study)),
            jobs=jobs or usable_cores(),
            on_progress=update,
            warn=lambda warning: typer.echo(f"warning: {warning}", err=True),
        )
    conditions = len(planned.conditions) - 1
    typer.echo(f"Wrote {conditions} conditions of {len(planned.sources)} files: {manifest}")
    if submit:
        with Client() as client:
            pairs = pairs_in_manifest(manifest)
            if dry_run:
                typer.echo(client.preview(study, pairs).describe())
            else:
                submit_with_progress(
                    client, study, pairs, measures=names, options=options, series=series
                )


@commands.command(rich_help_panel=_PANEL)
def train_extenders(
    speech: Annotated[Path, typer.Argument(help="A folder of speech at 16 kHz or more.")],
    out: Annotated[Path, typer.Option(help="The model file to write.")] = Path("extenders.npz"),
    chain: Annotated[
        str, typer.Option(help="What makes narrowband speech of it. Its delay is taken out.")
    ] = "telephone",
    minutes: Annotated[
        float, typer.Option(min=0.5, max=240, help="The most speech to train on.")
    ] = 25,
    systems: Annotated[
        str | None, typer.Option(help="Such as gmm,hmm, with commas between. Unset: all.")
    ] = None,
    components: Annotated[
        int | None,
        typer.Option(min=1, help="Of each mixture: a power of two. Unset: about one for 40 s."),
    ] = None,
) -> None:
    """Train the bandwidth extenders that the step `extend` runs."""
    from earbench.conditions.extension.model import save_estimators
    from earbench.conditions.extension.training import read_examples, train

    names = [name.strip() for name in systems.split(",")] if systems else None
    examples = read_examples(speech, chain, minutes=minutes, systems=names, progress=typer.echo)
    save_estimators(out, train(examples, typer.echo, components))
    typer.echo(f"Wrote {out}")
