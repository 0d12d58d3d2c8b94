"""The one order by which a number, and so a point, is simpler than another."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, log2, log10

IRRATIONAL_COST = 40.0
_DIGITS = (1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 30, 45)


@lru_cache(maxsize=4096)
def cost(value: Fraction) -> float:
    """About its length in bits, with a discount for a long number that is round in decimal."""
    if not value:
        return 0.0
    top, bottom = abs(value.numerator), value.denominator
    plain = log2(top) + log2(bottom) + (bottom > 1)
    if 10 < plain < 1000:
        mantissa, exponent = Fraction(top, bottom), 0
        while mantissa.denominator % 2 == 0 or mantissa.denominator % 5 == 0:
            mantissa, exponent = mantissa * 10, exponent + 1
        while mantissa.numerator % 10 == 0:
            mantissa, exponent = mantissa / 10, exponent + 1
        if mantissa.denominator == 1:
            plain = min(plain, 10 + 0.7 * log2(mantissa.numerator) + 0.6 * exponent)
    return 1 + plain + (value < 0) / 2


def total_cost(values: Iterable[Fraction]) -> float:
    return sum(map(cost, values))


def order_of(value: Fraction) -> int:
    """The power of ten of its first digit."""
    return floor(log10(abs(value.numerator)) - log10(value.denominator))


def to_digits(value: Fraction, digits: int) -> Fraction:
    return round(value, digits - 1 - order_of(value)) if value else value


def simpler(value: Fraction) -> list[Fraction]:
    """Numbers to try in its place, simplest first."""
    if not value:
        return []
    sign, order = (1 if value > 0 else -1), order_of(value)
    found = {Fraction(each) for each in (0, 1, sign, 2 * sign, floor(value), ceil(value))}
    found |= {abs(value), value / 2, value * 2, Fraction(sign, 2), Fraction(3 * sign)}
    if value.denominator > 1 or abs(value) > 100:
        found |= {sign * Fraction(10) ** k for k in (order, order + 1, order - 1, int(order / 2))}
        for digits in _DIGITS:
            found.add(rounded := to_digits(value, digits))
            if rounded == value:
                break
    if value.denominator > 1:
        found |= {value.limit_denominator(limit) for limit in (2, 4, 10, 30, 100, 1000)}
    whole = abs(round(value if abs(value) >= 1 else 1 / value))
    for shift in range(min(whole.bit_length(), 14)):
        lower = whole - max(1, whole >> (shift + 1))
        found.add(Fraction(sign * lower) if abs(value) >= 1 or not lower else Fraction(sign, lower))
    return sorted((each for each in found if cost(each) < cost(value)), key=lambda x: (cost(x), x))
