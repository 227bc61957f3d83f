"""Fit the weights of `quality` to listening tests, and report how well they carry over.

    python scripts/fit_quality.py MANIFEST... [--ignore REGEX] [--write]

A manifest needs `reference`, `degraded`, `condition` and `mos`. The anchors in quality_anchors.csv
are generated from the manifests' references, which needs ffmpeg with AMR. docs/quality.md has the
method.
"""

import argparse
import csv
import json
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import soundfile

from earbench.audio.arrays import Floats
from earbench.audio.decode import read_recording
from earbench.audio.recording import recording_from_array
from earbench.conditions import Chain, Signal
from earbench.errors import EarbenchError, InputError
from earbench.scoring.measures.quality.fitting import Anchors, ListeningTest, cross_validate, fit
from earbench.scoring.measures.quality.indicators import Indicators
from earbench.scoring.measures.quality.listening import damage
from earbench.scoring.measures.quality.opinion import WEIGHTS_FILE, mos_of
from earbench.scoring.pair import Pair
from earbench.tables import read_manifest, read_table

ANCHORS_FILE = Path(__file__).with_name("quality_anchors.csv")
TALKERS = 10
# A 44.1 kHz reference fills the band of a 48 kHz anchor as far as anyone hears.
FULL_BAND_RATE = 44_100
FEWEST_GROUPS = 3

read_reference = cache(read_recording)


def listening_test(manifest: Path, ignore: str) -> ListeningTest:
    ratings = overall_ratings(manifest)
    rows = [row for row in read_manifest(manifest) if row.item in ratings]
    groups = np.array([re.sub(ignore, "", row.condition or "") for row in rows])
    if len(set(groups)) < FEWEST_GROUPS:
        raise InputError(
            f"{manifest} needs rated items in at least {FEWEST_GROUPS} groups of conditions, "
            f"and has {len(set(groups))}."
        )
    pairs = (Pair(read_reference(row.reference), read_recording(row.degraded)) for row in rows)
    return ListeningTest(
        np.array([damage(pair) for pair in pairs]),
        np.array([np.mean(ratings[row.item]) for row in rows]),
        groups,
    )


def overall_ratings(manifest: Path) -> dict[str, list[float]]:
    """Each item's MOS from each panel, without P.835's ratings of signal and background."""
    table = read_table(manifest.read_bytes(), manifest.name)
    rows, ratings = table.ratings, dict[str, list[float]]()
    for item, scale, mos in zip(rows.item, rows.scale.codes, rows.values.mos, strict=True):
        if rows.scale.names[scale] not in ("sig", "bak"):
            ratings.setdefault(table.items[item].name, []).append(mos)
    return ratings


def talkers_at(rate: int, references: Sequence[Path]) -> list[Signal]:
    """An even sample of the references that fill the band, at a set level."""
    recordings = map(read_reference, references)
    wide = [each for each in recordings if each.rate >= min(rate, FULL_BAND_RATE)]
    chosen = np.unique(np.linspace(0, len(wide) - 1, min(TALKERS, len(wide))).round().astype(int))
    prepare = Chain.parse(f"resample:{rate},level:-26")
    return [prepare.apply(Signal(wide[each].samples, wide[each].rate)) for each in chosen]


def write_interference(talkers: Sequence[Signal], folder: Path) -> None:
    """The files that the chains name. Speech played backwards never matches a reference."""
    backwards = np.concatenate([talker.samples for talker in talkers])[::-1]
    babble = np.mean([np.roll(backwards, turn * len(backwards) // 8) for turn in range(8)], axis=0)
    soundfile.write(folder / "talker.wav", backwards, talkers[0].rate)
    soundfile.write(folder / "babble.wav", babble, talkers[0].rate)


def anchor_items(references: Sequence[Path], folder: Path) -> Iterator[tuple[Indicators, float]]:
    with ANCHORS_FILE.open(newline="") as file:
        anchors = list(csv.DictReader(file))
    talkers = {rate: talkers_at(int(rate), references) for rate in {row["rate"] for row in anchors}}
    if not talkers["16000"]:
        raise InputError("The anchors need a reference that is sampled at 16 kHz or more.")
    write_interference(talkers["16000"], folder)

    for number, anchor in enumerate(anchors):
        clean = talkers[anchor["rate"]]
        seeds = range(number * TALKERS, number * TALKERS + len(clean))
        degraded = Chain.parse(anchor["chain"], folder).apply_all(clean, seeds) if clean else []
        for signals in zip(clean, degraded, strict=True):
            ours, theirs = (recording_from_array(each.samples, each.rate) for each in signals)
            yield damage(Pair(ours, theirs)), float(anchor["target"])


def generated_anchors(manifests: Sequence[Path]) -> Anchors:
    references = sorted({row.reference for path in manifests for row in read_manifest(path)})
    with tempfile.TemporaryDirectory() as folder:
        indicators, targets = zip(*anchor_items(references, Path(folder)), strict=True)
    return Anchors(np.array(indicators), np.array(targets))


def report(
    names: Sequence[Path], tests: Sequence[ListeningTest], anchors: Anchors, weights: Floats
) -> None:
    unrated = fit([], anchors)
    for name, test, held_out in zip(names, tests, cross_validate(tests, anchors), strict=True):
        print(f"{name}: {len(test.ratings)} items in {len(set(test.groups))} groups. Pearson's r:")
        for label, scores in {
            "fitted to the anchors alone": mos_of(test.indicators, unrated),
            "each group left out": held_out.scores,
            "left out of the rescaling too": held_out.rescaled,
            "fitted to everything": mos_of(test.indicators, weights),
        }.items():
            print(f"  {label:32}{np.corrcoef(scores, test.ratings)[0, 1]:.3f}")
    missed = mos_of(anchors.indicators, weights) - anchors.targets
    print(f"Anchors: {len(missed)} items, RMSE {np.sqrt(np.mean(missed**2)):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("manifests", nargs="+", type=Path)
    parser.add_argument(
        "--ignore",
        default="",
        metavar="REGEX",
        help="conditions whose names differ only in this are left out together",
    )
    parser.add_argument("--write", action="store_true", help="replace the installed weights")
    arguments = parser.parse_args()

    tests = [listening_test(path, arguments.ignore) for path in arguments.manifests]
    anchors = generated_anchors(arguments.manifests)
    weights = fit(tests, anchors)
    report(arguments.manifests, tests, anchors, weights)
    named = dict(zip(Indicators._fields, weights.round(4).tolist(), strict=True))
    document = json.dumps(named, indent=2)
    print(document)
    if arguments.write:
        WEIGHTS_FILE.write_text(document + "\n")


if __name__ == "__main__":
    try:
        main()
    except (EarbenchError, OSError) as error:
        sys.exit(str(error))
