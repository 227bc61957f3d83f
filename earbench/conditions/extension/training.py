"""Training the extenders on one folder of wideband speech."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from earbench.asr.librispeech import in_turn
from earbench.asr.models import load_model
from earbench.asr.sources import Source, find_speech
from earbench.audio.alignment.delay import compensate
from earbench.audio.alignment.envelope import sketch
from earbench.audio.alignment.search import find_delay
from earbench.audio.arrays import Floats, Samples
from earbench.audio.decode import read_recording
from earbench.audio.resample import resample
from earbench.audio.spectra import cepstra
from earbench.conditions import stft
from earbench.conditions.chain import Chain
from earbench.conditions.extension.bands import HOP, Narrowband
from earbench.conditions.extension.codebook import CodebookHmm, lbg, nearest
from earbench.conditions.extension.designs import DESIGNS, Estimator, ExtenderDesign, known_system
from earbench.conditions.extension.phonetic import SIBILANTS, PhoneticHmm
from earbench.conditions.extension.regression import Regression, principal_projection, with_deltas
from earbench.conditions.step import WIDEBAND, Signal
from earbench.errors import InputError

Progress = Callable[[str], object]

_LEAST_SECONDS = 20
_STATES = 32
_MOST_COMPONENTS = 128
# With fewer frames behind each full covariance, the error on new talkers rises.
_FRAMES_A_COMPONENT = 4000
_LEAST_FRAMES_A_COMPONENT = 100
_LEAST_SIBILANT_FRAMES = 100
_FRAMES_A_SECOND = WIDEBAND // HOP


@dataclass(frozen=True)
class Examples:
    """What one design hears and what it should answer, a row for each frame."""

    rows: Floats
    targets: Floats
    phones: np.ndarray
    """Blank for every design but the phonetic one."""

    talkers: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


def read_examples(
    folder: Path,
    channel: str = "telephone",
    *,
    minutes: float = 25,
    systems: Collection[str] | None = None,
    progress: Progress = lambda line: None,
) -> dict[str, Examples]:
    """Up to so many minutes of a folder, from each talker in turn, heard through a chain."""
    chain = Chain.parse(channel)
    designs = {name: DESIGNS[known_system(name)] for name in systems or DESIGNS}
    parts = defaultdict(list)
    left = round(60 * minutes * WIDEBAND)
    for seed, source in enumerate(in_turn(find_speech(folder))):
        if left <= 0:
            break
        recording = read_recording(source.path, name=str(source.path))
        if recording.rate < WIDEBAND:
            raise InputError(f"{source.path} is at {recording.rate} Hz; it needs 16000 or more.")
        samples = resample(recording.samples, recording.rate, WIDEBAND)
        heard = chain.apply(Signal(samples, WIDEBAND, name=recording.name), seed).at(WIDEBAND)
        delay = find_delay(sketch(samples, WIDEBAND), sketch(heard, WIDEBAND), samples, heard)
        if delay.method == "not_found":
            progress(f"{source.path}: left out, since the chain's output does not line up with it")
            continue
        aligned = compensate(heard, WIDEBAND, delay, len(samples))
        for name, examples in _examples(designs, source, samples, Narrowband(aligned)):
            parts[name].append(examples)
        left -= len(samples)
    if not parts:
        raise InputError(f"No recording in {folder} can be used.")
    return {name: Examples.joined(parts.pop(name)) for name in list(parts)}


def train(
    examples: dict[str, Examples],
    progress: Progress = lambda line: None,
    components: int | None = None,
) -> dict[str, Estimator]:
    """An estimator for each design. Without transcripts there is no phonetic one."""
    frames = max(len(own.rows) * DESIGNS[name].stride for name, own in examples.items())
    seconds = frames / _FRAMES_A_SECOND
    if seconds < _LEAST_SECONDS:
        raise InputError(f"Training needs {_LEAST_SECONDS} s of speech; found {seconds:.0f} s.")
    if components is None:
        affordable = 2 ** max(0, round(np.log2(frames / _FRAMES_A_COMPONENT)))
        components = min(affordable, _MOST_COMPONENTS)
    elif components.bit_count() != 1 or components * _LEAST_FRAMES_A_COMPONENT > frames:
        raise InputError(
            f"The components must be a power of two, and at most one for each second of speech. "
            f"There are {components} for {seconds:.0f} s."
        )
    progress(f"Training on {seconds / 60:.1f} minutes.")
    estimators = {}
    for name, own in examples.items():
        if name == "phonetic" and np.isin(own.phones, SIBILANTS).sum() < _LEAST_SIBILANT_FRAMES:
            progress(f"{name}: left out, for lack of transcripts with enough /s/ and /z/")
            continue
        estimator = estimators[name] = _fit(DESIGNS[name], own, components)
        if isinstance(estimator, Regression):
            bits = estimator.mutual_information(own.rows, own.targets)
            progress(
                f"{name}: {components} components, "
                f"{bits:.2f} bits of mutual information on this speech"
            )
        else:
            hmm = estimator.envelopes if isinstance(estimator, PhoneticHmm) else estimator
            progress(f"{name}: {len(hmm.codebook)} states")
    if not estimators:
        raise InputError("No system could be trained.")
    return estimators


def _fit(design: ExtenderDesign, examples: Examples, components: int) -> Estimator:
    rows, targets = examples.rows, examples.targets
    discriminants = 10 if design.reach else 5
    if design.kind is PhoneticHmm:
        return PhoneticHmm.fit(rows, targets, examples.phones, discriminants)
    if design.kind is CodebookHmm:
        states = nearest(targets, lbg(targets, _STATES))
        return CodebookHmm.fit(rows, targets, states, discriminants)
    # However many frames it hears, the mixture sees as many features as one frame has.
    width = rows.shape[1] // (2 * design.reach + 1)
    if design.deltas:
        projection = with_deltas(cepstra(np.eye(width), width // 2), design.reach)
    else:
        projection = principal_projection(rows, width) if design.reach else np.eye(width)
    return Regression.fit(rows, targets, projection, components)


def _examples(
    designs: dict[str, ExtenderDesign], source: Source, wideband: Samples, speech: Narrowband
) -> Iterator[tuple[str, Examples]]:
    # Digital silence would give every mixture a component of no width.
    before, after = (stft.centred_frames(x, HOP).any(axis=1) for x in (wideband, speech.samples))
    audible = np.asarray(before & after)
    # The chain may have changed the gain, and the high band must follow.
    log_gain = speech.speech_log_level - Narrowband(wideband).speech_log_level
    matched = wideband * np.float32(np.exp(log_gain / 2))
    for name, design in designs.items():
        kept = audible[:: design.stride]
        phones = np.full(len(kept), "")
        if design.kind is PhoneticHmm:
            phones = _phones(wideband, source.text, len(kept))
            kept = kept & (phones != "")
        rows, targets = design.rows(speech).astype(np.float32), design.targets(matched, speech)
        talkers = np.full(kept.sum(), source.talker, object)
        yield name, Examples(rows[kept], targets[kept], phones[kept], talkers)


def _phones(samples: Samples, text: str | None, count: int) -> np.ndarray:
    """Each frame's phone. Blank if there is no text to align, or it has an unknown word."""
    try:
        labels = load_model().force_align(samples, WIDEBAND, text) if text else []
    except InputError:
        labels = []
    names = np.array(["", *(label.name for label in labels)])
    starts = np.array([label.start for label in labels], float)
    times = np.arange(count) / _FRAMES_A_SECOND
    phones: np.ndarray = names[np.searchsorted(starts, times, "right")]
    return phones
