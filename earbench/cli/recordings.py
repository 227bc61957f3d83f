"""The flags and the reading that the commands which take single recordings share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from earbench.audio.recording import Recording

Channel = Annotated[
    int | None, typer.Option(min=0, help="The channel to use, from 0. Unset: all are mixed.")
]
RawRate = Annotated[int | None, typer.Option(help="Headerless files: the sample rate in Hz.")]
RawEncoding = Annotated[str | None, typer.Option(help="Headerless files: pcm16, alaw, ulaw...")]
RawByteOrder = Annotated[str | None, typer.Option(help="Headerless files: little or big.")]


def read_with_warnings(
    path: Path, channel: Channel, rate: RawRate, encoding: RawEncoding, byte_order: RawByteOrder
) -> "Recording":
    from earbench.audio.decode import read_recording
    from earbench.scoring.records import parse_options

    layout = {"raw_rate": rate, "raw_encoding": encoding, "raw_byte_order": byte_order}
    raw = None if rate is None else parse_options(layout).raw_format_of("reference")
    recording = read_recording(
        path, name=str(path), raw=raw, channel="mix" if channel is None else channel
    )
    for warning in recording.warnings:
        typer.echo(f"warning: {path} {warning}", err=True)
    return recording
