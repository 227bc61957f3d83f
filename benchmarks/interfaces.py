"""Every feature through every interface that offers it, on small and large inputs.

    python -m benchmarks.interfaces [SPEECH_FOLDER]

Wall times on an idle Linux machine, as a Markdown table. Nothing is timed twice on the same data,
so no cell is answered from a cache. The commands talk to the same warm server as the HTTP column.
Memory is the largest peak so far of any one process: the server, or one of its children.
"""

import contextlib
import itertools
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import soundfile

import earbench
from benchmarks.material import (
    SYNTHETIC,
    command,
    noisy_pair,
    serving,
    timed,
    write_pair,
    write_scores,
)
from earbench.asr.models import load_model
from earbench.audio.decode import read_recording
from earbench.client import Client, match_folders
from earbench.conditions import degrade
from earbench.settings import usable_cores
from earbench.tables import read_table

RECORDINGS = [(1, 8_000), (12, 32_000), (300, 44_100)]
TINY_FILES = 1000
ITEMS = (200, 100_000)
STUDIES = 1000
TEST_SETS = (4, 200)
VERDICTS = (0, 1, 2)
CHAIN = "level:-26,mnru:20,mmse"


class Bench:
    def __init__(self, server, client, speech):
        self.server, self.client, self.speech = server, client, speech
        self.numbers = itertools.count()

    def command(self, *arguments, statuses=(0,)):
        return command(
            *arguments, statuses=statuses, EARBENCH_URL=self.server.url, EARBENCH_HOME="home"
        )

    def row(self, label, python=None, http=None, command=None, prepare=lambda: None):
        cells = []
        for work in (python, http, command):
            prepare()
            cells.append(f"{timed(work):.3f}" if work else "")
        server = psutil.Process(self.server.process.pid)
        peak = max(map(peak_megabytes, [server, *server.children()]))
        print(f"| {label} | {' | '.join(cells)} | {peak:.0f} |", flush=True)

    def recording(self, seconds, rate):
        files = write_pair(noisy_pair(self.speech, seconds, rate), rate, Path(f"{seconds}s"))
        size = f"{seconds} s at {rate / 1000:g} kHz"
        self.row(
            f"Score, {size}",
            lambda: earbench.score(*files).report(),
            lambda: self.client.evaluate(*files),
            self.command("score", *files),
        )
        heard = read_recording(files[0])
        self.row(
            f"Recognise, {size}",
            python=lambda: load_model().recognise(heard.samples, rate),
            command=self.command("recognise", files[0]),
        )
        self.row(
            f"Degrade, {size}",
            python=lambda: degrade(heard.samples, rate, CHAIN),
            command=self.command("degrade", files[0], "degraded.wav", "--chain", CHAIN),
        )

    def test_set(self, count):
        """Two builds' folders, with and without a store."""
        size, study = f"{count} files of 4 s", f"set {count}"
        clean, old, new, coded = (Path(study, name) for name in ("clean", "old", "new", "coded"))
        clean.mkdir(parents=True)
        for number, piece in enumerate(np.split(noisy_pair(self.speech, 4 * count)[1], count)):
            soundfile.write(clean / f"{number}.wav", piece, 16_000)
        self.command("degrade", clean, old, "--chain", "noise:25")()
        self.row(
            f"Degrade a folder by noise, {size}",
            command=self.command("degrade", clean, new, "--chain", "noise:24"),
        )
        if shutil.which("ffmpeg"):
            self.row(
                f"Degrade a folder by Opus, {size}",
                command=self.command("degrade", clean, coded, "--chain", "opus:12"),
            )
        self.row(
            f"Score a folder, {size}",
            python=lambda: earbench.score_many(clean, old, progress=False),
            command=self.command("score", clean, old),
        )
        gate = self.command("gate", clean, old, new, statuses=VERDICTS)
        self.row(f"Gate two folders, {size}", command=gate)
        self.row(f"Gate them again, {size}", command=gate)

        pairs = match_folders(clean, {"old": old, "new": new}, warn=print)
        self.client.wait(self.client.submit(study, pairs, measures=["quality"]))
        self.row(
            f"Summary, twice {size}",
            http=lambda: self.client.summary(study, against="old"),
            command=self.command("summary", study, "--against", "old"),
            prepare=partial(self.revise, study),
        )
        for method in ("acr", "mushra"):
            settings = {"study": study, "method": method}
            self.row(
                f"Make a listening test ({method}), twice {size}",
                http=partial(self.client.create_listening_test, f"{study} {method}", **settings),
                command=self.command(
                    "listen", "create", f"{study} {method} 2", "--study", study, "--method", method
                ),
            )

    def tiny_files(self):
        pieces = [np.split(side, TINY_FILES) for side in noisy_pair(self.speech, TINY_FILES)]
        for name, gain in (("clean", 1), ("http", 0.9), ("command", 0.8)):
            Path(name).mkdir()
            for number, pair in enumerate(zip(*pieces, strict=True)):
                # A little noise in the reference too, since some seconds are all pause.
                samples = gain * (0.9 * pair[0] + 0.1 * pair[1] if name == "clean" else pair[1])
                soundfile.write(f"{name}/{number}.wav", samples, 16_000)
        pairs = match_folders(Path("clean"), {"http": Path("http")}, warn=print)
        self.row(
            f"Batch, {TINY_FILES:,} pairs of 1 s",
            lambda: [earbench.score(pair.reference, pair.degraded).report() for pair in pairs],
            lambda: self.client.wait(self.client.submit("tiny", pairs)),
            self.command("submit", "clean", "command", "--study", "tiny again"),
        )
        self.row(
            f"Compare, {TINY_FILES:,} items",
            http=lambda: self.client.compare("tiny", "tiny again"),
            command=self.command("compare", "tiny again", "--baseline", "tiny", statuses=VERDICTS),
            prepare=lambda: [self.revise(study) for study in ("tiny", "tiny again")],
        )
        self.row(
            f"Archive, {TINY_FILES:,} pairs",
            http=lambda: self.client.download_archive("tiny", "tiny.tar"),
            command=self.command("study", "archive", "tiny", "tiny.tar"),
        )
        self.row(
            f"Restore, {TINY_FILES:,} pairs",
            http=lambda: self.client.restore_archive("copy", "tiny.tar"),
            command=self.command("study", "restore", "copy again", "tiny.tar"),
        )

    def table(self, items):
        table, study, size = Path(f"{items}.csv"), str(items), f"{items:,} items by 20 measures"
        write_scores(table, items)
        self.row(
            f"Import, {size}",
            lambda: read_table(table.read_bytes(), table.name),
            lambda: self.client.import_table(study, table),
            self.command("import", table, "--study", f"{study} again"),
        )
        for label, http, words in (
            ("Correlate", lambda: self.client.correlations(study), ("correlate", study)),
            ("MOS", lambda: self.client.mos(study), ("mos", study)),
            (
                "Export",
                lambda: list(self.client.export(study, "items")),
                ("export", study, "items"),
            ),
            ("Report", None, ("report", study, "-o", "report.html")),
        ):
            revise = partial(self.revise, study)
            self.row(f"{label}, {size}", None, http, self.command(*words), revise)

    def many_studies(self):
        Path("one.csv").write_text("item,score:lsd\na,3\n")
        for number in range(STUDIES):
            self.client.import_table(f"study {number}", "one.csv")
        self.row(
            f"List {STUDIES:,} studies",
            http=lambda: list(self.client.studies()),
            command=self.command("study", "list"),
        )

    def revise(self, study):
        self.client.request(
            "PATCH", f"/v1/studies/{study}", json={"commit": str(next(self.numbers))}
        )


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def main():
    speech = Path(sys.argv[1]).resolve() if sys.argv[1:] else SYNTHETIC
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
        serving(EARBENCH_PROCESSES=str(usable_cores())) as server,
        Client(server.url) as client,
    ):
        bench = Bench(server, client, speech)
        warm_up = write_pair(noisy_pair(speech, 2), 16_000, Path("warm"))
        client.evaluate(*warm_up)
        earbench.score(*warm_up).report()
        print("| Seconds | Python | HTTP | Command | Service's peak MB |\n|---|--:|--:|--:|--:|")
        bench.recording(*RECORDINGS[0])
        bench.recording(*RECORDINGS[1])
        bench.table(ITEMS[0])
        bench.test_set(TEST_SETS[0])
        bench.test_set(TEST_SETS[1])
        bench.tiny_files()
        bench.many_studies()
        bench.recording(*RECORDINGS[2])
        bench.table(ITEMS[1])


if __name__ == "__main__":
    main()
