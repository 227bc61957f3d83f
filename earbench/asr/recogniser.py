"""A phoneme recogniser: the phone loop, with emissions from Gaussian mixtures or a network."""

from dataclasses import dataclass

import numpy as np

from earbench.asr import beam, features
from earbench.asr.dictionary import Dictionary, english
from earbench.asr.forced import StateChain
from earbench.asr.hmm import STATES_PER_PHONE, PhoneLoop, segments
from earbench.asr.labels import Label
from earbench.asr.mixtures import Mixture
from earbench.asr.network import STEP_FRAMES, Network
from earbench.asr.ngrams import Ngrams
from earbench.asr.phones import SILENCE, phone_classes, without_pauses
from earbench.asr.text import words_of
from earbench.audio.arrays import Indices, Samples
from earbench.audio.resample import resample
from earbench.errors import InputError

_VOID_PENALTY = 50.0


@dataclass(frozen=True)
class Recognition:
    labels: list[Label]
    """They cover the whole signal, silence included."""

    @property
    def phones(self) -> list[Label]:
        return without_pauses(self.labels)


@dataclass(frozen=True, eq=False)
class Recogniser:
    phones: tuple[str, ...]
    loop: PhoneLoop
    emissions: Mixture | Network
    own_dictionary: Dictionary | None = None
    ngrams: Ngrams | None = None
    own_classes: dict[str, str] | None = None

    @property
    def dictionary(self) -> Dictionary:
        return self.own_dictionary or english()

    @property
    def classes(self) -> dict[str, str]:
        """The class of each phone whose class is known, such as `vowel`."""
        return self.own_classes or phone_classes(self.phones)

    @property
    def step(self) -> int:
        """The frames of 10 ms in each step of the decoder."""
        return STEP_FRAMES if isinstance(self.emissions, Network) else 1

    def recognise(self, samples: Samples, rate: int, *, ngrams: bool = True) -> Recognition:
        """The likeliest phones of a mono signal at any rate.

        A model's n-grams guess phones from their neighbours. Without them it has its bigram.
        """
        powers = features.mel_powers(resample(samples, rate, features.RATE))
        search = self.best_path if ngrams else self.loop.best_path
        path = search(self.scores(powers, self.step))
        return Recognition(self.labels(path, len(samples) / rate))

    def best_path(self, scores: Samples) -> Indices:
        if self.ngrams:
            return beam.best_path(scores, self.loop, self.ngrams)
        return self.loop.best_path(scores)

    def force_align(self, samples: Samples, rate: int, text: str) -> list[Label]:
        """The times, to 10 ms, of the phones of words that are known to be spoken."""
        words = words_of(text, self.dictionary)
        unknown = [
            word
            for word in dict.fromkeys(words)
            if word not in self.dictionary or not set(self.dictionary[word]) <= set(self.phones)
        ]
        if unknown:
            raise InputError(f"The model has no pronunciation of: {', '.join(unknown[:20])}.")
        numbered = [[self.phones.index(phone) for phone in self.dictionary[word]] for word in words]
        powers = features.mel_powers(resample(samples, rate, features.RATE))
        path = StateChain.of(numbered, self.phones.index(SILENCE)).align(
            self.scores(powers, step=1)
        )
        return self.labels(path, len(samples) / rate, step=1)

    def scores(self, powers: Samples, step: int) -> Samples:
        """The emission score of each state at each step, from `features.mel_powers`."""
        log_mels = features.log_mels(powers)
        if isinstance(self.emissions, Network):
            scores = self.emissions.log_likelihoods(log_mels, step)
        else:
            scores = self.emissions.log_likelihoods(features.mfccs(log_mels))
        # Where the signal is all zeros the features mean nothing, and nobody is speaking.
        void = ~np.logical_or.reduceat(powers.any(axis=1), np.arange(0, len(powers), step))
        is_speech = np.repeat(np.array(self.phones) != SILENCE, STATES_PER_PHONE)
        scores[np.ix_(np.flatnonzero(void), is_speech)] -= _VOID_PENALTY
        return scores

    def labels(self, path: Indices, seconds: float, step: int | None = None) -> list[Label]:
        """The timed phones along a state path. Pauses that follow each other are one."""
        phones, starts = segments(path)
        silence = phones == self.phones.index(SILENCE)
        kept = ~(silence & np.append(False, silence[:-1]))
        times = np.round(starts[kept] * (step or self.step) * features.FRAME_SECONDS, 2).tolist()
        names = [self.phones[phone] for phone in phones[kept]]
        return list(map(Label, names, times, [*times[1:], round(seconds, 7)]))
