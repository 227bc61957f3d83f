"""Whether measures order noisy and enhanced speech as Shinde, Sapkal and Phatak's listeners did.

    python -m benchmarks.quality_enhancers SPEECH_FOLDER NOISE_FILE... [--files N] [--rate HZ]

The paper's means belong to its own recordings and its own builds of each enhancer, so only their
order is compared: Spearman's correlation with the listeners of normal hearing.
"""

import argparse
import csv
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import earbench
from benchmarks.quality_events import read_references
from earbench.conditions import Chain

TABLE = Path(earbench.__file__).parent / "demo" / "tables" / "enhancement-p835.csv"
STEPS = {
    "noisy": "",
    "SS": "subtraction",
    "MMSE": "mmse",
    "PKLT": "subspace",
    "IBM_STFT": "ibm:stft",
    "IBM_GT": "ibm:gammatone",
    "IBM_GC": "ibm:gammachirp",
}
SNRS = (0, 5, 10)


def listeners():
    """The mean rating of each enhancer (rows) at each SNR (columns)."""
    ratings = defaultdict(list)
    with TABLE.open(newline="") as file:
        for row in csv.DictReader(file):
            if row["panel"] == "normal hearing":
                ratings[row["condition"], int(row["snr_db"])].append(float(row["mos"]))
    return np.array([[np.mean(ratings[name, snr]) for snr in SNRS] for name in STEPS])


def mean_scores(speech, noises, measures):
    """For each measure, a table like the listeners'. The noises take turns."""
    scores = np.empty((len(measures), len(STEPS), len(SNRS), len(speech)))
    for row, column, turn in np.ndindex(scores.shape[1:]):
        noise, step, clean = noises[turn % len(noises)], [*STEPS.values()][row], speech[turn]
        heard = Chain.parse(f"noise:{SNRS[column]}:file='{noise}',{step}").apply(clean, turn)
        found = earbench.score(clean.samples, heard.samples, clean.rate, measures).scores
        scores[:, row, column, turn] = [found[name].value for name in measures]
    return dict(zip(measures, scores.mean(axis=-1), strict=True))


def agreement(table):
    """Over all the conditions, and on average among those of one SNR."""
    rated = listeners()
    within = [
        spearmanr(ours, theirs).statistic for ours, theirs in zip(table.T, rated.T, strict=True)
    ]
    return spearmanr(table.ravel(), rated.ravel()).statistic, np.mean(within)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("noises", nargs="+", type=Path)
    parser.add_argument("--files", type=int, default=9)
    parser.add_argument("--rate", type=int, default=8000)
    arguments = parser.parse_args()
    prepare = Chain.parse(f"resample:{arguments.rate}")
    files = [
        prepare.apply(each) for each in read_references([arguments.folder], arguments.files, 4)
    ]
    print(f"{'':9}{'all':>6}{'by SNR':>8}" + "".join(f"{name:>9}" for name in STEPS))
    for measure, means in mean_scores(files, arguments.noises, ["quality", "covl"]).items():
        overall, by_snr = agreement(means)
        print(f"{measure:9}{overall:6.2f}{by_snr:8.2f}", end="")
        print("".join(f"{mean:9.2f}" for mean in means.mean(axis=1)))
