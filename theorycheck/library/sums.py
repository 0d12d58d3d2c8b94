"""Sums of powers, factorials and binomial coefficients."""

from fractions import Fraction

from theorycheck.language import build
from theorycheck.language.interop.formula import Formula
from theorycheck.library.entry import Parts, family, theorem
from theorycheck.library.notation import (
    EULER,
    PI,
    call,
    constant,
    equal,
    integers,
    reals,
    total,
    when,
)

n, k = integers("n k")
a, b, s = reals("a b s")
EXPONENTS = tuple(Fraction(p, 2) for p in (-1, 1, -3, -4, -6))
# Euler's constant lies between these.
_GAMMA = Fraction(5772156649015328, 10**16), Fraction(5772156649015329, 10**16)
_HARMONIC = total(k**-1, k, 1, n)


@theorem(
    "comparison with the integral",
    n,
    source="Chvátal's notes on the harmonic numbers (Concordia University)",
)
def harmonic() -> Parts:
    yield when(n >= 1, (_HARMONIC <= 1 + call("log", n)) & (_HARMONIC > call("log", n + 1)))


@theorem(
    "Euler's constant",
    n,
    source="From the sharper bounds in the abstract of Guo and Qi, arXiv:1002.3856",
)
def eulers_constant() -> Parts:
    y, log, (low, high) = _HARMONIC, call("log", n), map(constant, _GAMMA)
    yield when(n >= 1, (y > log + low + 1 / (2 * n + 1)) & (y < log + high + 1 / (2 * n)))


@family(
    "comparison with the integral",
    EXPONENTS,
    n,
    source="Mathlib: sum_le_integral and integral_le_sum, of antitone_on and monotone_on",
)
def of_powers(p: Fraction) -> Parts:
    y, rise = total(k ** constant(p), k, 1, n), constant(p + 1)
    short, long = 1 + (n**rise - 1) / rise, ((n + 1) ** rise - 1) / rise
    yield when(n >= 1, (y <= short) & (y >= long) if p < 0 else (y >= short) & (y <= long))


@theorem("the Basel sum", n, source="Mathlib: has_sum_zeta_two")
def basel() -> Parts:
    yield when(6 * total(k**-2, k, 1, n) < PI**2)


@theorem(
    "Stirling's formula",
    n,
    source="From Robbins's bounds, as proved at scoste.fr/posts/stirling; n = 1 directly",
)
def stirling() -> Parts:
    y = call("factorial", n)
    for growth in ((n / EULER) ** n, n**n * call("exp", -n)):
        middle = call("sqrt", 2 * PI * n) * growth
        yield when(n >= 1, (y > middle) & (y * (12 * n - 1) < 12 * n * middle))
        yield when(n >= 1, y <= EULER * call("sqrt", n) * growth)
        yield when(n >= 1, y >= EULER * growth)


@theorem(
    "bounds on binomial coefficients",
    n,
    k,
    source="Mathlib: choose_le_pow, sum_range_choose; and k! >= (k/e)^k, (n - i)/(k - i) >= n/k",
)
def binomial() -> Parts:
    y = Formula(build.binomial(n.term, k.term))
    for bound in (y >= (n / k) ** k, y <= (EULER * n / k) ** k, y <= n**k, y <= 2**n):
        yield when(k >= 1, k <= n, bound)
    yield when(k >= 1, k <= n, y * call("factorial", k) <= n**k)


@theorem("the binomial theorem", n, a, b, s, source="Mathlib: add_pow")
def binomial_theorem() -> Parts:
    term = Formula(build.binomial(n.term, k.term)) * a**k * b ** (n - k)
    tilted = total(term * call("exp", s * k), k, 0, n)
    yield when(n >= 0, equal(tilted, (a * call("exp", s) + b) ** n))
