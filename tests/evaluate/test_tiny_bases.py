"""A base that a ball can't tell from 0 is not thereby negative."""

from fractions import Fraction

from theorycheck.evaluate import truth
from theorycheck.language import build
from theorycheck.language.terms import ONE, ZERO


def test_a_root_of_a_tiny_irrational_has_a_value():
    x = build.symbol("x")
    base = build.sub(build.apply("sqrt", build.add(ONE, x)), ONE)
    said = build.le(ZERO, build.power(base, build.number(Fraction(1, 3))))
    assert truth(said, {x: Fraction(1, 10**100)})
