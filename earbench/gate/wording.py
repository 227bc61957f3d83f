"""Counts and amounts as the gate's sentences give them."""

import math

import numpy as np


def count_items(count: int | np.integer, noun: str = "item") -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def amount(value: float, unit: str) -> str:
    number = f"{value:,.0f}" if abs(value) >= 1000 else f"{round(value, 6):z.3g}"
    return number if unit in ("", "MOS") else f"{number} {unit}"


def from_to(before: float, after: float, unit: str) -> str:
    now = amount(after, unit)
    return now if math.isnan(before) else f"{amount(before, '')} to {now}"
