"""The adapted measures against their makers' own code, on one thread.

    OMP_NUM_THREADS=1 python -m benchmarks.adapters agreement|speed|memory [SPEECH_FOLDER]

See makers.py for what it needs. `--only dnsmos,pitch` picks some of that file's functions, and
`--minutes` is the length of the long recording for `memory`.
"""

import argparse
import subprocess
import sys
import tempfile
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
import soundfile
import soxr

import earbench
from benchmarks.makers import ORIGINALS
from benchmarks.material import RATE, SYNTHETIC, cpu_seconds, noisy_pair, race, write_pair
from earbench.scoring.catalogue import catalogue

FILES = 30
RATES = (16_000, 24_000, 8_000, 48_000, 44_100)
SECONDS = (2, 3.5, 5, 8, 10, 12.5, 30)
MEMORY_SCRIPT = """
import pathlib, sys, earbench
def megabytes(field):
    return int(pathlib.Path("/proc/self/status").read_text().split(field)[1].split()[0]) / 1024
earbench.score(*sys.argv[2:4], measures=sys.argv[1])
pair = earbench.score(*sys.argv[4:6], measures=["snr"]).pair
pathlib.Path("/proc/self/clear_refs").write_text("5")
before = megabytes("VmRSS:")
scores = earbench.score(pair.reference, pair.degraded, measures=sys.argv[1], align=False).scores
assert all(score.value is not None for score in scores.values()), scores
print(round(megabytes("VmHWM:") - before))
"""


def varied_pairs(folder, lowest_rate):
    """Each file at another rate, length and level, in noise and with lost packets."""
    random, files = np.random.default_rng(0), sorted(folder.rglob("*.flac"))
    rates = [rate for rate in RATES if rate >= lowest_rate]
    for number, rate, seconds in zip(range(FILES), cycle(rates), cycle(SECONDS)):
        some = [files[(number * len(files) // FILES + k) % len(files)] for k in range(12)]
        whole = np.concatenate([soxr.resample(*soundfile.read(file), rate) for file in some])
        clean = random.uniform(0.1, 0.7) * whole[: int((seconds + random.random()) * rate)]
        noise = random.normal(size=len(clean)) * clean.std() * 10 ** -random.uniform(0.5, 2)
        arrived = (random.random(len(clean)) > 0.03 * (number % 3)).repeat(2)
        degraded = (clean + noise) * arrived[np.arange(len(clean)) * 50 // rate]
        yield clean.astype(np.float32), degraded.astype(np.float32), rate


def agreement(originals, arguments):
    for original, names in originals.items():
        differences, shares = [], []
        for pair in varied_pairs(arguments.folder, catalogue()[names[0]].min_reference_rate):
            theirs, ours = original(*pair), earbench.score(*pair, names, align=False).scores
            differences.append([abs(ours[name].value - theirs[name]) for name in names])
            shares.append(differences[-1] / np.maximum([theirs[name] for name in names], 1e-9))
        for name, most, share in zip(names, np.max(differences, 0), np.max(shares, 0), strict=True):
            print(f"{name:20} at most {most:.1e} apart, or {share:.4%}", flush=True)


def speed(originals, arguments):
    print(f"{'':20}{'makers ms':>10}{'earbench ms':>13}{'faster':>8}")
    for original, names in originals.items():
        for seconds, rounds in ((8, 3), (60, 1)):
            pair = noisy_pair(arguments.folder, seconds)
            scoring = partial(earbench.score, *pair, RATE, names, align=False)
            timers = (partial(cpu_seconds, f) for f in (partial(original, *pair, RATE), scoring))
            theirs, ours = race(*timers, rounds)
            label = f"{seconds} s, {original.__name__}"
            print(f"{label:20}{1000 * theirs:10.0f}{1000 * ours:13.0f}{theirs / ours:7.1f}x")


def memory(originals, arguments):
    """What scoring adds, in MB, to a process that holds the model and both recordings."""
    with tempfile.TemporaryDirectory() as scratch:
        short, *others = (
            write_pair(noisy_pair(arguments.folder, seconds), RATE, Path(scratch) / str(seconds))
            for seconds in (3, 60, 60 * arguments.minutes)
        )
        for original, names in originals.items():
            command = [sys.executable, "-c", MEMORY_SCRIPT, ",".join(names), *short]
            one, many = (int(subprocess.check_output([*command, *files])) for files in others)
            name = original.__name__
            print(
                f"{name:14}{one:5} MB for 1 minute{many:6} MB for {arguments.minutes}", flush=True
            )


def main():
    reports = {report.__name__: report for report in (agreement, speed, memory)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("report", choices=reports)
    parser.add_argument("folder", nargs="?", type=Path, default=SYNTHETIC)
    parser.add_argument("--only", type=lambda names: names.split(","))
    parser.add_argument("--minutes", type=int, default=30)
    arguments = parser.parse_args()
    only = arguments.only or [original.__name__ for original in ORIGINALS]
    chosen = {original: names for original, names in ORIGINALS.items() if original.__name__ in only}
    reports[arguments.report](chosen, arguments)


if __name__ == "__main__":
    main()
