"""The range and the ticks of one axis of a chart."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

_MAX_TICKS = 6
# A span of larger numbers would overflow, and the ticks of a smaller one would underflow.
_LARGEST, _SMALLEST = 1e300, 1e-290
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def drawable(value: float | None, log: bool) -> bool:
    return value is not None and abs(value) < _LARGEST and (value > 0 or not log)


@dataclass(frozen=True)
class Axis:
    """`low` and `high` are exponents of ten when the axis is logarithmic."""

    low: float
    high: float
    log: bool
    ticks: list[tuple[float, str]]

    @classmethod
    def around(cls, values: Iterable[float], log: bool, least_span: float = 1e-4) -> "Axis":
        """An axis that holds the values. It spans `least_span` of their size at least, so that
        rounding errors in a constant don't fill the chart."""
        distinct = sorted(set(values)) or [1.0]
        low, high = distinct[0], distinct[-1]
        if log:
            low, high = math.log10(low), math.log10(high)
        wanted = least_span * (1 if log else max(abs(low), abs(high)))
        wanted = wanted if wanted > _SMALLEST else 1
        margin = max(0.04 * (high - low), (wanted - (high - low)) / 2)
        low, high = low - margin, high + margin
        if log:
            return cls(low, high, log, _log_ticks(low, high))
        whole = len(distinct) > 1 and all(value == int(value) for value in distinct)
        return cls(low, high, log, _linear_ticks(low, high, whole))

    def fraction(self, value: float) -> float:
        """Where the value lies, from 0 at one end to 1 at the other."""
        return ((math.log10(value) if self.log else value) - self.low) / (self.high - self.low)


def _multiples(low: float, high: float, whole: bool) -> tuple[list[float], float]:
    """Multiples of a round step between the ends, and that step."""
    least = (high - low) / _MAX_TICKS
    power = 10.0 ** math.floor(math.log10(least))
    step = next(factor * power for factor in (1, 2, 5, 10, 20) if factor * power >= least)
    step = max(step, 1) if whole else step
    return [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)], step


def _linear_ticks(low: float, high: float, whole: bool = False) -> list[tuple[float, str]]:
    return [(value, label(value)) for value in _multiples(low, high, whole)[0]]


def _log_ticks(low: float, high: float) -> list[tuple[float, str]]:
    if high - low < 0.7:
        return [tick for tick in _linear_ticks(10**low, 10**high) if tick[0] > 0]
    if high - low < 2.4:
        decades = range(math.floor(low), math.ceil(high))
        values = [factor * 10.0**exponent for exponent in decades for factor in (1, 2, 5)]
        return [(v, label(v)) for v in values if v > 0 and low <= math.log10(v) <= high]
    exponents = [int(e) for e in _multiples(low, high, whole=True)[0] if abs(e) <= 300]
    if all(abs(exponent) <= 3 for exponent in exponents):
        return [(10.0**exponent, label(10.0**exponent)) for exponent in exponents]
    return [(10.0**exponent, _power(exponent)) for exponent in exponents]


def _power(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPTS) if exponent else "1"


def label(value: float) -> str:
    """A round number in few characters."""
    if value == 0 or 1e-3 <= abs(value) < 1e5:
        return f"{value + 0:.7g}".replace("-", "−")
    digits, exponent = f"{value:.6e}".split("e")
    digits = digits.rstrip("0").rstrip(".").replace("-", "−")
    return _power(int(exponent)) if digits == "1" else f"{digits}·{_power(int(exponent))}"
