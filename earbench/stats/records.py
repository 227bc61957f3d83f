"""What every statistical result shares: it is frozen, and holds None where it has no number."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict, field_validator

from earbench.errors import InputError
from earbench.stats.labels import Floats

Interval = tuple[float, float]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    @field_validator("*", mode="before")
    @classmethod
    def _nan_is_none(cls, value: Any) -> Any:
        """Arrays mark the unknown with NaN, which JSON cannot carry."""
        if isinstance(value, float):
            return value if math.isfinite(value) else None
        if isinstance(value, tuple):
            for part in value:
                if isinstance(part, float) and not math.isfinite(part):
                    return None
        return value


def as_column(values: ArrayLike | None, name: str, rows: int | None = None) -> Floats:
    """A caller's numbers as a vector, with NaN for None and for infinities."""
    column = np.full(rows or 0, np.nan) if values is None else np.asarray(values, np.float64)
    if column.ndim != 1 or rows not in (None, len(column)):
        needed = "one dimension" if rows is None else f"{rows} values"
        raise InputError(f"{name} has the shape {column.shape}, but needs {needed}")
    return np.where(np.isfinite(column), column, np.nan)
