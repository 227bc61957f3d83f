"""Random conditions, of every family that earbench can make."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar, get_args

from numpy.random import Generator

from earbench.conditions import Chain
from earbench.conditions.codecs import AmrNb, AmrWb
from scripts.quality_training.resynthesis import Fault, Resynthesis

T = TypeVar("T")

_SECOND_FAULT_SHARE = 0.2


@dataclass(frozen=True)
class Material:
    noises: Sequence[Path]
    rooms: Sequence[Path]
    traces: Sequence[Path]
    talker: Path
    babble: Path


@dataclass(frozen=True)
class Recipes:
    material: Material
    rng: Generator

    def chain(self) -> Chain:
        """One fault, and sometimes a second."""
        shares: dict[Callable[[], Chain | str], float] = {
            self.codec: 0.26,
            self.resynthesis: 0.16,
            self.enhanced: 0.20,
            self.noise: 0.10,
            self.loss: 0.10,
            self.room: 0.07,
            self.nonlinear: 0.07,
            self.band: 0.04,
        }
        count = 1 + (self.rng.random() < _SECOND_FAULT_SHARE)
        drawn = self.rng.choice(len(shares), count, replace=False, p=list(shares.values()))
        made = [list(shares)[index]() for index in drawn]
        parts = [Chain.parse(part) if isinstance(part, str) else part for part in made]
        steps = tuple(step for part in parts for step in part.steps)
        return Chain(",".join(part.text for part in parts), steps)

    def codec(self) -> str:
        return self._one_of(
            f"opus:{self._between(5, 10)}",
            f"opus:{self._between(8, 28)}",
            f"opus:{self._between(6, 24)}:application=lowdelay",
            f"speex:{self.rng.integers(4)}",
            f"speex:{self.rng.integers(9)}",
            f"resample:8000,speex:{self.rng.integers(7)}",
            f"amr-nb:{self._one_of(*AmrNb.modes)}",
            f"amr-wb:{self._one_of(*AmrWb.modes[:4])}",
            f"codec2:{self._one_of('3200', '2400', '1300', '700C')}",
            self._one_of("gsm", "g711", "g722", "g726:16", "g726:24", "g726:32"),
        )

    def resynthesis(self) -> Chain:
        faults = self.rng.choice(get_args(Fault), self.rng.integers(1, 3), replace=False)
        steps = tuple(Resynthesis(fault=str(each), strength=self._between(0, 1)) for each in faults)
        return Chain(",".join(f"{step.fault}:{step.strength}" for step in steps), steps)

    def enhanced(self) -> str:
        enhancer = self._one_of(
            f"subtraction:{self._between(3, 8)}:{self._one_of(0.002, 0.01, 0.05)}",
            f"mmse:{self._between(0.9, 0.99)}:{self._between(-40, -10)}",
            f"mmse:0.98:{self._between(-30, -10)}",
            f"subspace:{self._between(0.5, 3)}",
            f"ibm:stft:{self._between(-10, 5)}",
        )
        return f"{self._noise_at(self._between(-3, 25))},{enhancer}"

    def noise(self) -> str:
        snr = self._between(-3, 45)
        return self._one_of(*5 * [self._noise_at(snr)], f"talker:{snr}:'{self.material.talker}'")

    def loss(self) -> str:
        share = f"{self._between(1, 5) ** 2:.1f}"
        pattern = self._one_of(
            f"loss={share}",
            f"loss={share}:burst={self._between(1.5, 5)}",
            f"trace='{self._one_of(*self.material.traces)}'",
        )
        return self._one_of(
            f"loss:{pattern}",
            f"loss:{pattern}:fill=repeat",
            f"opus:24:{pattern}",
            self._one_of(f"amr-wb:{pattern}", f"amr-wb:ber={self._between(0.1, 2)}"),
        )

    def room(self) -> str:
        return self._one_of(
            f"room:file='{self._one_of(*self.material.rooms)}'",
            f"room:file='{self._one_of(*self.material.rooms)}':drr={self._between(0, 20)}",
            f"room:{self._between(0.1, 1.2)}:drr={self._between(-5, 20)}",
            f"echo:{self._between(2, 15) ** 2:.0f}:{self._between(3, 30)}",
        )

    def nonlinear(self) -> str:
        return self._one_of(f"mnru:{self._between(5, 45)}", f"clip:{self._between(-42, -14)}")

    def band(self) -> str:
        return self._one_of(f"lowpass:{self._between(1500, 7500)}", "telephone", "p341,msin")

    def _noise_at(self, snr: float) -> str:
        files = [*self.material.noises, self.material.babble, self.material.babble]
        colours = ["white", "pink", "pink", "brown", "speech"]
        return f"noise:{snr}:" + self._one_of(*colours, *(f"file='{file}'" for file in files))

    def _one_of(self, *choices: T) -> T:
        return choices[self.rng.integers(len(choices))]

    def _between(self, low: float, high: float) -> float:
        return round(self.rng.uniform(low, high), 2)
