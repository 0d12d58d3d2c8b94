"""Each rewrite and each fact, against rigorous evaluation, at the edges of its domain too."""

import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.evaluate.random_terms import RandomTerms
from tests.prove import support
from theorycheck.language import build
from theorycheck.language.statement import Statement
from theorycheck.prove.budget import Budget, TooLargeError
from theorycheck.prove.context import Context
from theorycheck.prove.facts import TIERS
from theorycheck.prove.facts.exponentials import bounds_near
from theorycheck.prove.facts.scene import Scene
from theorycheck.prove.normal.binders import outside_binders
from theorycheck.prove.solver import Solver

SOURCES = [source for tier in TIERS for source in tier]
SCENES = support.claims("scenes")


def context_of(hypotheses):
    return Context(hypotheses, Solver(Budget(10**8)))


def points_meeting(statement, count, seed=0):
    rng, found = random.Random(seed), []
    for _ in range(40 * count):
        point = support.edge_point(statement.variables, statement.dimensions, rng)
        if len(found) < count and all(
            support.holds_at(h, point) is True for h in statement.hypotheses
        ):
            found.append(point)
    return found


def facts_of(statement):
    """By source. Definitions and normal forms count as facts."""
    context = context_of(statement.hypotheses)
    algebra, denial = context.algebra, ~context.algebra.clause(statement.conclusion)
    scene = Scene(algebra, statement.conclusion, statement.hypotheses)
    related = context.related([denial])
    scene.include([denial, *(premise.clause for premise in related)])
    found = {source: [fact.statement for fact in source(scene)] for source in SOURCES}
    model = dict.fromkeys(range(len(algebra.ring.atoms)), Fraction(3, 2))
    found[bounds_near] = [fact.statement for fact in bounds_near(scene, model)]
    found["definitions"] = [premise.statement for premise in related]
    values = [
        term
        for term in outside_binders(statement.conclusion)
        if term.depth > 1 and not term.is_statement
    ]
    found["normal forms"] = [build.eq(term, algebra.tidy(term)) for term in values]
    return found


def broken_facts(statement, points):
    facts = [fact for listed in facts_of(statement).values() for fact in listed]
    results = [(fact, point, support.holds_at(fact, point)) for point in points for fact in facts]
    assert any(holds is True for _, _, holds in results)
    return [(fact, point) for fact, point, holds in results if holds is False]


@pytest.mark.parametrize("name", SCENES)
def test_facts_hold_at_edge_points(name):
    statement = SCENES[name].statement
    count = 3 if statement.dimensions else 6
    assert not broken_facts(statement, points_meeting(statement, count))


def test_the_scenes_draw_on_every_source():
    silent = {*SOURCES, bounds_near}
    for claim in SCENES.values():
        silent -= {source for source, facts in facts_of(claim.statement).items() if facts}
    assert not silent


def changed_by_normal_form(seed):
    """Whether a random term and its normal form differ, at each of some points."""
    terms = RandomTerms(seed)
    term = terms.pick(terms.scalar, terms.scalar, terms.square, terms.vector)(3)
    hypotheses = tuple(terms.statement(0) for _ in range(seed % 3))
    try:
        same = build.eq(term, context_of(hypotheses).algebra.tidy(term))
    except TooLargeError:
        return []
    return [
        support.holds_at(same, point)
        for point in points_meeting(Statement(hypotheses, same), 4, seed)
    ]


def test_normal_forms_keep_their_values():
    outcomes = []

    @settings(max_examples=100, derandomize=True, deadline=None, database=None)
    @given(st.integers(0, 10**6))
    def check(seed):
        outcomes.extend(changed_by_normal_form(seed))
        assert False not in outcomes

    check()
    assert outcomes.count(True) > 100
