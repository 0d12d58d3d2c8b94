"""One random step at a single outcome, and what is true of its noise only in the mean."""

from collections.abc import Iterator

from theorycheck.kernel.goal import Goal
from theorycheck.language import build, oracles, outcomes
from theorycheck.language.definedness import within
from theorycheck.language.outcomes import OUTCOME
from theorycheck.language.terms import TWO, ZERO, Op, Term, substitute, walk
from theorycheck.prove import steps
from theorycheck.prove.search import Search
from theorycheck.prove.steps import plus, visible


def averaged(term: Term) -> Term:
    return outcomes.mean(term) if OUTCOME in term.free else term


def inside_means(term: Term) -> Term:
    """The mean, with the factors that are not random kept outside."""
    if term.op in (Op.MUL, Op.DIV, Op.NEG) and sum(OUTCOME in x.free for x in term.args) == 1:
        is_linear = term.op is not Op.DIV or OUTCOME in term.args[0].free
        return term.with_args(*map(inside_means, term.args)) if is_linear else averaged(term)
    return averaged(term)


def without_means(term: Term) -> Term:
    if term.op is Op.MEAN:
        return outcomes.at(term, OUTCOME)
    if all(x.op is not Op.MEAN for x in visible(term)):
        return term
    parts = [without_means(each) for each in term.operands]
    return parts[0] if term.op is Op.NAMED else term.with_args(*parts)


def at_an_outcome(goal: Goal, search: Search, *beside: Term) -> tuple[Goal, list[Term]]:
    """The goal without its means, and relations that hold once the means are taken again."""
    if not outcomes.is_about_chance(goal.conclusion, *beside):
        return goal, []
    plain = (h for h in goal.hypotheses if not any(x.op in outcomes.CHANCE for x in walk(h)))
    rest = Goal(tuple(plain), without_means(goal.conclusion))
    seen = _in_sight(rest.conclusion, *beside)
    draws = {x: draw for x in seen if (draw := _draw_of(x))}
    counts = {i: oracles.count_of(x.args[1]) for x, i in draws.items() if oracles.is_query(x)}
    ranges = (within(i, ZERO, plus(count, -1)) for i, count in counts.items() if count)
    found = list(dict.fromkeys(_balances(goal, seen, draws)))
    assumed = (h for h in goal.hypotheses if h.op is Op.LE and outcomes.is_about_chance(h))
    return rest.assuming(*ranges), found and [*map(without_means, assumed), *found]


def _in_sight(*terms: Term) -> list[Term]:
    """With the iterates after a step written out."""
    free = frozenset().union(*(term.free for term in terms))
    members = (x for x in steps.members(*terms) if x.free <= free)
    for clock in dict.fromkeys(steps.offset(steps.index_of(x))[0] for x in members):
        terms = (*terms, *(steps.unfolded(term, clock) for term in terms))
    return [x for x in visible(*terms) if x.free <= free and not x.is_statement]


def _draw_of(term: Term) -> Term | None:
    """The member of a random stream that is the noise in this answer."""
    if outcomes.is_answer(term):
        return term.args[0]
    if oracles.is_query(term, "value", "gradient", "subgradient"):
        index = oracles.index_of(term.args[1])
        return index if index and outcomes.is_variable(index) else None
    return term if outcomes.is_variable(term) and term.is_matrix else None


def _balances(goal: Goal, seen: list[Term], draws: dict[Term, Term]) -> Iterator[Term]:
    fixed = [h.args[0] for h in goal.hypotheses if oracles.is_query(h, "minimizer")]
    for term, draw in list(draws.items()):
        for point in fixed if oracles.is_query(term) else ():
            asked = oracles.value(term.args[1], point), oracles.slope(term.args[1], point)
            draws |= dict.fromkeys((*asked, oracles.value(term.args[1], term.args[0])), draw)
    means = {term: mean for term in draws if (mean := _mean_of(goal, term)) is not None}
    for term, mean in means.items():
        if _is_after(term, draws[term]) and oracles.is_query(term):
            continue
        if term.is_scalar:
            yield build.eq(term, mean)
            continue
        yield from _second_moments(goal, term, mean)
        for vector in dict.fromkeys(filter(_is_letter, (*seen, *fixed, *means.values()))):
            if vector.shape == term.shape and not _is_after(vector, draws[term], is_own=True):
                yield build.eq(build.inner(build.sub(term, mean), vector), ZERO)


def _is_letter(term: Term) -> bool:
    is_mean = term.op is Op.NAMED and term.args[0].op is Op.DIV
    return term.is_matrix and (is_mean or term.op in (Op.SYMBOL, Op.ITERATE, Op.ORACLE, Op.CALL))


def _is_after(term: Term, draw: Term, *, is_own: bool = False) -> bool:
    """Whether it, or else its point, may depend on the draw."""
    base, step = steps.offset(draw.args[1]) if len(draw.args) > 1 else (ZERO, 0)
    parts = list(visible(term if is_own else term.args[0]))
    later = (steps.offset(x.args[1]) for x in parts if x.op is Op.ITERATE)
    return draw in parts or any(own is base and count > step for own, count in later)


def _mean_of(goal: Goal, term: Term) -> Term | None:
    if oracles.is_query(term):
        family = term.args[1]
        ask = oracles.value if term.is_scalar else oracles.slope
        return ask(oracles.average(family), term.args[0]) if oracles.count_of(family) else None
    for said in _said_of(goal, term):
        if said.op is Op.EQ and said.args[0] is term:
            return said.args[1]
    return build.zero_like(term)


def _said_of(goal: Goal, term: Term) -> Iterator[Term]:
    """What the hypotheses say of the means of a random vector, with the means left out."""
    for hypothesis in goal.hypotheses:
        for said in build.conjuncts(outcomes.consequent(hypothesis)):
            if said.op in (Op.LE, Op.EQ) and said.args[0].op is Op.MEAN:
                said = said.with_args(outcomes.at(said.args[0], OUTCOME), said.args[1])
                if not outcomes.is_answer(term):
                    yield from [said] * (term in walk(said))
                    continue
                for general in (x for x in walk(said) if x.data == term.data):
                    changes = {general: term, general.args[3]: term.args[3]}
                    yield substitute(said, changes)


def _second_moments(goal: Goal, term: Term, mean: Term) -> Iterator[Term]:
    yield from (said for said in _said_of(goal, term) if said.op is Op.LE)
    square = build.power(build.norm(term), TWO)
    if oracles.is_query(term) and OUTCOME not in term.args[0].free:
        family, total = term.args[1], next(x for x in visible(mean) if x.op is Op.SUM)
        each = total.with_args(build.power(build.norm(total.args[0]), TWO), *total.args[1:])
        yield build.eq(
            square,
            build.div(Term(Op.SUM, each.args, bound=each.bound), oracles.count_of(family) or TWO),
        )
