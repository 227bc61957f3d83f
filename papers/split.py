"""Part a folder of speech into talkers to train on and talkers to judge on.

Every fourth talker in order of name is held out. Their recordings are cut short, since each goes
through over a hundred conditions.
"""

import argparse
import shutil
from pathlib import Path

import soundfile

from earbench.asr.sources import find_speech
from earbench.audio.decode import read_recording

_HELD_OUT_EVERY = 4
_HELD_OUT_SECONDS = 6


def split(speech: Path, out: Path) -> None:
    sources = find_speech(speech)
    held_out = sorted({source.talker for source in sources})[::_HELD_OUT_EVERY]
    out.mkdir(parents=True)
    for source in sources:
        folder = out / ("held-out" if source.talker in held_out else "training") / source.talker
        folder.mkdir(parents=True, exist_ok=True)
        name = source.name.replace("/", "-")
        if source.talker in held_out:
            recording = read_recording(source.path)
            start = recording.samples[: _HELD_OUT_SECONDS * recording.rate]
            soundfile.write(folder / f"{name}.flac", start, recording.rate)
        else:
            shutil.copyfile(source.path, folder / f"{name}{source.path.suffix}")
            if source.text:
                (folder / f"{name}.txt").write_text(source.text, encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m papers.split", description=__doc__)
    parser.add_argument("speech", type=Path)
    parser.add_argument("out", type=Path, help="a new folder, which gets training/ and held-out/")
    split(**vars(parser.parse_args()))
