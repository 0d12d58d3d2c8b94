"""Integrals, series and limits: that they are defined, their values, and relations between them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from theorycheck.kernel.goal import Goal
from theorycheck.kernel.normal.binders import outside_binders
from theorycheck.language import build
from theorycheck.language.limiting import LIMITING, at, has_limiting, subject
from theorycheck.language.logic import atoms, negated
from theorycheck.language.regularity import is_continuous
from theorycheck.language.terms import ONE, RELATIONS, Op, Term, free_symbols, walk
from theorycheck.library import Citation
from theorycheck.prove.calculus import (
    Calculator,
    Known,
    calculator,
    common,
    integrals,
    limits,
    series,
)
from theorycheck.prove.goals import Reduction, with_side_conditions
from theorycheck.prove.script import Script, by_cases, cite, citing
from theorycheck.prove.search import Search

_NEAR = build.number(Fraction(1, 8))
_CONSTANTS = (1, 2, 10, 1_000, 10**9, 10**100)


def nodes_in(*statements: Term) -> list[Term]:
    return [term for term in outside_binders(*statements) if term.op in LIMITING]


def on_doubts(calc: Calculator) -> Iterator[Reduction]:
    """A case distinction on the first thing that a method needed to know."""
    symbols = set(free_symbols(*calc.goal.terms))
    for test in (each for each in calc.doubts if each.free and each.free <= symbols):
        if not (calc.knows(test) or calc.knows(negated(test))):
            cases = test, negated(test)
            goals = tuple(map(calc.goal.assuming, cases))
            yield Reduction("", goals, cases, ("Case {0}:", "Case {1}:"), justify=by_cases)
            return


def then(citation: Citation, script: Script) -> None:
    """The first parts show what it needs, and the last one goes on from it."""
    for position in range(len(script.parts) - 1):
        script.learn(position)
    script.use(citation)
    script.part(-1)


def definedness(goal: Goal, search: Search) -> Iterator[Reduction]:
    conclusion = goal.conclusion
    if conclusion.op not in (Op.CONVERGES, Op.ALMOST_ALL):
        return
    calc = calculator(goal, search)
    if conclusion.op is Op.ALMOST_ALL:
        yield from (_in_the_end if conclusion.data[0] == Op.LIMIT else _but_for_points)(calc)
    elif known := calc.convergence(subject(conclusion)):
        if known.plan.goal == goal:
            yield known.plan.reduction
        else:
            yield Reduction("", (known.plan.goal,), justify=by_cases)
    yield from on_doubts(calc)


def _reduction(calc: Calculator, citation: Citation, *, final: bool) -> Iterator[Reduction]:
    """What the schema needs is left to the search."""
    if (statement := calc.statement(citation, [])) is not None:
        goals = tuple(calc.plain.concluding(each) for each in statement.hypotheses)
        labels = (*[None] * len(goals), "")[1:]
        yield Reduction("", goals, (), labels, final=final, justify=partial(citing, citation))


def _in_the_end(calc: Calculator) -> Iterator[Reduction]:
    statement = calc.goal.conclusion
    sides = (
        side for atom in atoms(statement.args[0]) if atom.op in RELATIONS for side in atom.args
    )
    parts = build.add(ONE, *(side for side in sides if side.is_scalar)), statement.args[1]
    node = Term(Op.LIMIT, parts, statement.data[1], (), statement.bound)
    known = limits.known_leaves(calc, node, calc.assumed)
    citation = cite("in_the_end", statement, *(each.node for each in known))
    if found := calc.link(citation, known, calc.assumed):
        goals, justify = tuple(part.goal for part in found[1]), partial(citing, citation)
        reason = "The leading terms of an asymptotic expansion show:"
        yield Reduction(reason, goals, (), (None,) * len(goals), statement, justify=justify)
    is_far = statement.args[1].is_infinite
    reaches = [build.maximum(ONE, *limits.thresholds(calc.goal))] if is_far else [ONE, _NEAR]
    for reach in reaches:
        yield from _reduction(
            calc, cite("close_enough", statement, reach), final=is_far and not calc.doubts
        )


def _but_for_points(calc: Calculator) -> Iterator[Reduction]:
    statement = calc.goal.conclusion
    node = Term(Op.INTEGRAL, (ONE, *statement.args[1:]), None, (), statement.bound)
    is_finite = not any(end.is_infinite for end in node.args[1:])
    ends = "either order" if not calc.is_ordered(node) else "[]" if is_finite else "()"
    points = integrals.singular_points(calc, node, statement.args[:1])
    yield from _reduction(
        calc, cite("but_for_points", statement, ends, *points), final=not calc.doubts
    )


def _replaced(calc: Calculator, found: Sequence[tuple[Term, Known]]) -> Reduction:
    changes = {node: known.value for node, known in found}
    rest = calc.plain.concluding(calc.goal.conclusion).substituted(changes)
    rest = calc.goal.substituted(changes) if nodes_in(*rest.terms) else rest

    def justify(script: Script) -> None:
        for position in range(len(found)):
            script.learn(position)
        script.rewrite(changes)
        script.part(-1)

    sides = [known.plan.goal for _, known in found]
    return with_side_conditions("Put in these values.", sides, rest, justify=justify)


def closed_forms(goal: Goal, search: Search) -> Iterator[Reduction]:
    """Finite sums count only beside a limit. Elsewhere, other tactics do better."""
    if goal.conclusion.bound or not has_limiting(*goal.terms, *search.landmarks):
        return
    calc, found = calculator(goal, search), list[tuple[Term, Known]]()
    sums = [t for t in outside_binders(goal.conclusion) if t.op is Op.SUM and t.is_scalar]
    # Inner ones come first, and the next round sees what they leave.
    for node in nodes_in(goal.conclusion, *calc.plain.hypotheses) or sums:
        if not any(inner in walk(node) for inner, _ in found) and (known := calc.value(node)):
            found.append((node, known))
    if found:
        yield _replaced(calc, found)
    yield from on_doubts(calc)


def relations(goal: Goal, search: Search) -> Iterator[Reduction]:
    """One integral or series by others: by linearity, by parts, by splitting or substituting."""
    nodes = [t for t in nodes_in(goal.conclusion) if t.is_scalar and t.op is not Op.LIMIT]
    if not nodes:
        return
    calc = calculator(goal, search)
    for node in sorted(nodes, key=lambda each: -each.depth):
        if known := common.reduced(calc, node, calc.alike(node), calc.assumed):
            yield _replaced(calc, [(node, known)])
            break
    for node in (t for t in nodes if t.op is Op.SERIES and goal.conclusion.op in (Op.LE, Op.LT)):
        if known := series.restarted(calc, node, build.add(node.args[1], ONE), calc.convergence):
            yield _replaced(calc, [(node, known)])
    for node in (t for t in nodes if t.op is Op.INTEGRAL and t.args[2].is_infinite):
        others = (t for t in calc.convergent if t.op is Op.INTEGRAL and t.args[2].is_infinite)
        for other in (t for t in others if calc.key(t).args[0] is calc.key(node).args[0]):
            if other.args[1] is not node.args[1] and (
                known := integrals.split(calc, node, other.args[1], calc.convergence)
            ):
                yield _replaced(calc, [(node, known)])
    areas = [t for t in nodes if t.op is Op.INTEGRAL and not any(e.is_infinite for e in t.args[1:])]
    model = min(areas, key=lambda each: each.args[0].depth) if len(areas) > 1 else None
    if model and is_continuous(model.args[0], model.bound[0]):
        tried = ((node, _by_primitive(calc, node, model)) for node in areas if node is not model)
        if found := [(node, known) for node, known in tried if known]:
            yield _replaced(calc, found)
    yield from on_doubts(calc)


def _by_primitive(calc: Calculator, node: Term, model: Term) -> Known | None:
    """By the integral of the model's body up to a point, which moves with the variable."""
    x, _ = calc.opened(node)
    (low, high), start = node.args[1:], model.args[1]
    moving = (t for t in outside_binders(at(node, x)) if x in t.free and t.is_scalar)
    inner = [t.args[0] for t in moving if t.op in (Op.ORACLE, Op.APPLY) and t.args[0].is_scalar]
    points = dict.fromkeys((x, *inner, build.neg(x), build.sub(build.add(low, high), x)))
    maps = [build.function([x], model.with_args(model.args[0], start, point)) for point in points]
    return integrals.by_antiderivative(calc, node, maps)


def some_constant(goal: Goal, search: Search) -> Iterator[Reduction]:
    """The constant of a `lesssim`. Where expansions decide, a large one costs nothing."""
    conclusion = goal.conclusion
    if conclusion.op is not Op.EXISTS or [c.data.sign for c in conclusion.bound] != ["positive"]:
        return
    options = {value: at(conclusion, value) for value in map(build.number, _CONSTANTS)}
    chosen = list(options)[:4] if conclusion.args[0].op is Op.FOR_ALL else []
    if conclusion.args[0].op is Op.ALMOST_ALL:
        calc = calculator(goal, search)
        seen = (c for c, claim in options.items() if calc.statement(cite("in_the_end", claim), []))
        chosen = [next(seen, list(options)[3])]
    for value in chosen:
        taken, justify = (
            build.eq(conclusion.bound[0], value),
            partial(citing, cite("example", conclusion, value)),
        )
        yield Reduction("Take {0}.", (goal.concluding(options[value]),), (taken,), justify=justify)
