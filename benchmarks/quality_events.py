"""How many planted faults `quality` places, and how many clean files get an event.

    python -m benchmarks.quality_events SPEECH_FOLDER... [--files N] [--chains CHAIN...]

Each file goes through each codec. One fault at a time is then put into the decoded speech, at a
random moment of the speech and a random level. It is placed if an event starts within 50 ms of it.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

import earbench
from earbench.audio.decode import read_recording
from earbench.audio.folders import audio_in
from earbench.audio.framing import frame_power
from earbench.conditions import Chain, Signal
from earbench.scoring.events import events_in

KINDS = ("click", "burst", "dropout", "tone")
LEVEL = 10 ** (-26 / 20)
TOLERANCE_S = 0.05


def moment_of_speech(samples, rate, rng):
    """The start of 60 ms that are within 16 dB of the active level, which is P.56's margin."""
    hop = rate // 100
    active = np.flatnonzero(
        frame_power(samples - samples.mean(), 6 * hop, hop) > LEVEL**2 * 10**-1.6
    )
    return hop * rng.choice(active[(active > 20) & (active < len(samples) // hop - 40)])


def planted(kind, samples, rate, start, rng):
    """A click peaks 6 to 20 dB over the speech's level. The other sounds are within 10 dB under."""
    faulty, level = samples.copy(), LEVEL * 10 ** (rng.uniform(-10, 0) / 20)
    if kind == "click":
        faulty[start : start + max(rate // 8000, 1)] += LEVEL * 10 ** (rng.uniform(6, 20) / 20)
    elif kind == "burst":
        faulty[start : start + rate // 50] += level * rng.standard_normal(rate // 50)
    elif kind == "dropout":
        faulty[start : start + 3 * rate // 50] = 0
    else:
        times = np.arange(round(rng.uniform(0.1, 0.3) * rate)) / rate
        beep = np.sqrt(2) * level * np.sin(2 * np.pi * rng.uniform(700, 3000) * times)
        faulty[start : start + len(beep)] += beep
    return faulty


def events(reference, degraded, rate):
    score = earbench.score(reference, degraded, rate, ["quality"]).scores["quality"]
    return events_in(score.details)[0]


def shares(references, chain, seed=0):
    """The share of clean files with an event, and of each fault that is placed and named."""
    rng, outcomes = np.random.default_rng(seed), defaultdict(list)
    coded = Chain.parse(chain).apply_all(references, range(len(references)))
    for reference, degraded in zip(references, coded, strict=True):
        rate = reference.rate
        outcomes["clean"].append(bool(events(reference.samples, degraded.at(rate), rate)))
        for kind in KINDS:
            start = moment_of_speech(reference.samples, rate, rng)
            found = events(
                reference.samples, planted(kind, degraded.at(rate), rate, start, rng), rate
            )
            near = [each.kind for each in found if abs(each.start_s - start / rate) <= TOLERANCE_S]
            outcomes[kind].append(bool(near))
            outcomes["named"] += [kind in near] if near else []
    return {name: np.mean(outcomes[name]) for name in ("clean", *KINDS, "named")}


def read_references(folders, count, seconds=8):
    files = [path for folder in folders for path in audio_in(folder).values()]
    recordings = map(read_recording, files[:: max(len(files) // count, 1)][:count])
    level = Chain.parse("level:-26")
    return [
        level.apply(Signal(each.samples[: seconds * each.rate], each.rate)) for each in recordings
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--files", type=int, default=60)
    parser.add_argument("--chains", nargs="+", default=["opus:16", "opus:24", "opus:32"])
    arguments = parser.parse_args()
    speech = read_references(arguments.folders, arguments.files)
    print(
        f"{len(speech)} files{'':12}" + "".join(f"{name:>9}" for name in ("clean", *KINDS, "named"))
    )
    for text in arguments.chains:
        print(f"{text:20}" + "".join(f"{share:9.0%}" for share in shares(speech, text).values()))
