"""An inequality at one point of a range, with a new symbol for each entry, value and sum in it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from theorycheck.evaluate import Floats, Meter, Undecided, Undefined
from theorycheck.kernel.arithmetic import gap
from theorycheck.kernel.goal import Goal
from theorycheck.kernel.instances import declared
from theorycheck.kernel.normal.binders import outside_binders
from theorycheck.kernel.normal.powers import is_call, is_transcendental
from theorycheck.kernel.normal.ratio import Ratio
from theorycheck.language import build, oracles
from theorycheck.language.limiting import has_limiting
from theorycheck.language.terms import (
    CONNECTIVES,
    RELATIONS,
    TRUE,
    ZERO,
    Op,
    Term,
    free_symbols,
    substitute,
    walk,
)
from theorycheck.prove.goals import Reduction
from theorycheck.prove.script import Script, by_cases, cite
from theorycheck.prove.search import Search
from theorycheck.prove.tactics.comparisons import against_zero
from theorycheck.prove.tactics.derivative import monotone
from theorycheck.prove.tactics.polynomials import discriminant
from theorycheck.prove.tactics.sides import transform

_ELEMENTARY = frozenset(
    {Op.NUMBER, Op.CONSTANT, Op.SYMBOL, Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.POW, Op.APPLY}
    | {Op.MAX, Op.MIN, Op.PIECEWISE, Op.BINOMIAL, Op.TRUE, *RELATIONS, *CONNECTIVES}
)
_POINTS = 3_000


class Point(NamedTuple):
    """`prove` gets the script and the position of the goal, and shows the claim for all points."""

    goal: Goal
    prove: Callable[[Script, int], None] | None
    names: Term = TRUE

    @property
    def preface(self) -> str:
        return "" if self.names is TRUE else "Write {1}. "


class Pointwise:
    def __init__(self, inside: Goal, search: Search, x: Term) -> None:
        self._search, self._x = search, x
        self._cases = dict(_instances(inside, search, x))
        self._inside = inside.assuming(*self._cases.values())
        self._algebra = search.algebra(self._inside)

    def goal(self, relation: Term) -> Point | None:
        """None if it seems to be false."""
        algebra, value = self._algebra, gap(self._algebra, relation)
        claim, opaque = against_zero(algebra, relation, value), _opaque(algebra.term(value))
        as_it_is = Point(self._inside.concluding(claim), partial(self._proved, None))
        asked = {t.args for t in outside_binders(claim) if oracles.is_query(t)}
        if len(asked) > len({args[1:] for args in asked}):  # a function's values at two points
            return as_it_is if self._search.probe(as_it_is.goal) else None
        # A sign is kept only where it is needed: without one, a square can be completed.
        hard = [t for t in outside_binders(claim) if is_transcendental(t)]
        hidden = _opaque(build.add(*hard, algebra.term(Ratio.whole(value.bottom))))
        given = [self._sign(term) for term in opaque if term in hidden]
        given += (self._normal(h) for h in self._inside.hypotheses if _is_scalar(h))
        names: dict[Term, Term] = {}
        for term in opaque:
            names[term] = self._inside.new_symbol("a b c p q r s t v w", avoid=names.values())
        plain = substitute(claim, names | {algebra.named(t): s for t, s in names.items()})
        kept = (substitute(each, names) for each in given)
        general = Goal((), plain).assuming(
            *(h for h in kept if h.free & plain.free and not _opaque(h))
        )
        if _seems_false(general, self._search):
            return None
        if not (names and any(map(is_transcendental, walk(plain)))):
            return as_it_is
        shown = build.all_of(*(build.eq(new, algebra.named(old)) for old, new in names.items()))
        return Point(general, partial(self._proved, names), shown)

    def _sign(self, term: Term) -> Term:
        value = self._algebra.scalar(term)
        if self._algebra.is_positive(value):
            return build.gt(term, ZERO)
        return build.ge(term, ZERO) if self._algebra.is_nonnegative(value) else TRUE

    def _normal(self, statement: Term) -> Term:
        if statement.is_statement:
            return statement.with_args(*map(self._normal, statement.args))
        return self._algebra.term(self._algebra.scalar(statement))

    def _proved(self, names: dict[Term, Term] | None, script: Script, position: int) -> None:
        script.fix(self._x)
        script.apply("assume")
        for universal in self._cases:
            script.cite(cite("special_case", universal, self._x))
        script.ensure(self._cases.values())
        if names is None:
            return script.part(position)
        script.learn(position, *names.values())
        body = script.use(cite("special_case", script.goal.hypotheses[-1], *names))
        if body.op is Op.IMPLIES:
            script.ensure([body.args[0]])
            script.ensure([body := body.args[1]])
        return script.scaled(body)


def _instances(goal: Goal, search: Search, x: Term) -> Iterator[tuple[Term, Term]]:
    """What each statement about all points says of x, if x lies in its range."""
    for universal in (each for each in goal.hypotheses if each.op is Op.FOR_ALL):
        (variable, *others), claim = universal.bound, universal.args[0]
        if others or not variable.is_scalar or variable.data.integer > x.data.integer:
            continue
        premise, claim = claim.args if claim.op is Op.IMPLIES else (TRUE, claim)
        needed = build.all_of(*declared(variable, x), substitute(premise, {variable: x}))
        if search.knows(goal, needed):
            yield universal, substitute(claim, {variable: x})


def _is_scalar(statement: Term) -> bool:
    if statement.op in CONNECTIVES:
        return all(map(_is_scalar, statement.args))
    return statement.op in RELATIONS and statement.args[0].is_scalar


def _opaque(term: Term) -> list[Term]:
    """The largest parts that are no elementary functions of symbols."""
    if term.op not in _ELEMENTARY:
        return [term]
    return list(dict.fromkeys(each for arg in term.args for each in _opaque(arg)))


def _seems_false(goal: Goal, search: Search) -> bool:
    """In float64, at many more points than the search looks at. Half lie close together."""
    search.budget.spend(2_500)
    rng, values = np.random.default_rng(0), {}
    spread = np.resize([0.3, 1.5], _POINTS)
    for symbol in free_symbols(*goal.terms):
        if not symbol.is_scalar:
            return False
        size = np.exp(spread * rng.normal(size=_POINTS)) * rng.choice([1, 1, 0.2], _POINTS)
        is_signed = symbol.data.sign in ("positive", "nonnegative") or any(
            h.op in (Op.LE, Op.LT) and h.args == (ZERO, symbol) for h in goal.hypotheses
        )
        size = np.floor(3 * size) + 1 if symbol.data.integer else size
        signs = [-1] if symbol.data.sign in ("negative", "nonpositive") else [1, 1, -1]
        values[symbol] = size if is_signed else size * rng.choice(signs, _POINTS)
    with suppress(Undecided, Undefined), np.errstate(all="ignore"):
        floats = Floats(values, meter=Meter(1e5))
        small, large = map(floats.value, goal.conclusion.args)
        fails = small - large > 1e-7 * (1 + np.abs(small) + np.abs(large))
        return bool(np.any(fails & (floats.value(build.all_of(*goal.hypotheses)) == 1)))
    return False


def zero_or_positive(goal: Goal, search: Search) -> Iterator[Reduction]:
    """One of those new symbols may be 0 under a logarithm, as in 0 * log(0)."""
    signed = [h.args[1] for h in goal.hypotheses if h.op is Op.LE and h.args[0] is ZERO]
    for symbol in (each for each in signed if each.op is Op.SYMBOL and each.data.tag):
        logs = (
            t for t in outside_binders(goal.conclusion) if is_call(t, "log") and symbol in t.free
        )
        is_open = not all(search.knows(goal, build.gt(term.args[0], ZERO)) for term in logs)
        if is_open and not search.knows(goal, build.gt(symbol, ZERO)):
            cases = build.eq(symbol, ZERO), build.gt(symbol, ZERO)
            goals, labels = tuple(map(goal.assuming, cases)), ("Case {0}:", "Case {1}:")
            yield Reduction("", goals, cases, labels, final=True, justify=by_cases)
            return


def with_logarithms(goal: Goal, search: Search) -> Iterator[Reduction]:
    """For a relation at one point of a range, these are quicker than the solver's facts."""
    conclusion = goal.conclusion
    is_new = [bool(symbol.data.tag) for symbol in conclusion.free]
    if len(is_new) < 2 or not any(is_new) or any(map(_opaque, goal.terms)):
        return
    if conclusion.op is Op.EQ and has_limiting(*search.landmarks):  # two forms of one body
        yield from transform(goal, search)
    elif all(is_new) and any(is_call(term, "log") for term in walk(conclusion)):
        yield from list(discriminant(goal, search)) or monotone(goal, search)
