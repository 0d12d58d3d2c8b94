"""From a statement about independent sources to one without chance."""

from dataclasses import dataclass, field
from functools import lru_cache

from theorycheck.evaluate import OutOfReach
from theorycheck.language import build, limiting, outcomes
from theorycheck.language.definedness import evaluated
from theorycheck.language.logic import atoms
from theorycheck.language.terms import (
    QUANTIFIERS,
    RELATIONS,
    TRUE,
    ZERO,
    Op,
    Term,
    Unknown,
    free_symbols,
)
from theorycheck.refute.laws import meanings, orlicz
from theorycheck.refute.laws.folding import folded
from theorycheck.refute.laws.means import Means
from theorycheck.refute.laws.sources import Source
from theorycheck.refute.laws.sufficient import sufficient
from theorycheck.refute.laws.unrolling import (
    UnsizedError,
    calls,
    has_chance,
    unrolled,
    with_exceptions_apart,
)
from theorycheck.refute.unknowns.minimisers import solved
from theorycheck.refute.unknowns.rewriting import UnfitError


@dataclass
class Translator:
    """Raises `UnsizedError` if a symbol must be a number first, or else `OutOfReach`."""

    sources: dict[Unknown, Source]
    is_eased: bool = False
    _done: dict[tuple[Term, int], Term] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.means = Means(self.sources)

    def exact(self, term: Term) -> Term:
        return self._translated(term, 0)

    def stronger(self, hypothesis: Term) -> Term:
        return self._translated(with_exceptions_apart(without_minimisers(hypothesis)), 1)

    def weaker(self, conclusion: Term) -> Term:
        """A mean that would fold to a number stays a sum, so that a script has it to check."""
        conclusion = without_minimisers(conclusion)
        for atom in atoms(conclusion):
            for term in evaluated(atom):
                if term.op is Op.MEAN and not term.free:
                    body = self.exact(term.args[0])
                    self._done[term, 0] = self.means.mean(body, term.bound[0], loops=True)
        return self._translated(conclusion, -1)

    def as_means(self, claim: Term) -> Term:
        """For sampling: with only the nodes that draws can't stand for written out."""
        if not has_chance(claim):
            return claim
        node = claim.with_args(*map(self.as_means, claim.args))
        if node.op in (Op.SAME_LAW, Op.INDEPENDENT, Op.HAS_LAW):
            return self.as_means(self._chance(node))
        is_inside = node.op in outcomes.CHANCE and any(map(outcomes.is_outcome, node.free))
        is_distance = node.op is Op.FUNCTIONAL and node.data not in orlicz.POWERS
        return self.exact(node) if is_inside or is_distance else node

    def _translated(self, term: Term, side: int) -> Term:
        if not has_chance(term):
            return term
        if (term, side) not in self._done:
            try:
                self._done[term, side] = folded(self._node(term, side))
            except UnsizedError as unsized:
                binder = term.args[0] if term.op is Op.ITERATE else term
                if unsized.symbols.isdisjoint(binder.bound) or term.op is Op.RECURSION:
                    raise
                self._done[term, side] = self._translated(unrolled(term), side)
        return self._done[term, side]

    def _node(self, term: Term, side: int) -> Term:
        if term.op in QUANTIFIERS and (cases := _written_out(term)):
            return self._translated(cases, side)
        if (
            side > 0
            and term.op is Op.FOR_ALL
            and (enough := sufficient(term, self.means, self.exact, self.is_eased))
        ):
            return self.exact(folded(enough))
        for position, part in enumerate(term.args if term.op in RELATIONS else ()):
            if part.op is Op.FUNCTIONAL and part.data in orlicz.POWERS:
                sides = [self.exact(term.args[1 - position])] * 2
                sides[position] = part.with_args(self.exact(part.args[0]))
                return self.exact(
                    folded(orlicz.compared(term.with_args(*sides), position, self.means))
                )
        sides_of = {Op.NOT: [-side], Op.IMPLIES: [-side, side]}
        is_logic = term.op in (Op.AND, Op.OR, *QUANTIFIERS)
        turns = sides_of.get(term.op) or [side if is_logic else 0] * len(term.args)
        node = term.with_args(*map(self._translated, term.args, turns))
        return self.exact(folded(self._chance(node))) if node.op in outcomes.CHANCE else node

    def _chance(self, node: Term) -> Term:
        """Its arguments are translated. The result may have other expectations in it."""
        means, outcome, value = self.means, node.bound[0], node.args[0]
        match node.op:
            case Op.MEAN:
                return means.mean(value, outcome)
            case Op.ALMOST_SURELY:
                if (cases := means.cases(value, outcome)) is not None:
                    return build.all_of(*(build.implies(c.is_possible, c.value) for c in cases))
                if value.op is Op.EQ and means.has_moments(gap := build.sub(*value.args), outcome):
                    return build.eq(outcomes.mean(build.inner(gap, gap), outcome), ZERO)
                return build.le(outcomes.chance(build.negation(value), outcome), ZERO)
            case Op.CONDITIONAL:
                return meanings.conditional(node, means)
            case Op.SAME_LAW:
                return meanings.same_law(node, means)
            case Op.INDEPENDENT:
                return meanings.independence(node, means)
            case Op.HAS_LAW:
                statement, sources = meanings.has_law(node, means)
                self.sources |= sources
                return statement
            case Op.FINITE if node.data is None:
                return self._integrable(value, outcome)
            case Op.FINITE if node.data in orlicz.POWERS:
                orlicz.require_finite(node, means)
                return TRUE
        return (
            orlicz.norm(node, means)
            if node.data in orlicz.POWERS
            else meanings.divergence(node, means)
        )

    def _integrable(self, value: Term, outcome: Term) -> Term:
        is_bounded = outcomes.event_of(value) is not None
        if is_bounded or all(self.means.source(call).is_finite for call in calls(value, outcome)):
            return TRUE
        mean = self.means.mean(value, outcome)
        if mean.op in (Op.INTEGRAL, Op.SERIES):
            return limiting.converges(mean)
        if limiting.has_limiting(mean):
            raise OutOfReach("it is not known whether an expectation exists")
        return TRUE


@lru_cache(maxsize=2**12)
def without_minimisers(term: Term) -> Term:
    """The formulas may be undefined where a minimiser exists."""
    node = term.with_args(*map(without_minimisers, term.args))
    if node.op is not Op.ARGMIN:
        return node
    try:
        return folded(solved(node))
    except UnfitError as error:
        if sizes := free_symbols(*node.shape or ()):
            raise UnsizedError(sizes) from error
        raise OutOfReach("a minimiser has no formula") from error


def _written_out(quantifier: Term) -> Term | None:
    """Case by case, a hypothesis can be met by construction."""
    try:
        return unrolled(quantifier)
    except (OutOfReach, UnsizedError):
        return None
