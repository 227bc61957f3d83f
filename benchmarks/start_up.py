"""Small commands with no server, and a server's start, against another checkout of earbench.

    python -m benchmarks.start_up CHECKOUT [--rounds 5]

Each has a store of its own, with two studies of 200 imported items and one of four scored pairs.
Times are the best of the rounds, which the two take in turns.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.material import (
    CHECKOUT,
    SYNTHETIC,
    command,
    joined_speech,
    race,
    wall_and_cpu,
    write_scores,
)
from benchmarks.service import SECONDS, write_pairs

# A number takes the place of {}, so that nothing is answered from a cache.
COMMANDS = {
    "study list": "study list",
    "correlate": "correlate table",
    "mos": "mos table",
    "compare": "compare new --baseline old",
    "import": "import table.csv --study table-{}",
    "export": "export table items",
    "submit, one child": "submit clean noisy --study cut-{0} --measures snr --delay-ms {0}",
    "score": "score clean/0.wav noisy/0.wav --measures snr",
}


class Checkout:
    def __init__(self, folder, home):
        self._variables = {"PYTHONPATH": str(folder), "EARBENCH_HOME": home}
        self._numbers = count(1)
        self.run("import table.csv --study table")
        for study in ("old", "new"):
            self.run(f"submit clean noisy --study {study} --measures pesq_wb")

    def run(self, line):
        words = line.format(next(self._numbers)).split()
        return wall_and_cpu(command(*words, **self._variables, EARBENCH_PROCESSES=1))

    def serve(self):
        """Until it listens. Its CPU time includes stopping."""
        own = {k: v for k, v in os.environ.items() if not k.startswith("EARBENCH_")}
        words = [sys.executable, "-P", "-m", "earbench", "serve", "--port", "0"]
        started, cpu = time.perf_counter(), sum(os.times()[:4])
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(words, env=own | self._variables, **streams) as server:
            assert b"listening" in server.stdout.readline()
            wall = time.perf_counter() - started
            server.terminate()
        return wall, sum(os.times()[:4]) - cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    other = arguments.checkout.resolve()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        # Both get compiled modules, as an install has, though a checkout may be read-only.
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path("compiled").resolve())
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        write_scores(Path("table.csv"), 200)
        write_pairs(joined_speech(SYNTHETIC, 4 * SECONDS), Path(), 4)
        both = Checkout(other, "theirs"), Checkout(CHECKOUT, "ours")
        races = {name: [partial(c.run, line) for c in both] for name, line in COMMANDS.items()}
        races["serve"] = [each.serve for each in both]
        print("| Seconds | Other | This | Share | Share of CPU time |\n|---|--:|--:|--:|--:|")
        for name, runners in races.items():
            theirs, ours = race(*runners, arguments.rounds)
            wall, cpu = ours / theirs
            print(f"| {name} | {theirs[0]:.2f} | {ours[0]:.2f} | {wall:.2f} | {cpu:.2f} |")


if __name__ == "__main__":
    main()
