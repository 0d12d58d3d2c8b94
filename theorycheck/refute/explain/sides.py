"""Rigorous values as people read them."""

from typing import Any

import numpy as np
from flint import arb, fmpq

from theorycheck.evaluate import ball, entries

_LONGEST_SHOWN = 32  # bits


def side_texts(values: list[Any]) -> list[str]:
    """Exact where that is short, and otherwise with enough digits to tell the sides apart."""
    digits = 6
    if len(values) == 2 and np.shape(values[0]) == np.shape(values[1]):
        pairs = [(ball(a), ball(b)) for a, b in zip(*map(entries, values), strict=True)]
        closeness = [(abs(a) + abs(b)) / abs(a - b) for a, b in pairs if a != b]
        needed = min((float(each.mid().log()) / np.log(10) for each in closeness), default=0)
        digits = int(np.clip(np.nan_to_num(needed) + 3, digits, 300))

    def is_short(value: Any) -> bool:
        return isinstance(value, fmpq) and value.height_bits() <= _LONGEST_SHOWN

    all_short = all(is_short(entry) for value in values for entry in entries(value))

    def scalar(value: Any) -> str:
        is_kept = is_short(value) and (all_short or value.q == 1)
        return str(value) if is_kept else decimal(ball(value), digits)

    return [
        f"[{', '.join('[' + ', '.join(map(scalar, row)) + ']' for row in value)}]"
        if isinstance(value, np.ndarray)
        else scalar(value)
        for value in values
    ]


def decimal(value: arb, digits: int = 6) -> str:
    return "0" if value.contains(0) else str(value.mid().str(digits, radius=False))
