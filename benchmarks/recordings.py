"""How the default panel's CPU time and memory grow with channels, plays and the length of a call.

    python -m benchmarks.recordings [SPEECH_FOLDER]

It needs the `pesq` extra, Linux, and about three minutes. A call starts with ringing, and drifts.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.material import RATE, SYNTHETIC, noisy_pair, write_pair
from benchmarks.measures import PANEL_SCRIPT
from earbench.audio.alignment.drift import without_drift

SECONDS = 8


def channels(folder, count):
    return [side.reshape(count, -1).T for side in noisy_pair(folder, count * SECONDS)]


def plays(folder, count):
    clean, noisy = noisy_pair(folder, SECONDS)
    return clean, np.tile(np.pad(noisy, (0, RATE)), count)


def minutes_of_a_call(folder, count):
    ringing = np.pad(0.1 * np.sin(0.17 * np.arange(2 * RATE, dtype=np.float32)), (0, 3 * RATE))
    clean, noisy = noisy_pair(folder, count * 59.9)
    return clean, np.concatenate([ringing, without_drift(noisy, -50e-6)])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, default=SYNTHETIC)
    folder = parser.parse_args().folder

    with tempfile.TemporaryDirectory() as scratch:
        warm_up = write_pair(noisy_pair(folder, 3), RATE, Path(scratch) / "short")
        for make, counts in ((channels, (3, 32)), (plays, (3, 30)), (minutes_of_a_call, (6, 60))):
            for count in counts:
                files = write_pair(make(folder, count), RATE, Path(scratch) / "long")
                command = [sys.executable, "-c", PANEL_SCRIPT, *warm_up, *files]
                cpu_s, peak_kb = map(float, subprocess.check_output(command).split())
                what = make.__name__.replace("_", " ")
                print(f"{count} {what}: {cpu_s:.2f} s, peak memory {peak_kb / 1024:.0f} MB")


if __name__ == "__main__":
    main()
