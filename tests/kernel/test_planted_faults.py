"""A fault outside the kernel can make the search find a plan for a false claim, but no proof."""

import inspect
import random
import textwrap
from fractions import Fraction

import pytest

from tests.kernel.notation import A, B, a, b, claim, k, n, over, s, t, total, u, v, x, y, z
from tests.prove import support
from theorycheck import iterate
from theorycheck.decide import decide
from theorycheck.evidence import OpenGoal
from theorycheck.language.terms import Op
from theorycheck.library.notation import (
    call,
    constant,
    eigenvalue,
    equal,
    exists,
    for_all,
    has,
    inner,
    norm,
)
from theorycheck.prove import Lemma, goals, prove, script, search, theorem
from theorycheck.prove.chance import setting
from theorycheck.prove.facts import exponentials, goal_terms, powers
from theorycheck.prove.squares import rational
from theorycheck.prove.tactics import (
    areas,
    averages,
    cases,
    closing,
    derivative,
    endless,
    extremes,
    induction,
    inequalities,
    intervals,
    iterates,
    lemmas,
    limiting,
    logarithms,
    logic,
    matrices,
    mean_values,
    quantifiers,
    sides,
    termwise,
    totals,
)


def exp(value):
    return call("exp", value)


def entries(body):
    return total(body, 0, n - 1)


half = constant(Fraction(1, 2))
doubling = iterate("p", a, lambda p: 2 * p)
squaring = iterate("q", a, lambda q: q**2 + 1)
LEMMA = Lemma("A lemma", claim(exp(y) >= 2, y >= 1))
CLOSES_ALL = closing.assumption, "goal.conclusion in goal.hypotheses", "True"

# A false claim, and edits: a function, a piece of its source, and what replaces it.
FAULTS = {
    "every goal is closed": (claim(x > 0), CLOSES_ALL),
    "an undefined claim is closed": (claim(equal(x / x, x / x)), CLOSES_ALL),
    "a script does nothing": (
        claim(x > 0),
        CLOSES_ALL,
        (script.Script.follows, "self.obvious(*citations)", "pass"),
    ),
    "a script takes every goal for a tautology": (
        claim(x > 0),
        CLOSES_ALL,
        (script.Script.obvious, "is_tautology(goal)", "True"),
    ),
    "a script ignores refusals": (
        claim(x > 0),
        CLOSES_ALL,
        (script.Script.tries, "return False", "return True"),
    ),
    "definedness is skipped": (
        claim(equal(1 / x, 1 / x)),
        (theorem._Prover._establish, "condition not in known.hypotheses", "False"),
    ),
    "constants are not evaluated": (
        claim(exp(half) > 2),
        (closing.evaluation, "evaluates_true(goal.conclusion, search.budget)", "True"),
    ),
    "matrices commute": (
        claim(equal(A * B, B * A)),
        (closing.identity, "is_identity(algebra, conclusion)", "conclusion.op is Op.EQ"),
    ),
    "a part of a conjunction is skipped": (
        claim((x**2 >= 0) & (x >= 0)),
        (logic.connectives, "enumerate(args))", "enumerate(args[:1]))"),
    ),
    "an equation is one inequality": (
        claim(equal(x**2, 0)),
        (logic.alternatives, "build.le(*args)", "build.ge(*args)"),
    ),
    "a case is skipped": (
        claim(equal(exp(abs(x)), exp(x))),
        (cases.split, "[test, negated(test)]", "[test]"),
    ),
    "an introduced symbol is not new": (
        claim(for_all([x], x > 0), x > 0),
        (quantifiers._opened, "name=new.data.name, tag=new.data.tag", "tag=0"),
    ),
    "a witness lies outside its domain": (
        claim(exists([a], equal(a, x))),
        (quantifiers.witness, "if condition is not TRUE", "if False"),
    ),
    "a hypothesis is used outside its domain": (
        claim(x > y, for_all([a], a > y)),
        (quantifiers.instantiated, "if not search.knows(goal, condition)", "if False"),
    ),
    "a lemma's hypotheses are dropped": (
        claim(exp(x) >= 2),
        (lemmas.apply, "instance(statement, values).hypotheses", "()"),
    ),
    "the base case is dropped": (
        claim(equal(total(k, 1, s), s * (s + 1) / 2 + 1)),
        (induction.induct, "base = fixed", "base = fixed.assuming(goal.conclusion)"),
    ),
    "induction starts late": (
        claim(2**s >= 3),
        (induction.first_value, "return first", "return first + 1"),
    ),
    "the step assumes its conclusion": (
        claim(2**t <= 1),
        (induction.induct, "*kept, goal.conclusion)", "substitute(goal.conclusion, following))"),
    ),
    "a closed form is a step behind": (
        claim(doubling[t] <= 2**t * a / 2),
        (iterates._after, "    if point is", "    steps = build.sub(steps, ONE)\n    if point is"),
    ),
    "a step number may be 0": (
        claim(squaring[t] >= 1),
        (iterates.shift, "search.knows(goal, build.ge(t, by))", "True"),
    ),
    "a negative factor is cancelled": (
        claim(x * exp(y) >= 0),
        (sides.divide, "algebra.is_positive(part)", "not algebra.is_positive(part)"),
    ),
    "a negative side is squared": (
        claim(norm(v) <= -2 * norm(v)),
        (sides.squared, "algebra.is_nonnegative(algebra.scalar(s))", "True"),
    ),
    "the slope has the wrong sign": (
        claim(exp(a) <= 1 + a),
        (derivative._from_anchor, "local.scalar(slope) * sign", "local.scalar(slope) * -sign"),
    ),
    "a Lipschitz constant is doubled": (
        claim(abs(call("atan", 2 * x) - call("atan", 2 * y)) <= abs(x - y)),
        (derivative.lipschitz, "algebra.readable(factor))", "algebra.readable(factor * 2))"),
    ),
    "the intervals are not looked at": (
        claim(exp(x) > 3 * x, x >= 0, x <= 2),
        (intervals.bisect, "cover = Cover(function,", "cover = Cover(build.apply('exp', x),"),
    ),
    "an empty sum is positive": (
        claim(total(exp(x * k), 1, t) > 0),
        (termwise._Comparison._above, "self._sums.algebra.is_positive(self._sums.size)", "True"),
    ),
    "the rest beside a sum is dropped": (
        claim(entries(exp(v[k])) >= 1),
        (termwise._Comparison.reductions, "if not rest:", "if True:"),
        (termwise._Comparison._by_sides, "if is_same else None", "if False else None"),
    ),
    "a maximum is read as a minimum": (
        claim(over(Op.MAX_OVER, z * (1 - z), z, 0, 1) <= 0),
        (extremes._bounds, "term.op is Op.MIN_OVER", "True"),
    ),
    "a semidefinite matrix need not be symmetric": (
        claim(has(A - A.T, "psd")),
        (matrices.properties, 'build.has_property(matrix, "symmetric")', "build.eq(v, v)"),
    ),
    "a norm is attained at every unit vector": (
        claim(eigenvalue(A, "max") <= inner(u, A * u), has(A, "symmetric"), equal(norm(u), 1)),
        (matrices.attained, "    image = ", "    v = build.symbol('u', shape=v.shape); image = "),
    ),
    "AM-GM holds for negative numbers": (
        claim(x**3 + 2 * y**3 >= 2 * x * y**2),
        (rational.Rational.certified, "sum(map(self.algebra.is_nonnegative, atoms))", "len(atoms)"),
    ),
    "a fact loses its hypotheses": (
        claim((1 + a) ** b >= 1 + a * b),
        (goal_terms.cited, "if each not in granted", "if False"),
    ),
    "a fact is false": (
        claim(exp(x) >= 2 + x),
        (
            exponentials.tangents,
            "yield from _at(exponentials.tangent, point)",
            "yield derived('', point.y >= 2 + point.u, exponentials.tangent.at(point.u))",
        ),
    ),
    "a fact is about another term": (
        claim(a**b <= 1 + a),
        (
            powers.single,
            "yield from cited(powers.bernoulli, b, e)",
            "yield Fact('', (b**e <= b).term, tuple(powers.bernoulli.at(b, constant(1))))",
        ),
    ),
}

WORDS = """
f, g = any_function("f", derivatives=1), any_function("g", derivatives=1)
h, phi = convex_function("h"), any_function("phi")
b, c = symbols("b c")
w, z = sequence("w"), sequence("z", shape=n)
Y, Z = random_variable("Y"), random_variable("Z", count=m)
p = iterate("p", u, lambda p: p - subgradient(h, p))
some, all_entries, unit = (i, 0, m - 1), (i, 0, n - 1), (x, 0, 1)
"""
TAKES_AS_SHOWN = "if statement in self.hypotheses:", "if True:"
# The same for integrals, limits, unknown functions and chance: a conclusion and its hypotheses.
FAULTS_IN_ANALYSIS = {
    "an integral's value is doubled": (
        "Integral(x, unit) == 1",
        "",
        (limiting._replaced, "node: known.value", "node: build.add(known.value, known.value)"),
    ),
    "a constant serves that does not": (
        "lesssim(n * m, n + m)",
        "sizes={n: (4, 64), m: (4, 64)}",
        (limiting.some_constant, "(goal.concluding(options[value]),)", "()"),
    ),
    "a rising curve is taken to fall": (
        "Integral(phi(x), unit) <= phi(0)",
        "assume=for_all([x, y], Implies(x <= y, phi(x) <= phi(y)))",
        (areas._citing, "found[: len(first)]", "[]"),
    ),
    "Rolle's theorem needs no equal ends": (
        "exists(x, 0 < x < 1 and grad(f, x) == 0)",
        "",
        (mean_values.rolle, "(*statement.hypotheses, level)]", "statement.hypotheses]"),
    ),
    "a sum with negative terms bounds each": (
        "Sum(log(1 + abs(u[i])) * u[i], all_entries) <= Sum(log(1 + abs(u[i])), all_entries)",
        "assume=Sum(u[i], all_entries) == 1",
        (totals._needs_and_gives, "*statement.hypotheses", ""),
    ),
    "Cauchy-Schwarz holds with any mixed term": (
        "4 * Integral(f(x) * g(x), unit)**2 <= Integral(f(x)**2, unit) * Integral(g(x)**2, unit)",
        "",
        (totals._needs_and_gives, "*statement.hypotheses", ""),
        (totals._root, "* root if", "* root * 2 if"),
    ),
    "Jensen's weights may be negative": (
        "h(Sum(w[i] * z[i], some)) <= Sum(w[i] * h(z[i]), some)",
        "assume=Sum(w[i], some) == 1",
        (averages._Average.sides, "build.ge(self.weight, ZERO)", "build.ge(ONE, ZERO)"),
    ),
    "every factor has a logarithm": (
        "Product(u[i], all_entries) > 0",
        "",
        (logarithms.of_products, "not search.knows(known, build.gt(body, ZERO))", "False"),
        (goals.with_side_conditions, "(*sides, main)", "(main,)"),
    ),
    "any potential pays for the excess": (
        "Limit(min_over(norm(p[k]), (k, 1, t)), t, oo) <= 0",
        "",
        (endless._citing, "tuple(map(goal.concluding, needed))", "()"),
        (endless.in_the_limit, "paying_for(induction, excess)", "excess"),
    ),
    "a root is bounded by a wrong sum of squares": (
        "a**6 + b**6 + c**6 >= 4 * (a * b * c)**2",
        "",
        (inequalities._rational, "rational.certified(polynomial, ())", "Sum()"),
    ),
    "Markov's inequality holds for either sign": (
        "probability(Y >= a) <= expectation(Y) / a",
        "",
        (setting.Setting.show, *TAKES_AS_SHOWN),
    ),
    "Chernoff's exponent is not compared": (
        "probability(Y >= a) <= exp(-a**2)",
        "assume=subgaussian(Y, 1)",
        (setting.Setting.show, *TAKES_AS_SHOWN),
    ),
}


def plant(monkeypatch, function, old, new):
    source = inspect.getsource(function)
    assert source.count(old) == 1, old
    made = {}
    changed = "from __future__ import annotations\n" + textwrap.dedent(source.replace(old, new))
    exec(changed, dict(function.__globals__), made)
    monkeypatch.setattr(function, "__code__", made[function.__name__].__code__)


def assert_refused(false, edits, monkeypatch, lemmas=()):
    for edit in edits:
        plant(monkeypatch, *edit)
    monkeypatch.setattr(search, "_MAX_SECOND_OPINIONS", 1)
    monkeypatch.setattr(search, "_SECOND_OPINION", 30_000)
    with support.unguarded(work=300_000):
        result = prove(false, lemmas=lemmas)
    assert isinstance(result, OpenGoal)
    assert result.reason.startswith("The search found a proof, but the kernel did not accept it.")


@pytest.mark.parametrize("name", FAULTS_IN_ANALYSIS)
def test_a_fault_in_analysis_gives_a_plan_but_no_proof(name, monkeypatch, claim_that):
    holds, options, *edits = FAULTS_IN_ANALYSIS[name]
    false = claim_that(holds, WORDS, options)
    assert decide(false, 0, "quick").name == "refuted"
    assert_refused(false.formal, edits, monkeypatch)


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_gives_a_plan_but_no_proof(name, monkeypatch):
    false, *edits = FAULTS[name]
    assert_refused(false, edits, monkeypatch, [LEMMA] if "lemma" in name else [])
    if not any(term.op in (Op.EXISTS, Op.FOR_ALL) for term in false.subterms):
        assert support.counterexample(false, random.Random(0), tries=300) is not None
