"""Hypotheses about all points of an unknown function, used at points that are not yet in sight."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from theorycheck.kernel.goal import Goal
from theorycheck.kernel.instances import from_library, is_plain
from theorycheck.kernel.normal.binders import outside_binders
from theorycheck.language import build, oracles
from theorycheck.language.calculus.derivatives import differential
from theorycheck.language.definedness import conditions
from theorycheck.language.regularity import is_continuous
from theorycheck.language.terms import ONE, TWO, ZERO, Op, Term, free_symbols, substitute, walk
from theorycheck.library import ENTRIES, convergence
from theorycheck.prove import steps
from theorycheck.prove.goals import Reduction
from theorycheck.prove.script import Justify, Script, cite, citing
from theorycheck.prove.search import Search
from theorycheck.prove.tactics.quantifiers import instantiated

_ORDERS: tuple[oracles.Question, ...] = ("value", "gradient", "hessian")


def _about_all_points(goal: Goal) -> list[Term]:
    """What such hypotheses ask of functions, at points that they bind."""
    universals = [h for h in goal.hypotheses if h.op is Op.FOR_ALL and is_plain(h)]
    asked = (x for h in universals for x in steps.visible(h) if not x.args[:1] or x.free - h.free)
    return [x for x in asked if oracles.is_query(x, *_ORDERS) and not steps.members(x)]


def _asked(*terms: Term) -> list[Term]:
    return [x for x in outside_binders(*terms) if oracles.is_query(x, *_ORDERS, "subgradient")]


def along_a_segment(goal: Goal, search: Search) -> Iterator[Reduction]:
    """If the hypotheses speak of higher derivatives, move one point and follow the derivative."""
    known = _about_all_points(goal)
    if goal.conclusion.op is not Op.LE or not known:
        return
    asked = [x for x in _asked(goal.conclusion) if oracles.order_of(x) is not None]
    orders = {(x.args[1], oracles.order_of(x) or 0) for x in known}
    if not any(f is x.args[1] and n > (oracles.order_of(x) or 0) for f, n in orders for x in asked):
        return
    z, points = goal.new_symbol("z w r"), list(dict.fromkeys(x.args[0] for x in asked))
    moves = [{y: build.add(x, build.mul(z, build.sub(y, x)))} for x, y in permutations(points, 2)]
    moves = [move for move in moves if all(y.op is Op.SYMBOL for y in move)]
    lengths = [s for s in free_symbols(*points) if _is_a_length(s, points)]
    moves += [{s: build.mul(z, s)} for s in [s for s in lengths if s.is_scalar] or lengths]
    between = goal.assuming(build.lt(ZERO, z), build.lt(z, ONE))
    for move in sorted(moves, key=lambda each: _is_a_base(next(iter(each)), asked))[:2]:
        function = substitute(build.sub(*goal.conclusion.args[::-1]), move)
        algebra = search.algebra(between)
        if not is_continuous(function, z) or not algebra.is_zero(substitute(function, {z: ZERO})):
            continue
        slope = differential(function, z, ONE)
        if any(z in each.free for term in (function, slope) for each in conditions(term)):
            continue
        rising = between.concluding(build.ge(slope, ZERO))
        (old, new), moved = next(iter(move.items())), [substitute(x, move) for x in points]
        rest, specialise = instantiated(rising, search, partial(_of_its_shape, moved))
        reason = "Put {0} for {1}. Both sides agree at {2}, and from there to 1 the gap grows:"
        justify = partial(_by_the_mean_value, function, z, specialise)
        yield Reduction(reason, (rest,), (new, old, build.eq(z, ZERO)), justify=justify)


def _is_a_length(symbol: Term, points: list[Term]) -> bool:
    return (
        not symbol.data.integer
        and symbol not in points
        and sum(symbol in x.free for x in points) == 1
    )


def _is_a_base(point: Term, asked: list[Term]) -> bool:
    """The tangent is taken there, so it had better stay."""
    return any(x.args[0] is point and oracles.order_of(x) for x in asked)


def _of_its_shape(points: list[Term], variable: Term) -> list[Term]:
    return [x for x in points if x.shape == variable.shape and not variable.data.integer]


def _by_the_mean_value(function: Term, z: Term, specialise: Justify, script: Script) -> None:
    script.obtain(cite("mean_value", function, z, ZERO, ONE), z)
    rise, rising = script.goal.hypotheses[-1], script.parts[0].goal.conclusion
    with script.having(rising):
        specialise(script)
        script.part(0)
    script.combine((build.neg(ONE), rise), (ONE, rising))


def further_points(goal: Goal, search: Search) -> Iterator[Reduction]:
    """Two points that textbooks think of: a step on a tilted function, and a mirror image."""
    if goal.conclusion.op is not Op.LE or not (known := _about_all_points(goal)):
        return
    claim = goal.conclusion
    shown = [steps.unfolded(claim, k) for k in free_symbols(claim) if k.data.integer]
    asked = _asked(claim, *shown)
    values = [x for x in asked if oracles.is_query(x, "value") and x.args[1].data.is_convex]
    asked += [oracles.slope(x.args[1], x.args[0]) for x in values if x.args[1].data.finite]
    slopes = [x for x in dict.fromkeys(asked) if oracles.is_query(x, "gradient", "subgradient")]
    rest, proofs = goal, []
    for h in goal.hypotheses:
        kinds = {x.args[1].data for x in known if x in walk(h) and x.args[1].data.is_convex}
        own = [x for x in slopes if x.args[1].data in kinds]
        for index, pair in _pairs(goal, h, own) if own else ():
            alone = Goal((*(x for x in rest.hypotheses if not x.bound), h), claim)
            richer, specialise = instantiated(alone, search, partial(_at_pair, index, pair))
            kept = tuple(x for x in rest.assuming(*richer.hypotheses).hypotheses if x is not h)
            is_spent = oracles.is_query(own[0], "subgradient")
            rest = Goal(kept, claim) if is_spent else rest.assuming(*richer.hypotheses)
            proofs.append(specialise)

    def justify(script: Script) -> None:
        for specialise in proofs:
            specialise(script)
        script.part(0)

    if rest != goal:
        yield Reduction("", (rest,), justify=justify)


def _pairs(goal: Goal, universal: Term, slopes: list[Term]) -> Iterator[tuple[Term, list[Term]]]:
    """The index of the function in its family, and a point in sight with a new one."""
    index, claim = oracles.index_of(slopes[0].args[1]) or ZERO, goal.conclusion
    if oracles.is_query(slopes[0], "gradient"):
        sizes = [x for x in free_symbols(universal) if x.is_scalar and x.data.sign == "positive"]
        for first, second in permutations(slopes[:2], 2):
            for size in [x for x in sizes if not x.data.integer][:1]:
                tilted = build.div(build.sub(first, second), size)
                yield index, [first.args[0], build.sub(first.args[0], tilted)]
        return
    here = min((x.args[0] for x in slopes), key=lambda x: not steps.is_member(x))
    others = [x for x in outside_binders(claim) if x.shape == here.shape and x is not here]
    ahead = [x for x in others if steps.is_member(x)] or [x for x in others if x.op is Op.SYMBOL]
    for other in ahead[:2]:
        yield index, [here, build.sub(build.mul(TWO, here), other)]


def _at_pair(index: Term, points: list[Term], variable: Term) -> list[Term]:
    return [index] if variable.data.integer else _of_its_shape(points, variable)


def existence(goal: Goal, search: Search) -> Iterator[Reduction]:
    """Of a minimiser."""
    claim = goal.conclusion
    if claim.op is not Op.EXISTS or not oracles.is_query(claim.args[0], "minimizer"):
        return
    (point, f, *others), origin = claim.args[0].args, build.zero_like(claim.args[0].args[0])
    if others or claim.bound != (point,):
        return
    citations = []
    if convergence.strongly_convex_minimum.covers(f):
        citations += convergence.strongly_convex_minimum.at(f, origin)
    for h in goal.hypotheses if convergence.weierstrass.covers(f) else ():
        parts = h.args[0].args if h.op is Op.FOR_ALL and h.args[0].op is Op.IMPLIES else ()
        if parts and all(x.op in (Op.LE, Op.LT) and x.args[1].free <= h.free for x in parts):
            for start in (x.args[0] for x in _asked(*goal.hypotheses) if x.args[1] is f):
                citations += convergence.weierstrass.at(f, start, *(x.args[1] for x in parts))
    for citation in citations:
        needed = from_library(citation.source, *citation.arguments).hypotheses
        reason = f"By the theorem: {ENTRIES[citation.source].title}."
        goals, labels = tuple(map(goal.concluding, needed)), (None,) * len(needed)
        yield Reduction(reason, goals, labels=labels, justify=partial(citing, citation))
