"""Train `quality`, and report how well it carries over to a listening test that it never saw.

    python -m scripts.fit_quality MANIFEST... --speech FOLDER... --material FOLDER --work FOLDER

A manifest needs `reference`, `degraded` and `mos`. The anchors need ffmpeg with AMR, and teaching
the network needs the `distill-mos` and `wer` extras. docs/quality.md has the method.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from rich.progress import track

from earbench.audio.arrays import Floats
from earbench.audio.decode import read_recording
from earbench.errors import EarbenchError, InputError
from earbench.scoring.measures.quality.fitting import Anchors, ListeningTest, fit, left_out_scores
from earbench.scoring.measures.quality.indicators import Indicators
from earbench.scoring.measures.quality.listening import listen
from earbench.scoring.measures.quality.naturalness import NETWORK_FILE, Network, installed_network
from earbench.scoring.measures.quality.opinion import WEIGHTS_FILE, mos_of
from earbench.scoring.pair import Pair
from earbench.tables import read_manifest, read_table
from scripts.quality_training.anchors import generated_anchors
from scripts.quality_training.corpus import Corpus, open_corpus

SHARDS = 640
FEWEST_ITEMS = 10

read_reference = cache(read_recording)


def listening_test(manifest: Path, network: Network) -> ListeningTest:
    rows, ratings = read_manifest(manifest), overall_ratings(manifest)
    rows = [row for row in rows if row.item in ratings]
    pairs = (Pair(read_reference(row.reference), read_recording(row.degraded)) for row in rows)
    return ListeningTest(
        np.array([listen(pair).indicators(network) for pair in pairs]),
        np.array([np.mean(ratings[row.item]) for row in rows]),
    )


def overall_ratings(manifest: Path) -> dict[str, list[float]]:
    """Each item's MOS from each panel, without P.835's ratings of signal and background."""
    table = read_table(manifest.read_bytes(), manifest.name)
    rows, ratings = table.ratings, dict[str, list[float]]()
    for item, scale, mos in zip(rows.item, rows.scale.codes, rows.values.mos, strict=True):
        if rows.scale.names[scale] not in ("sig", "bak"):
            ratings.setdefault(table.items[item].name, []).append(mos)
    return ratings


def taught_network(corpus: Corpus, shards: int) -> Network:
    from scripts.quality_training.student import agreement, examples_of, train

    examples = examples_of(corpus.references, map(corpus.shard, track(range(shards), "Labelling")))
    student = train(examples, corpus.seed)
    print(f"Network: {len(examples.pairs)} pairs. Pearson's r with the teacher:")
    print(f"  {'on talkers left out':32}{agreement(student, examples):.3f}")
    return student.exported()


def report(
    names: Sequence[Path], tests: Sequence[ListeningTest], anchors: Anchors, weights: Floats
) -> None:
    unrated = fit([], anchors)
    for name, test, left_out in zip(names, tests, left_out_scores(tests, anchors), strict=True):
        print(f"{name}: {len(test.ratings)} items. Pearson's r:")
        for label, scores in {
            "this test left out": left_out,
            "fitted to the anchors alone": mos_of(test.indicators, unrated),
            "fitted to everything": mos_of(test.indicators, weights),
        }.items():
            print(f"  {label:32}{np.corrcoef(scores, test.ratings)[0, 1]:.3f}")
    missed = mos_of(anchors.indicators, weights) - anchors.targets
    print(f"Anchors: {len(missed)} items, RMSE {np.sqrt(np.mean(missed**2)):.2f}")


def parsed_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("manifests", nargs="+", type=Path)
    add("--speech", nargs="+", type=Path, required=True, help="folders of clean speech")
    add("--material", type=Path, required=True, help="holds the folders noise, rooms and loss")
    add("--work", type=Path, required=True, help="keeps the labelled corpus between runs")
    add("--shards", type=int, default=SHARDS, help="of 8 clips; 0 keeps the installed network")
    add("--seed", type=int, default=0)
    add("--write", action="store_true", help="replace the installed network and weights")
    return parser.parse_args()


def main() -> None:
    arguments = parsed_arguments()
    manifests = arguments.manifests
    for manifest in manifests:
        if (count := len(overall_ratings(manifest))) < FEWEST_ITEMS:
            raise InputError(f"{manifest} needs {FEWEST_ITEMS} rated items, and has {count}.")

    corpus = open_corpus(arguments.speech, arguments.material, arguments.work, arguments.seed)
    network = taught_network(corpus, arguments.shards) if arguments.shards else installed_network()
    tests = [listening_test(manifest, network) for manifest in manifests]
    references = sorted({row.reference for path in manifests for row in read_manifest(path)})
    anchors = generated_anchors(references, arguments.material, arguments.work, network)
    weights = fit(tests, anchors)
    report(manifests, tests, anchors, weights)

    named = dict(zip(Indicators._fields, weights.round(4).tolist(), strict=True))
    print(document := json.dumps(named, indent=2))
    if arguments.write:
        np.savez(NETWORK_FILE, **network)
        WEIGHTS_FILE.write_text(document + "\n")


if __name__ == "__main__":
    try:
        main()
    except (EarbenchError, OSError) as error:
        sys.exit(str(error))
