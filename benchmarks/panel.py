"""What the default panel costs besides PESQ, here and in another checkout of earbench.

    python -m benchmarks.panel CHECKOUT [SPEECH_FOLDER] [--rounds 30]

CPU time on 8 s at 16 kHz, as a share of PESQ's own. Each checkout has a process, and they take
turns. It needs the `pesq` extra.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from benchmarks.material import CHECKOUT, SYNTHETIC, noisy_pair

TIMER = """
import sys, time, timeit, earbench, numpy, pesq
pair = numpy.load(sys.argv[1])
works = lambda: pesq.pesq(16000, *pair), lambda: earbench.score(*pair, 16000).report()
for _ in sys.stdin:
    print(*(timeit.timeit(work, timer=time.process_time, number=1) for work in works), flush=True)
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("speech", nargs="?", type=Path, default=SYNTHETIC)
    parser.add_argument("--rounds", type=int, default=30)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as running:
        file = Path(scratch, "pair.npy")
        np.save(file, noisy_pair(arguments.speech, 8))
        timers = [
            running.enter_context(
                subprocess.Popen(
                    [sys.executable, "-P", "-c", TIMER, file],
                    env=os.environ | {"PYTHONPATH": str(checkout.resolve())},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                )
            )
            for checkout in (arguments.checkout, CHECKOUT)
        ]

        def turn(timer):
            print(file=timer.stdin, flush=True)
            return [float(seconds) for seconds in timer.stdout.readline().split()]

        times = np.array([[turn(timer) for timer in timers] for _ in range(arguments.rounds)])
    for name, (alone, panel) in zip(("other", "this"), times.min(axis=0), strict=True):
        print(f"{name:5}  PESQ {1000 * alone:.0f} ms; the rest {panel / alone - 1:.2f} of PESQ")


if __name__ == "__main__":
    main()
