"""An inequality between sums or integrals over one range, from one that holds at each point.

The claim is replaced by its tangent in those sums, whose values then count as constants. What is
left over is shared out by weights whose totals are known. This is how Jensen's, Hölder's, Gibbs'
and Pinsker's inequalities are proved.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations, islice, product
from typing import NamedTuple

from theorycheck.kernel.arithmetic import gap, is_comparison
from theorycheck.kernel.goal import Goal
from theorycheck.kernel.instances import from_library
from theorycheck.kernel.normal import binders
from theorycheck.kernel.normal.binders import outside_binders
from theorycheck.kernel.normal.powers import is_call, is_transcendental
from theorycheck.kernel.normal.ratio import NOUGHT, UNITY, Ratio, total
from theorycheck.language import build
from theorycheck.language.calculus.derivatives import differential
from theorycheck.language.errors import ClaimError
from theorycheck.language.limiting import LIMITING, at
from theorycheck.language.terms import ONE, ZERO, Op, Term, substitute, walk
from theorycheck.library import Citation, calculus
from theorycheck.prove.calculus import Known, calculator, common
from theorycheck.prove.calculus.calculator import as_map, with_body
from theorycheck.prove.goals import Reduction
from theorycheck.prove.script import Script, cite
from theorycheck.prove.search import Search
from theorycheck.prove.tactics.limiting import on_doubts
from theorycheck.prove.tactics.pointwise import Point, Pointwise
from theorycheck.prove.tactics.sides import square

_SHARES = tuple(map(Fraction, ("1", "0", "1/2", "1/3", "2/3", "2")))
_MAX_WEIGHTS, _MAX_TRIED = 3, 3
Weights = dict[Term, Ratio]  # of the sums or integrals


class _Total(NamedTuple):
    """The weighted nodes plus the constant are known to be 0, or not negative."""

    weights: Weights
    constant: Ratio
    known: Known | None = None


def totals_in(search: Search, goal: Goal, value: Ratio) -> list[Term]:
    algebra = search.algebra(goal)
    found = (t for t in outside_binders(*algebra.ring.atoms_of(value)) if t.is_scalar)
    return [t for t in found if t.op in LIMITING or (t.op is Op.SUM and binders.length(algebra, t))]


def _is_alike(one: Term, other: Term) -> bool:
    return (one.op, one.data, one.args[1:]) == (other.op, other.data, other.args[1:])


def at_each_point(goal: Goal, search: Search) -> Iterator[Reduction]:
    """Other tactics compare finite sums that hold no transcendental function."""
    conclusion = goal.conclusion
    if conclusion.op not in (Op.LE, Op.LT):
        return
    subterms = list(walk(conclusion))
    kinds = {term.op for term in subterms}
    if kinds.isdisjoint(LIMITING) and not (
        Op.SUM in kinds and any(map(is_transcendental, subterms))
    ):
        return
    if is_call(conclusion.args[1], "sqrt"):  # a root has no tangent at 0
        yield from square(goal, search)
    value = gap(algebra := search.algebra(goal), conclusion)
    nodes = totals_in(search, goal, value)
    if nodes and not _is_termwise(list(algebra.ring.atoms_of(value))):
        yield from _Tangent(goal, search, nodes[-1]).reductions()


def with_weights(goal: Goal, search: Search) -> Iterator[Reduction]:
    """For polynomials too, if the value of a sum is assumed, as that of probabilities is."""
    algebra = search.algebra(goal)
    if goal.conclusion.op is not Op.LE or any(map(is_transcendental, walk(goal.conclusion))):
        return
    equations = (h for h in goal.hypotheses if is_comparison(h) and h.op is Op.EQ)
    if any(totals_in(search, goal, gap(algebra, h)) for h in equations):
        for node in totals_in(search, goal, gap(algebra, goal.conclusion))[-1:]:
            yield from _Tangent(goal, search, node).reductions()


def _is_termwise(atoms: Sequence[Term]) -> bool:
    """One finite sum holds all that is transcendental, and no logarithm: no tangent is needed."""
    hard = [atom for atom in atoms if any(is_transcendental(t) for t in walk(atom))]
    is_plain = not any(is_call(t, "log") or t.op in LIMITING for t in walk(*atoms))
    return is_plain and [atom.op for atom in hard] == [Op.SUM]


class _Tangent:
    def __init__(self, goal: Goal, search: Search, example: Term) -> None:
        self._goal, self._search, self._example = goal, search, example
        self._algebra, self._calc = search.algebra(goal), calculator(goal, search)
        self._x, inside = self._calc.opened(example)
        self._points = Pointwise(inside, search, self._x)

    def _tangent(self, value: Ratio) -> _Total:
        algebra, weights = self._algebra, {}
        for node in totals_in(self._search, self._goal, value):
            if _is_alike(node, self._example):
                z = self._goal.new_symbol("z", avoid=[node])
                slope = differential(substitute(algebra.term(value), {node: z}), z, ONE)
                weights[node] = algebra.scalar(substitute(slope, {z: node}))
        rest = value - total(weight * algebra.scalar(node) for node, weight in weights.items())
        return _Total(weights, algebra.lowered(rest))

    def _assumed(self) -> Iterator[_Total]:
        for hypothesis in filter(is_comparison, self._goal.hypotheses):
            if hypothesis.op is not Op.LT:
                with suppress(ClaimError):
                    found = self._tangent(gap(self._algebra, hypothesis))
                    parts = (found.constant, *found.weights.values())
                    if found.weights and found.constant and not any(map(self._has_nodes, parts)):
                        yield found

    def _has_nodes(self, value: Ratio) -> bool:
        return bool(totals_in(self._search, self._goal, value))

    def _computed(self, body: Term) -> Iterator[_Total]:
        node = with_body(self._example, self._x, body)
        if node.op is Op.SUM and body is ONE:
            size = self._algebra.scalar(node)
            yield from [_Total({node: UNITY}, -size)] * self._algebra.is_nonzero(size)
        elif node.op is not Op.SUM and (known := self._calc.value(node)):
            if self._calc.shows(build.ne(known.value, ZERO)):
                yield _Total({node: UNITY}, -self._algebra.scalar(known.value), known)
            else:
                self._calc.doubt(known.value)

    def _guesses(self, claim: _Total) -> Iterator[Term]:
        """The rate at which the rest changes with an end; bounds in sight; factors of the body."""
        (node, weight), x = next(iter(claim.weights.items())), self._x
        rest = self._algebra.readable(claim.constant / weight)
        for end in node.args[1:] if node.op is not Op.LIMIT else ():
            for symbol in (s for s in end.free if s in rest.free and s not in node.args[0].free):
                offset = self._algebra.scalar(build.sub(end, symbol))
                if offset.constant is not None:
                    there = substitute(rest, {symbol: build.sub(x, self._algebra.term(offset))})
                    if node.op is Op.SERIES:
                        yield build.sub(there, substitute(there, {x: build.add(x, ONE)}))
                    else:
                        with suppress(ClaimError):
                            yield differential(there, x, ONE)
        yield from common.bounds_in_sight(self._calc, x)
        typed = (t for t in outside_binders(self._goal.conclusion) if t.op is node.op)
        factors = (factor for each in typed for factor in common.factors(at(each, x)))
        yield from (each for each in factors if x in each.free)

    def _sharings(self, claim: _Total) -> Iterator[list[tuple[Ratio, _Total]]]:
        """How much of the rest each total is to take."""
        rest, algebra = claim.constant, self._algebra
        if not rest:
            yield []
        totals = list(islice(self._assumed(), _MAX_WEIGHTS))
        is_bounded = self._example.op is not Op.SERIES and not any(
            e.is_infinite for e in self._example.args[1:]
        )
        if is_bounded or self._example.op is Op.LIMIT:
            totals += self._computed(ONE) if rest or totals else ()
        yield from ([(rest, each)] for each in totals if rest)
        logs = [w for t, w in claim.weights.items() if any(is_call(s, "log") for s in walk(t))]
        moves = [NOUGHT, *(w * sign for w in logs[:1] or [UNITY] for sign in (1, -1))]
        for (one, other), share, move in product(combinations(totals, 2), _SHARES, moves):
            if (rest or (move and share == 1)) and (move or share not in (0, 1)):
                yield [(rest * share + move, one), (rest * (1 - share) - move, other)]
        if rest:
            yield []
        doubts = list(self._calc.doubts)  # a mere guess is worth no case distinction
        for body in self._guesses(claim) if rest and self._example.op is not Op.SUM else ():
            if not (algebra.budget.is_spent or common.has_unknowns(body, self._x)):
                yield from ([(rest, each)] for each in self._computed(body))
        self._calc.doubts = doubts

    def reductions(self) -> Iterator[Reduction]:
        if not self._calc.is_ordered(self._example):
            self._calc.doubts.append(build.le(*self._example.args[1:]))
        else:
            claim = self._tangent(gap(self._algebra, self._goal.conclusion))
            found = (self._reduction(claim, shares) for shares in self._sharings(claim))
            yield from islice(filter(None, found), _MAX_TRIED) if claim.weights else ()
        yield from on_doubts(self._calc)

    def _reduction(self, claim: _Total, shares: Sequence[tuple[Ratio, _Total]]) -> Reduction | None:
        algebra, weights = self._algebra, dict(claim.weights)
        for share, each in shares:
            for node, weight in each.weights.items():
                weights[node] = weights.get(node, NOUGHT) - weight * share / each.constant
        pairs = [(algebra.readable(weight), node) for node, weight in weights.items() if weight]
        body = build.add(*(build.mul(weight, at(node, self._x)) for weight, node in pairs))
        is_strict = self._goal.conclusion.op is Op.LT and self._example.op is not Op.LIMIT
        relation = build.lt if is_strict and (shares or not claim.constant) else build.le
        if not pairs or (point := self._points.goal(relation(ZERO, body))) is None:
            return None
        given = [each.known for _, each in shares if each.known]
        facts, whole = [known.plan.goal for known in given], with_body(self._example, self._x, body)
        if whole.op is Op.SUM:  # over a common denominator, the normal form would find other sums
            terms = whole.args[0].args if body.op is Op.ADD else whole.args[:1]
            sums = build.add(*(whole.with_args(term, *whole.args[1:]) for term in terms))
            citation = cite("termwise", relation(ZERO, sums))
            sign = relation(ZERO, build.add(*(build.mul(*pair) for pair in pairs)))
        elif combined := self._combined(whole, pairs, given):
            name, ends = calculus.process_of(whole)
            citation = calculus.positivity[name].at(*ends, as_map(whole))[relation is build.lt]
            facts, sign = [combined.plan.goal, *facts], relation(ZERO, combined.value)
        else:
            return None
        values = (build.eq(known.node, known.value) for known in given)
        rest = self._calc.plain.assuming(*values, sign).concluding(self._goal.conclusion)
        if not self._search.knows(rest, rest.conclusion):
            return None
        if whole.op is Op.LIMIT:
            in_the_end = from_library(citation.source, *citation.arguments).hypotheses[-1]
            point = Point(self._goal.concluding(in_the_end), None)
        labels = (*[None] * len(facts), f"{point.preface}For each {{0}}:", None)
        goals, justify = (*facts, point.goal, rest), partial(_added_up, citation, sign, point)
        return Reduction(
            "It is enough to compare term by term.",
            goals,
            (self._x, point.names),
            labels,
            justify=justify,
        )

    def _combined(
        self, whole: Term, pairs: Sequence[tuple[Term, Term]], given: Sequence[Known]
    ) -> Known | None:
        own = {known.node: known for known in given}
        found = [(weight, own.get(node) or self._calc.convergence(node)) for weight, node in pairs]
        usable = [(weight, known) for weight, known in found if known]
        return self._calc.combination(whole, usable) if len(usable) == len(pairs) else None


def _added_up(citation: Citation, sign: Term, point: Point, script: Script) -> None:
    count = len(script.parts) - 2
    for position in range(count + (point.prove is None)):
        script.learn(position)
    with script.having(sign):
        script.use(citation, *([partial(point.prove, script, count)] if point.prove else []))
        script.obvious()
    script.part(-1)
