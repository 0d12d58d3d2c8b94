"""Whole numbers and finite sums."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, permutations

from theorycheck.kernel.errors import RejectedError
from theorycheck.kernel.inference import SCHEMAS
from theorycheck.kernel.normal import binders
from theorycheck.kernel.normal.binders import outside_binders
from theorycheck.kernel.normal.powers import is_call
from theorycheck.kernel.normal.ratio import UNITY
from theorycheck.language import build
from theorycheck.language.interop.formula import Formula
from theorycheck.language.terms import (
    ONE,
    RELATIONS,
    ZERO,
    Op,
    Term,
    free_symbols,
    substitute,
    walk,
)
from theorycheck.library import Citation, numbers, sums
from theorycheck.library.notation import call, constant, equal
from theorycheck.prove.facts.goal_terms import Fact, GoalTerms, cited, derived

_MAX_SHIFT = 3
_MAX_SUMS = 6


def _by_schema(goal_terms: GoalTerms, name: str, schema: str, *arguments: Term) -> Fact:
    found = SCHEMAS[schema](goal_terms.algebra, *arguments)
    statement = build.implies(build.all_of(*found.hypotheses), found.conclusion)
    return Fact(
        name, statement if found.hypotheses else found.conclusion, (Citation(schema, arguments),)
    )


def whole_numbers(goal_terms: GoalTerms) -> Iterator[Fact]:
    algebra = goal_terms.algebra
    for term in goal_terms.typed:
        if term.op in RELATIONS and term.args[0].is_scalar:
            gap = algebra.scalar(build.sub(*term.args))
            if algebra.is_integer(gap) and gap.constant is None:
                x = Formula(algebra.term(gap))
                gaps = (each for k in (-1, 0) for each in numbers.integer_gap.at(x, constant(k)))
                yield derived("an integer", (x <= -1) | equal(x, 0) | (x >= 1), gaps)


def _sums(goal_terms: GoalTerms) -> Iterator[tuple[Term, Term]]:
    """Each sum over whole numbers, and its running variable in normal form."""
    for atom in goal_terms.atoms:
        if atom.op is Op.SUM and binders.length(goal_terms.algebra, atom) is not None:
            yield atom, binders.running(goal_terms.algebra, atom)


def _antidifferences(
    goal_terms: GoalTerms, body: Term, k: Term
) -> Iterator[tuple[Formula, Formula]]:
    """Guesses at c and F with c * body(k) = F(k + 1) - F(k)."""
    x, one = Formula(k), constant(1)
    yield one, x * (x - 1) / 2
    yield one, x * (x - 1) * (2 * x - 1) / 6
    yield one, (x * (x - 1) / 2) ** 2
    yield one, -1 / x
    for term in walk(body):
        if term.op is Op.POW and k in term.args[1].free and k not in term.args[0].free:
            ratios = [Formula(term.args[0]) ** power for power in (1, 2, -1)]
        elif term.op is Op.APPLY and term.data == "exp" and k in term.free:
            rate = goal_terms.algebra.scalar(term.args[0]).slope(goal_terms.algebra.ring.index(k))
            step = Formula(goal_terms.algebra.term(rate or UNITY))
            ratios = [call("exp", step), call("exp", -step)]
        else:
            continue
        for r in ratios:
            yield r - 1, Formula(body)
            yield (r - 1) ** 2, Formula(body) * (r - 1) - r * Formula(term)


def closed_forms(goal_terms: GoalTerms) -> Iterator[Fact]:
    for atom, k in _sums(goal_terms):
        for factor, guess in _antidifferences(goal_terms, binders.at(atom, k), k):
            if k not in factor.term.free:
                primitive = build.over(Op.SUM, guess.term, k, *atom.args[1:])
                with suppress(RejectedError):
                    fact = _by_schema(
                        goal_terms, "a telescoping sum", "telescope", atom, factor.term, primitive
                    )
                    yield fact
                    goal_terms.typed += outside_binders(fact.statement.args[1])
                    break


def binomial_sums(goal_terms: GoalTerms) -> Iterator[Fact]:
    """Powers that rise with the index make a^k, those that fall b^(n - k), and exp makes s."""
    algebra = goal_terms.algebra
    for node in (x for x in goal_terms.typed if x.op is Op.SUM and x.is_scalar):
        k, parts = node.bound[0], [x for x in walk(node.args[0]) if node.bound[0] in x.free]
        if not any(x.op is Op.BINOMIAL for x in parts):
            continue
        a, b, s = ONE, ONE, ZERO
        for power in (x for x in parts if x.op is Op.POW or is_call(x, "exp")):
            rate = algebra.tidy(
                build.sub(*(substitute(power.args[-1], {k: x}) for x in (ONE, ZERO)))
            )
            if power.op is not Op.POW:
                s = build.add(s, rate)
            elif algebra.is_positive(-algebra.scalar(rate)):
                b = build.mul(b, build.power(power.args[0], build.neg(rate)))
            else:
                a = build.mul(a, build.power(power.args[0], rate))
        if k not in a.free | b.free:
            yield from cited(sums.binomial_theorem, node.args[2], *map(algebra.tidy, (a, b, s)))


def terms(goal_terms: GoalTerms) -> Iterator[Fact]:
    algebra, found = goal_terms.algebra, list(_sums(goal_terms))[:_MAX_SUMS]
    indices = [s for s in free_symbols(*goal_terms.statements) if s.is_scalar and s.data.integer]
    indices = [
        s
        for s in indices
        if any(
            s in atom.free and atom.op is not Op.SUM for atom in goal_terms.atoms if atom is not s
        )
    ]
    for atom, k in found:
        if algebra.is_nonnegative(algebra.scalar(binders.at(atom, k))):
            for i in dict.fromkeys((*atom.args[1:], *indices[:4])):
                one = binders.at(atom, i)
                if not any(term.is_matrix for term in walk(one)) or goal_terms.has_atoms_of(one):
                    yield _by_schema(goal_terms, "one term of the sum", "one_term", atom, i)
    for (short, k), (long, j) in permutations(found, 2):
        is_alike = algebra.is_zero(build.sub(binders.at(short, k), binders.at(long, k)))
        if is_alike and k.data.tag == j.data.tag:
            (a, b), (c, d) = map(Formula, short.args[1:]), map(Formula, long.args[1:])
            before, after = (algebra.scalar(gap.term).whole_number for gap in (a - c, d - b))
            if before is not None and after is not None and max(before, after) < _MAX_SHIFT:
                extra = [c + i for i in range(before)] + [d - i for i in reversed(range(after))]
                arguments = long, *short.args[1:], *(index.term for index in extra)
                yield _by_schema(goal_terms, "splitting a sum", "split", *arguments)
    for (u, _), (v, _) in combinations(found, 2):
        for mixed, _ in found:
            with suppress(RejectedError):
                yield _by_schema(
                    goal_terms, "Cauchy–Schwarz", "cauchy_schwarz_for_sums", u, v, mixed
                )


def integrals(goal_terms: GoalTerms) -> Iterator[Fact]:
    """Sums of k**p from 1 to n, against the integral."""
    algebra = goal_terms.algebra
    for atom, k in _sums(goal_terms):
        shift = (UNITY - algebra.scalar(atom.args[1])).whole_number
        if shift not in (0, 1):
            continue
        x, last = Formula(k) + shift, Formula(atom.args[2])
        n, by = (last + 1, [Citation("shift", (atom,))]) if shift else (last, [])
        for p in (Fraction(-1), *sums.EXPONENTS):
            if not algebra.is_zero((Formula(binders.at(atom, k)) - x ** constant(p)).term):
                continue
            entries = [sums.harmonic, sums.eulers_constant] if p == -1 else [sums.of_powers[p]]
            goal_terms.typed += [call("log", n).term, call("log", n + 1).term] if p == -1 else []
            for entry in (*entries, *[sums.basel] * (p == -2)):
                for fact in cited(entry, n, by=by):
                    own = (each for each in walk(fact.statement) if each.op is Op.SUM)
                    yield fact._replace(statement=substitute(fact.statement, {next(own): atom}))


def factorials(goal_terms: GoalTerms) -> Iterator[Fact]:
    algebra = goal_terms.algebra
    for term in (*goal_terms.find(Op.APPLY, "factorial"), *goal_terms.find(Op.BINOMIAL)):
        if all(algebra.is_integer(algebra.scalar(argument)) for argument in term.args):
            yield from cited(sums.stirling if term.op is Op.APPLY else sums.binomial, *term.args)
