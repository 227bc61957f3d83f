"""The file that holds the trained estimators."""

import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np

from earbench.audio.arrays import Floats
from earbench.conditions.extension.designs import DESIGNS, Estimator
from earbench.errors import InputError

# Raise it when a design changes: the same arrays would then give wrong envelopes.
_VERSION = 2


def save_estimators(path: Path, estimators: Mapping[str, Estimator]) -> None:
    """Plain arrays, so that loading a file runs no code."""
    arrays = {key: a for name, one in estimators.items() for key, a in _flattened(name, one)}
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, version=_VERSION, **arrays)


def load_estimator(path: Path, name: str) -> Estimator:
    needs = ", from speech with transcripts" if name == "phonetic" else ""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            if arrays.get("version") == _VERSION:
                estimator: Estimator = _rebuilt(name, DESIGNS[name].kind, arrays)
                return estimator
        fault = f"no {name} extender of this release"
    except (KeyError, ValueError, zipfile.BadZipFile):
        fault = f"no {name} extender"
    raise InputError(f"{path} holds {fault}. `earbench train-extenders` makes one{needs}.")


def _flattened(key: str, value: Any) -> Iterator[tuple[str, Floats]]:
    if is_dataclass(value):
        for field in fields(value):
            yield from _flattened(f"{key}.{field.name}", getattr(value, field.name))
    else:
        yield key, value


def _rebuilt(key: str, kind: Any, arrays: Mapping[str, Floats]) -> Any:
    if not (isinstance(kind, type) and is_dataclass(kind)):
        return arrays[key]
    parts = get_type_hints(kind).items()
    return kind(**{name: _rebuilt(f"{key}.{name}", part, arrays) for name, part in parts})
