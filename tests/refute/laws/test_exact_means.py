"""The translation of chance into sums and integrals, against sums and integrals done directly."""

from fractions import Fraction
from itertools import product
from math import exp, log, prod

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from tests.refute.laws.support import holds_on, table
from theorycheck.evaluate import Floats, OutOfReach, truth
from theorycheck.language import build, outcomes
from theorycheck.language.build import add, apply, eq, le, mul, number, power, sub
from theorycheck.language.chance.words import light_tailed
from theorycheck.language.outcomes import INDEX, OUTCOME, chance, mean
from theorycheck.language.statement import Statement
from theorycheck.language.terms import ONE, TWO, ZERO, Op, Unknown
from theorycheck.refute.laws.draws import plain_numbers, sample
from theorycheck.refute.laws.folding import folded
from theorycheck.refute.laws.model import Model, drawn
from theorycheck.refute.laws.sources import Source
from theorycheck.refute.laws.translating import Translator

X, Y = (build.call(Unknown(name, "variable"), OUTCOME) for name in "XY")
n, t = build.symbol("n", integer=True, sign="positive"), build.symbol("t", sign="positive")
member = build.call(Unknown("Z", "family"), OUTCOME, INDEX, n)
quick = settings(max_examples=20, deadline=None, derandomize=True)


@st.composite
def laws(draw, columns=1, least=1, most=4):
    """Probabilities, and then each column. Small values make ties common."""
    odds = draw(st.lists(st.integers(1, 9), min_size=least, max_size=most))
    values = st.lists(st.integers(-2, 2), min_size=len(odds), max_size=len(odds))
    return [Fraction(each, sum(odds)) for each in odds], *(draw(values) for _ in range(columns))


def weight(weights, *tests):
    return sum(p for p, *passed in zip(weights, *tests, strict=True) if all(passed))


def value_of(term, tables):
    made = drawn(Statement((), eq(term, t)), Model(tables=tuple(tables)))
    return float(
        Floats({}).value(Translator(made.sources).exact(made.statement.conclusion.args[0]))
    )


@quick
@given(laws(2))
def test_statements_about_two_variables(law):
    weights, xs, ys = law
    tables = [table(weights, {"X": xs, "Y": ys})]
    of_x, of_y = (
        {v: weight(weights, [e == v for e in row]) for v in range(-2, 3)} for row in (xs, ys)
    )
    joint = {
        (a, b): weight(weights, [e == a for e in xs], [e == b for e in ys])
        for a in of_x
        for b in of_y
    }
    apart = outcomes.independent([outcomes.alone(X), outcomes.alone(Y)])
    assert holds_on(apart, tables) == all(p == of_x[a] * of_y[b] for (a, b), p in joint.items())
    assert holds_on(outcomes.same_law(X, Y), tables) == (of_x == of_y)
    distance = sum(abs(of_x[v] - of_y[v]) for v in of_x) / 2
    assert holds_on(eq(outcomes.functional("total_variation", X, Y), number(distance)), tables)
    squares = sum(sum(a * joint[a, b] for a in of_x) ** 2 / p for b, p in of_y.items() if p)
    assert holds_on(eq(mean(power(outcomes.conditional(X, [Y]), TWO)), number(squares)), tables)
    divergence = outcomes.functional("kl", X, Y)
    is_finite = all(of_y[v] for v in xs)
    assert holds_on(outcomes.finite(divergence), tables) == is_finite
    if is_finite:
        expected = sum(of_x[v] * log(of_x[v] / of_y[v]) for v in set(xs))
        assert value_of(divergence, tables) == pytest.approx(expected, abs=1e-12)


@quick
@given(laws(least=2, most=2), st.integers(1, 7), st.integers(-3, 3))
def test_sums_and_maxima_of_independent_copies(law, count, level):
    weights, values = law
    total, top = (build.over(op, member, INDEX, ZERO, sub(n, ONE)) for op in (Op.SUM, Op.MAX_OVER))
    runs = [
        [*zip(*run, strict=True)]
        for run in product(zip(weights, values, strict=True), repeat=count)
    ]
    expected = sum(prod(ps) * max(vs) for ps, vs in runs if sum(vs) >= level)
    body = mul(top, outcomes.indicator(build.ge(total, number(level))))
    copies = table(weights, {"Z": values}, is_repeated=True)
    assert holds_on(eq(mean(body), number(expected)), [copies], {n: count})


def assumed(hypothesis, law):
    made = drawn(Statement((), folded(hypothesis)), Model(tables=(table(law[0], {"X": law[1]}),)))
    return Translator(made.sources, is_eased=True).stronger(made.statement.conclusion)


@quick
@given(laws(), st.booleans())
def test_what_stands_for_sub_gaussianity_implies_it(law, is_mirrored):
    weights, values = law
    if is_mirrored:
        weights, values = (
            [p / 2 for p in weights + weights[::-1]],
            values + [-v for v in values[::-1]],
        )
    centre = sum(p * v for p, v in zip(weights, values, strict=True))
    law = weights, [v - centre for v in values]
    condition = assumed(light_tailed(X, t), law)
    proxies = [Fraction(k, 20) for k in range(1, 82)]
    least = next(each for each in proxies if truth(condition, {t: each}))
    for s in np.linspace(-20, 20, 401):
        growth = sum(float(p) * exp(s * v) for p, v in zip(*law, strict=True))
        assert log(growth) <= least * s**2 / 2 + 1e-12


@quick
@given(laws(), st.sampled_from([Fraction(1, 4), 1, 3]))
def test_what_stands_for_a_sub_gamma_bound_implies_it(law, scale):
    s, centre = build.symbol("s"), sum(p * v for p, v in zip(*law, strict=True))
    rest = sub(ONE, mul(number(scale), s))
    exponent = add(mul(number(centre), s), build.div(mul(t, power(s, TWO)), mul(TWO, rest)))
    bound = le(mean(apply("exp", mul(s, X))), apply("exp", exponent))
    said = build.quantified(Op.FOR_ALL, [s], build.implies(build.lt(ZERO, rest), bound))
    condition = assumed(said, law).args[0]
    for at in (Fraction(k, 10) / scale for k in (-30, -5, 1, 5, 9)):
        proxies = (Fraction(k, 10) for k in range(1, 2000))
        least = next(each for each in proxies if truth(condition, {t: each, s: at}))
        growth = sum(float(p) * exp(at * (v - centre)) for p, v in zip(*law, strict=True))
        assert log(growth) <= least * at**2 / (2 * (1 - scale * at)) + 1e-12


@quick
@given(laws(), st.integers(1, 8), st.sampled_from([build.gt, build.ge]))
def test_a_tail_bound_at_the_atoms_holds_between_them(law, scale, beyond):
    bound = apply("exp", build.neg(build.div(power(t, TWO), number(scale))))
    said = build.quantified(Op.FOR_ALL, [t], le(chance(beyond(X, t)), bound))
    levels = np.linspace(1e-9, 3, 3001) - 1e-9 / 2
    holds = all(
        weight(law[0], [v > u for v in law[1]]) <= exp(-(u**2) / scale)
        for u in (*levels[::50], 1 - 1e-9, 2 - 1e-9)
    )
    assert truth(assumed(said, law), {}) == holds


@quick
@given(laws(), st.sampled_from([1, 2]))
def test_an_orlicz_norm_makes_its_mean_two(law, order):
    size = value_of(outcomes.functional(f"psi{order}", X), [table(law[0], {"X": law[1]})])
    if any(law[1]):
        level = sum(float(p) * exp((abs(v) / size) ** order) for p, v in zip(*law, strict=True))
        assert level == pytest.approx(2, rel=1e-6)
    else:
        assert size == 0


NAMED = [
    ("normal", (1, 4), stats.norm(1, 2)),
    ("uniform", (-1, 3), stats.uniform(-1, 4)),
    ("exponential", (2,), stats.expon(scale=1 / 2)),
    ("laplace", (3,), stats.laplace(scale=3)),
    ("chi_squared", (3,), stats.chi2(3)),
    ("poisson", (2,), stats.poisson(2)),
    ("binomial", (40, Fraction(1, 8)), stats.binom(40, 1 / 8)),
    ("uniform_integer", (-2, 3), stats.randint(-2, 4)),
    ("bernoulli", (Fraction(1, 3),), stats.bernoulli(1 / 3)),
]


@pytest.mark.parametrize(("name", "parameters", "peer"), NAMED, ids=[each[0] for each in NAMED])
def test_a_named_law_agrees_with_scipy(name, parameters, peer):
    source = Source(name, tuple(map(number, parameters)))

    def exact(term):
        return float(Floats({}).value(Translator({X.data: source}).exact(folded(term))))

    for order in range(1, 6):
        assert exact(mean(power(X, number(order)))) == pytest.approx(peer.moment(order), 1e-6, 1e-8)
    square = power(sub(number(Fraction(1, 4)), X), TWO)
    assert exact(chance(le(square, number(4)))) == pytest.approx(peer.cdf(2.25) - peer.cdf(-1.75))
    left = build.gt(mul(number(-2), X), number(-3))
    assert exact(chance(left)) == pytest.approx(peer.cdf(1.5))
    expected = peer.expect(lambda x: np.exp(-np.abs(x)))
    assert exact(mean(apply("exp", build.neg(apply("abs", X))))) == pytest.approx(
        expected, rel=1e-5
    )
    plain = plain_numbers(source, np.random.default_rng(0), 4000)
    draws = sample(source, [*map(float, parameters)], plain)
    assert np.mean(draws <= 1.5) == pytest.approx(peer.cdf(1.5), abs=0.035)


def test_normal_draws_in_one_form_are_one_draw():
    sources = {each.data: Source("normal", (ONE, number(k))) for each, k in ((X, 9), (Y, 4))}
    tail = Translator(sources).exact(chance(le(add(mul(TWO, Y), number(40)), X)))
    assert float(Floats({}).value(tail)) == pytest.approx(stats.norm.sf(41 / 5), rel=1e-9, abs=0)


def test_a_mean_that_exists_only_by_cancelling_is_not_taken():
    wild = build.div(apply("sin", build.div(ONE, X)), X)
    with pytest.raises(OutOfReach):
        Translator({X.data: Source("uniform", (ZERO, ONE))}).exact(mean(wild))
