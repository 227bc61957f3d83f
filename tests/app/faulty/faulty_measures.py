"""Measures that misbehave on purpose. Putting this folder on PYTHONPATH installs them."""

import os
import signal
import time
from pathlib import Path

import psutil

from earbench.scoring.measure import Measure, Requirement


def crash(pair):
    os.kill(os.getpid(), signal.SIGSEGV)


def kill_the_worker(pair):
    if pair.options.transcript == "poison":
        psutil.Process().parent().kill()
    return 1.0


def wait_for_release(pair):
    """Notes its process, then waits until the test creates the file `release`."""
    folder = Path(os.environ["FAULTY_FOLDER"])
    (folder / f"waiting-{os.getpid()}").touch()
    while not (folder / "release").exists():
        time.sleep(0.01)
    return 1.0


def slow(pair):
    time.sleep(0.1)
    return 1.0


def measure(name, compute, **facts):
    return Measure(
        name=name,
        title=name,
        family="faulty",
        compute=compute,
        range=(0, 1),
        usual_range=(0, 1),
        higher_is_better=True,
        worst=0,
        source="",
        weakness="",
        default=False,
        **facts,
    )


LICENCE = Requirement("licence", lambda: "FAULTY_LICENCE" in os.environ, "Buy a licence.")

MEASURES = (
    measure("crashing", crash),
    measure("deadly", kill_the_worker, needs_transcript=True),
    measure("waiting", wait_for_release),
    measure("slow", slow, needs_transcript=True),
    measure("licensed", lambda pair: 1.0, requirement=LICENCE),
)
