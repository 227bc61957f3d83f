"""Choosing the decoder's weights on speech that the model was not trained on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from earbench.asr import features
from earbench.asr.comparison import compare
from earbench.asr.counts import Counts
from earbench.asr.labels import Label
from earbench.asr.network import Network
from earbench.asr.phones import without_pauses
from earbench.asr.recogniser import Recogniser
from earbench.asr.training.corpus import Utterance

_MIXTURE_SCALES = (0.2, 0.3, 0.45)
_MIXTURE_PENALTIES = (-2.0, -1.0, 0.0, 1.0)
_NETWORK_SCALES = (1.5, 2.0, 2.7)
_NETWORK_PENALTIES = (-3.0, -2.0, -1.0)
_PRIOR_WEIGHTS = (0.0, 0.3)
_MOST_UTTERANCES = 30


def tuned(recogniser: Recogniser, held_out: Sequence[Utterance]) -> tuple[Recogniser, Counts]:
    """The most accurate setting on a small grid, and its counts there."""
    trials = _trials(recogniser, held_out[:_MOST_UTTERANCES])
    return min(trials, key=lambda trial: trial[1].errors)


def _trials(
    recogniser: Recogniser, utterances: Sequence[Utterance]
) -> Iterator[tuple[Recogniser, Counts]]:
    emissions = recogniser.emissions
    variants = [recogniser]
    settings = list(product(_MIXTURE_SCALES, _MIXTURE_PENALTIES))
    if isinstance(emissions, Network):
        networks = (replace(emissions, log_priors=w * emissions.log_priors) for w in _PRIOR_WEIGHTS)
        variants = [replace(recogniser, emissions=network) for network in networks]
        settings = list(product(_NETWORK_SCALES, _NETWORK_PENALTIES))

    powers = [features.mel_powers(utterance.samples) for utterance in utterances]
    for variant in variants:
        scores = [variant.scores(each, variant.step) for each in powers]
        for scale, penalty in settings:
            loop = replace(variant.loop, acoustic_scale=scale, insertion_penalty=penalty)
            trial = replace(variant, loop=loop)
            counts = Counts()
            for utterance, emitted in zip(utterances, scores, strict=True):
                heard = without_pauses(trial.labels(trial.best_path(emitted), utterance.seconds))
                counts += compare(without_pauses(map(Label, utterance.phones)), heard).counts
            yield trial, counts
