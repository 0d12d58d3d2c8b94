"""What a potential may be made of: quantities at step k, and functions of k to weigh them by."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from theorycheck.evaluate import Floats
from theorycheck.kernel.normal.ratio import NOUGHT, UNITY, Ratio, monomials, product
from theorycheck.language import build, oracles
from theorycheck.language.terms import ONE, TWO, ZERO, Op, Term, free_symbols
from theorycheck.prove import steps
from theorycheck.prove.convergence.noise import without_means
from theorycheck.prove.convergence.quantities import Quantities, is_gap
from theorycheck.prove.convergence.rates import Rate, is_geometric, mirrored
from theorycheck.prove.steps import has_vectors, members, visible

_MAX_VECTORS = 4


def _product(first: Term, second: Term) -> Term:
    return build.power(build.norm(first), TWO) if first is second else build.inner(first, second)


@dataclass(frozen=True)
class Template:
    """Any combination of the `values`, and of the inner products of the `vectors`."""

    values: tuple[Term, ...]
    vectors: tuple[Term, ...]
    weights: tuple[Term, ...]

    @property
    def quantities(self) -> list[Term]:
        products = (_product(*pair) for pair in combinations_with_replacement(self.vectors, 2))
        return list(dict.fromkeys([*products, *self.values]))

    @property
    def terms(self) -> list[tuple[Term, Term]]:
        """The simplest first."""
        return [(w, quantity) for quantity in self.quantities for w in self.weights]

    def written(self, quantities: Quantities, found: list[Ratio]) -> list[tuple[Ratio, Term]]:
        """With these coefficients, and with squares completed as far as they are positive."""
        total = dict.fromkeys(self.quantities, NOUGHT)
        for (weight, quantity), coefficient in zip(self.terms, found, strict=True):
            total[quantity] += coefficient * quantities.read(weight)
        squares = []
        for position, first in enumerate(self.vectors):
            pivot, others = total[_product(first, first)], self.vectors[position + 1 :]
            if not pivot or not quantities.algebra.is_positive(pivot):
                continue
            shares = {v: total.pop(_product(first, v)) / pivot / 2 for v in others}
            for a, b in combinations_with_replacement(others, 2):
                total[_product(a, b)] -= pivot * shares[a] * shares[b] * (1 if a is b else 2)
            whole = quantities.total([(UNITY, first), *((c, v) for v, c in shares.items())])
            squares.append((total.pop(_product(first, first)), _product(whole, whole)))
        rest = ((quantities.algebra.lowered(c), quantity) for quantity, c in total.items())
        return [*(pair for pair in rest if pair[0]), *squares]


def _states(rate: Rate) -> list[Term]:
    """The points at step k, those that the claim names first."""
    k, claim = rate.k, without_means(rate.claim)
    named = [x.with_args(*x.args[:-1], k) for x in members(claim) if x.args[-1].free]
    others = [state for each in steps.recursions(claim) for state in each.at(k)]
    points = [x for x in dict.fromkeys([*named, *others]) if _is_point(x, rate)]
    return [x for x in points if x.shape == points[0].shape]


def _is_point(state: Term, rate: Rate) -> bool:
    if state.is_matrix or state.op is not Op.ITERATE:
        return state.is_matrix
    asked = (x for x in visible(*state.args[0].args) if oracles.is_query(x))
    return any(x.args[0].is_scalar for x in asked) and not steps.autonomous(state)


def _anchor(rate: Rate, states: list[Term], starts: list[Term]) -> Term | None:
    """The point from which distances are measured."""
    goal, shape = rate.induction.goal, states[0].shape
    symbols = set(free_symbols(*goal.terms))
    terms = [x for x in visible(*goal.terms) if x.free <= symbols]
    fixed = [x for x in terms if x.shape == shape and not members(x) and x not in starts]
    for vector in (x.args[0] for x in terms if x.op is Op.NORM):
        if vector in starts:
            return build.zero_like(vector)
        if vector.op is Op.ADD and vector.args[-1].op is Op.NEG and len(vector.args) == 2:
            first, second = vector.args[0], vector.args[1].args[0]
            for one, other in ((first, second), (second, first)):
                if (one in starts or steps.is_member(one)) and other in fixed:
                    return other
    asked = [x.args[0] for x in visible(*goal.terms) if oracles.is_query(x, "minimizer", "value")]
    options = [*asked, *(x for x in fixed if x.op is Op.SYMBOL and x.is_matrix)]
    return next((x for x in options if x in fixed), None)


def _gaps(rate: Rate, state: Term) -> Iterator[Term]:
    for hypothesis in rate.induction.goal.hypotheses:
        if oracles.is_query(hypothesis, "minimizer"):
            parts = [f for f in oracles.functions_of(hypothesis) if f.data.family != "indicator"]
            points = (state, hypothesis.args[0]) if parts else ()
            values = [build.add(*(oracles.value(f, x) for f in parts)) for x in points]
            yield from [build.sub(*values)] if values else ()


def _answers(rate: Rate, states: list[Term]) -> Iterator[Term]:
    """What the next step asks at the states: gradients, and how far an operator moves a point."""
    later = [steps.unfolded(steps.following(x, rate.k), rate.k) for x in states]
    for query in visible(*later, *(x.with_args(*x.args[:-1], rate.k) for x in states)):
        if not (oracles.is_query(query) and query.args[0] in states):
            continue
        family = oracles.functions_of(query)[0].data.family
        if oracles.is_query(query, "prox", "resolvent") or family == "lipschitz":
            yield build.sub(query.args[0], query)
        elif oracles.is_query(query, "gradient", "image") and rate.k not in query.args[1].free:
            yield query


def _asked_between(rate: Rate, states: list[Term]) -> list[Term]:
    """The gradients that the next step takes at a mixture of the states."""
    later = (steps.unfolded(steps.following(x, rate.k), rate.k) for x in states)
    found = (x for x in visible(*later) if oracles.is_query(x, "gradient"))
    plain = (x for x in found if not any(map(oracles.is_query, visible(x.args[0]))))
    return [x for x in plain if x.args[0] not in states and rate.k not in x.args[1].free]


def own_numbers(rate: Rate) -> list[Term]:
    """The numbers that the method updates by themselves, as they grow, and their squares."""
    found, k = [], rate.k
    for state in (state for each in steps.recursions(rate.claim) for state in each.at(k)):
        if alone := steps.autonomous(state):
            path = Floats({k: np.arange(12)}).value(alone) if alone.free == {k} else (0, 0)
            base = build.div(ONE, state) if 0 < path[-1] < path[1] else state
            found += [base, build.power(base, TWO)]
    return found


def _weights(rate: Rate) -> tuple[Term, ...]:
    """Powers of k and of the method's own numbers, and the other functions of k in the bound."""
    quantities, k = rate.quantities, rate.k
    if rate.factor is not ONE:
        return (ONE,)
    runs, excess = steps.recursions(rate.claim), quantities.read(rate.excess)
    atoms, clock = quantities.atoms(excess), quantities.read(k).indices[0]
    formulas = [x for each in runs for x in visible(*each.updates) if x.op in (Op.ADD, Op.DIV)]
    counts = any(each.counter in x.args for each in runs for x in formulas)
    is_square = counts or excess.top.degrees()[clock] > 1
    found = [ONE, *(own_numbers(rate) or [k, *[build.power(k, TWO)] * is_square])]
    timed = {i for i, x in atoms.items() if k in x.free and not has_vectors(x)}
    timed -= {i for i in timed if is_geometric(atoms[i], k) or atoms[i].op is Op.SUM}
    bottom = Ratio.whole(excess.bottom)
    below = bottom if timed & set(bottom.indices) else UNITY
    for _, powers in monomials(excess.top):
        own = Ratio.monomial(power for power in powers if power[0] in timed) / below
        if set(own.indices) - {clock}:
            kept = (part**count for part, count in own.factors()[1] if timed & set(part.indices))
            found.append(quantities.coefficient(product(kept)))
    return tuple(dict.fromkeys(found))


def _own(rate: Rate) -> tuple[list[Term], list[Term]]:
    """What the claim measures at the start, and at the end, each moved to step k."""
    k, t, quantities = rate.k, rate.t, rate.quantities
    parts, _ = quantities.split(quantities.gap(rate.claim))
    last = [steps.moved(q, t, k) for q in parts if t in q.free and q.op is not Op.SUM]
    last = [q for q in last if all(steps.index_of(x) is k for x in members(q))]
    first = (
        next(mirrored(q, k, without_means(rate.claim), 0), None) for q in parts if t not in q.free
    )
    return [q for q in first if q is not None], last


def templates(rate: Rate) -> Iterator[Template]:
    """From the smallest on."""
    weights, noise = _weights(rate), (ONE,) * rate.is_tuned
    if not (states := _states(rate)):
        return
    starts = [steps.moved(state, rate.k, ZERO) for state in states]
    anchor, (first, last) = _anchor(rate, states, starts), _own(rate)
    centred = [] if anchor is None else [build.sub(states[0], anchor)]
    centred = states[:1] if anchor is not None and anchor.is_zero else centred
    moves = [build.sub(state, states[0]) for state in states[1:]]
    first = [q for q in first if not (centred and q.op is Op.POW)]
    first = [q for q in first if not (is_gap(q) and any(map(is_gap, last)))]
    values = tuple(map(without_means, (*first, *noise, *last)))
    has_value = any(oracles.is_query(x, "value") for x in visible(*values))
    more = values if has_value else (*values, *_gaps(rate, states[0]))
    updates = [u for each in steps.recursions(without_means(rate.claim)) for u in each.updates]
    pulled = [build.sub(states[0], x) for x in starts[:1] if x in visible(*updates)]
    answers = list(dict.fromkeys(_answers(rate, states)))
    options = [
        (values, (*centred, *moves)),
        (more, (*centred, *moves)),
        (more, (*(pulled or centred), *moves, *answers)),
        (more, (*centred, *moves, *pulled, *answers)),
    ]
    for slope in _asked_between(rate, states)[:1] if rate.factor is not ONE else ():
        options.append(((*values, *_gaps(rate, slope.args[0])), (*centred, *moves, slope)))
    found = (Template(scalars, vectors[:_MAX_VECTORS], weights) for scalars, vectors in options)
    distinct = {frozenset(each.quantities): each for each in found}
    yield from (each for quantities, each in distinct.items() if quantities)
