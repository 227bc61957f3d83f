"""An experiment's plan, a TOML file: which speech, and which conditions to put it through."""

import itertools
import math
import tomllib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from earbench.audio.raw import ByteOrder, RawEncoding, RawFormat
from earbench.audio.recording import MAX_RATE, MIN_RATE
from earbench.conditions.chain import Chain
from earbench.conditions.command import fill
from earbench.errors import InputError, LimitError, explain_faults
from earbench.files import read_text

MAX_CONDITIONS = 10_000

TagName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]
Value = str | int | float


@dataclass(frozen=True)
class Condition:
    name: str
    chain: Chain
    """Everything from the source file on, the plan's `prepare` included."""

    tags: dict[str, str]


class Entry(BaseModel):
    """One [[condition]] table. It stands for every combination of the values that it sweeps."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    chain: str
    name: str | None = None
    sweep: dict[TagName, Annotated[list[Value], Field(min_length=1)]] = {}
    tags: dict[TagName, Value] = {}

    @model_validator(mode="after")
    def _sweeps_reach_the_chain(self) -> Self:
        for name in self.sweep:
            if f"{{{name}}}" not in self.chain:
                raise ValueError(
                    f"{name} is swept but the chain {self.chain} has no {{{name}}}, "
                    "so every value would give the same audio"
                )
        return self

    def expand(self, prepare: str, folder: Path) -> list[Condition]:
        conditions = []
        for combination in itertools.product(*self.sweep.values()):
            values = dict(zip(self.sweep, combination, strict=True))
            text = ",".join(filter(None, [prepare, fill(self.chain, values)]))
            name = fill(self.name or self.chain or "clean", values)
            tags = {tag: str(value) for tag, value in (self.tags | values).items()}
            conditions.append(Condition(name, Chain.parse(text, folder), tags))
        return conditions


class Plan(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    condition: list[Entry] = Field(min_length=1)
    study: str | None = None
    speech: Path | None = None
    raw_rate: int | None = Field(default=None, ge=MIN_RATE, le=MAX_RATE)
    raw_encoding: RawEncoding = "pcm16"
    raw_byte_order: ByteOrder = "little"
    prepare: str = ""
    """The chain that makes the references. Every condition starts with it."""

    seed: int = Field(default=0, ge=0)
    measures: list[str] | None = None
    phone_model: str | None = None
    enrol: str | None = None
    """A pattern, such as `*/story*`, for the names of the recordings that enrol their talkers."""

    @property
    def raw(self) -> RawFormat | None:
        if self.raw_rate is None:
            return None
        return RawFormat(self.raw_rate, self.raw_encoding, self.raw_byte_order)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate(tomllib.loads(read_text(path)))
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path} is not TOML: {error}") from error
        except ValidationError as error:
            raise InputError(f"{path}: {explain_faults(error.errors())}") from error

    def conditions(self, folder: Path) -> list[Condition]:
        """Every condition, with its chain checked. Paths start from `folder`."""
        count = sum(math.prod(map(len, entry.sweep.values())) for entry in self.condition)
        if count > MAX_CONDITIONS:
            raise LimitError(f"The plan has {count:,} conditions; the limit is {MAX_CONDITIONS:,}.")
        conditions = [one for entry in self.condition for one in entry.expand(self.prepare, folder)]
        name, uses = Counter(one.name for one in conditions).most_common(1)[0]
        if uses > 1:
            raise InputError(
                f"{uses} conditions are called {name!r}. A name must hold every {{swept}} value."
            )
        return conditions
