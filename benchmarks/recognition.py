"""The recognisers' speed against PocketSphinx's, and the figures of the model card.

    python -m benchmarks.recognition [speed] [long] [accuracy] [listeners] [speakers]

The default is `speed`, which needs the pocketsphinx distribution. Times are CPU time on one
thread. The last three parts need the public data, in the folder that EARBENCH_TEST_DATA names.
"""

import argparse
import os
from collections import defaultdict
from functools import partial, reduce
from operator import add
from pathlib import Path

import numpy as np

import earbench
from benchmarks.material import RATE, SYNTHETIC, allphone, cpu_seconds, joined_speech
from earbench.asr.comparison import compare
from earbench.asr.counts import Counts
from earbench.asr.enrolment import enrolling_utterances
from earbench.asr.labels import read_transcriptions
from earbench.asr.librispeech import entries
from earbench.asr.models import load_model, model_identity
from earbench.asr.speakers import identify, voice_of
from earbench.audio.decode import read_recording
from earbench.audio.resample import resample
from earbench.conditions import degrade

MODELS = ("hybrid", "gaussian")
# Each model, and whether it uses n-grams.
DECODERS = (("hybrid", True), ("hybrid", False), ("gaussian", False))


def data(path):
    return Path(os.environ["EARBENCH_TEST_DATA"]) / path


def read(file):
    recording = read_recording(file)
    return resample(recording.samples, recording.rate, RATE)


def speed():
    samples = joined_speech(SYNTHETIC, 8)
    theirs = cpu_seconds(partial(allphone(), samples), repeat=3)
    print(f"8 s of speech. PocketSphinx, context-independent allphone: {1000 * theirs:.0f} ms")
    for model, ngrams in DECODERS:
        recognise = partial(load_model(model).recognise, samples, RATE, ngrams=ngrams)
        ours = cpu_seconds(recognise, repeat=10)
        print(f"{model}, {ngrams=}: {1000 * ours:.1f} ms, {theirs / ours:.1f} times as fast")


def long():
    """Two decodes and their alignment, from 18 s to 30 minutes."""
    for seconds in (18, 180, 1800):
        clean = joined_speech(SYNTHETIC, seconds)
        noisy = clean + np.random.default_rng(0).standard_normal(len(clean), np.float32) / 100
        score = partial(
            earbench.score, clean, noisy, sample_rate=RATE, measures="phone_accuracy", align=False
        )
        taken = cpu_seconds(score, repeat=3 if seconds < 100 else 1)
        print(f"{seconds:5} s: {taken:6.2f} s, {1000 * taken / seconds:.2f} ms for each second")


def accuracy():
    references = read_transcriptions(data("speech/dev/phones.mlf"))
    totals = defaultdict(Counts)
    for entry in entries(data("speech/dev")):
        samples = read(entry.audio)
        versions = {"clean": (samples, RATE), "8 kHz": (resample(samples, RATE, 8000), 8000)}
        for chain in ("telephone", "noise:20", "noise:10", "room:0.6", "loss:10"):
            versions[chain] = degrade(samples, RATE, chain), RATE
        for model, ngrams in DECODERS:
            for name, version in versions.items():
                heard = load_model(model).recognise(*version, ngrams=ngrams).phones
                totals[model, ngrams, name] += compare(references[entry.audio.stem], heard).counts
    for (model, ngrams, name), counts in totals.items():
        print(f"{model_identity(model):22} {ngrams=!s:5} {name:10} {counts.summary()}")


def listeners():
    """Pearson's r with MOS, by item and by condition."""
    import pandas

    for folder in sorted(data("rated").iterdir()):
        table, rows = pandas.read_csv(folder / "manifest.csv"), []
        for item in table.itertuples():
            score = partial(earbench.score, folder / item.reference, folder / item.degraded)
            row = {"speaker_distance": score(measures="speaker_distance")}
            row |= {model: score(measures="phone_accuracy", phone_model=model) for model in MODELS}
            rows.append(
                {name: next(iter(each.scores.values())).value for name, each in row.items()}
            )
        scores = pandas.DataFrame(rows).assign(mos=table.mos)
        levels = {"item": scores, "condition": scores.groupby(table.condition).mean()}
        found = {level: values.corr().mos.drop("mos") for level, values in levels.items()}
        print(f"{folder.name}\n{pandas.DataFrame(found).round(2)}")


def speakers():
    """Each talker is enrolled on a minute of clean speech and tested on every other utterance."""
    voices, seconds = defaultdict(dict), defaultdict(dict)
    for entry in (*entries(data("speech/train")), *entries(data("speech/dev"))):
        samples = read(entry.audio)
        seconds[entry.talker][entry.audio] = len(samples) / RATE
        for kind in ("mel", "lp"):
            voices[kind][entry.audio] = voice_of(samples, RATE, kind)
    talker_of = {file: talker for talker, files in seconds.items() for file in files}
    for kind, tests in voices.items():
        enrolled = {
            talker: reduce(add, map(tests.pop, enrolling_utterances(lengths, 60)))
            for talker, lengths in seconds.items()
        }
        right = [identify(voice, enrolled) == talker_of[file] for file, voice in tests.items()]
        print(f"{kind}: {sum(right)} of {len(right)} utterances of {len(enrolled)} talkers")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, long, accuracy, listeners, speakers)}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    for name in parser.parse_args().parts or ["speed"]:
        parts[name]()
