"""The scalar functions that a statement may apply: one row each."""

from collections.abc import Callable
from dataclasses import dataclass

from theorycheck.language import build
from theorycheck.language.build import apply, div, mul, neg, number, power
from theorycheck.language.terms import ONE, TWO, ZERO, Op, Term


@dataclass(frozen=True)
class Function:
    sympy_name: str
    derivative: Callable[[Term], Term] | None  # undefined wherever the function has none
    domain: Callable[[Term], Term] | None = None  # None: every real number
    continuous: bool = True


def is_whole(x: Term) -> Term:
    return build.eq(apply("floor", x), x)


def _unit_interval(x: Term) -> Term:
    return build.all_of(build.le(number(-1), x), build.le(x, ONE))


def _asin_slope(x: Term) -> Term:
    return div(ONE, apply("sqrt", build.sub(ONE, power(x, TWO))))


def _erf_slope(x: Term) -> Term:
    root_pi = apply("sqrt", Term(Op.CONSTANT, data="pi"))
    return div(mul(TWO, apply("exp", neg(power(x, TWO)))), root_pi)


def _step_slope(x: Term) -> Term:
    return build.guard(ZERO, build.negation(is_whole(x)))


FUNCTIONS = {
    "exp": Function("exp", lambda x: apply("exp", x)),
    "log": Function("log", lambda x: div(ONE, x), lambda x: build.gt(x, ZERO)),
    "sqrt": Function(
        "sqrt", lambda x: div(ONE, mul(TWO, apply("sqrt", x))), lambda x: build.ge(x, ZERO)
    ),
    "abs": Function("Abs", lambda x: build.guard(apply("sign", x), build.ne(x, ZERO))),
    "sign": Function("sign", lambda x: build.guard(ZERO, build.ne(x, ZERO)), continuous=False),
    "floor": Function("floor", _step_slope, continuous=False),
    "ceiling": Function("ceiling", _step_slope, continuous=False),
    "sin": Function("sin", lambda x: apply("cos", x)),
    "cos": Function("cos", lambda x: neg(apply("sin", x))),
    "tan": Function(
        "tan",
        lambda x: div(ONE, power(apply("cos", x), TWO)),
        lambda x: build.ne(apply("cos", x), ZERO),
    ),
    "asin": Function("asin", _asin_slope, _unit_interval),
    "acos": Function("acos", lambda x: neg(_asin_slope(x)), _unit_interval),
    "atan": Function("atan", lambda x: div(ONE, build.add(ONE, power(x, TWO)))),
    "sinh": Function("sinh", lambda x: apply("cosh", x)),
    "cosh": Function("cosh", lambda x: apply("sinh", x)),
    "tanh": Function("tanh", lambda x: build.sub(ONE, power(apply("tanh", x), TWO))),
    "erf": Function("erf", _erf_slope),
    "gamma": Function("gamma", None, lambda x: build.gt(x, ZERO)),
    "factorial": Function(
        "factorial", None, lambda x: build.all_of(build.ge(x, ZERO), is_whole(x))
    ),
}
