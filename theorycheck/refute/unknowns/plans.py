"""Which formulas are tried for a statement's unknowns, the simplest first."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from theorycheck.evaluate import Meter, OutOfReach, Undefined
from theorycheck.language import build
from theorycheck.language.errors import ClaimError
from theorycheck.language.oracles import is_function, is_query
from theorycheck.language.outcomes import consequent
from theorycheck.language.statement import Statement
from theorycheck.language.terms import TRUE, Op, Term, walk
from theorycheck.refute.judge.margins import margin_of
from theorycheck.refute.judge.probes import guided
from theorycheck.refute.judge.screen import Screen
from theorycheck.refute.points.construction import construct
from theorycheck.refute.points.recipe import Choices
from theorycheck.refute.points.sampling import Sampler
from theorycheck.refute.points.sizes import candidate_sizes
from theorycheck.refute.points.space import Space
from theorycheck.refute.problem import Problem
from theorycheck.refute.search.explorer import SHORT
from theorycheck.refute.unknowns import cycles
from theorycheck.refute.unknowns.classes import Demands
from theorycheck.refute.unknowns.functions import declared
from theorycheck.refute.unknowns.indices import is_sequence
from theorycheck.refute.unknowns.members import member_of
from theorycheck.refute.unknowns.realising import Members, Plan, narrowed, opened
from theorycheck.refute.unknowns.rewriting import UnfitError


class _Theme(NamedTuple):
    """Each function gets the first of the profiles that fits its class, or else a plain one."""

    size: int
    placement: str
    profiles: str
    styles: str = "table"


_PLAIN = ("quadratic", "norm", "affine", "slab", "ball")
_THEMES = (
    _Theme(1, "plain", "", "table vanishing tight fading constant geometric"),
    _Theme(1, "tilted", "quadratic", "table tight"),
    _Theme(1, "tilted", "slab"),
    _Theme(2, "touching", "ball"),
    _Theme(1, "plain", "cone huber", "table constant periodic"),
    _Theme(2, "plain", "rotation ellipse norm ball", "table tight"),
    _Theme(1, "tilted", "affine"),
    _Theme(3, "plain", "quadratic norm ball"),
    _Theme(1, "tilted", "cone huber ball"),
    _Theme(1, "moved", "cone quadratic", "table constant"),
    _Theme(1, "shifted", "huber"),
    _Theme(1, "plain", "cubic huber"),
    _Theme(1, "moved", "dip hyperbola"),
    _Theme(1, "moved", "step cone"),
    _Theme(1, "tilted", "hyperbola"),
    _Theme(1, "shifted", "cone quadratic"),
    _Theme(1, "tilted", "quartic"),
    _Theme(2, "plain", "facets huber"),
    _Theme(2, "tilted", "rotation ellipse quadratic"),
    _Theme(1, "tilted", "quadratic", "constant power alternating"),
    _Theme(1, "plain", "", "power periodic"),
    _Theme(0, "plain", "ellipse norm ball"),
    _Theme(0, "tilted", "quadratic ball"),
)
_INTEGRABLE = (_Theme(1, "plain", "humps"), _Theme(1, "plain", "ripple"))
_LISTED = (_Theme(2, "plain", "ellipse", "listed"),)
_UNATTAINED = (_Theme(1, "flattened", "hyperbola"),)


def plans(statement: Statement) -> Iterator[Plan]:
    """Some may not fit, and some come twice."""
    has_sequences = any(
        is_sequence(node) or (is_function(node) and node.data.origin in ("member", "average"))
        for node in statement.subterms
    )
    has_cycles = cycles.has_limit_of_a_run(statement)
    at_size = cache(lambda size: opened(statement, size))
    unlikely: list[Plan] = []
    is_endless = any(
        t.op is Op.INTEGRAL and any(e.is_infinite for e in t.args[1:]) for t in statement.subterms
    )
    claims_existence = any(each.op is Op.EXISTS for each in walk(statement.conclusion))
    special = (*_INTEGRABLE * is_endless, *_UNATTAINED * claims_existence)
    for theme in (*special, _THEMES[0], *_LISTED * _has_shaped_members(statement), *_THEMES[1:]):
        sized, fixed = at_size(theme.size)
        has_sets = any(is_query(each, "domain") for each in sized.hypotheses)
        if theme.placement == "touching" and not (has_sets and _has_point_quantifier(sized)):
            continue
        if theme.size == 3 and not _has_point_quantifier(sized):
            continue
        with suppress(UnfitError):
            members, is_likely = _members(sized, theme)
            for style in theme.styles.split():
                if style != "periodic" or has_cycles:
                    chosen = style if has_sequences or style == "periodic" else "table"
                    plan = Plan(theme.size if fixed else 0, members, chosen)
                    if is_likely:
                        yield plan
                    else:
                        unlikely.append(plan)
    yield from unlikely


def _has_shaped_members(statement: Statement) -> bool:
    """Whether they are matrices, or vectors with given lengths or angles: no table meets that."""
    said = (consequent(each) for each in statement.hypotheses if each.op is Op.FOR_ALL)
    measured = walk(*(each for each in said if each.op is Op.EQ and each.args[0].is_scalar))
    matrices = (each for each in statement.unknowns if not each.is_vector)
    return any(is_sequence(each) and each.is_matrix for each in (*measured, *matrices))


def _has_point_quantifier(statement: Statement) -> bool:
    terms = walk(*statement.hypotheses, statement.conclusion)
    return any(
        each.is_matrix for term in terms if term.op is not Op.RECURSION for each in term.bound
    )


def _members(statement: Statement, theme: _Theme) -> tuple[Members, bool]:
    """And whether many of them seem to meet the hypotheses that speak of all points."""
    functions, chosen, is_likely = declared(statement), list[tuple[str, str, str]](), True
    about = {each: _functions_in(each) for each in statement.hypotheses if _is_about_all(each)}
    for name in sorted(functions, key=lambda name: {name} not in about.values()):
        function, shape = functions[name]
        # A Lipschitz quadratic is affine, and one that is not tilted is 0.
        is_flat = "lipschitz" in function.data.constants and not function.data.is_operator
        usual = [*["norm", "huber"] * is_flat, *_PLAIN]
        options = [(profile, theme.placement) for profile in (*theme.profiles.split(), *usual)]
        options += [(profile, "plain") for profile in usual]
        fitting = [(name, *e) for e in dict.fromkeys(options) if _fits(function, shape, *e)]
        if not fitting:
            raise UnfitError
        # One function's hypotheses would rule out many plans that are worth trying for the others.
        known = {name, *(each[0] for each in chosen)}
        own = tuple(each for each, names in about.items() if name in names and names <= known)
        tested = fitting if len(functions) > 1 else fitting[:1]
        own = () if theme in (*_INTEGRABLE, *_UNATTAINED) else own  # no other profile would do
        likely = next((e for e in tested if not own or _is_often_met(own, (*chosen, e))), None)
        is_likely &= likely is not None
        chosen.append(likely or fitting[0])
    return tuple(chosen), is_likely


@lru_cache(maxsize=256)
def _is_often_met(hypotheses: tuple[Term, ...], members: Members) -> bool:
    """By parameters that are nothing special, as far as float64 can tell."""
    rng = np.random.default_rng(0)
    with suppress(ClaimError, OutOfReach, Undefined):
        explicit = narrowed(Statement(hypotheses, TRUE), Plan(0, members, "constant")).statement
        problem = guided(Problem.of(explicit))
        for sizes in candidate_sizes(problem, rng)[:3][-1:]:
            space = Space(problem, construct(problem, Choices(rng)), sizes)
            margins = {each: margin_of(problem.guide(each)) for each in problem.typed.hypotheses}
            screen = Screen(space, margin_of(TRUE), margins, False, Meter(), 1e6, SHORT)
            rows = Sampler(space, rng, SHORT).starts(96)[1::3]
            return bool(screen.read(rows).feasible.sum() > 1)
    return False


def _fits(function: Term, shape: tuple[Term, ...], profile: str, placement: str) -> bool:
    def new(letter: str, sign: object = None, shape: tuple[Term, ...] = ()) -> Term:
        return build.symbol(letter, shape=shape)

    with suppress(UnfitError):
        return bool(member_of(Demands(function, shape, placement, new), profile, None))
    return False


def _is_about_all(hypothesis: Term) -> bool:
    bound = (each for term in walk(hypothesis) if term.op is Op.FOR_ALL for each in term.bound)
    return any(not each.data.integer for each in bound)


def _functions_in(hypothesis: Term) -> set[str]:
    functions = filter(is_function, walk(hypothesis))
    return {each.data.name for each in functions if each.data.origin != "conjugate"}
