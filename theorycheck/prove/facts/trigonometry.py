"""Sines, cosines, arctangents and the error function."""

from collections.abc import Iterator
from itertools import combinations

from theorycheck.language.interop.formula import Formula
from theorycheck.language.terms import Op
from theorycheck.prove.facts.scene import PI, Fact, Scene, call, equal, fact

_MAX_ANGLES = 4


def _arguments(scene: Scene, *functions: str) -> list[Formula]:
    found = (term.args[0] for function in functions for term in scene.find(Op.APPLY, function))
    return [Formula(argument) for argument in dict.fromkeys(found)][:_MAX_ANGLES]


def linear(scene: Scene) -> Iterator[Fact]:
    for x in _arguments(scene, "sin", "cos", "tan"):
        sin, cos = call("sin", x), call("cos", x)
        yield fact("$|\\sin x| \\le |x|$", x > 0, (sin < x) & (sin > -x))
        yield fact("$|\\sin x| \\le |x|$", x < 0, (sin > x) & (sin < -x))
        yield fact("the sign of sin", x > 0, x < PI, sin > 0)
        yield fact("the sign of sin", x < 0, x > -PI, sin < 0)
        yield fact("the sign of sin", equal(x, PI) | equal(x, -PI), equal(sin, 0))
        yield fact("the sign of cos", 2 * x < PI, 2 * x > -PI, cos > 0)
        yield fact("the sign of cos", equal(2 * x, PI) | equal(2 * x, -PI), equal(cos, 0))
    for x in _arguments(scene, "atan"):
        yield fact("$|\\arctan x| \\le |x|$", x > 0, call("atan", x) < x)
        yield fact("$|\\arctan x| \\le |x|$", x < 0, call("atan", x) > x)


def cubic(scene: Scene) -> Iterator[Fact]:
    name = "Taylor's formula"
    for x in _arguments(scene, "sin", "cos", "tan"):
        sin, cos = call("sin", x), call("cos", x)
        yield fact(name, cos >= 1 - x**2 / 2)
        yield fact(name, cos <= 1 - x**2 / 2 + x**4 / 24)
        yield fact(name, x > 0, sin > x - x**3 / 6)
        yield fact(name, x < 0, sin < x - x**3 / 6)
        yield fact("sin is concave up to $\\pi/2$", x >= 0, 2 * x <= PI, PI * sin >= 2 * x)
        yield fact("$\\tan x \\ge x$", x > 0, x <= PI, sin > x * cos)


def pairs(scene: Scene) -> Iterator[Fact]:
    for function in ("sin", "cos", "atan"):
        for x, y in combinations(_arguments(scene, function), 2):
            change = call(function, x) - call(function, y)
            yield fact(f"{function} is 1-Lipschitz", x >= y, (change <= x - y) & (-change <= x - y))
            yield fact(f"{function} is 1-Lipschitz", x <= y, (change <= y - x) & (-change <= y - x))
    for function in ("atan", "erf", "floor", "ceiling"):
        for x, y in combinations(_arguments(scene, function), 2):
            change = call(function, x) - call(function, y)
            yield fact(
                f"{function} is monotone", ((x < y) | (change >= 0)) & ((x > y) | (change <= 0))
            )
