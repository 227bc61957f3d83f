"""A codec's bit rates swept by an experiment, against the loop over ffmpeg that users script.

    python -m benchmarks.sweep [SPEECH_FOLDER] [--codecs amr-wb,amr-nb,opus,g726]

16 files of 4 s go through three bit rates. It needs ffmpeg with these encoders. An experiment uses
every core, so it is timed twice: on one core in CPU time, and as users run it in wall time.
"""

import argparse
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.material import RATE, SYNTHETIC, joined_speech, wall_and_cpu
from earbench.conditions.experiment import Experiment
from earbench.settings import usable_cores

FILES, SECONDS = 16, 4
# ffmpeg's encoder and decoder, the file's suffix, the working rate, and the bit rates.
CODECS = {
    "amr-wb": ("libvo_amrwbenc", "libopencore_amrwb", "amr", 16_000, [8.85, 12.65, 23.85]),
    "amr-nb": ("libopencore_amrnb", "libopencore_amrnb", "amr", 8_000, [4.75, 7.4, 12.2]),
    "opus": ("libopus", "libopus", "ogg", 16_000, [8, 16, 24]),
    "g726": ("g726", "g726", "wav", 8_000, [16, 24, 32]),
}


def ffmpeg_loop(folder, codec):
    """An encoder and a decoder for each file and bit rate."""
    encoder, decoder, suffix, rate, bitrates = CODECS[codec]
    for file in (folder / "speech").iterdir():
        for bitrate in bitrates:
            coded, decoded = folder / f"coded.{suffix}", folder / f"{bitrate}-{file.name}"
            encoding = ["-i", file, "-ar", str(rate), "-c:a", encoder, "-b:a", f"{bitrate}k", coded]
            for arguments in (encoding, ["-c:a", decoder, "-i", coded, "-ar", str(RATE), decoded]):
                subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *arguments], check=True)


def compare(folder, codec):
    plan = folder / "plan.toml"
    plan.write_text(f'[[condition]]\nchain = "{codec}:{{k}}"\nsweep.k = {CODECS[codec][-1]}')
    write = Experiment.load(plan, folder / "speech").write
    loop_wall, loop_cpu = wall_and_cpu(partial(ffmpeg_loop, folder, codec))
    _, cpu = wall_and_cpu(partial(write, folder / f"{codec}-one"))
    wall, _ = wall_and_cpu(partial(write, folder / f"{codec}-all", jobs=usable_cores()))
    print(
        f"{codec:7} the loop {loop_wall:4.1f} s; one core {cpu:4.1f} s, {loop_cpu / cpu:4.1f}x in "
        f"CPU time; {usable_cores()} cores {wall:4.1f} s, {loop_wall / wall:4.1f}x in wall time"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", nargs="?", type=Path, default=SYNTHETIC)
    parser.add_argument("--codecs", default=",".join(CODECS))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "speech").mkdir()
        speech = joined_speech(arguments.speech, FILES * SECONDS)
        for number, piece in enumerate(np.split(speech, FILES)):
            soundfile.write(folder / "speech" / f"{number}.wav", piece, RATE)
        for codec in arguments.codecs.split(","):
            compare(folder, codec)


if __name__ == "__main__":
    main()
