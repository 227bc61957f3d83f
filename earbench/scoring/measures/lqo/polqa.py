"""POLQA (ITU-T P.863), by running the operator's licensed copy of OPTICOM's program.

The program and its arguments come from the environment and never from a request:

    EARBENCH_POLQA_PROGRAM      the path of the program, in the folder that holds its licence
    EARBENCH_POLQA_ARGUMENTS    further arguments, such as "-Version 3"
    EARBENCH_POLQA_TIMEOUT_S    how long one pair may take; 120 by default
"""

import os
import re
import subprocess
import wave
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from earbench.audio.arrays import Samples
from earbench.files import short_digest
from earbench.programs import run_program, split_words
from earbench.scoring.measure import (
    NARROWBAND_RATE,
    WIDEBAND_RATE,
    Measure,
    MeasureError,
    Outcome,
    Requirement,
)
from earbench.scoring.pair import Pair
from earbench.scoring.records import Options, digest_of

_FULL_RATE = 48_000
_DEFAULT_TIMEOUT_S = 120
_LICENCE_EXIT = 2
_LONGEST_USUAL_S = 20
# The operator's locale may give it a decimal comma.
_SCORE = re.compile(r"MOS-LQO:\s*(\d+(?:[.,]\d+)?)")


def _program() -> Path | None:
    configured = os.environ.get("EARBENCH_POLQA_PROGRAM")
    return Path(configured).expanduser().absolute() if configured else None


def _arguments() -> list[str]:
    try:
        return split_words(os.environ.get("EARBENCH_POLQA_ARGUMENTS", ""))
    except ValueError as error:
        raise MeasureError(f"EARBENCH_POLQA_ARGUMENTS: {error}.", code="unavailable") from error


def _timeout_s() -> float:
    configured = os.environ.get("EARBENCH_POLQA_TIMEOUT_S")
    try:
        return float(configured or _DEFAULT_TIMEOUT_S)
    except ValueError as error:
        message = f"EARBENCH_POLQA_TIMEOUT_S is {configured!r}; it must be a number of seconds."
        raise MeasureError(message, code="unavailable") from error


def _variant(_: Options) -> dict[str, str]:
    """The program and its arguments choose the edition of POLQA."""
    edition = {}
    # A wrong path is reported when the program is run.
    with suppress(OSError):
        if program := _program():
            edition["program"] = short_digest(program)
    if arguments := os.environ.get("EARBENCH_POLQA_ARGUMENTS", "").split():
        # Hashed, as they may hold private paths.
        edition["arguments"] = digest_of(*arguments)[:8]
    return edition


def _polqa(mode: str, rate: int, pair: Pair) -> Outcome:
    from earbench.scratch import scratch_folder

    signals = pair.as_recorded(rate)
    with scratch_folder() as folder:
        reference, degraded = Path(folder, "reference.wav"), Path(folder, "degraded.wav")
        # POLQA hears level, so both files are scaled alike, and only to avoid clipping them.
        peak = max(1.0, *(float(np.abs(signal).max()) for signal in signals))
        for path, signal in zip((reference, degraded), signals, strict=True):
            _write_wav(path, signal / peak, rate)
        output = _run(["-Ref", str(reference), "-Test", str(degraded), "-LC", mode])

    found = _SCORE.search(output)
    value = float(found[1].replace(",", ".")) if found else None
    if value is None or not 1 <= value <= 5:
        raise MeasureError(f"POLQA gave no score: {_last_words(output)}", code="failed")
    warnings = [line.strip() for line in output.splitlines() if "POLQA WARNING" in line]
    if max(pair.reference.seconds, pair.degraded.seconds) > _LONGEST_USUAL_S:
        warnings.append(f"POLQA is meant for files of under {_LONGEST_USUAL_S} s.")
    return Outcome(value, warnings=tuple(dict.fromkeys(warnings)))


def _run(arguments: list[str]) -> str:
    program = _program()
    assert program is not None
    words, timeout = [str(program), *arguments, *_arguments()], _timeout_s()
    try:
        status, printed = run_program(words, program.parent, timeout)
    except subprocess.TimeoutExpired as error:
        raise MeasureError(f"POLQA took more than {timeout:g} s.", code="timeout") from error
    except OSError as error:
        message = f"EARBENCH_POLQA_PROGRAM cannot be run: {error.strerror}."
        raise MeasureError(message, code="unavailable") from error

    if status == _LICENCE_EXIT:
        raise MeasureError(f"POLQA has a licence error: {_last_words(printed)}", code="licence")
    if status:
        message = f"POLQA ended with status {status}: {_last_words(printed)}"
        raise MeasureError(message, code="crashed")
    return printed


def _last_words(output: str) -> str:
    return " ".join(output.split())[-300:] or "it printed nothing."


def _write_wav(path: Path, samples: Samples, rate: int) -> None:
    pcm = np.clip(np.rint(samples * 32768), -32768, 32767).astype(np.int16)
    with wave.open(str(path), "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(rate)
        file.writeframes(pcm.tobytes())


_measure = partial(
    Measure,
    family="mos",
    unit="MOS-LQO",
    range=(1, 5),
    higher_is_better=True,
    worst=None,
    ignores_polarity=True,
    mos_scale=True,
    headline=True,
    widely_trusted=True,
    variant=_variant,
    source="ITU-T P.863",
    weakness="Proprietary. The adapter has been tested against a stand-in, not the real program.",
    requirement=Requirement(
        "polqa",
        lambda: _program() is not None,
        "POLQA needs a licensed copy of OPTICOM's PolqaOem64. Set EARBENCH_POLQA_PROGRAM to its "
        "path on the machine that scores.",
    ),
)

MEASURES = (
    _measure(
        name="polqa_nb",
        gate_rank=0,
        title="POLQA, narrowband",
        compute=partial(_polqa, "NB", NARROWBAND_RATE),
        usual_range=(1, 4.5),
        working_rate=NARROWBAND_RATE,
        default=lambda rate: rate < WIDEBAND_RATE,
    ),
    _measure(
        name="polqa_swb",
        gate_rank=0,
        title="POLQA, super-wideband",
        compute=partial(_polqa, "SWB", _FULL_RATE),
        usual_range=(1, 4.75),
        working_rate=_FULL_RATE,
        min_reference_rate=WIDEBAND_RATE,
    ),
)
