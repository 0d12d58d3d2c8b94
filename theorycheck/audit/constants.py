"""Names a measured number when it is unmistakably a simple one."""

import math
from fractions import Fraction

_UNITS = {
    "": 1.0,
    "e": math.e,
    r"\pi": math.pi,
    r"\sqrt{2}": math.sqrt(2),
    r"\sqrt{3}": math.sqrt(3),
}
# The chance of a coincidence is about (number of candidates) * (relative tolerance).
_COINCIDENCE = 5e-3


def described(value: float, tolerance: float) -> str:
    """The value in LaTeX, with a closed form if one lies within the relative tolerance."""
    digits = max(1, min(6, math.floor(-math.log10(tolerance))))
    decimal = f"{value:.{digits}g}"
    if "e" in decimal:
        mantissa, exponent = decimal.split("e")
        return rf"{mantissa} \cdot 10^{{{int(exponent)}}}"
    form = _closed_form(value, tolerance)
    return decimal if form is None or "/" not in form else rf"{decimal} \approx {form}"


def _closed_form(value: float, tolerance: float) -> str | None:
    candidates = [(unit, power) for unit in _UNITS for power in ((-1, 1) if unit else (1,))]
    for unit, power in candidates:
        rivals = len(candidates) if unit else 1
        largest = min(100, math.isqrt(int(_COINCIDENCE / (tolerance * rivals))))
        if largest < 1 or value <= 0:
            return None
        multiple = value / _UNITS[unit] ** power
        simple = Fraction(multiple).limit_denominator(largest)
        if abs(simple - multiple) <= tolerance * multiple:
            top, bottom = simple.as_integer_ratio()
            above = _product(top, unit if power == 1 else "")
            below = _product(bottom, unit if power == -1 else "")
            below = f"({below})" if bottom > 1 and power == -1 else below
            return above if below == "1" else f"{above}/{below}"
    return None


def _product(count: int, unit: str) -> str:
    return unit if unit and count == 1 else f"{count}{unit}"
