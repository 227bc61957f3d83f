"""The files that the manual's examples use, for a reader who has none of their own."""

import shutil
from pathlib import Path

from earbench.audio.decode import read_recording
from earbench.conditions import Chain, Signal
from earbench.conditions.files import write_signal
from earbench.errors import InputError

_PACKAGED = Path(__file__).parent
_FOLDERS = ("speech", "tables")
_CLEAN = "resample:16000,level:-26"
_PAIR = {"reference.wav": _CLEAN, "degraded.wav": f"{_CLEAN},noise:25:pink,delay:6.5"}


def write_samples(folder: Path) -> None:
    """Write nothing if a name is taken, since `speech` may well be the user's own."""
    if taken := [name for name in (*_FOLDERS, *_PAIR) if (folder / name).exists()]:
        raise InputError(f"{folder / taken[0]} already exists. Name a new folder.")
    for name in _FOLDERS:
        (folder / name).mkdir(parents=True)
        for file in (_PACKAGED / name).iterdir():
            if file.suffix == ".flac":
                _write_through(_CLEAN, file, folder / name / file.name)
            else:
                shutil.copyfile(file, folder / name / file.name)
    for name, chain in _PAIR.items():
        _write_through(chain, _PACKAGED / "speech" / "cori-1.flac", folder / name)


def _write_through(chain: str, source: Path, target: Path) -> None:
    sentence = read_recording(source)
    write_signal(target, Chain.parse(chain).apply(Signal(sentence.samples, sentence.rate)))
