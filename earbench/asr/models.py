"""Finding, loading and saving phoneme models.

A model is a NumPy .npz archive of plain arrays, so loading one runs no code. Its identity is its
name and the start of the file's SHA-256.
"""

import os
import zipfile
import zlib
from dataclasses import fields
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from earbench.asr.dictionary import DATA, Dictionary
from earbench.asr.hmm import PhoneLoop
from earbench.asr.mixtures import Mixture
from earbench.asr.network import Network
from earbench.asr.ngrams import Ngrams
from earbench.asr.recogniser import Recogniser
from earbench.errors import InputError, UnavailableError
from earbench.files import Stamp, short_digest, stamp_of

DEFAULT_MODEL = "hybrid"
FOLDER_VARIABLE = "EARBENCH_PHONE_MODELS"

# Format 2 adds a hybrid model's filters and n-grams.
_FORMATS = (1, 2)
# Only the large arrays are worth half precision.
_HALVED = ("means", "variances", "stem", "mixing", "head", "log_chances", "log_backoffs")


def installed_models() -> dict[str, Path]:
    """The built-in models, and those in the operator's folder, by name."""
    folder = os.environ.get(FOLDER_VARIABLE)
    own = sorted(Path(folder).expanduser().glob("*.npz")) if folder else []
    return {**{path.stem: path for path in own}, **_built_in()}


def find_model(name: str | None = None) -> Path:
    """The file of a named model. A name is never taken as a path, so a request may give it."""
    models = installed_models()
    name = name or DEFAULT_MODEL
    if name not in models:
        raise UnavailableError(
            f"There is no phoneme model named {name!r}, only {', '.join(sorted(models))}. "
            f"Put {name}.npz in the folder that {FOLDER_VARIABLE} names."
        )
    return models[name]


def model_identity(name: str | None = None) -> str:
    """Such as `hybrid-3fa2c1d90b7e`. A model that is missing has its name alone."""
    path = installed_models().get(name or DEFAULT_MODEL)
    return f"{path.stem}-{short_digest(path)}" if path else str(name)


def load_model(model: str | Path | None = None) -> Recogniser:
    """A model by name, or by `Path`. It is read once for as long as its file stays the same."""
    path = model if isinstance(model, Path) else find_model(model)
    return _load(path, stamp_of(path))


def save_model(recogniser: Recogniser, path: Path) -> None:
    arrays: dict[str, Any] = {"format": 2 if recogniser.ngrams else 1, "phones": recogniser.phones}
    for part in filter(None, (recogniser.loop, recogniser.emissions, recogniser.ngrams)):
        for name in _field_names(part):
            if (values := getattr(part, name)) is not None:
                arrays[name] = np.asarray(values, np.float16 if name in _HALVED else None)
    if recogniser.own_dictionary:
        arrays["dictionary"] = np.frombuffer(recogniser.own_dictionary.text.encode(), np.uint8)
    if recogniser.own_classes:
        arrays["classes"] = list(recogniser.own_classes.items())

    # A running service may be reading the folder.
    unfinished = path.with_name(f"{path.name}.part")
    with unfinished.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)
    unfinished.replace(path)


@lru_cache(maxsize=8)
def _load(path: Path, _stamp: Stamp) -> Recogniser:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            if arrays["format"] not in _FORMATS:
                raise ValueError(f"its format is {arrays['format']}, and 1 or 2 is needed")
            kind = Network if "stem" in arrays else Mixture
            text = arrays["dictionary"].tobytes().decode() if "dictionary" in arrays else None
            loop: list[Any] = [arrays[name][()] for name in _field_names(PhoneLoop)]
            weights = [name for name in _field_names(kind) if name in arrays]
            return Recogniser(
                tuple(arrays["phones"].tolist()),
                PhoneLoop(*loop),
                kind(**{name: arrays[name].astype(np.float32) for name in weights}),
                Dictionary(text) if text else None,
                Ngrams(*map(arrays.__getitem__, _field_names(Ngrams)))
                if "runs" in arrays
                else None,
                dict(arrays["classes"].tolist()) if "classes" in arrays else None,
            )
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path.name} is not a phoneme model of earbench: {error}") from error


@lru_cache(maxsize=1)
def _built_in() -> dict[str, Path]:
    return {path.stem: path for path in DATA.glob("*.npz")}


def _field_names(record: Any) -> list[str]:
    return [field.name for field in fields(record)]
