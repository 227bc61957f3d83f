"""Short clips through random conditions, each model-labelled by the teacher.

The corpus is made in shards, each from a seed of its own and kept on disk, so a run that is stopped
goes on from where it was.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import soundfile
from numpy.random import Generator

from earbench.audio.arrays import Samples
from earbench.audio.folders import audio_in
from earbench.conditions import Chain, Signal
from earbench.conditions.files import read_at
from scripts.quality_training.recipes import Material, Recipes

RATE = 16_000
CLIP_SAMPLES = 3 * RATE
REFERENCES = 560
SHARD_CLIPS = 8
_NEURAL_EVERY = 24
_CODEBOOKS = (2, 3, 4, 6, 8, 12, 16, 32)
# Read speech has the noise of a home in its pauses, and most references have less.
_PREPARATIONS = ("", "", "", "mmse:floor_db=-20", "mmse:floor_db=-40", "resample:8000")

Shard = dict[str, np.ndarray]
"""`clips` and the teacher's `opinions`. Degraded ones add their `references` and `chain`."""


@dataclass(frozen=True)
class Corpus:
    speech: Sequence[Path]
    material: Material
    folder: Path
    seed: int

    @cached_property
    def references(self) -> Shard:
        return self._kept("references", self._references)

    def shard(self, number: int) -> Shard:
        return self._kept(f"{number:04}", partial(self._degraded, number))

    def _kept(self, name: str, make: Callable[[], Shard]) -> Shard:
        path = self.folder / f"seed{self.seed}-{name}.npz"
        if not path.exists():
            from scripts.quality_training.teacher import opinion_of

            shard = make()
            np.savez(
                unfinished := path.with_suffix(".part.npz"),
                opinions=np.array([opinion_of(clip) for clip in shard["clips"]]),
                **shard,
            )
            unfinished.rename(path)
        return dict(np.load(path))

    def _references(self) -> Shard:
        """Talkers take turns, however much each has recorded."""
        rng, by_talker = np.random.default_rng(self.seed), dict[str, list[Path]]()
        for path in self.speech:
            by_talker.setdefault(path.name.split("-")[0], []).append(path)
        talkers = np.arange(REFERENCES) % len(by_talker)
        files = list(by_talker.values())
        clips = [_clip(files[each][rng.integers(len(files[each]))], rng) for each in talkers]
        return {"clips": np.array(clips), "talkers": talkers}

    def _degraded(self, number: int) -> Shard:
        clean, rng = self.references["clips"], np.random.default_rng([self.seed, number])
        chosen = rng.choice(len(clean), SHARD_CLIPS, replace=False)
        if number % _NEURAL_EVERY == 0:
            from examples import mimi_codec

            text, chosen = "mimi", chosen[::2].repeat(2)
            signals = [
                Signal(samples, mimi_codec.RATE)
                for each in chosen[::2]
                for samples in mimi_codec.coded(
                    clean[each], RATE, rng.choice(_CODEBOOKS, 2).tolist()
                )
            ]
        else:
            chain = Recipes(self.material, rng).chain()
            text, seeds = chain.text, rng.integers(2**31, size=SHARD_CLIPS).tolist()
            signals = chain.apply_all([Signal(clean[each], RATE) for each in chosen], seeds)
        clips = np.array([signal.at(RATE) for signal in signals])
        return {"clips": clips, "references": chosen, "chain": np.array(text)}


def open_corpus(speech: Sequence[Path], material: Path, folder: Path, seed: int) -> Corpus:
    """`material` has the folders noise, rooms and loss."""
    files = [path for each in speech for path in audio_in(each).values()]
    folder.mkdir(parents=True, exist_ok=True)
    found = Material(
        noises=list(audio_in(material / "noise").values()),
        rooms=list(audio_in(material / "rooms").values()),
        traces=sorted((material / "loss").glob("*.txt")),
        talker=folder / "talker.wav",
        babble=folder / "babble.wav",
    )
    if not found.babble.exists():
        _write_interference(files[:: len(files) // 24 + 1], found)
    return Corpus(files, found, folder, seed)


def _write_interference(files: Sequence[Path], material: Material) -> None:
    """Speech played backwards never matches a reference."""
    level = Chain.parse("level:-26")
    talkers = [level.apply(Signal(read_at(path, RATE)[: 5 * RATE], RATE)) for path in files]
    backwards = np.concatenate([talker.samples for talker in talkers])[::-1]
    babble = np.mean([np.roll(backwards, turn * len(backwards) // 8) for turn in range(8)], axis=0)
    soundfile.write(material.talker, backwards, RATE, "FLOAT")
    soundfile.write(material.babble, babble, RATE, "FLOAT")


def _clip(path: Path, rng: Generator) -> Samples:
    """Half of the clips start with the recording, and so with a pause."""
    preparation = Chain.parse(f"{rng.choice(_PREPARATIONS)},level:-26")
    whole = preparation.apply(Signal(read_at(path, RATE), RATE)).at(RATE)
    start = rng.integers(2) * rng.integers(max(len(whole) - CLIP_SAMPLES, 1))
    return np.resize(whole[start:], CLIP_SAMPLES)
