"""What exact and ball arithmetic decide, what they refuse, and what they call undefined."""

from fractions import Fraction

import numpy as np
import pytest

from theorycheck.evaluate import Floats, Meter, OutOfReach, Precise, Rigorous, Undefined, truth

NOT_DIAGONAL = [[1, 2], [2, -1]]  # its eigenvalues are plus and minus the square root of 5


@pytest.fixture
def at(claim_that):
    """A statement, and the point that gives its symbols these values."""

    def bind(source, setup="", **values):
        statement = claim_that(source, setup).statement
        return statement.conclusion, {v: values[v.data.name] for v in statement.variables}

    return bind


@pytest.mark.parametrize(
    ("source", "values", "expected"),
    [
        ("log(1 + x) <= 0", {"x": Fraction(1, 10**10)}, False),
        ("exp(x) > 1 + x + x**2 / 2", {"x": Fraction(1, 10**200)}, True),
        ("sqrt(x) * sqrt(y) == sqrt(x * y)", {"x": 2, "y": 3}, True),
        ("sqrt(x) + sqrt(y) < sqrt(5 + 2 * sqrt(6))", {"x": 2, "y": 3}, False),
        ("log(x) + log(y) < log(x * y)", {"x": 2, "y": 15}, False),
        ("exp(x) * exp(y) == exp(x + y)", {"x": 2, "y": Fraction(1, 3)}, True),
        ("exp(log(x) / 2) == sqrt(x)", {"x": 6}, True),
        ("log(x) * log(y) == log(x * y)", {"x": 2, "y": 3}, False),
        ("sin(x) ** 2 + cos(x) ** 2 == 1", {"x": 1}, None),
        ("(exp(1) * x) ** t > 1", {"x": Fraction(3, 7), "t": 10**20}, True),
        ("x**y == 1", {"x": 0, "y": 0}, True),
        ("x**y == -8", {"x": -2, "y": 3}, True),
        ("(1 + 1 / x) ** x < exp(1)", {"x": 10**30}, True),
        ("lambda_max(A) == sqrt(5)", {"n": 2, "A": NOT_DIAGONAL}, True),
        ("psd(lambda_max(A) * Identity(n) - A)", {"n": 2, "A": NOT_DIAGONAL}, True),
        ("rank(lambda_max(A) * Identity(n) - A) == 1", {"n": 2, "A": NOT_DIAGONAL}, True),
        ("psd(A)", {"n": 2, "A": [[1, 1], [1, 1 - Fraction(1, 10**80)]]}, False),
        ("psd(A)", {"n": 2, "A": [[0, 1], [1, 5]]}, False),
        ("psd(A)", {"n": 2, "A": [[2, 1], [0, 2]]}, False),
        ("psd(sin(1) * A.T * A)", {"n": 2, "A": [[2, 1], [0, 2]]}, True),
        ("lambda_max(sin(1) * A) < sin(1) * 2.2361", {"n": 2, "A": NOT_DIAGONAL}, True),
        ("lambda_max(sin(1) * A) < sin(1) * 2.2360", {"n": 2, "A": NOT_DIAGONAL}, False),
        ("(A * A) ** Rational(1, 2) == A", {"n": 2, "A": [[2, 1], [1, 2]]}, True),
        ("(A * A) ** Rational(1, 2) == A", {"n": 2, "A": NOT_DIAGONAL}, False),
        ("max_over(Abs(1 - a * x), (x, 1, 3)) == Rational(1, 2)", {"a": Fraction(1, 2)}, True),
        ("min_over(cos(x) * cos(4 * x), (x, 0, a)) < -0.999999", {"a": 7}, True),
        ("min_over(cos(x) * cos(4 * x), (x, 0, a)) < -1.000001", {"a": 7}, False),
        ("max_over(exp(-1e8 * (x - 0.3) ** 2), (x, 0, a)) <= 0.5", {"a": 1}, False),
        ("min_over((x - a) ** 2 + 1, (x, -oo, oo)) > 0.99", {"a": 1000}, True),
        ("Or(x <= 0, log(x) < x)", {"x": -1}, True),
        ("And(x > 0, log(x) < x)", {"x": -1}, False),
        ("Piecewise((1 / x, x != 0), (0, True)) == 0", {"x": 0}, True),
    ],
)
def test_truth(at, source, values, expected):
    assert truth(*at(source, **values)) is expected


@pytest.mark.parametrize(
    ("source", "values", "cause"),
    [
        ("x / x == 1", {"x": 0}, "denominator"),
        ("0 * log(x) == 0", {"x": 0}, "log"),
        ("x ** Rational(1, 3) <= 0", {"x": -8}, "fractional power"),
        ("(1 / x) ** 0 == 1", {"x": 0}, "denominator"),
        ("Or(log(x) < x, x <= 0)", {"x": -1}, "log"),
        ("A.I * A == Identity(n)", {"n": 2, "A": [[1, 2], [2, 4]]}, "singular"),
        ("lambda_min(A) <= 1", {"n": 2, "A": [[1, 1], [0, 1]]}, "not symmetric"),
        ("u[t] <= 1", {"n": 1, "t": 1, "u": [[0]]}, "out of range"),
        ("max_over(x, (x, a, 1)) <= 1", {"a": 2}, "empty"),
    ],
)
def test_every_arithmetic_finds_it_undefined(at, source, values, cause):
    statement, point = at(source, **values)
    with pytest.raises(Undefined, match=cause):
        truth(statement, point)
    with pytest.raises(Undefined, match=cause):
        Precise(point).value(statement)
    assert np.isnan(Floats(point).value(statement))


def test_a_pole_inside_a_range_is_never_given_a_value(at):
    assert truth(*at("max_over(-1 / (x**2 - 2) ** 2, (x, 0, a)) <= 0", a=3)) is None


def test_precision_rises_until_a_chaotic_iteration_is_decided(at):
    # The logistic map from sin(z)**2 is at sin(2**t z)**2, and loses a bit at every step.
    setup = "w = iterate('w', sin(x) ** 2, lambda w: 4 * w * (1 - w))"
    assert truth(*at("Abs(w[t] - sin(2**t * x) ** 2) < 1e-30", setup, x=1, t=300))


def test_an_iteration_counts_its_steps_from_zero(at):
    setup = "total, _ = iterate(('s', 'r'), (0, 1), lambda s, r, j: (s + j * r, r))"
    statement, point = at("total[t] == t * (t - 1) / 2", setup, t=7)
    assert truth(statement, point)
    assert Floats({t: [0, 3, 7] for t in point}).value(statement).tolist() == [1, 1, 1]


def test_data_are_the_decimals_that_were_typed(at):
    setup = "D = np.full((5, 5), 0.1); w = MatrixSymbol('w', 5, 1)"
    assert truth(*at("2 * (D @ w) == w", setup, w=[[1]] * 5))


@pytest.mark.parametrize(
    ("source", "values"),
    [
        ("iterate('w', x, lambda w: w / 2)[t] <= 1", {"x": 1, "t": 10**12}),
        ("Sum(1 / k, (k, 1, t)) <= 1", {"t": 10**12}),
        ("exp(exp(exp(x))) <= 1", {"x": 10**6}),
        ("floor(exp(x)) <= 1", {"x": 10**30}),
        ("sin(2 ** (2**t)) <= 0", {"t": 10**4}),
        ("trace(Identity(n)) <= 1", {"n": 10**9}),
    ],
)
def test_what_is_too_large_is_refused(at, source, values):
    statement, point = at(source, **values)
    assert truth(statement, point) is None
    with pytest.raises(OutOfReach):
        Precise(point).value(statement)


def test_a_rational_that_doubles_in_length_goes_on_as_a_ball(at):
    setup = "w = iterate('w', x, lambda w: (w + 2 / w) / 2)"
    assert truth(*at("Abs(w[t] ** 2 - 2) < 1e-20", setup, x=1, t=60))


def test_the_meter_stops_nested_sums(at):
    statement, point = at("Sum(Sum(i * k, (i, 1, t)), (k, 1, t)) >= 0", t=1000)
    for arithmetic in (Floats, Precise, Rigorous):
        with pytest.raises(OutOfReach):
            arithmetic(point, meter=Meter(5e3)).value(statement)
