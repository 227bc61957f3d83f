"""`earbench.score()`: files or arrays in, scores out, with no server or store."""

import io
import os
from collections.abc import Iterable
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from earbench.audio.decode import read_recording
from earbench.audio.recording import DEFAULT_LIMITS, Limits, Recording, recording_from_array
from earbench.errors import InputError
from earbench.scoring.engine import Result, evaluate
from earbench.scoring.records import Options, Side, parse_options

Audio = str | os.PathLike[str] | bytes | io.BufferedIOBase | Recording | ArrayLike

_NAMES: dict[Side, str] = {"reference": "the reference", "degraded": "the degraded audio"}


def score(
    reference: Audio | None,
    degraded: Audio,
    sample_rate: int | None = None,
    measures: str | Iterable[str] | None = None,
    *,
    degraded_rate: int | None = None,
    limits: Limits = DEFAULT_LIMITS,
    **options: Any,
) -> Result:
    """Score degraded speech against its reference or, if that is None, by itself.

    Each may be a path, a file's bytes, an open binary file, or an array or tensor at `sample_rate`
    (the degraded one at `degraded_rate`, if that differs). Pass an earlier `result.pair.reference`
    as the reference to reuse its analyses. With no `measures`, the default panel is computed.
    Each channel, or row of a batch, is scored, and a value is their mean.
    `options` are the fields of `Options`, such as `align=False` or `transcript="..."`.

    >>> score("clean.wav", "coded.wav", measures=["stoi"]).scores["stoi"].value  # doctest: +SKIP
    """
    sample_rate, degraded_rate = whole_rate(sample_rate), whole_rate(degraded_rate)
    chosen = parse_options(options)
    load = partial(load_audio, options=chosen, limits=limits)
    return evaluate(
        None if reference is None else load(reference, "reference", rate=sample_rate),
        load(degraded, "degraded", rate=degraded_rate or sample_rate),
        measures,
        chosen,
    )


def load_audio(
    audio: Audio,
    side: Side,
    options: Options,
    *,
    rate: int | None = None,
    name: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Recording:
    """One side of a pair, read as `options` say. `rate` is that of an array or tensor.

    `name` is what messages call it, in place of its path or its side.
    """
    if isinstance(audio, Recording):
        if audio.is_mono or options.channel is None:
            return audio
        rate, name, audio = audio.rate, name or audio.name, audio.audio
    if isinstance(audio, io.BufferedIOBase):
        audio = audio.read(limits.max_bytes + 1)
    if isinstance(audio, str | os.PathLike):
        audio, name = Path(audio), name or str(audio)
    name = name or _NAMES[side]
    if isinstance(audio, Path | bytes):
        raw = options.raw_format_of(side)
        return read_recording(audio, name=name, raw=raw, channel=options.channel, limits=limits)
    if rate is None:
        raise InputError(f"{name} is an array, so sample_rate must be given.")
    return recording_from_array(
        as_array(audio), int(rate), name=name, channel=options.channel, limits=limits
    )


def whole_rate(rate: object) -> int | None:
    if rate is None:
        return None
    if not (isinstance(rate, Real) and rate % 1 == 0):
        raise InputError(f"A sample rate must be a whole number of hertz, not {rate!r}.")
    return int(float(rate))


def as_array(array: Any) -> Any:
    """NumPy refuses a PyTorch tensor that has a gradient, is on a GPU or holds bfloat16."""
    if not hasattr(array, "detach"):
        return array
    return (array.float() if array.is_floating_point() else array).detach().cpu()
