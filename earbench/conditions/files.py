"""Reading the files that steps name, and turning a signal into 16-bit samples and into files."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from earbench.audio.arrays import Floats, Samples
from earbench.audio.decode import read_recording
from earbench.audio.raw import RAW_SUFFIXES
from earbench.audio.resample import resample
from earbench.conditions.step import Signal
from earbench.errors import InputError
from earbench.files import Stamp, stamp_of

FULL_SCALE = 2**15

# Lossless ones only: a second codec must not slip in by way of a file name.
_FORMATS = {".wav": "WAV", ".flac": "FLAC", **dict.fromkeys(RAW_SUFFIXES, "RAW")}


def read_at(path: Path, rate: int) -> Samples:
    """A file's sound at a rate. It is read again only if it has changed, so do not write to it."""
    return _read_at(path.absolute(), rate, stamp_of(path))


@lru_cache(maxsize=4)
def _read_at(path: Path, rate: int, _stamp: Stamp) -> Samples:
    recording = read_recording(path)
    return resample(recording.samples, recording.rate, rate)


def pcm16(samples: Floats) -> NDArray[np.int16]:
    """Round to 16 bits, saturating as a codec's input does."""
    return np.asarray(np.clip(np.rint(samples * FULL_SCALE), -FULL_SCALE, FULL_SCALE - 1), "<i2")


def write_signal(path: Path, signal: Signal) -> None:
    """Write 16-bit audio, or floating-point WAV where 16 bits would clip."""
    container = _FORMATS.get(path.suffix.lower())
    if container is None:
        raise InputError(f"{path.name} must end in one of {', '.join(_FORMATS)}.")
    peak = float(np.abs(signal.samples).max())
    if peak > 1 and container != "WAV":
        raise InputError(
            f"{path.name} would clip: its peak is {20 * np.log10(peak):.1f} dB over full scale. "
            "Write a .wav, lower the level, or end the chain with clip:0."
        )
    samples, subtype = (signal.samples, "FLOAT") if peak > 1 else (pcm16(signal.samples), "PCM_16")
    endian = "LITTLE" if container == "RAW" else "FILE"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        soundfile.write(file, samples, signal.rate, subtype, endian, container)
