"""Recognising phones, scoring label files and training recognisers. None needs a store."""

from os.path import commonpath
from pathlib import Path
from typing import Annotated, Literal

import typer

from earbench.cli.options import AsJson
from earbench.cli.recordings import Channel, RawByteOrder, RawEncoding, RawRate, read_with_warnings
from earbench.errors import InputError

commands = typer.Typer()


@commands.command(rich_help_panel="Recognition")
def recognise(
    files: Annotated[list[Path], typer.Argument(help="Recordings, or folders of them.")],
    model: Annotated[
        str | None, typer.Option(help="hybrid, gaussian, an installed name or a .npz file.")
    ] = None,
    lab_folder: Annotated[
        Path | None, typer.Option(help="Write a .lab file for each recording here, and no MLF.")
    ] = None,
    ngrams: Annotated[
        bool, typer.Option(help="Use the model's n-grams of phones. phone_accuracy does not.")
    ] = True,
    channel: Channel = None,
    raw_rate: RawRate = None,
    raw_encoding: RawEncoding = None,
    raw_byte_order: RawByteOrder = None,
) -> None:
    """Print the phones of recordings, with their times, as an HTK master label file."""
    from earbench.asr.labels import format_labels, format_mlf
    from earbench.asr.models import load_model

    recogniser = load_model(Path(model) if model and model.endswith(".npz") else model)
    transcriptions = {}
    for name, file in _named(files).items():
        recording = read_with_warnings(file, channel, raw_rate, raw_encoding, raw_byte_order)
        heard = recogniser.recognise(recording.samples, recording.rate, ngrams=ngrams)
        transcriptions[name] = heard.labels

    if lab_folder is None:
        typer.echo(format_mlf(transcriptions), nl=False)
        return
    for name, labels in transcriptions.items():
        path = lab_folder / f"{name}.lab"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(format_labels(labels), encoding="utf-8")


@commands.command(rich_help_panel="Recognition")
def hresults(
    reference: Annotated[
        Path, typer.Argument(help="An MLF, a label file, or a folder of .lab or .phn files.")
    ],
    recognised: Annotated[Path, typer.Argument(help="The same, from a recogniser.")],
    mode: Annotated[
        Literal["htk", "nist", "sclite"],
        typer.Option(help="Whose costs and tie order: HResults', HResults -n's or sclite's."),
    ] = "htk",
    confusions: Annotated[
        bool | None, typer.Option(help="Print the confusion matrix. Unset: if it fits.")
    ] = None,
    fold: Annotated[bool, typer.Option("--fold", help="Fold TIMIT's 61 phones to 39.")] = False,
    ignore: Annotated[
        str, typer.Option(help="Labels to leave out, with commas between. '' keeps all.")
    ] = "sil,sp",
    as_json: AsJson = False,
) -> None:
    """Score recognised labels against reference labels, as HTK's HResults does."""
    from earbench.asr.labels import read_transcriptions
    from earbench.asr.results import score_transcriptions

    ignored = ignore.replace(",", " ").split()
    references = read_transcriptions(reference)
    heard = read_transcriptions(recognised, recognised=True)
    results = score_transcriptions(references, heard, mode=mode, fold=fold, ignore=ignored)
    if missing := results.unrecognised:
        note = f"{len(missing)} references, such as {missing[0]}, are not in {recognised.name}"
        typer.echo(f"warning: {note} and were not scored.", err=True)
    if results.needs_folding:
        typer.echo("warning: Only one side has TIMIT's phones, such as ix. Add --fold.", err=True)
    if as_json:
        typer.echo(results.model_dump_json(indent=2))
        return

    typer.echo(f"{' Results Analysis ':=^66}\n  Ref : {reference}\n  Rec : {recognised}")
    if ignored:
        typer.echo(f"  Left out : {' '.join(ignored)}")
    typer.echo(results.summary() if mode == "htk" else results.nist_summary())
    if results.matrix_fits if confusions is None else confusions:
        typer.echo(results.confusion_matrix())


@commands.command(rich_help_panel="Recognition")
def train_recogniser(
    corpora: Annotated[
        list[Path],
        typer.Argument(help="Folders of speech with a .txt for each file, or as in LibriSpeech."),
    ],
    out: Annotated[Path, typer.Option(help="The model to write, NAME.npz.")],
    kind: Annotated[
        Literal["gaussian", "hybrid"], typer.Option(help="hybrid needs the train extra.")
    ] = "gaussian",
    dictionary: Annotated[
        Path | None, typer.Option(help="A word and its phones on each line. Unset: CMUdict.")
    ] = None,
    classes: Annotated[
        Path | None,
        typer.Option(help="A class and its phones on each line. Unset: those of ARPAbet or IPA."),
    ] = None,
    noise: Annotated[
        Path | None, typer.Option(help="A folder of noises to train a hybrid model in.")
    ] = None,
    rooms: Annotated[
        Path | None, typer.Option(help="A folder of rooms' impulse responses, likewise.")
    ] = None,
    hours: Annotated[
        float, typer.Option(min=0.001, help="The most speech to use. An hour takes up to 1 GB.")
    ] = 10,
    epochs: Annotated[int, typer.Option(min=1, help="For a hybrid model.")] = 40,
    seed: Annotated[int, typer.Option(min=0, help="For a hybrid model.")] = 0,
) -> None:
    """Train a phoneme recogniser on your own talkers or language."""
    from earbench.asr.dictionary import Dictionary
    from earbench.asr.models import save_model
    from earbench.asr.phones import read_classes
    from earbench.asr.training import recipe
    from earbench.files import read_text

    if out.suffix != ".npz" or out.is_dir():
        raise InputError(f"--out must name a file that ends in .npz, not {out}.")
    # Found now, and not after the training.
    out.parent.mkdir(parents=True, exist_ok=True)
    recogniser = recipe.train_recogniser(
        corpora,
        kind=kind,
        dictionary=Dictionary(read_text(dictionary)) if dictionary else None,
        classes=read_classes(read_text(classes)) if classes else None,
        noise=noise,
        rooms=rooms,
        hours=hours,
        epochs=epochs,
        seed=seed,
        progress=lambda message: typer.echo(message, err=True),
    )
    save_model(recogniser, out)
    typer.echo(f"Wrote {out} ({out.stat().st_size / 1e6:.1f} MB).")


def _named(paths: list[Path]) -> dict[str, Path]:
    """Each recording under its stem or, where stems repeat as in TIMIT, its distinct path."""
    from earbench.audio.folders import audio_in

    files: list[Path] = []
    for path in paths:
        found = audio_in(path).values() if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no audio files.")
        files += found
    files = list(dict.fromkeys(files))
    if len({file.stem for file in files}) == len(files):
        return {file.stem: file for file in files}

    whole = {file: file.parent.resolve() / file.stem for file in files}
    root = commonpath([path.parent for path in whole.values()])
    named: dict[str, Path] = {}
    for file, path in whole.items():
        earlier = named.setdefault(path.relative_to(root).as_posix(), file)
        if earlier != file:
            raise InputError(f"{earlier} and {file} would have the same name in an MLF.")
    return named
