"""The step that runs a trained extender."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

from numpy.random import Generator
from pydantic import AfterValidator, Field, model_validator

from earbench.audio.arrays import Floats
from earbench.conditions.extension.bands import Narrowband
from earbench.conditions.extension.designs import DESIGNS, Estimator, known_system
from earbench.conditions.extension.model import load_estimator
from earbench.conditions.extension.phonetic import pause_attenuation, post_filter
from earbench.conditions.extension.regression import Regression
from earbench.conditions.step import WIDEBAND, LocalPath, Signal, Step
from earbench.errors import InputError


class Extend(Step):
    """Extend telephone speech to 8 kHz with a system from `earbench train-extenders`.

    The signal leaves at 16 kHz or more. `strength` belongs to phonetic. `penalty` is what too loud
    a high band costs beside too quiet a one, and belongs to asymmetric and the gmm systems.
    """

    name = "extend"
    system: Annotated[str, AfterValidator(known_system)] = "gmm-memory"
    model: LocalPath = Field(default=Path("extenders.npz"), validate_default=True)
    strength: Literal["A", "B", "C"] | None = None
    penalty: float | None = Field(default=None, ge=1, le=100)

    @model_validator(mode="after")
    def _options_apply(self) -> Self:
        if self.strength is not None and self.system != "phonetic":
            raise ValueError("only phonetic has a strength")
        if self.penalty is not None and DESIGNS[self.system].kind is not Regression:
            raise ValueError("only asymmetric and the gmm systems have a penalty")
        return self

    @cached_property
    def estimator(self) -> Estimator:
        if not self.model.is_file():
            raise InputError(
                f"There is no {self.model.resolve()}. If you have trained a model, name it, as in "
                f"extend:{self.system}:model=PATH. Otherwise make one with: "
                f"earbench train-extenders SPEECH_FOLDER --out {self.model}"
            )
        return load_estimator(self.model, self.system)

    def check(self) -> None:
        _ = self.estimator

    def envelopes(self, speech: Narrowband) -> Floats:
        design = DESIGNS[self.system]
        if isinstance(self.estimator, Regression):
            estimate = self.estimator.estimate(design.rows(speech), self.penalty or design.penalty)
        else:
            estimate = self.estimator.estimate(design.rows(speech))
        envelopes = design.envelopes(estimate, speech)
        if self.system == "phonetic":
            envelopes[:, 0] -= pause_attenuation(speech)
        return envelopes

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        if signal.rate < WIDEBAND:
            signal = signal.became(signal.at(WIDEBAND), WIDEBAND)
        speech = Narrowband(signal.at(WIDEBAND))
        response = post_filter(self.strength or "A") if self.system == "phonetic" else None
        excitation = DESIGNS[self.system].excitation
        extended = speech.extended(self.envelopes(speech), excitation, response)
        return signal.replaced(extended, WIDEBAND)
