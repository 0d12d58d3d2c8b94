"""Equations and properties of matrices, from the library's theorems."""

from collections.abc import Iterator, Sequence
from functools import partial

from theorycheck.kernel.goal import Goal
from theorycheck.kernel.instances import from_library
from theorycheck.language import build
from theorycheck.language.terms import ONE, ZERO, Op, Term, free_symbols, unnamed
from theorycheck.library import ENTRIES, Citation
from theorycheck.library.linear_algebra import THEOREMS, inverses
from theorycheck.prove.goals import Reduction
from theorycheck.prove.linear_algebra.instances import instances, is_new
from theorycheck.prove.linear_algebra.matching import Matcher
from theorycheck.prove.linear_algebra.sight import Sight, calls_for_theorems, has_a_topic
from theorycheck.prove.script import Script, citing
from theorycheck.prove.search import Search


def forwards(goal: Goal, search: Search) -> Iterator[Reduction]:
    """Assume what the theorems say of the goal's matrices. The normal form then uses it."""
    if not calls_for_theorems(goal):
        return
    algebra, found = search.algebra(goal), dict[Term, Citation]()
    for each in (each for each in instances(algebra, goal.terms) if each.is_algebraic):
        for part in build.conjuncts(each.conclusion):
            if part not in goal.hypotheses and is_new(algebra, part):
                found.setdefault(part, each.citation)
    citations = list(dict.fromkeys(found.values()))

    def justify(script: Script) -> None:
        facts = [from_library(source, *arguments) for source, arguments in citations]
        script.ensure(needed for fact in facts for needed in fact.hypotheses)
        for citation in citations:
            script.apply("cite", citation)
        script.part(0)

    if found:
        titles = "; ".join(dict.fromkeys(ENTRIES[each.source].title for each in citations))
        rest, shown = goal.assuming(*found), build.all_of(*found)
        yield Reduction(f"We use {titles}:", (rest,), shown=shown, final=True, justify=justify)


def backwards(goal: Goal, search: Search) -> Iterator[Reduction]:
    """A theorem whose conclusion is the goal's leaves its hypotheses to be shown."""
    conclusion = unnamed(goal.conclusion)
    if conclusion.op not in (Op.PROPERTY, Op.EQ) or not has_a_topic(conclusion):
        return
    matcher = Matcher(Sight(search.algebra(goal), []), frozenset(free_symbols(*goal.terms)))
    for entry in (each for each in THEOREMS if each.backwards):
        for number, part in enumerate(entry.parts):
            for target in dict.fromkeys((conclusion, conclusion.with_args(*conclusion.args[::-1]))):
                for values in matcher.match(part.conclusion, target, {}):
                    citation = entry.at(*(values[symbol] for symbol in entry.symbols))[number]
                    yield _by(goal, citation, f"We use {entry.title}.")


def _by(goal: Goal, citation: Citation, reason: str, *terms: Term) -> Reduction:
    needed = from_library(citation.source, *citation.arguments).hypotheses
    goals = tuple(goal.assuming(*needed[:k]).concluding(each) for k, each in enumerate(needed))
    labels = ("It needs:",) * len(goals)
    return Reduction(reason, goals, terms, labels, justify=partial(citing, citation))


def _invertible_ones(goal: Goal) -> list[Term]:
    names = ("invertible", "positive_definite")
    return [
        each.args[0] for each in goal.hypotheses if each.op is Op.PROPERTY and each.data in names
    ]


def invertible(goal: Goal, search: Search) -> Iterator[Reduction]:
    """By a factor that makes it so, such as the inverse that the claim gives, or by its kernel."""
    if (goal.conclusion.op, goal.conclusion.data) != (Op.PROPERTY, "invertible"):
        return
    (matrix,), given = goal.conclusion.args, _invertible_ones(goal)
    for factor in (each for each in (*search.landmarks, *given) if each.shape == matrix.shape):
        for citation in inverses.invertible_factor.at(matrix, factor):
            needed = from_library(citation.source, *citation.arguments).hypotheses
            if goal.can_name(factor) and all(search.knows(goal, each) for each in needed):
                yield _by(goal, citation, "Multiply by {0}.", factor)
    v = goal.new_symbol("v u w", shape=(matrix.rows, ONE))
    undone = [build.eq(build.mul(build.inverse(x), x), build.identity(x.rows)) for x in given]
    killed = build.eq(build.mul(matrix, v), ZERO)
    rest = goal.assuming(*undone, killed).concluding(build.eq(v, ZERO))
    if search.algebra(rest).is_zero(v):
        justify = partial(_without_kernel, inverses.no_kernel.at(matrix)[0], undone, v)
        yield Reduction("Suppose that {0}.", (rest,), (killed,), justify=justify)


def _without_kernel(citation: Citation, undone: Sequence[Term], v: Term, script: Script) -> None:
    script.ensure(undone)
    script.learn(0, v)
    script.use(citation)
    script.obvious()


def clear_an_inverse(goal: Goal, search: Search) -> Iterator[Reduction]:
    """Multiply an equation by a sum whose inverse leads one side."""
    if goal.conclusion.op is not Op.EQ or not goal.conclusion.args[0].is_matrix:
        return
    for first in goal.conclusion.args:
        if first.op is Op.MATMUL:
            while first.op in (Op.MATMUL, Op.NAMED):
                first = first.args[0]
            if first.op is Op.INVERSE and first.args[0].op is not Op.SYMBOL:
                (citation,) = inverses.cancellation.at(first.args[0], *goal.conclusion.args)
                yield _by(goal, citation, "Multiply by {0}.", first.args[0])
