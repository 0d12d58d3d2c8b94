"""One law for each random variable of a statement, and the statement that this leaves.

`verify` calls `realised` with a stored model, so nothing here trusts it.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from theorycheck.evaluate import OutOfReach
from theorycheck.language import build, outcomes
from theorycheck.language.functions import is_whole
from theorycheck.language.laws import LAWS
from theorycheck.language.logic import has_sign
from theorycheck.language.outcomes import INDEX, OUTCOME
from theorycheck.language.statement import Statement
from theorycheck.language.terms import (
    ONE,
    RANGES,
    TRUE,
    TWO,
    ZERO,
    Op,
    Term,
    Unknown,
    substitute,
    walk,
)
from theorycheck.refute.laws.folding import folded, offset
from theorycheck.refute.laws.sources import TABLE, Source
from theorycheck.refute.laws.translating import Translator
from theorycheck.refute.laws.unrolling import has_chance
from theorycheck.refute.problem import Problem, parts

# Of an answer, before its point. No author's name ends in a space.
_ARGUMENTS = tuple(build.symbol(name) for name in ("seed ", "past ", "call "))


class Column(NamedTuple):
    name: str
    member: int | None  # None for a single variable, or for all of a family
    values: tuple[Term, ...]  # at each outcome


class Table(NamedTuple):
    """Its variables are independent of all others."""

    probabilities: tuple[Term, ...]
    columns: tuple[Column, ...]
    is_repeated: bool = False  # each index of a family gets a new draw


class Scaled(NamedTuple):
    """`shift` plus `scale` times a variable with independent entries and members of a named law."""

    name: str
    law: str
    parameters: tuple[Term, ...]
    shift: Term
    scale: Term


class Model(NamedTuple):
    """A variable with a named law keeps it."""

    pins: tuple[tuple[Term, int], ...] = ()  # symbols that stand for one number
    part: int | None = None  # which of `parts` is claimed, if any
    tables: tuple[Table, ...] = ()
    scaled: tuple[Scaled, ...] = ()
    noises: tuple[tuple[str, Term], ...] = ()  # a stochastic gradient errs by its seed times this
    is_eased: bool = False  # any bound on exponential moments is met through a sufficient one

    @classmethod
    def stored(cls, plain: Any) -> "Model":
        pins, part, tables, scaled, noises, *later = plain
        tables = (Table(p, tuple(map(Column._make, columns)), r) for p, columns, r in tables)
        return cls(pins, part, tuple(tables), tuple(map(Scaled._make, scaled)), noises, *later)


def opened(statement: Statement) -> Statement:
    """With the variables of the outer quantifiers free."""
    return Problem.of(statement).shown


def pinned(statement: Statement, model: Model) -> Statement:
    """Of an opened statement: the chosen part at the chosen numbers, folded."""
    numbers = {symbol: build.number(value) for symbol, value in model.pins}
    if any(each not in statement.variables or not each.is_scalar for each in numbers):
        raise ValueError("only a scalar symbol can be pinned")
    conclusion = TRUE if model.part is None else parts(statement)[model.part]
    given = (
        part
        for each in statement.hypotheses
        for part in build.conjuncts(folded(substitute(each, numbers)))
    )
    fixed = (build.eq(*pair) for pair in numbers.items())
    return Statement((*fixed, *given), folded(substitute(conclusion, numbers)))


def named_laws(statement: Statement) -> dict[Unknown, Source]:
    """As the hypotheses suggest them. They are still checked, like any other."""
    found: dict[Unknown, Source] = {}
    for hypothesis in statement.hypotheses:
        said = outcomes.consequent(hypothesis)
        if said.op is Op.HAS_LAW and outcomes.is_variable(call := said.args[0]):
            index = {i: INDEX for i in call.args[1:2] if i in hypothesis.bound}
            parameters = tuple(substitute(each, index) for each in said.args[1:])
            if all(each.free <= {*statement.variables, INDEX} for each in parameters):
                found.setdefault(call.data, Source(said.data, parameters))
    return found


class Drawn(NamedTuple):
    """A statement whose only random variables are the sources."""

    statement: Statement
    sources: dict[Unknown, Source]
    is_eased: bool


def drawn(statement: Statement, model: Model) -> Drawn:
    """Of a pinned statement. What makes each law a law is among the hypotheses."""
    statement = _with_answers(statement, dict(model.noises))
    sources, formulas = named_laws(statement), dict[Unknown, Term]()
    variables = outcomes.variables(*statement.hypotheses, statement.conclusion)
    needed: list[Term] = []
    for variable in variables:
        if variable.data in sources:
            formulas[variable.data] = variable
            requirements = LAWS[sources[variable.data].law].requires(*sources[variable.data][1])
            needed += (_for_each(variable, each) for each in requirements)
    for variable in (each for each in variables if each.data not in formulas):
        formula = formulas[variable.data] = _formula(variable, variables, model, sources, needed)
        kind = [is_whole(formula)] if variable.data.integer else []
        kind += [has_sign(formula, variable.data.sign)] if variable.data.sign else []
        needed += (_for_each(variable, outcomes.almost_surely(each)) for each in kind)
    replace = _Replacer(formulas)
    given = [replace(each, frozenset()) for each in statement.hypotheses]
    hypotheses = dict.fromkeys(map(folded, (*given, *needed)))
    conclusion = folded(replace(statement.conclusion, frozenset()))
    return Drawn(Statement(tuple(hypotheses), conclusion), sources, model.is_eased)


def translated(made: Drawn) -> tuple[Statement, list[str]]:
    """With what a reader should know about the result."""
    translator = Translator(dict(made.sources), made.is_eased)
    given = (translator.stronger(each) for each in made.statement.hypotheses)
    flat = dict.fromkeys(part for each in given for part in build.conjuncts(each))
    conclusion = translator.weaker(made.statement.conclusion)
    hypotheses = tuple(each for each in flat if each is not TRUE)
    return Statement(hypotheses, conclusion), list(translator.means.notes)


def _for_each(variable: Term, statement: Term) -> Term:
    if INDEX not in statement.free:
        return statement
    index, body = build.bind(INDEX, build.implies(outcomes.members(variable)[1], statement))
    return build.quantified(Op.FOR_ALL, (index,), body)


def _formula(
    variable: Term,
    variables: Sequence[Term],
    model: Model,
    sources: dict[Unknown, Source],
    needed: list[Term],
) -> Term:
    """At OUTCOME and INDEX. Its sources and what they need are added."""
    name, pieces = variable.data.name, list[tuple[Term, Term]]()

    def source(label: str, law: Source, like: Term | None, shape: Any = ()) -> Term:
        """With the members of `like`, or else a single draw."""
        if any(INDEX in each.free or has_chance(each) for each in law.parameters):
            raise ValueError("a parameter of a law varies")
        sources[unknown := Unknown(f"{label} ", like.data.role if like else "variable")] = law
        return build.call(unknown, *(like.args if like else variable.args[:1]), shape=shape)

    for each in (each for each in model.scaled if each.name == name):
        draw = source(name, Source(each.law, each.parameters), variable, variable.shape)
        needed += LAWS[each.law].requires(*each.parameters)
        pieces.append((build.add(each.shift, build.mul(each.scale, draw)), TRUE))
    for number, (weights, columns, is_repeated) in enumerate(model.tables):
        for _, member, values in (column for column in columns if column.name == name):
            like = _read_by(variable, variables, columns) if is_repeated else None
            draw = source(f"outcome{number + 1}", Source(TABLE, weights), like)
            needed += [*(build.gt(p, ZERO) for p in weights), build.eq(build.add(*weights), ONE)]
            tests = [*(build.eq(draw, build.number(k)) for k in range(len(weights) - 1)), TRUE]
            value = build.piecewise(*zip(values, tests, strict=True))
            pieces.append(
                (value, TRUE if member is None else build.eq(INDEX, build.number(member)))
            )
    formula = folded(build.piecewise(*pieces))
    is_loose = INDEX in formula.free - variable.free
    if formula.shape != variable.shape or is_loose or any(map(outcomes.is_constant, walk(formula))):
        raise ValueError("a formula does not fit its variable")
    return formula


def _read_by(variable: Term, variables: Sequence[Term], columns: Sequence[Column]) -> Term:
    """Beside a family, a single variable reads the draw of its member 1."""
    names = {column.name for column in columns}
    families = (x for x in variables if x.data.name in names and x.data.role != "variable")
    family = next(families, None) if variable.data.role == "variable" else None
    return variable if family is None else substitute(family, {INDEX: ONE})


def _with_answers(statement: Statement, noises: dict[str, Term]) -> Statement:
    """A stochastic gradient answers with its mean, plus its seed times a fixed vector.

    For a seed with mean 0, the mean square of that is the sum of those of the two.
    """
    changes, hypotheses = dict[Term, Term](), list[Term]()
    for hypothesis in statement.hypotheses:
        said = build.conjuncts(outcomes.consequent(hypothesis))
        if len(said) < 2 or said[0].op is not Op.FINITE or not outcomes.is_answer(said[0].args[0]):
            hypotheses.append(hypothesis)
            continue
        answer, slope = said[0].args[0], said[1].args[1]
        seed, _, _, point = answer.args
        if not slope.free.isdisjoint({*hypothesis.bound[:2], said[0].bound[0]}):
            raise OutOfReach("the mean of a stochastic gradient depends on the call")
        noise = noises[answer.data.name]
        error = build.mul(seed, noise)
        changes[Term(Op.CALL, data=answer.data)] = build.function(
            [*_ARGUMENTS, point], build.add(slope, build.mul(_ARGUMENTS[0], noise))
        )
        square = build.power(build.norm(error), TWO)
        rules = {
            said[1]: build.eq(outcomes.mean(seed, seed.args[0]), ZERO),
            _square(build.sub(answer, slope), seed): outcomes.mean(square, seed.args[0]),
            _square(answer, seed): build.add(
                outcomes.mean(square, seed.args[0]), build.power(build.norm(slope), TWO)
            ),
        }
        for each in (each for each in said if each.op is not Op.FINITE):
            body = build.implies(build.le(ZERO, hypothesis.bound[1]), substitute(each, rules))
            body = build.quantified(Op.FOR_ALL, hypothesis.bound[1:2], body)
            hypotheses.append(build.quantified(Op.FOR_ALL, (point,), body))
    if not changes:
        return statement
    given = (folded(substitute(each, changes)) for each in hypotheses)
    return Statement(tuple(given), folded(substitute(statement.conclusion, changes)))


def _square(value: Term, seed: Term) -> Term:
    return folded(outcomes.mean(build.power(build.norm(value), TWO), seed.args[0]))


class _Replacer:
    """Puts each formula in its variable's place. An index that may be out of range is guarded."""

    def __init__(self, formulas: dict[Unknown, Term]) -> None:
        self._formulas = formulas
        self._done: dict[tuple[Term, frozenset[Term]], Term] = {}

    def __call__(self, term: Term, known: frozenset[Term]) -> Term:
        if not has_chance(term):
            return term
        if (term, known) not in self._done:
            node = term.with_args(*map(self, term.args, _known_in(term, known)))
            if outcomes.is_variable(term):
                place = dict(zip((OUTCOME, INDEX), node.args, strict=False))
                open_ = (each for each in _domain(node) if not _follows(each, known))
                node = build.guard(
                    substitute(self._formulas[node.data], place), build.all_of(*open_)
                )
            self._done[term, known] = node
        return self._done[term, known]


def _domain(call: Term) -> list[Term]:
    """Of the index alone."""
    if len(call.args) == 1:
        return []
    index = call.args[1]
    found = [is_whole(index), build.le(ZERO, index), *(build.lt(index, n) for n in call.args[2:])]
    return [each for each in map(folded, found) if each is not TRUE]


def _known_in(term: Term, known: frozenset[Term]) -> Iterator[frozenset[Term]]:
    """For each argument, the relations that hold wherever it is evaluated."""
    inside = frozenset(each for each in known if each.free.isdisjoint(term.bound))
    for place in range(len(term.args)):
        facts: tuple[Term, ...] = ()
        if term.op in (Op.IMPLIES, Op.AND):
            facts = term.args[:place]
        elif term.op is Op.INDEPENDENT and place % 2 == 0:
            facts = (term.args[place + 1],)
        elif term.op is Op.RECURSION and place >= len(term.args) // 2:
            facts = (build.le(ZERO, term.bound[0]),)
        elif term.op in (*RANGES, Op.SERIES) and not place:
            ends = zip((build.ge, build.le), term.args[1:], strict=False)
            facts = tuple(
                compare(term.bound[0], end) for compare, end in ends if not end.is_infinite
            )
        flat = (part for each in facts for part in build.conjuncts(each))
        yield inside | {e for e in flat if e.op in (Op.LE, Op.LT) and not has_chance(e)}


def _follows(condition: Term, known: frozenset[Term]) -> bool:
    """From one relation between the same two things, up to added numbers."""
    if condition.op not in (Op.LE, Op.LT):
        return False
    (low, a), (high, b) = map(offset, condition.args)
    for fact in known:
        (small, c), (large, d) = map(offset, fact.args)
        if (small, large) == (low, high):
            room = (b - a) - (d - c)
            if room > 0 or (room == 0 and (fact.op is Op.LT or condition.op is Op.LE)):
                return True
    return False
