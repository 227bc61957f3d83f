"""The speech, servers, clocks and peers that several benchmarks use."""

import os
import subprocess
import sys
import tempfile
import time
import timeit
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
import soxr

import earbench
from earbench.client import Client
from tests.servers import Server, fresh_store

RATE = 16_000
MEASURES = 20
_ITEMS_PER_CONDITION = 100
CHECKOUT = Path(__file__).resolve().parents[1]
SYNTHETIC = Path(earbench.__file__).parent / "demo" / "speech"


def joined_speech(folder, seconds, rate=RATE):
    """The FLAC files under a folder, each round at another speed so that no stretch repeats."""
    pieces, left = [], int(seconds * rate)
    files = sorted(folder.rglob("*.flac"))
    for number, file in enumerate(cycle(files)):
        samples, own_rate = soundfile.read(file, dtype="float32")
        speed = 1 + number // len(files) / 1000
        pieces.append(soxr.resample(samples, own_rate * speed, rate)[:left])
        left -= len(pieces[-1])
        if left == 0:
            break
    return np.concatenate(pieces)


def noisy_pair(folder, seconds, rate=RATE):
    clean = 0.7 * joined_speech(folder, seconds, rate)
    return [clean, clean + 0.007 * np.random.default_rng(0).standard_normal(len(clean), np.float32)]


def write_pair(pair, rate, stem):
    files = [Path(f"{stem}-{role}.wav") for role in ("reference", "degraded")]
    for file, samples in zip(files, pair, strict=True):
        soundfile.write(file, samples, rate)
    return files


def write_scores(path, items, *, is_tagged=True):
    """A table of ratings and made-up scores. Without tags, only names tell the sentences."""
    random = np.random.default_rng(0)
    condition, sentence = np.divmod(np.arange(items), _ITEMS_PER_CONDITION)
    mos = random.uniform(1.8, 4.2, items)[condition] + random.uniform(-0.8, 0.8, items)
    names = [f"c{c}/{s}.wav" for c, s in zip(condition, sentence, strict=True)]
    table = {"item": names, "condition": [f"c{c}" for c in condition], "mos": mos.round(3)}
    table |= {"std": 0.8, "votes": 24} | ({"talker": sentence % 4} if is_tagged else {})
    for index in range(MEASURES):
        table[f"score:m{index}"] = mos + random.normal(0, 0.2 + index / 10, items)
    pd.DataFrame(table).to_csv(path, index=False)


def timed(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def wall_and_cpu(work):
    """Seconds. The CPU's are of this process and of the children that it has waited for."""
    before = sum(os.times()[:4])
    return timed(work), sum(os.times()[:4]) - before


def command(*arguments, statuses=(0,), **variables):
    """Runs `earbench` when it is called. It has no server or store but those in `variables`."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("EARBENCH_")}
    inherited["PYTHONPATH"] = str(CHECKOUT)

    def run():
        words = [sys.executable, "-P", "-m", "earbench", *map(str, arguments)]
        given = {name: str(value) for name, value in variables.items()}
        done = subprocess.run(words, env=inherited | given, capture_output=True, text=True)
        if done.returncode not in statuses or "error:" in done.stderr:
            raise RuntimeError(done.stderr)
        return done.stdout

    return run


def race(theirs, ours, rounds):
    """The best time of each, taken in turns so that a busy machine slows both alike."""
    return np.min([(theirs(), ours()) for _ in range(rounds)], axis=0)


def cpu_seconds(work, prepare=lambda: None, *, repeat=1):
    """The best of `repeat` runs."""
    return min(timeit.repeat(work, prepare, time.process_time, repeat=repeat, number=1))


@contextmanager
def serving(backend="sqlite", **variables):
    """`earbench serve` on a scratch store, once it listens."""
    with tempfile.TemporaryDirectory() as scratch:
        server = Server(Path(scratch), fresh_store(backend, Path(scratch)) | variables)
        try:
            assert server.url
            yield server
        finally:
            server.stop()


@contextmanager
def local_client():
    """A client whose service runs in this process, and the scratch folder of its store."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EARBENCH_HOME"] = scratch
        for name in ("URL", "DATABASE_URL", "STORAGE_URL"):
            os.environ.pop(f"EARBENCH_{name}", None)
        with Client() as client:
            yield client, Path(scratch)


def allphone():
    """PocketSphinx's context-independent phoneme search, as a function of 16 kHz samples."""
    import pocketsphinx

    bigram = pocketsphinx.get_model_path("en-us/en-us-phone.lm.bin")
    decoder = pocketsphinx.Decoder(allphone=bigram, allphone_ci=True, lm=None, lw=2.0)

    def recognise(samples):
        decoder.start_utt()
        decoder.process_raw((samples * 32767).astype("<i2").tobytes(), full_utt=True)
        decoder.end_utt()
        return list(decoder.seg())

    return recognise
