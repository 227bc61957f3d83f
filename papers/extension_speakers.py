"""The paper on the relevance of bandwidth extension for speaker identification."""

import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile

from earbench.asr.sources import find_speech
from earbench.audio.arrays import Floats, Samples
from earbench.audio.decode import read_recording
from earbench.audio.resample import resample
from earbench.client import Client
from earbench.documents.recognition import IdentificationQuery
from earbench.errors import InputError
from papers.figures import beside, cell, claims, table
from papers.run import Run

_RATE = 16_000
_ENROLMENT_S, _TEST_S = 60, 2
# The paper has five tests for each of 49 talkers. Fewer talkers need more.
_TESTS = 10
_CONDITIONS = ("MIC", "MICb", "MICc", "ISDN", "ISDNb", "ISDNc")
# By cepstra, order and frame length in ms: the paper's Table 2 for MIC, MICb and MICc. Its other
# rates are only plotted.
_PUBLISHED = {
    ("mel", 12, 32): (93.06, 90.61, 91.02),
    ("mel", 24, 32): (98.37, 97.55, 97.14),
    ("mel", 24, 16): (98.78, 96.73, 96.33),
    ("lp", 24, 30): (),
}


def report(run: Run) -> Iterator[str]:
    pieces = _cut(run.speech, run.out / "pieces")
    run.train_extenders("extenders.npz", "potsband", "--systems", "asymmetric")
    study = run.experiment("extension-speakers", speech=pieces)
    ours = {method: _rates(study.name, *method) for method in _PUBLISHED}

    rows = []
    for method, rates in ours.items():
        theirs = dict(zip(_CONDITIONS, _PUBLISHED[method], strict=False))
        cells = (beside(cell(rates[name], 0), theirs.get(name), 0) for name in _CONDITIONS)
        rows.append(["{}, P={}, {} ms".format(*method), *cells])
    yield table(["Identified, %", *_CONDITIONS], rows)

    few, mel, short, lp = ours.values()
    yield claims(
        {
            "The telephone band costs mel cepstra (P=12)": few["MIC"] - few["MICb"],
            "Extension helps mel cepstra (P=12)": few["MICc"] - few["MICb"],
            "The telephone band costs LP cepstra": lp["MIC"] - lp["MICb"],
            "Extension helps LP cepstra": lp["MICc"] - lp["MICb"],
            "With LP cepstra, ISDN is above ISDNc": lp["ISDN"] - lp["ISDNc"],
            "On ISDNc, mel cepstra beat LP cepstra": mel["ISDNc"] - lp["ISDNc"],
            "On ISDNc, half the frame length helps": short["ISDNc"] - mel["ISDNc"],
        },
        decimals=1,
    )


def _rates(study: str, cepstra: str, order: int, frame_ms: int) -> dict[str, Floats]:
    """Each talker's rate in each condition, as `earbench speakers --enrol condition` gives it."""
    method = {"cepstra": cepstra, "order": order, "frame_ms": frame_ms, "enrol": "condition"}
    with Client() as client:
        found = client.identification(study, IdentificationQuery.model_validate(method))
    return {
        name: np.array([rate.by_talker[talker] for talker in found.talkers])
        for name, rate in found.conditions.items()
    }


def _cut(speech: Path, out: Path) -> Path:
    """Each talker's first minute as one file, and tests spread over the speech that follows."""
    spoken: dict[str, list[Samples]] = defaultdict(list)
    for source in find_speech(speech):
        recording = read_recording(source.path)
        spoken[source.talker].append(resample(recording.samples, recording.rate, _RATE))
    least_s = _ENROLMENT_S + _TESTS * _TEST_S
    talkers = {name: own for name, own in spoken.items() if sum(map(len, own)) >= least_s * _RATE}
    if len(talkers) < 2:
        raise InputError(f"This paper needs two or more talkers with {least_s} s of speech each.")

    shutil.rmtree(out, ignore_errors=True)
    for talker, own in talkers.items():
        enrolment, rest = np.split(np.concatenate(own), [_ENROLMENT_S * _RATE])
        (out / talker).mkdir(parents=True)
        soundfile.write(out / talker / "enrolment.wav", enrolment, _RATE)
        for number, stretch in enumerate(np.array_split(rest, _TESTS)):
            test = stretch[(len(stretch) - _TEST_S * _RATE) // 2 :][: _TEST_S * _RATE]
            soundfile.write(out / talker / f"test-{number}.wav", test, _RATE)
    return out
