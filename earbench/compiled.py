"""Compiles a function with numba, on first use."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def compiled(**options: Any) -> Callable[[F], F]:
    """`numba.njit`, with the machine code kept on disk if any folder is writable."""

    def compile_(function: F) -> F:
        try:
            return cast(F, numba.njit(cache=True, **options)(function))
        except RuntimeError:
            # What numba raises when it finds no folder, as in a read-only container.
            return cast(F, numba.njit(**options)(function))

    return compile_
