"""Run a paper's plan, and print its figures beside the paper's with 95% intervals."""

import argparse
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from earbench.errors import EarbenchError
from papers.run import Run

PAPERS = (
    "enhancement",
    "extension-quality",
    "extension-memory",
    "extension-speakers",
    "celp-bit-errors",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m papers", description=__doc__)
    parser.add_argument("paper", choices=PAPERS)
    parser.add_argument("--speech", type=Path, required=True, help="the talkers to judge on")
    parser.add_argument("--training", type=Path, help="other talkers, to train on")
    parser.add_argument(
        "--noise", type=Path, nargs="+", help="for enhancement: recordings of noise"
    )
    parser.add_argument("--out", type=Path, help="keep the audio, models and store in this folder")
    given = parser.parse_args()
    report = import_module(f"papers.{given.paper.replace('-', '_')}").report
    try:
        with tempfile.TemporaryDirectory(prefix="earbench-") as scratch:
            run = Run.start(given.out or Path(scratch), given.speech, given.training, given.noise)
            for block in report(run):
                print(block, end="\n\n", flush=True)
    except (EarbenchError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
