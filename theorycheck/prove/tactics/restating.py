"""A rate in the form that an induction likes: squared, geometric, and without an accuracy."""

from collections.abc import Iterator

from theorycheck.kernel.goal import Goal
from theorycheck.kernel.normal.powers import is_call
from theorycheck.language import build
from theorycheck.language.terms import ONE, TWO, ZERO, Op, Term, free_symbols, substitute
from theorycheck.library import numbers
from theorycheck.library.inner_products import cauchy_schwarz_with_norms
from theorycheck.prove import steps
from theorycheck.prove.convergence.focus import about_numbers, indices, is_a_run
from theorycheck.prove.convergence.quantities import Quantities
from theorycheck.prove.convergence.rates import is_geometric, mirrored
from theorycheck.prove.goals import Reduction, with_side_conditions
from theorycheck.prove.script import Script, by_adding
from theorycheck.prove.search import Search
from theorycheck.prove.steps import members, visible
from theorycheck.prove.tactics import iterates
from theorycheck.prove.tactics.solving import solutions


def restate(goal: Goal, search: Search) -> Iterator[Reduction]:
    t = steps.clock_of(goal)
    if t is None or goal.conclusion.op is not Op.LE or not is_a_run(goal):
        return
    if {t, steps.plus(t, -1)} <= indices(goal.conclusion).keys():
        yield from iterates.shift(goal, search)
    for way in (_without_an_accuracy, _without_exp, _squared, _by_the_distance):
        yield from way(goal, search, t)


def _tighter(
    goal: Goal, search: Search, old: Term, new: Term, reason: str, *dropped: Term
) -> Iterator[Reduction]:
    """The bound is linear in `old`, and it is enough to show it with something smaller there."""
    claim, quantities, z = goal.conclusion, Quantities(goal, search), goal.new_symbol("z")
    gap = quantities.gap(substitute(claim, {old: z}))
    slope = gap.slope(quantities.algebra.ring.index(z))
    if not slope:
        return
    factor, order = quantities.write(slope), build.le(new, old)
    scalars = about_numbers(goal).assuming(*dropped) if not steps.has_vectors(order) else goal
    sides = scalars.concluding(order), goal.concluding(build.ge(factor, ZERO))
    rest = Goal(
        tuple(h for h in goal.hypotheses if h not in dropped), substitute(claim, {old: new})
    )
    yield with_side_conditions(reason, sides, rest, order, justify=by_adding((factor, order)))


def _without_an_accuracy(goal: Goal, search: Search, t: Term) -> Iterator[Reduction]:
    """If t is large enough for an error of ε, bound the error by the least such ε."""
    small, large = goal.conclusion.args
    for count in (h for h in goal.hypotheses if h.op in (Op.LE, Op.LT) and t in h.free):
        for accuracy in free_symbols(count) if not members(count) else ():
            others = (h for h in goal.hypotheses if h is not count and len(h.free) > 1)
            is_apart = not any(accuracy in h.free and h.op is Op.LE for h in others)
            if accuracy in large.free - small.free and accuracy.is_scalar and is_apart:
                algebra = search.algebra(goal)
                for least in solutions(algebra, build.sub(*count.args), accuracy):
                    if _is_a_factor(accuracy, large):
                        reason = "So many steps give {0}."
                        least = _one_exp(algebra.tidy(least))
                        yield from _tighter(goal, search, accuracy, least, reason, count)
                    break


def _is_a_factor(symbol: Term, term: Term) -> bool:
    """Whether it is the last summand, or the first factor of that: the place of an accuracy."""
    if term.op in (Op.ADD, Op.MUL, Op.POW):
        return _is_a_factor(symbol, term.args[-(term.op is Op.ADD)])
    return term is symbol


def _one_exp(term: Term) -> Term:
    """With a / exp(u) written as a * exp(-u)."""
    if term.op is not Op.DIV:
        return term
    top, bottom = term.args
    factors = bottom.args if bottom.op is Op.MUL else (bottom,)
    raised = [build.apply("exp", build.neg(x.args[0])) for x in factors if is_call(x, "exp")]
    kept = [x for x in factors if not is_call(x, "exp")]
    top = build.mul(*[top] * (top is not ONE), *raised)
    return build.div(top, build.mul(*kept)) if kept else top


def _without_exp(goal: Goal, search: Search, t: Term) -> Iterator[Reduction]:
    scalars = about_numbers(goal)
    for old in visible(goal.conclusion.args[1]):
        if is_call(old, "exp") and is_geometric(old, t):
            algebra = search.algebra(scalars)
            slope = algebra.scalar(old.args[0]) / algebra.scalar(t)
            is_steady = t not in algebra.term(slope).free
            if is_steady and all(map(algebra.is_nonnegative, (slope + 1, -slope))):
                new = build.power(build.sub(ONE, algebra.readable(-slope)), t)
                yield from _tighter(goal, search, old, new, "We have {0}.")


def _squared(goal: Goal, search: Search, t: Term) -> Iterator[Reduction]:
    small, large = goal.conclusion.args
    has_root = any(x.op is Op.NORM or is_call(x, "sqrt") for x in _factors(large))
    is_least = any(x.op is Op.MIN_OVER for x in visible(small)) and has_root
    if not (is_least or any(x.op is Op.NORM for x in _factors(small))) or large.op is Op.ADD:
        return
    citation, quantities = numbers.squaring.at(small, large)[0], Quantities(goal, search)
    squares = [build.power(side, TWO) for side in (small, large)]
    rest = goal.concluding(build.le(squares[0], quantities.write(quantities.read(squares[1]))))

    def justify(script: Script) -> None:
        script.learn(0)
        script.learn(1)
        if is_least:
            with script.having(build.implies(build.ge(small, ZERO), goal.conclusion)):
                script.apply("assume")
                script.ensure([rest.conclusion])
                conclude(script)
            script.obvious()
        else:
            conclude(script)

    def conclude(script: Script) -> None:
        with script.having(build.le(*squares)):
            script.combine((ONE, rest.conclusion))
        script.use(citation)
        script.obvious()

    sides = [goal.concluding(build.ge(large, ZERO))]
    main = rest.assuming(build.ge(small, ZERO)) if is_least else rest
    yield with_side_conditions("Square both sides.", sides, main, justify=justify)


def _factors(term: Term) -> list[Term]:
    if term.op in (Op.MUL, Op.DIV, Op.NAMED):
        return [each for part in term.operands for each in _factors(part)]
    return [term]


def _by_the_distance(goal: Goal, search: Search, t: Term) -> Iterator[Reduction]:
    """A summand of the bound is a rate times a distance at the start: it bounds that distance."""
    small, large = claim = goal.conclusion.args
    for summand in large.args if large.op is Op.ADD and small.op is not Op.NORM else ():
        norms = [x for x in _factors(summand) if x.op is Op.NORM]
        powers = [x for x in _factors(summand) if is_geometric(x, t)]
        for start in norms if len(powers) == 1 else ():
            if (later := next(mirrored(start, t, build.le(*claim), 0), None)) is None:
                continue
            others = [x for x in norms if x is not start]
            *base, exponent = powers[0].args
            twice = powers[0].with_args(*base, search.algebra(goal).tidy(build.mul(TWO, exponent)))
            lemma = build.le(later, build.mul(powers[0], start))
            square = build.le(build.power(later, TWO), build.mul(twice, build.power(start, TWO)))
            yield _with_cauchy_schwarz(goal, lemma, square, others)


def _with_cauchy_schwarz(goal: Goal, lemma: Term, square: Term, norms: list[Term]) -> Reduction:
    distance, bound = lemma.args
    products = {
        x: build.le(build.inner(x.args[0], distance.args[0]), build.mul(x, bound)) for x in norms
    }

    def justify(script: Script) -> None:
        script.learn(0)
        script.learn(1)
        for length, product in products.items():
            (citation,) = cauchy_schwarz_with_norms.at(length.args[0], distance.args[0])
            plain = build.conjuncts(script.use(citation))[0]
            with script.having(product):
                script.combine((ONE, plain), (length, lemma))
        script.part(2)

    goals = *map(goal.concluding, (lemma, square)), goal.assuming(square, *products.values())
    labels = "First, the distance:", "And its square:", "With Cauchy–Schwarz, that gives the claim:"
    return Reduction("", goals, labels=labels, justify=justify)
