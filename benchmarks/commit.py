"""A commit that changes 5 of 500 files, from folders to verdict, against the first run.

    python -m benchmarks.commit [SPEECH_FOLDER] [--ways server,local,gate] [--pairs 500]

Wall times of whole commands on pairs of 8 s. `server` and `local` run `submit` with the default
panel and then `compare`, with and without a server. `gate` runs `earbench gate`, whose first run
scores the baseline's files and the 5 new ones. Each way takes about a minute on two cores.
"""

import argparse
import shutil
import tempfile
from contextlib import chdir
from functools import partial
from itertools import pairwise
from pathlib import Path

import soundfile

from benchmarks.material import SYNTHETIC, command, joined_speech, serving, timed
from benchmarks.service import SECONDS, write_pairs
from earbench.settings import usable_cores

CHANGED = 5


def write_commit(before, after, gain):
    shutil.copytree(before, after)
    for file in sorted(Path(after).iterdir())[:CHANGED]:
        samples, rate = soundfile.read(file)
        soundfile.write(file, gain * samples, rate)


def stored(build, _before, **variables):
    """The first study of a series has no baseline, and is undecided."""
    command("submit", "clean", f"codec={build}", "--study", build, "--series", "s", **variables)()
    return command("compare", build, statuses=(0, 2), **variables)()


def on_folders(build, before):
    return command("gate", "clean", before, build, statuses=(0, 2), EARBENCH_HOME="gate")()


def time_commits(way, judge, builds):
    def later(build, before):
        assert f"{CHANGED} changed" in judge(build, before)

    first = timed(partial(judge, builds[0], "noisy"))
    seconds = [timed(partial(later, build, before)) for before, build in pairwise(builds)]
    each = ", ".join(f"{s:.2f} s (1/{first / s:.1f})" for s in seconds)
    print(f"{way:7} first run {first:5.1f} s; later commits {each}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", nargs="?", type=Path, default=SYNTHETIC)
    parser.add_argument("--ways", default="server,local,gate")
    parser.add_argument("--pairs", type=int, default=500)
    arguments = parser.parse_args()
    speech = joined_speech(arguments.speech, SECONDS * arguments.pairs)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        write_pairs(speech, Path(), arguments.pairs)
        builds = ["first", "second", "third"]
        for number, build in enumerate(builds, start=1):
            write_commit("noisy", build, 1 - number / 1000)
        ways = arguments.ways.split(",")
        if "server" in ways:
            with serving(EARBENCH_PROCESSES=str(usable_cores())) as server:
                time_commits("server", partial(stored, EARBENCH_URL=server.url), builds)
        if "local" in ways:
            time_commits("local", partial(stored, EARBENCH_HOME="local"), builds)
        if "gate" in ways:
            time_commits("gate", on_folders, builds)


if __name__ == "__main__":
    main()
