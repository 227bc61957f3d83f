"""Mills, Leigh and Chernick (NIST): phoneme recognition under bit errors, beside listeners."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from earbench.asr.dictionary import english
from earbench.asr.models import FOLDER_VARIABLE
from earbench.asr.sources import find_speech
from earbench.asr.training.corpus import read_corpus
from earbench.audio.arrays import Floats
from earbench.stats.paired import ENOUGH_UNITS
from papers.figures import cell, claims, correlation, least_sure_rise, published, scores, table
from papers.run import Run

_RATED = ["uncoded", *(f"CELP {ber}% BER" for ber in (0, 0.1, 0.5, 1, 2, 5))]
_UNRATED = "CELP 10% BER"
_MEASURE = "phone_accuracy_text"
_MODEL = "nist"
_HOURS = 10
# As many as in the paper.
_TRAINED_TALKERS = 11


def report(run: Run) -> Iterator[str]:
    models = run.out / "phone-models"
    models.mkdir(exist_ok=True)
    os.environ[FOLDER_VARIABLE] = str(models)
    how = ("--out", models / f"{_MODEL}.npz", "--hours", _HOURS)
    print(run.earbench("train-recogniser", run.training, *how), end="", file=sys.stderr)
    groups = {"Trained": _some_trained(run), "Untrained": run.speech}
    ours = {group: _accuracies(run, group.lower(), speech) for group, speech in groups.items()}
    mos = {name: published("celp-bit-errors-acr", "mos", condition=name) for name in _RATED}

    def row(name: str) -> list[str]:
        theirs = f"{mos[name]:.2f}" if name in mos else ""
        return [name, theirs, *(cell(own[name], 1) for own in ours.values())]

    yield table(["Condition", "NIST's MOS", *ours], map(row, [*_RATED, _UNRATED]))
    rated = {group: [own[name] for name in _RATED] for group, own in ours.items()}
    falls = {
        f"{group}: accuracy falls at every step": least_sure_rise(figures[::-1])
        for group, figures in rated.items()
    }
    yield claims(falls, 1)
    yield "\n".join(
        f"{group} against NIST's listeners: {correlation(figures, list(mos.values()))}."
        for group, figures in rated.items()
    )


def _accuracies(run: Run, group: str, speech: Path) -> dict[str, Floats]:
    options = ("--measures", _MEASURE, "--phone-model", _MODEL)
    study = run.experiment("celp-bit-errors", *options, speech=speech, study=f"celp-{group}")
    # As in `earbench summary`, too few talkers give way to recordings.
    unit = "talker" if len(study.talkers.names) >= ENOUGH_UNITS else "seed"
    return {c: scores(study, _MEASURE, unit=unit, condition=c) for c in study.conditions.names}


def _some_trained(run: Run) -> Path:
    """A folder with a recording of each of the first talkers that the recogniser learnt from."""
    # Training sets some speech aside, to tune the decoder on.
    corpus = read_corpus([run.training], english(), hours=_HOURS, progress=lambda line: None)
    learnt = {one.talker for one in corpus.training} - {one.talker for one in corpus.held_out}
    firsts = {source.talker: source for source in reversed(find_speech(run.training))}
    folder = run.out / "trained-speech"
    shutil.rmtree(folder, ignore_errors=True)
    for source in map(firsts.__getitem__, sorted(learnt)[:_TRAINED_TALKERS]):
        copy = folder / source.talker / source.path.name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source.path, copy)
        copy.with_suffix(".txt").write_text(source.text or "", encoding="utf-8")
    return folder
