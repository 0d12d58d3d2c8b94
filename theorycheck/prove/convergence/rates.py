"""A bound for every t, as an inequality at step k that a potential may strengthen."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from theorycheck.kernel.goal import Goal
from theorycheck.kernel.normal.powers import is_call
from theorycheck.kernel.normal.ratio import UNITY, Ratio, product
from theorycheck.language import build
from theorycheck.language.terms import ONE, ZERO, Op, Term, substitute, walk
from theorycheck.prove import steps
from theorycheck.prove.convergence.focus import Focus, about_numbers, focus
from theorycheck.prove.convergence.induction import Induction, split_sums, up_to
from theorycheck.prove.convergence.quantities import Quantities
from theorycheck.prove.goals import Reduction
from theorycheck.prove.script import Script
from theorycheck.prove.search import Search
from theorycheck.prove.steps import members, moved, plus, visible


@dataclass(frozen=True)
class Rate:
    """At k = `position`, excess <= 0 is the claim times `weight`.

    If the steps are tuned to t, nothing says what the bound is before the end, so the excess holds
    only the claim's sums.
    """

    induction: Induction
    quantities: Quantities
    t: Term
    position: Term
    weight: Term
    factor: Term  # by which a step shrinks the potential
    excess: Term
    is_tuned: bool
    stops_short: bool = False  # the last term of the claim's sums is left to the end

    @property
    def k(self) -> Term:
        return self.induction.k

    @property
    def claim(self) -> Term:
        return self.induction.goal.conclusion

    @property
    def clock(self) -> Term:
        """The t at which the position is k."""
        return _before(self.k, self.position)

    def starts(self) -> Iterator["Rate"]:
        """With each step from which an induction covers the claim."""
        for induction in self.induction.covering(self.excess, self.position):
            yield replace(self, induction=induction)

    def detached(self) -> "Rate":
        """Without what the claim measures at the end, which the potential then has to cover."""
        parts, rest = self.quantities.split(self.quantities.read(self.excess))
        kept = [(c, q) for q, c in parts.items() if self.k not in q.free or q.op is Op.SUM]
        return replace(self, excess=self.quantities.total([*kept, (rest, None)]))

    def adding(self, slack: Term) -> "Rate":
        return replace(self, excess=build.add(self.excess, slack))

    def _relation(self, excess: Term | Ratio, step: Term) -> Term:
        value = excess if isinstance(excess, Ratio) else self.quantities.read(excess)
        return build.le(*self.quantities.sides(value, step))

    @property
    def invariant(self) -> Term:
        return self._relation(self.excess, self.k)

    def at_first(self) -> Term:
        return self._relation(moved(self.excess, self.k, self.induction.start), self.k)

    def one_step(self) -> Term:
        """What is new at k + 1 stands on the left."""
        read, k = self.quantities.read, self.k
        rise = read(steps.following(self.excess, k)) - read(self.factor) * read(self.excess)
        parts, rest = self.quantities.split(rise)
        before, _ = self.quantities.split(read(self.excess))
        left = [(c, q) for q, c in parts.items() if k in q.free and q not in before]
        right = [(-c, q) for q, c in parts.items() if k not in q.free or q in before]
        if not left:
            return self._relation(rise, k)
        return build.le(
            self.quantities.total([*left]), self.quantities.total([*right, (-rest, None)])
        )

    def at_the_end(self) -> Term:
        """What the invariant leaves of the claim."""
        read, claim = self.quantities.read, self.induction.goal.conclusion
        claim = steps.split_off(claim, self.t) if self.stops_short else claim
        spare = read(self.weight) * self.quantities.gap(claim)
        spare += read(moved(self.excess, self.k, self.position))
        return build.le(ZERO, self.quantities.write(spare))

    def final(self, *beside: Term) -> Focus:
        goal = self.induction.goal.concluding(self.at_the_end())
        return focus(goal, self.induction.search, beside=beside)

    def reduction(self, *sides: Goal) -> Reduction:
        """`sides` are facts about numbers that the last part may use."""
        induction, invariant, k = self.induction, self.invariant, self.k
        base, step, final = (
            induction.base(self.at_first()),
            induction.step(self.one_step()),
            self.final(),
        )
        numbers = about_numbers(induction.goal)
        signs = build.gt(self.weight, ZERO), build.ge(self.factor, ZERO)
        last = final.goal.assuming(*(side.conclusion for side in sides))
        reached = substitute(invariant, {k: self.position})

        def justify(script: Script) -> None:
            for position in range(2 + len(sides)):
                script.learn(position)
            always = induction.carry_out(script, invariant, base, step, self.factor, 2 + len(sides))
            script.specialise([(always, [self.position])])
            script.ensure([reached])
            with script.having(last.conclusion):
                final.enter(script)
                script.part(-1)
            if self.stops_short:
                split_sums(script, steps.sums_up_to(induction.goal.conclusion, self.t))
            share = build.div(ONE, self.weight)
            script.combine((share, reached), (share, last.conclusion))

        goals = (*map(numbers.concluding, signs), *sides, base.goal, step.goal, last)
        labels = (
            *[None] * (2 + len(sides)),
            "At the start, {1}:",
            "One step keeps it:"
            if self.factor is ONE
            else "One step multiplies it by at most {3}:",
            "At {2} it gives the claim, since:" if last.conclusion.args[1] is not ZERO else None,
        )
        terms = k, build.eq(k, induction.start), build.eq(k, self.position), self.factor
        reason = "The left side below is a potential. By induction on {0}, it keeps this bound:"
        return Reduction(reason, goals, terms, labels, shown=invariant, justify=justify)


def _before(k: Term, position: Term) -> Term:
    """The t at which the position is k."""
    return plus(k, -steps.offset(position)[1])


def is_geometric(term: Term, t: Term) -> bool:
    growing = term.args[-1] if term.op is Op.POW or is_call(term, "exp") else ZERO
    return t in growing.free and not members(growing)


def _positions(claim: Term, t: Term) -> list[Term]:
    """The steps whose state a potential may measure."""
    for total in (x for x in steps.sums_up_to(claim, t) if members(x) and steps.has_vectors(x)):
        low, high = total.args[1:]
        return [plus(high, 1)] if low is ZERO else [plus(high, 0), plus(high, 1)]
    indices = [steps.offset(steps.index_of(x)) for x in members(claim) if x.free <= claim.free]
    shifts = [shift for base, shift in indices if base is t]
    ends = [plus(total.args[2], 1) for total in steps.sums_up_to(claim, t)]
    return ends[:1] or [plus(t, min(shifts, default=0))]


def _factor(quantities: Quantities, gap: Ratio, t: Term) -> Ratio:
    """What a step multiplies the geometric part of the bound by."""
    for index, atom in quantities.atoms(gap).items():
        if is_geometric(atom, t):
            exponent = atom.args[-1]
            rise = quantities.read(build.sub(moved(exponent, t, plus(t, 1)), exponent))
            once = atom.with_args(*atom.args[:-1], quantities.coefficient(rise))
            degree = -int(gap.bottom.degrees()[index]) or int(gap.top.degrees()[index])
            return quantities.read(once) ** degree
    return UNITY


def _weight(quantities: Quantities, gap: Ratio, t: Term) -> Ratio:
    """It takes t out of the factor of a sum over the steps, or else out of the denominators."""
    parts, _ = quantities.split(gap)
    sums = [
        c for quantity, c in parts.items() if quantity.op is Op.SUM and t in quantity.args[2].free
    ]
    sums = [c for c in sums if quantities.algebra.is_positive(-c)]
    unwanted = sums[0] if sums else UNITY / Ratio.whole(gap.bottom)

    def grows(part: Ratio) -> bool:
        atoms = quantities.atoms(part).values()
        return any(t in atom.free and not is_geometric(atom, t) for atom in atoms)

    weight = product(part**-count for part, count in unwanted.factors()[1] if grows(part))
    moving = [
        -c * weight for quantity, c in parts.items() if t in quantity.free and members(quantity)
    ]
    number = moving[0].factors()[0] if moving and sums else 1
    return weight / Ratio.of(abs(Fraction(number)))


def rates(goal: Goal, search: Search) -> Iterator[Rate]:
    claim, t = goal.conclusion, steps.clock_of(goal)
    if t is None or claim.op is not Op.LE:
        return
    quantities, k = Quantities(goal, search), steps.new_counter(goal)
    gap = quantities.gap(claim)
    sums = [x for x in steps.sums_up_to(claim, t) if members(x) and steps.has_vectors(x)]
    counts = [h for h in about_numbers(goal).hypotheses if len(h.free) > 1 and not members(h)]
    is_tuned = bool(sums) and any(t in x.free for x in (*(x.args[0] for x in sums), *counts))
    # The minimisers that the claim does not need may not exist.
    stops_short = any(x.op is Op.ARGMIN for x in walk(*sums)) and sums[0].args[1] is ZERO
    weight, factor = _weight(quantities, gap, t), _factor(quantities, gap, t)
    excess = -gap * weight
    for position in _positions(claim, t):
        earlier = _before(k, position)
        if is_tuned:
            parts, _ = quantities.split(excess)
            shorter = {x: x.with_args(*x.args[:2], moved(x.args[2], t, earlier)) for x in sums}
            known = quantities.total([(c, shorter[x]) for x, c in parts.items() if x in shorter])
        else:
            known = moved(quantities.write(excess), t, earlier)
        position = plus(position, -stops_short)
        induction = up_to(goal, search, k, position)
        scale, shrinking = map(quantities.coefficient, (weight, factor))
        yield Rate(
            induction, quantities, t, position, scale, shrinking, known, is_tuned, stops_short
        )


def mirrored(term: Term, k: Term, claim: Term, first: int) -> Iterator[Term]:
    """The term with a state at k in the place of its start, which is at k = `first` or at 0."""
    for recursion in steps.recursions(claim):
        for start, state in zip(recursion.starts, recursion.at(k), strict=True):
            if start.free and start in visible(term):
                kept = {each.node: each.node for each in steps.recursions(term)}
                yield substitute(term, kept | {start: state})
    early = [x for x in members(term) if x.op is Op.CALL and x.args[0].op is Op.NUMBER]
    for lag in dict.fromkeys((first, 0)) if early else ():
        yield substitute(term, {x: x.with_args(plus(k, x.args[0].data - lag)) for x in early})
