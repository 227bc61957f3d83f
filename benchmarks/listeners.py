"""How every measure tracks listeners: the table in docs/measures.md.

    python -m benchmarks.listeners MANIFEST... [--measures a,b]

Each manifest is submitted as a study named after its folder, and correlated. The store keeps the
scores, so a second run computes only what has changed. It leaves out the measures that are not
installed, and those that need a transcript or Whisper.
"""

import argparse
from pathlib import Path

from earbench.client import Client
from earbench.tables import read_manifest


def agreements(client, manifest, measures):
    """Pearson's r over the items by measure, positive if the measure points the right way."""
    study = manifest.resolve().parent.name
    client.wait(client.submit(study, read_manifest(manifest), measures=measures))
    client.import_table(study, manifest)
    found = client.correlations(study, measures=",".join(measures), level="item").measures
    return {name: each.merit for name, each in found.items() if each.pearson is not None}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("manifests", nargs="+", type=Path)
    parser.add_argument("--measures", type=lambda names: names.split(","))
    arguments = parser.parse_args()

    with Client() as client:
        known = {measure.name: measure for measure in client.measures()}
        measures = arguments.measures or [
            name
            for name, measure in known.items()
            if measure.available and not measure.needs_transcript and name not in ("wer", "cer")
        ]
        tests = [agreements(client, manifest, measures) for manifest in arguments.manifests]

    rows = {name: [test[name] for test in tests] for name in set(tests[0]).intersection(*tests)}
    studies = [f"`{manifest.resolve().parent.name}`" for manifest in arguments.manifests]
    print(f"| Measure | {' | '.join(studies)} |")
    print("|---" * (len(studies) + 1) + "|")
    for name in sorted(rows, key=lambda name: -sum(rows[name])):
        cells = " | ".join(f"{round(r, 2) + 0:.2f}" for r in rows[name])
        print(f"| `{name}` | {cells} |")


if __name__ == "__main__":
    main()
