"""Running ffmpeg's encoders and decoders.

ffmpeg takes longer to start than to code a sentence, so one run converts many streams.
"""

import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from earbench.errors import UnavailableError

_HOW_TO_INSTALL = (
    "On Debian or Ubuntu: apt install ffmpeg libavcodec-extra. "
    "Elsewhere, put a build of ffmpeg that has it on the PATH."
)
# ffmpeg would decode the first 5 s of each stream twice, once to learn what it has been told.
_READING = ("-probesize", "32", "-analyzeduration", "1")
_WRITING = ("-flush_packets", "0")


@dataclass(frozen=True)
class Conversion:
    """A stream, with ffmpeg's options for reading it and for writing the result."""

    data: bytes
    read_as: str
    write_as: str


def require_encoder(encoder: str) -> None:
    program = shutil.which("ffmpeg")
    if program is None:
        raise UnavailableError(f"This step needs ffmpeg with {encoder}. {_HOW_TO_INSTALL}")
    if encoder not in _encoders(program):
        raise UnavailableError(f"{program} has no {encoder} encoder. {_HOW_TO_INSTALL}")


def convert(conversions: Sequence[Conversion]) -> list[bytes]:
    with tempfile.TemporaryDirectory(prefix="earbench-") as folder:
        inputs: list[str] = []
        outputs: list[str] = []
        for index, conversion in enumerate(conversions):
            Path(folder, f"{index}.in").write_bytes(conversion.data)
            inputs += [*_READING, *conversion.read_as.split(), "-i", f"{folder}/{index}.in"]
            outputs += ["-map", str(index), *_WRITING, *conversion.write_as.split()]
            outputs.append(f"{folder}/{index}.out")
        _run("ffmpeg", "-filter_threads", "1", *inputs, *outputs)
        return [Path(folder, f"{index}.out").read_bytes() for index in range(len(conversions))]


@cache
def _encoders(program: str) -> list[str]:
    return _run(program, "-encoders").split()


def _run(program: str, *arguments: str) -> str:
    command = [program, "-nostdin", "-v", "error", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        raise UnavailableError(
            f"ffmpeg failed with status {done.returncode}: {done.stderr.strip()}"
        )
    return done.stdout
