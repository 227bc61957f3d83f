"""Training every extender on one folder of wideband speech."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from earbench.asr.librispeech import in_turn
from earbench.asr.models import load_model
from earbench.asr.sources import find_speech
from earbench.audio.arrays import Floats, Mask, Samples
from earbench.audio.decode import read_recording
from earbench.audio.resample import resample
from earbench.conditions import stft
from earbench.conditions.chain import Chain
from earbench.conditions.extension import regression
from earbench.conditions.extension.bands import HOP, Narrowband, true_envelopes
from earbench.conditions.extension.codebook import CodebookHmm
from earbench.conditions.extension.model import DESIGNS, Estimator
from earbench.conditions.extension.regression import Regression
from earbench.conditions.step import WIDEBAND, Signal
from earbench.errors import InputError

Progress = Callable[[str], object]

_LEAST_SECONDS = 20
_MOST_COMPONENTS = 128
# With fewer frames behind each full covariance, the error on new talkers rises.
_FRAMES_A_COMPONENT = 4000
_LEAST_FRICATIVE_FRAMES = 100
_FRAMES_A_SECOND = WIDEBAND // HOP


@dataclass(frozen=True)
class Examples:
    """What one design hears and what it should answer, a row for each frame."""

    rows: Floats
    envelopes: Floats
    fricative: Mask

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([part.rows for part in parts]),
            np.concatenate([part.envelopes for part in parts]),
            np.concatenate([part.fricative for part in parts]),
        )


def read_examples(
    folder: Path, channel: str = "telephone", *, minutes: float = 25
) -> dict[str, Examples]:
    """Up to so many minutes of a folder, from each talker in turn, heard through a chain."""
    chain = Chain.parse(channel)
    parts = defaultdict(list)
    left = round(60 * minutes * WIDEBAND)
    for seed, source in enumerate(in_turn(find_speech(folder))):
        if left <= 0:
            break
        recording = read_recording(source.path, name=str(source.path))
        if recording.rate < WIDEBAND:
            raise InputError(f"{source.path} is at {recording.rate} Hz; it needs 16000 or more.")
        samples = resample(recording.samples, recording.rate, WIDEBAND)
        wideband = Signal(samples, WIDEBAND, name=recording.name)
        for name, examples in _examples(wideband, chain.apply(wideband, seed), source.text):
            parts[name].append(examples)
        left -= len(samples)
    return {name: Examples.joined(parts.pop(name)) for name in list(parts)}


def train(
    examples: dict[str, Examples], progress: Progress = lambda line: None
) -> dict[str, Estimator]:
    """Every design's estimator. Without transcripts there is no phonetic one."""
    seconds = len(examples["hmm"].rows) / _FRAMES_A_SECOND
    if seconds < _LEAST_SECONDS:
        raise InputError(f"Training needs {_LEAST_SECONDS} s of speech; found {seconds:.0f} s.")
    progress(f"Training on {seconds / 60:.1f} minutes.")
    estimators = {}
    for name in DESIGNS:
        own = examples.get(name)
        if own is None or (name == "phonetic" and own.fricative.sum() < _LEAST_FRICATIVE_FRAMES):
            progress(f"{name}: left out, for lack of transcripts with enough /s/ and /z/")
            continue
        estimator = estimators[name] = _fit(name, own)
        if isinstance(estimator, Regression):
            bits = estimator.mutual_information(own.rows, own.envelopes)
            size = len(estimator.mixture.weights)
            progress(f"{name}: {size} components, {bits:.2f} bits of mutual information")
        else:
            progress(f"{name}: {len(estimator.codebook)} states")
    return estimators


def _fit(name: str, examples: Examples) -> Estimator:
    rows, envelopes = examples.rows, examples.envelopes
    reach = DESIGNS[name].reach
    width = rows.shape[1] // (2 * reach + 1)
    match name:
        case "hmm-static":
            return CodebookHmm.fit(rows, envelopes, dimensions=5)
        case "hmm":
            return CodebookHmm.fit(rows, envelopes, dimensions=10)
        case "phonetic":
            return CodebookHmm.fit(rows, envelopes, dimensions=10, fricative=examples.fricative)
        case "gmm-deltas":
            projection = regression.delta_projection(width, reach)
        case "gmm-memory":
            projection = regression.principal_projection(rows, width)
        case _:
            projection = np.eye(width)
    affordable = 2 ** max(0, round(np.log2(len(rows) / _FRAMES_A_COMPONENT)))
    return Regression.fit(rows, envelopes, projection, min(affordable, _MOST_COMPONENTS))


def _examples(wideband: Signal, heard: Signal, text: str | None) -> Iterator[tuple[str, Examples]]:
    speech = Narrowband(wideband.replaced(heard.samples, heard.rate).samples)
    envelopes = true_envelopes(wideband.samples)
    # The chain may have changed the gain, and the high band must follow.
    envelopes[:, 0] += speech.speech_log_level - Narrowband(wideband.samples).speech_log_level
    labelled = _fricatives(wideband.samples, text, len(envelopes)) if text else None
    fricative = np.zeros(len(envelopes), bool) if labelled is None else labelled
    # Digital silence would give every mixture a component of no width.
    kept = stft.centred_frames(wideband.samples, HOP).any(axis=1)
    for name, design in DESIGNS.items():
        if name != "phonetic" or labelled is not None:
            rows = design.rows(speech)[kept].astype(np.float32)
            yield name, Examples(rows, (envelopes - design.origin(speech))[kept], fricative[kept])


def _fricatives(samples: Samples, text: str, count: int) -> Mask | None:
    """Which frames are /s/ or /z/. None if the text cannot be aligned, as with an unknown word."""
    try:
        labels = load_model().force_align(samples, WIDEBAND, text)
    except InputError:
        return None
    hissing = np.array([label.name in ("s", "z") for label in labels])
    starts = np.array([label.start for label in labels])
    times = np.arange(count) / _FRAMES_A_SECOND
    fricative: Mask = hissing[np.searchsorted(starts, times, "right") - 1]
    return fricative
