"""Reading a chain such as `level:-26,amr-nb:12.2:ber=1`, and running it.

Commas separate steps, and colons separate a step's options, given by position or as `name=value`.
Single or double quotes protect a value that holds one of those signs.
"""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from pydantic import ValidationError

from earbench.audio.arrays import Samples
from earbench.audio.recording import recording_from_array
from earbench.conditions.catalogue import find_step, usage
from earbench.conditions.step import Signal, Step
from earbench.errors import InputError, explain_faults

_QUOTED = r"""'[^']*'|"[^"]*\""""
# As in noise:5:file=C:\noise\cafe.wav, where the second colon belongs to the path.
_DRIVE = r"(?<![^:=\s])[A-Za-z]:[\\/]"
_OPTION = re.compile(r"(?:(?P<name>[a-z_]+)\s*=\s*)?(?P<value>.*)", re.DOTALL)


@dataclass(frozen=True)
class Chain:
    text: str
    """With every path in full, so that it means the same in any folder."""

    steps: tuple[Step, ...]

    @classmethod
    def parse(cls, text: str, folder: Path | None = None) -> "Chain":
        """Read and check a chain, whose paths start from `folder`. An empty one changes nothing."""
        if re.search("['\"]", re.sub(_QUOTED, "", text)):
            raise InputError(f"A quote is never closed in the chain {text}")
        parsed = [_parse_step(part, folder) for part in _split(text, ",")]
        for _, step in parsed:
            step.check()
        return cls(",".join(part for part, _ in parsed), tuple(step for _, step in parsed))

    @property
    def runs_alone(self) -> bool:
        return any(step.runs_alone for step in self.steps)

    def apply(self, signal: Signal, seed: int = 0) -> Signal:
        return self.apply_all([signal], [seed])[0]

    def apply_all(self, signals: Sequence[Signal], seeds: Sequence[int]) -> list[Signal]:
        """Each signal comes out as it would alone.

        A step's random numbers depend on the seed and its name, not on the other steps, so
        `noise:5` and `noise:5,mmse` hear the same noise and conditions can be compared in pairs.
        """
        if any(seed < 0 for seed in seeds):
            raise InputError(f"The seed is {min(seeds)}; it must not be negative.")
        names = [step.name for step in self.steps]
        for position, step in enumerate(self.steps):
            stream = (zlib.crc32(step.name.encode()), names[:position].count(step.name))
            rngs = [np.random.default_rng([*stream, seed]) for seed in seeds]
            signals = step.apply_all(signals, rngs)
        return list(signals)


def degrade(samples: ArrayLike, rate: int, chain: str, *, seed: int = 0) -> Samples:
    """Run a chain on an array. The result is mono, float32 and at the same rate.

    Use `Chain.apply` to keep the rate at which the chain ends.
    """
    result = Chain.parse(chain).apply(
        Signal(recording_from_array(samples, rate).samples, rate), seed
    )
    if result.rate > rate:
        raise InputError(
            f"The chain ends at {result.rate} Hz, and going back to {rate} Hz would undo that. "
            "Resample the input first, or use Chain.apply."
        )
    return np.array(result.at(rate))


def _split(text: str, separator: str) -> list[str]:
    parts = re.findall(f"(?:{_QUOTED}|{_DRIVE}|[^{separator}])+", text)
    return [part.strip() for part in parts if part.strip()]


def _parse_step(text: str, folder: Path | None) -> tuple[str, Step]:
    """The step's text with its paths in full, even those left at their default, and the step."""
    name, _, options = text.partition(":")
    kind = find_step(name.strip())
    positions = iter(kind.model_fields)
    values: dict[str, str] = {}
    for option in map(_OPTION.fullmatch, _split(options, ":")):
        assert option is not None
        key, value = option["name"] or next(positions, None), option["value"]
        if key is None or key in values:
            raise InputError(f"{text} has too many options. The form is {usage(kind)}")
        values[key] = value[1:-1] if re.fullmatch(_QUOTED, value) else value
    try:
        step = kind.model_validate(values, context=folder)
    except ValidationError as error:
        raise InputError(
            f"{text}: {explain_faults(error.errors())}. The form is {usage(kind)}"
        ) from error
    if paths := {key: str(value.resolve()) for key, value in step if isinstance(value, Path)}:
        text = ":".join([kind.name, *(f"{k}={_quoted(v)}" for k, v in (values | paths).items())])
    return text, step


def _quoted(value: str) -> str:
    if re.fullmatch(r"[\w./-]+", value):
        return value
    return f'"{value}"' if "'" in value else f"'{value}'"
