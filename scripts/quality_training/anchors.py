"""The conditions in quality_anchors.csv, generated from the listening tests' references."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from earbench.audio.decode import read_recording
from earbench.audio.recording import recording_from_array
from earbench.conditions import Chain, Signal
from earbench.errors import InputError
from earbench.scoring.measures.quality.fitting import Anchors
from earbench.scoring.measures.quality.indicators import Indicators
from earbench.scoring.measures.quality.listening import listen
from earbench.scoring.measures.quality.naturalness import Network
from earbench.scoring.pair import Pair

ANCHORS_FILE = Path(__file__).parents[1] / "quality_anchors.csv"
_TALKERS = 10
_LONGEST_S = 6
# A 44.1 kHz reference fills the band of a 48 kHz anchor as far as anyone hears.
_FULL_BAND_RATE = 44_100
_TRUST = {"published": 2, "design": 1}


def generated_anchors(
    references: Sequence[Path], material: Path, work: Path, network: Network
) -> Anchors:
    """The chains name files in `material`, and the corpus's talker and babble in `work`."""
    with ANCHORS_FILE.open(newline="") as file:
        rows = list(csv.DictReader(file))
    talkers = {rate: _talkers_at(int(rate), references) for rate in {row["rate"] for row in rows}}
    if not talkers["16000"]:
        raise InputError("The anchors need a reference that is sampled at 16 kHz or more.")

    items = []
    for number, row in enumerate(rows):
        chain = Chain.parse(row["chain"].format(material=material, work=work))
        for found in _damage(chain, talkers[row["rate"]], number * _TALKERS, network):
            items.append((found, float(row["target"]), _TRUST[row["source"]]))
    return Anchors(*map(np.array, zip(*items, strict=True)))


def _damage(
    chain: Chain, clean: Sequence[Signal], seed: int, network: Network
) -> Iterator[Indicators]:
    degraded = chain.apply_all(clean, range(seed, seed + len(clean))) if clean else []
    for signals in zip(clean, degraded, strict=True):
        ours, theirs = (recording_from_array(each.samples, each.rate) for each in signals)
        yield listen(Pair(ours, theirs)).indicators(network)


def _talkers_at(rate: int, references: Sequence[Path]) -> list[Signal]:
    """An even sample of the references that fill the band, at a set level."""
    wide = [
        each for each in map(read_recording, references) if each.rate >= min(rate, _FULL_BAND_RATE)
    ]
    places = np.linspace(0, len(wide) - 1, min(_TALKERS, len(wide))).round().astype(int)
    prepare = Chain.parse(f"resample:{rate},level:-26")
    chosen = (wide[place] for place in np.unique(places))
    return [
        prepare.apply(Signal(each.samples[: _LONGEST_S * each.rate], each.rate)) for each in chosen
    ]
