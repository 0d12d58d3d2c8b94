"""Writing out sums, quantifiers and iterations case by case, once their ends are numbers."""

from collections.abc import Iterable
from functools import lru_cache

from theorycheck.evaluate import OutOfReach
from theorycheck.language import build, evident, outcomes
from theorycheck.language.iteration import Recursion
from theorycheck.language.logic import has_sign
from theorycheck.language.terms import QUANTIFIERS, RANGES, TRUE, Op, Term, substitute, walk
from theorycheck.refute.laws.folding import FALSE, at, folded, offset
from theorycheck.refute.problem import spans

_MOST_CASES = 64
_MOST_STEPS = 8


class UnsizedError(Exception):
    """These symbols must be numbers first."""

    def __init__(self, symbols: Iterable[Term]) -> None:
        self.symbols = frozenset(symbols)


def whole(*terms: Term) -> list[int]:
    values = [evident.literal(folded(term)) for term in terms]
    if needed := frozenset().union(*(term.free for term in terms)):
        raise UnsizedError(needed)
    if any(value is None or value.denominator != 1 for value in values):
        raise OutOfReach("a size or the end of a range is not written as an integer")
    return [int(value or 0) for value in values]


@lru_cache(maxsize=2**16)
def has_chance(term: Term) -> bool:
    is_own = term.op in outcomes.CHANCE or outcomes.is_variable(term)
    return is_own or any(map(has_chance, term.operands))


@lru_cache(maxsize=2**16)
def calls(term: Term, outcome: Term) -> tuple[Term, ...]:
    """The random variables that it reads at this outcome, each after those in its index."""
    if outcome not in term.free:
        return ()
    found = [call for part in term.operands for call in calls(part, outcome)]
    found += [term] if outcomes.is_variable(term) and term.args[0] is outcome else []
    return tuple(dict.fromkeys(found))


def index_of(call: Term) -> Term | None:
    return call.args[1] if len(call.args) > 1 else None


def between(low: Term, high: Term) -> range:
    first, last = whole(low, high)
    if last - first >= _MOST_CASES:
        raise OutOfReach("a range has too many terms to write out")
    return range(first, last + 1)


def unrolled(node: Term) -> Term:
    if node.op is Op.ITERATE:
        return _state(node)
    if node.op in QUANTIFIERS and (ranges := spans(node)):
        return _cases(node, between(ranges[0].low, ranges[0].high))
    if node.op not in RANGES or not node.bound[0].data.integer:
        raise OutOfReach("infinitely many random variables meet in one expectation")
    parts = [at(node.args[0], node.bound[0], k) for k in between(*node.args[1:])]
    if not parts:
        return node.with_args(build.zero_like(node), *node.args[1:])
    op = {Op.SUM: Op.ADD, Op.PRODUCT: Op.MUL, Op.MAX_OVER: Op.MAX, Op.MIN_OVER: Op.MIN}[node.op]
    return folded(Term(op, tuple(parts), shape=node.shape)) if len(parts) > 1 else parts[0]


def _cases(quantifier: Term, values: Iterable[int]) -> Term:
    (first, *others), (body,) = quantifier.bound, quantifier.args
    body = build.quantified(quantifier.op, others, body) if others else body
    inside = has_sign(first, first.data.sign) if first.data.sign else TRUE
    kept = (k for k in values if at(inside, first, k) is TRUE)
    join = build.all_of if quantifier.op is Op.FOR_ALL else build.any_of
    return folded(join(*(at(body, first, k) for k in kept)))


def with_exceptions_apart(hypothesis: Term) -> Term:
    """A stronger "for all" over endless members: at each that has its own values, and the rest."""
    if hypothesis.op is not Op.FOR_ALL or not hypothesis.bound[0].data.integer or spans(hypothesis):
        return hypothesis
    equations = (x for x in walk(hypothesis) if x.op is Op.EQ and x.args[1].op is Op.NUMBER)
    sides = ((x, *offset(x.args[0])) for x in equations)
    tests = {x: x.args[1].data - shift for x, base, shift in sides if base is hypothesis.bound[0]}
    if not tests or any(each.denominator != 1 for each in tests.values()):
        return hypothesis
    others = hypothesis.with_args(substitute(hypothesis.args[0], dict.fromkeys(tests, FALSE)))
    return build.all_of(_cases(hypothesis, sorted(set(map(int, tests.values())))), folded(others))


def _state(iterate: Term) -> Term:
    recursion, (steps,) = Recursion.of(iterate), whole(iterate.args[1])
    if not 0 <= steps <= _MOST_STEPS:
        raise OutOfReach("an iteration has too many steps to write out")
    states = recursion.starts
    for step in range(steps):
        states = tuple(map(folded, recursion.advance(build.number(step), states)))
    state: Term = states[iterate.data]
    return state


@lru_cache(maxsize=2**14)
def spread(term: Term, outcome: Term) -> Term:
    """With no index of a variable at this outcome that is bound inside the term, or is random."""
    if not any(index_of(call) for call in calls(term, outcome)):
        return term
    binder = term.args[0] if term.op is Op.ITERATE else term
    indices = filter(None, map(index_of, calls(binder, outcome)))
    if any(not index.free.isdisjoint(binder.bound) for index in indices):
        return spread(unrolled(term), outcome)
    node = term.with_args(*(spread(arg, outcome) for arg in term.args))
    if outcomes.is_variable(node) and (index := index_of(node)) and outcome in index.free:
        if len(node.args) < 3:
            raise OutOfReach("an endless family has a random index")
        members = map(build.number, between(build.number(1), node.args[2]))
        numbers = [folded(build.sub(each, build.number(1))) for each in members]
        member = (node.with_args(node.args[0], k, node.args[2]) for k in numbers)
        return build.piecewise(*zip(member, (build.eq(index, k) for k in numbers), strict=True))
    return node
