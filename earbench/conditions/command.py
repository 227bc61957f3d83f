"""The user's own codec or enhancer, run from a command template.

No shell is involved: the template is split into words first, and the names of temporary files are
put into those words afterwards.
"""

import re
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.random import Generator
from pydantic import Field, field_validator

from earbench.audio.decode import read_recording
from earbench.audio.raw import RawFormat
from earbench.audio.recording import MAX_RATE, MIN_RATE
from earbench.audio.resample import resample
from earbench.conditions.files import write_signal
from earbench.conditions.step import ExistingPath, Signal, Step
from earbench.errors import InputError
from earbench.programs import run_program, split_words

_SHOWN_CHARACTERS = 500
_SHELL_OPERATORS = {"|", "||", ";", "<", ">", ">>", "2>", "2>&1", "&"}


class Command(Step):
    """Run your own program on {input} to make {output}; && separates encoder and decoder.

    {work} is an empty folder for a bitstream and {seed} a number drawn from the chain's seed.
    The output keeps its delay and length: what the program does is what gets judged.
    """

    name = "command"
    template: str
    rate: int | None = Field(default=None, ge=MIN_RATE, le=MAX_RATE)
    format: Literal["wav", "raw"] = "wav"
    timeout_s: float = Field(default=600, gt=0, le=1e6)
    folder: ExistingPath = Field(default=Path(), validate_default=True)
    parallel: bool = False

    @property
    def runs_alone(self) -> bool:
        """A program may keep its working files under fixed names."""
        return not self.parallel

    @field_validator("template")
    @classmethod
    def _is_runnable(cls, template: str) -> str:
        if "{input}" not in template or "{output}" not in template:
            raise ValueError("it must name both {input} and {output}")
        for words in _commands(template):
            if not words:
                raise ValueError("&& needs a command on each side")
            if operators := _SHELL_OPERATORS.intersection(words):
                raise ValueError(f"there is no shell to read {min(operators)}; use a script")
        return template

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        rate = self.rate or signal.rate
        # Windows cannot delete the files of a program that is still being killed.
        with tempfile.TemporaryDirectory(prefix="earbench-", ignore_cleanup_errors=True) as work:
            source, result = (Path(work, f"{end}.{self.format}") for end in ("input", "output"))
            write_signal(source, Signal(np.clip(signal.at(rate), -1, 1), rate))
            values = {"input": source, "output": result, "work": work, "seed": rng.integers(2**31)}
            for words in _commands(self.template):
                self._run([fill(word, values) for word in words])
            if not result.exists():
                raise InputError(f"The command wrote nothing to {{output}}: {self.template}")
            raw = RawFormat(rate) if self.format == "raw" else None
            recording = read_recording(result, name=f"The output for {signal.name}", raw=raw)
        # A higher rate is kept, since it may carry a band that the program made.
        final_rate = max(recording.rate, signal.rate)
        return signal.became(resample(recording.samples, recording.rate, final_rate), final_rate)

    def _run(self, words: list[str]) -> None:
        try:
            status, printed = run_program(words, self.folder, self.timeout_s)
        except OSError as error:
            raise InputError(f"{words[0]} cannot be run: {error.strerror}.") from error
        except subprocess.TimeoutExpired as error:
            raise InputError(f"{words[0]} took over timeout_s={self.timeout_s:g}.") from error
        if status != 0:
            said = printed.strip()[-_SHOWN_CHARACTERS:]
            raise InputError(f"{words[0]} failed with status {status}: {said}")


def _commands(template: str) -> list[list[str]]:
    commands: list[list[str]] = [[]]
    for word in split_words(template):
        if word == "&&":
            commands.append([])
        else:
            commands[-1].append(word)
    return commands


def fill(template: str, values: Mapping[str, object]) -> str:
    """Put each value in for its {name}. Other braces stay as they are."""
    return re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], found[0])), template)
