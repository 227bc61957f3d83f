"""The speech that a recogniser is trained on, and the part of it that is held out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from earbench.asr import features
from earbench.asr.dictionary import Dictionary
from earbench.asr.forced import StateChain
from earbench.asr.hmm import STATES_PER_PHONE
from earbench.asr.librispeech import in_turn
from earbench.asr.phones import SILENCE
from earbench.asr.sources import find_speech
from earbench.asr.text import words_of
from earbench.asr.transcripts import without_times
from earbench.audio.arrays import Samples
from earbench.audio.decode import read_recording
from earbench.audio.resample import resample
from earbench.errors import InputError

Progress = Callable[[str], None]

_HELD_OUT_SHARE = 0.025
_LONGEST_SECONDS = 120


@dataclass(frozen=True)
class Utterance:
    talker: str
    samples: Samples
    phones: list[str]
    chain: StateChain

    @property
    def seconds(self) -> float:
        return len(self.samples) / features.RATE


@dataclass(frozen=True)
class Corpus:
    """`held_out` tunes the decoder and is not trained on. The first phone is silence."""

    phones: tuple[str, ...]
    training: list[Utterance]
    held_out: list[Utterance]


def read_corpus(
    folders: Sequence[Path], dictionary: Dictionary, *, hours: float, progress: Progress
) -> Corpus:
    """Read up to `hours` of speech, taking from each talker in turn."""
    spoken: list[tuple[str, Samples, list[list[str]]]] = []
    skipped: Counter[str] = Counter()
    unknown: Counter[str] = Counter()
    seconds = 0.0
    for source in in_turn(source for folder in folders for source in find_speech(folder)):
        if source.text is None:
            skipped["without a transcript in a .txt of the same name or a *.trans.txt"] += 1
            continue
        if seconds >= hours * 3600:
            skipped[f"beyond the limit of {hours:g} hours"] += 1
            continue
        words = words_of(without_times(source.text), dictionary)
        if missing := dictionary.unknown(words):
            unknown.update(missing)
            skipped["with a word that is not in the dictionary"] += 1
            continue
        recording = read_recording(source.path)
        samples = resample(recording.samples, recording.rate, features.RATE)
        pronounced = [dictionary[word] for word in words]
        if len(samples) > _LONGEST_SECONDS * features.RATE:
            skipped[f"longer than {_LONGEST_SECONDS} s"] += 1
        elif not words or len(samples) < _least_samples(pronounced) or not samples.any():
            skipped["silent, without words, or too short for the words"] += 1
        else:
            spoken.append((source.talker, samples, pronounced))
            seconds += len(samples) / features.RATE

    for reason, count in skipped.items():
        progress(f"Left out {count} utterances {reason}.")
    if unknown:
        commonest = ", ".join(word for word, _ in unknown.most_common(10))
        progress(f"The commonest unknown words are: {commonest}.")
    if len(spoken) < 2:
        causes = "".join(f" {count} are {reason}." for reason, count in skipped.items())
        raise InputError(
            f"Training needs two or more usable utterances; found {len(spoken)}.{causes}"
        )
    heard = {phone for _, _, words in spoken for word in words for phone in word}
    phones = (SILENCE, *sorted(heard - {SILENCE}))
    training, held_out = _split([_utterance(*one, phones) for one in spoken])
    progress(
        f"Read {seconds / 60:.1f} minutes with {len(phones) - 1} phones. "
        f"Training on {_summary(training)}; holding out {_summary(held_out)}."
    )
    return Corpus(phones, training, held_out)


def talker_seconds(utterances: Sequence[Utterance]) -> dict[str, float]:
    seconds: dict[str, float] = defaultdict(float)
    for utterance in utterances:
        seconds[utterance.talker] += utterance.seconds
    return seconds


def _least_samples(words: list[list[str]]) -> int:
    """The fewest samples that give every state of every phone a frame."""
    return sum(map(len, words)) * STATES_PER_PHONE * features.HOP


def _utterance(
    talker: str, samples: Samples, words: list[list[str]], phones: tuple[str, ...]
) -> Utterance:
    chain = StateChain.of([[phones.index(phone) for phone in word] for word in words], silence=0)
    return Utterance(talker, samples, [phone for word in words for phone in word], chain)


def _split(utterances: list[Utterance]) -> tuple[list[Utterance], list[Utterance]]:
    """Hold out the talkers with least speech or, if all have too much, some utterances."""
    seconds = talker_seconds(utterances)
    allowance = _HELD_OUT_SHARE * sum(seconds.values())
    brief = [talker for talker in seconds if seconds[talker] <= allowance / 4]
    totals = accumulate(seconds[talker] for talker in brief)
    talkers = {talker for talker, total in zip(brief, totals, strict=True) if total <= allowance}
    if not talkers:
        count = max(1, round(_HELD_OUT_SHARE * len(utterances)))
        return utterances[count:], utterances[:count]
    return (
        [utterance for utterance in utterances if utterance.talker not in talkers],
        [utterance for utterance in utterances if utterance.talker in talkers],
    )


def _summary(utterances: list[Utterance]) -> str:
    return f"{len(utterances)} utterances of {len(talker_seconds(utterances))} talkers"
