"""From folders of transcribed speech to a finished recogniser."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from earbench.asr.dictionary import Dictionary, english
from earbench.asr.hmm import PhoneLoop, segments
from earbench.asr.network import STEP_FRAMES
from earbench.asr.ngrams import Ngrams
from earbench.asr.phones import SILENCE, is_arpabet, phone_classes, plain_arpabet
from earbench.asr.recogniser import Recogniser
from earbench.asr.training.augment import Surroundings
from earbench.asr.training.corpus import Progress, read_corpus
from earbench.asr.training.gaussian import train_mixtures
from earbench.asr.training.tuning import tuned
from earbench.errors import InputError, UnavailableError


def train_recogniser(
    folders: Sequence[Path],
    *,
    kind: Literal["gaussian", "hybrid"] = "gaussian",
    dictionary: Dictionary | None = None,
    classes: dict[str, str] | None = None,
    noise: Path | None = None,
    rooms: Path | None = None,
    hours: float = 10,
    epochs: int = 40,
    seed: int = 0,
    progress: Progress = lambda message: None,
) -> Recogniser:
    """Train on folders of transcribed speech. Only a hybrid model uses `epochs` and `seed`."""
    if kind == "hybrid" and find_spec("torch") is None:
        raise UnavailableError(
            'A hybrid model needs PyTorch. In the checkout, run: pip install ".[train]"'
        )
    if kind != "hybrid" and (noise or rooms):
        raise InputError("Only a hybrid model is trained in noise and rooms. Add --kind hybrid.")
    surroundings = Surroundings.read(noise, rooms)
    corpus = read_corpus(folders, dictionary or english(), hours=hours, progress=progress)
    phones = corpus.phones
    if classes and is_arpabet(phones):
        classes = {plain_arpabet(phone): name for phone, name in classes.items()}
    if unclassed := sorted({*phones} - {SILENCE, *(classes or phone_classes(phones))}):
        progress(
            f"These phones have no class, such as vowel, and will be counted as `other`: "
            f"{' '.join(unclassed)}. Give their classes with --classes."
        )

    mixtures, paths = train_mixtures(corpus, progress)
    if kind == "gaussian":
        loop = PhoneLoop.estimate(paths, len(phones))
        recogniser = Recogniser(phones, loop, mixtures, dictionary, own_classes=classes)
    else:
        from earbench.asr.training.hybrid import train_network

        network, paths = train_network(
            corpus, paths, surroundings, epochs=epochs, seed=seed, progress=progress
        )
        loop = PhoneLoop.estimate(paths, len(phones), STEP_FRAMES)
        ngrams = Ngrams.estimate((segments(path)[0].tolist() for path in paths), len(phones))
        recogniser = Recogniser(phones, loop, network, dictionary, ngrams, classes)

    recogniser, counts = tuned(recogniser, corpus.held_out)
    progress(f"On the held-out speech: {counts.summary()}")
    return recogniser
