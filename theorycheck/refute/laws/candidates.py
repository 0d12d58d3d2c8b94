"""The laws that are tried. Each meets the commonest hypotheses, and has a few symbols."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from theorycheck.evaluate import OutOfReach
from theorycheck.language import build, outcomes
from theorycheck.language.build import add, div, mul, neg, number
from theorycheck.language.logic import premises
from theorycheck.language.statement import Statement
from theorycheck.language.terms import ONE, ZERO, Op, Term, walk
from theorycheck.refute.laws.folding import folded
from theorycheck.refute.laws.model import Column, Model, Scaled, Table, named_laws
from theorycheck.refute.laws.unrolling import whole

_MOST_MEMBERS, _SINGLED_OUT = 6, 3
# The numbers of members or steps, and the dimensions, that are aimed at.
_TARGETS = ((1, 1), (2, 2), (2, 1), (1, 2), (3, 1), (1, 3), (3, 2), (4, 1), (2, 3), (3, 3), (6, 6))
_WALSH = ((-1, -1, 1, 1), (-1, 1, -1, 1), (1, -1, -1, 1))
# Their parameters, and their means.
_SCALED = {
    "normal": ((ZERO, ONE), 0),
    "rademacher": ((), 0),
    "uniform": ((number(-1), ONE), 0),
    "exponential": ((ONE,), 1),
}


class Candidate(NamedTuple):
    pattern: str  # a key of `_PATTERNS` or `_SCALED`
    is_apart: bool = False  # all variables are independent, and not just those that must be
    is_varied: bool = False  # the members of a family have different laws
    is_shifted: bool = False  # no variable is centred, though the hypotheses seem to ask for that
    is_joint: bool = False  # all variables read the same draws, as nothing keeps them apart

    @property
    def targets(self) -> tuple[tuple[int, int], ...]:
        """Laws on the axes tell most where just one kind of size is large."""
        if self.pattern == "product":
            return ((2, 1), (2, 2))
        if self.pattern == "rare axes":
            return ((1, 1), (1, 2), (1, 3))
        if "axes" in self.pattern or self.pattern == "walsh":
            return ((2, 1), (3, 1), (2, 2), (4, 1)) if self.is_varied else ((1, 2), (1, 3), (1, 4))
        return _TARGETS

    @property
    def varies_streams(self) -> bool:
        return self.is_varied and self.pattern in ("constant", "sign", "pair", "spike")

    @property
    def suits_ties(self) -> bool:
        """Whether it has one largest outcome, at which a bound on a tail may be worth testing."""
        return self.pattern == "walsh" or (self.pattern in ("pair", "spike") and not self.is_varied)

    @property
    def described(self) -> str:
        return _PATTERNS[self.pattern][0] if self.pattern in _PATTERNS else f"{self.pattern} laws"


# The simplest first, since the first counterexample is the one that is shown.
CANDIDATES = (
    Candidate("constant"),
    Candidate("sign"),
    Candidate("pair"),
    Candidate("constant", is_varied=True, is_shifted=True),
    Candidate("spike"),
    Candidate("pair", is_joint=True),
    Candidate("sign", is_apart=True),
    Candidate("pair", is_apart=True),
    Candidate("coin", is_apart=True),
    Candidate("pair", is_varied=True),
    Candidate("signed axes"),
    Candidate("axes"),
    Candidate("axes", is_varied=True),
    Candidate("signed axes", is_varied=True),
    Candidate("rare axes"),
    Candidate("triple"),
    Candidate("cycle"),
    Candidate("pair", is_varied=True, is_shifted=True),
    Candidate("walsh", is_varied=True),
    Candidate("product", is_varied=True),
    Candidate("sign", is_apart=True, is_varied=True),
    Candidate("spike", is_apart=True, is_varied=True),
    Candidate("triple", is_varied=True),
    Candidate("rademacher"),
    Candidate("normal"),
)


class _Hints:
    """What the hypotheses seem to ask of the variables. A wrong guess only wastes a search."""

    def __init__(self, statement: Statement) -> None:
        self.centred: set[str] = set()
        self.repeated: set[str] = set()
        self.alike: dict[str, str] = {}
        self.groups: dict[str, set[tuple[Term, int]]] = defaultdict(set)
        given = (*statement.hypotheses, *premises(statement.conclusion))
        for term in walk(*(each for each in given if each.op is not Op.NOT)):
            names = [[v.data.name for v in outcomes.variables(arg)] for arg in term.args]
            if term.op is Op.INDEPENDENT:
                for position, value in enumerate(term.args[::2]):
                    for name in names[2 * position]:
                        self.groups[name].add((term, max(position, term.data - 1)))
                        if position >= term.data and term.bound[1] in value.free:
                            self.repeated.add(name)
            elif term.op is Op.SAME_LAW and all(map(outcomes.is_variable, term.args)):
                (first,), (second,) = (each[-1:] for each in names)
                self.alike[first] = self.alike[second] = self.alike.get(second, second)
            elif term.op is Op.EQ and term.args[1].is_zero and term.args[0].bound:
                self.centred.update(
                    n for n in names[0][-1:] if outcomes.is_variable(term.args[0].args[0])
                )
            elif term.op is Op.FOR_ALL and not term.bound[0].data.integer:
                growths = (each for each in walk(term) if each.op is Op.MEAN)
                light = (each for each in growths if each.args[0].data == "exp")
                self.centred.update(v.data.name for v in outcomes.variables(*light))
            elif outcomes.is_answer(term):
                self.centred.update(names[0])


class _Slot(NamedTuple):
    """A variable or a member, with the name that its symbols share."""

    variable: Term
    member: int | None
    key: str
    is_centred: bool
    is_apart: bool = False  # it must be independent of another

    def symbol(self, label: str) -> Term:
        return build.symbol(f"#{label} {self.key}", shape=self.variable.shape or ())

    @property
    def size(self) -> Term:
        return _positive(f"size {self.key}")

    @property
    def level(self) -> Term:
        return build.zero_like(self.variable) if self.is_centred else self.symbol("level")


Law = tuple[list[Term], list[list[Term]]]  # the odds of the outcomes, and each slot's values


def _positive(name: str) -> Term:
    return build.symbol(f"#{name}", sign="positive")


def _odds(slots: list[_Slot], count: int) -> list[Term]:
    return [ONE, *(_positive(f"odds {k} {slots[0].key}") for k in range(1, count))]


def _direction(slots: list[_Slot], slot: _Slot) -> Term:
    return slot.size if slot is slots[0] and slot.variable.is_scalar else slot.symbol("step")


def _sign(slots: list[_Slot]) -> Law:
    steps = [_direction(slots, slot) for slot in slots]
    return [ONE, ONE], [[neg(step), step] for step in steps]


def _spike(slots: list[_Slot]) -> Law:
    steps = [_direction(slots, slot) for slot in slots]
    values = [[neg(step), build.zero_like(step), step] for step in steps]
    return [*_odds(slots, 2), ONE], values


def _general(count: int) -> Callable[[list[_Slot]], Law]:
    def law(slots: list[_Slot]) -> Law:
        odds, values = _odds(slots, count), []
        for slot in slots:
            own = [slot.symbol(f"value {k}") for k in range(count)]
            if slot.is_centred:
                own[0] = neg(add(*map(mul, odds[1:], own[1:])))
            values.append(own)
        return odds, values

    return law


def _cycle(slots: list[_Slot]) -> Law:
    """They have one law, and yet can't be exchanged."""
    if len(slots) < 2 or len({slot.key for slot in slots}) > 1:
        raise OutOfReach("no variables are said to have the same law")
    values = [slots[0].symbol(f"value {k}") for k in range(3)]
    values[0] = neg(add(*values[1:])) if slots[0].is_centred else values[0]
    return [ONE] * 3, [[values[(k + turn) % 3] for k in range(3)] for turn in range(len(slots))]


def _coin(slots: list[_Slot]) -> Law:
    if any(slot.is_centred for slot in slots):
        raise OutOfReach("a coin is not centred")
    ones = (Term(Op.ONES, shape=s.variable.shape) if s.variable.shape else ONE for s in slots)
    return _odds(slots, 2), [[build.zero_like(one), one] for one in ones]


def _axes(slots: list[_Slot], *, is_signed: bool = False, least: int = 2) -> Law:
    """Just one entry of one variable is not 0. In a matrix it is on the diagonal."""
    if not is_signed and any(slot.is_centred for slot in slots):
        raise OutOfReach("the law is not centred")
    places: list[tuple[_Slot, Term]] = []
    for slot in slots:
        size = _positive(f"size {slot.variable.data.name}")
        places += [(slot, mul(size, unit)) for unit in _units(slot.variable)]
    if not least <= len(places) <= _MOST_MEMBERS:
        raise OutOfReach("there are too few entries, or too many")
    zeros = [build.zero_like(slot.variable) for slot in slots]
    values = [
        [v if p is s else zero for p, v in places] for s, zero in zip(slots, zeros, strict=True)
    ]
    return [ONE] * len(places), values


def _units(variable: Term) -> Iterator[Term]:
    if variable.is_scalar:
        yield ONE
        return
    rows, columns = whole(variable.rows, variable.columns)
    cells = [(i, j) for i in range(rows) for j in range(columns)]
    for place in (each for each in cells if min(rows, columns) == 1 or each[0] == each[1]):
        entries = tuple(ONE if cell == place else ZERO for cell in cells)
        yield Term(Op.MATRIX, entries, shape=variable.shape)


def _signed_axes(slots: list[_Slot], least: int = 2) -> Law:
    odds, values = _axes(slots, is_signed=True, least=least)
    return odds * 2, [[*own, *map(neg, reversed(own))] for own in values]


def _rare_axes(slots: list[_Slot]) -> Law:
    """It can be isotropic, with tails as heavy as one likes."""
    if all(slot.variable.is_scalar for slot in slots):
        raise OutOfReach("a spike is the same")
    odds, values = _signed_axes(slots, least=1)
    return [*odds, _odds(slots, 2)[1]], [[*own, build.zero_like(own[0])] for own in values]


def _walsh(slots: list[_Slot]) -> Law:
    """Any two are independent, and all three are not."""
    if len(slots) != len(_WALSH):
        raise OutOfReach("there are not three variables")
    steps = [
        _direction([own], own) for own in (s._replace(key=s.variable.data.name) for s in slots)
    ]
    rows = zip(steps, _WALSH, strict=True)
    return [ONE] * 4, [[step if sign > 0 else neg(step) for sign in row] for step, row in rows]


def _product(slots: list[_Slot]) -> Law:
    """Two are independent, and the others are any functions of them: a stopping time, say."""
    apart = [slot for slot in slots if slot.is_apart]
    if len(apart) != 2 or len(slots) == 2:
        raise OutOfReach("there are not two independent variables and others")
    (first, (across,)), (second, (down,)) = (_general(2)([slot]) for slot in apart)
    own = {apart[0]: [v for v in across for _ in down], apart[1]: down * 2}
    values = [own.get(s) or [s.symbol(f"value {k}") for k in range(4)] for s in slots]
    return [mul(a, b) for a in first for b in second], values


_PATTERNS: dict[str, tuple[str, Callable[[list[_Slot]], Law]]] = {
    "constant": ("constants", lambda slots: ([ONE], [[slot.level] for slot in slots])),
    "sign": ("fair signs", _sign),
    "pair": ("laws on two outcomes", _general(2)),
    "triple": ("laws on three outcomes", _general(3)),
    "cycle": ("laws on three outcomes", _cycle),
    "spike": ("rare spikes", _spike),
    "coin": ("coins", _coin),
    "axes": ("laws on the axes", _axes),
    "signed axes": ("laws on the axes", _signed_axes),
    "rare axes": ("laws on the axes", _rare_axes),
    "product": ("functions of two independent variables", _product),
    "walsh": ("signs that are only pairwise independent", _walsh),
}


def model_of(candidate: Candidate, statement: Statement, bare: Model) -> Model:
    """Of a pinned statement. `bare` holds the pins and the part."""
    hints, named = _Hints(statement), named_laws(statement)
    found = outcomes.variables(*statement.hypotheses, statement.conclusion)
    variables = [each for each in found if each.data not in named]
    answers = {each.data.name: each for each in statement.subterms if outcomes.is_answer(each)}
    noises = tuple(
        (name, _Slot(each, None, name, True).symbol("noise")) for name, each in answers.items()
    )
    bare = bare._replace(noises=noises)
    is_noise = answers and all(each.data.role == "stream" for each in variables)
    if is_noise and candidate.pattern not in ("constant", "sign", "pair", "normal"):
        raise OutOfReach("only the variance of the noise is bounded, so few laws are worth trying")

    def slot(variable: Term, member: int | None = None) -> _Slot:
        name = variable.data.name
        key = hints.alike.get(name) or f"{name} {member}"
        is_centred = name in hints.centred and not candidate.is_shifted
        return _Slot(variable, member, key, is_centred, bool(hints.groups[name]))

    if candidate.pattern in _SCALED:
        return bare._replace(scaled=tuple(_scaled(candidate.pattern, slot(v)) for v in variables))
    if candidate.is_joint:
        return bare._replace(tables=(_joint(candidate.pattern, list(map(slot, variables)), hints),))
    blocks: dict[tuple[object, int | None, bool], list[_Slot]] = defaultdict(list)
    for variable in variables:
        name, role = variable.data.name, variable.data.role
        is_repeated = role != "variable" and (candidate.is_apart or name in hints.repeated)
        block: object = name if candidate.is_apart else frozenset(hints.groups[name])
        if candidate.pattern in ("walsh", "product") and role != "stream":
            block, is_repeated = None, False
        if candidate.is_varied and role == "family":
            (count,) = whole(variable.args[2])
            if not 1 < count <= _MOST_MEMBERS:
                raise OutOfReach("a family has too few members, or too many")
            for member in range(count):
                blocks[block, member if is_repeated else None, False].append(slot(variable, member))
        else:
            is_endless = role == "stream" and not (answers or name in hints.alike)
            own = (
                _singled_out(variable, statement) if is_endless and candidate.varies_streams else []
            )
            blocks[block, None, is_repeated] += [slot(variable, each) for each in (*own, None)]
    tables = (_table(candidate.pattern, slots, key[2]) for key, slots in blocks.items())
    return bare._replace(tables=tuple(tables))


def _singled_out(stream: Term, statement: Statement) -> list[int]:
    """The members with values of their own: those that the claim names, and then the first."""
    calls = (x for x in walk(statement.conclusion) if x.op is Op.CALL and x.data == stream.data)
    named = whole(*(x.args[1] for x in calls if x.args[1].free <= statement.conclusion.free))
    return sorted(list(dict.fromkeys((*(k for k in named if k >= 0), 1, 0, 2)))[:_SINGLED_OUT])


def _joint(pattern: str, slots: list[_Slot], hints: _Hints) -> Table:
    """Each index gets a new draw. A single variable reads that of the second member."""
    families = [slot.variable for slot in slots if slot.variable.data.role != "variable"]
    said = [term for slot in slots for term, _ in hints.groups[slot.variable.data.name]]
    if len(slots) < 2 or not said or len(set(said)) < len(said):
        raise OutOfReach("the variables are independent, or others of the laws already tie them")
    if len({(each.data.role, each.args[2:]) for each in families}) != 1:
        raise OutOfReach("the families have different members")
    return _table(pattern, slots, True)


def _table(pattern: str, slots: list[_Slot], is_repeated: bool) -> Table:
    odds, values = _PATTERNS[pattern][1](slots)
    columns = (
        Column(slot.variable.data.name, slot.member, tuple(map(folded, own)))
        for slot, own in zip(slots, values, strict=True)
    )
    return Table(tuple(folded(div(each, add(*odds))) for each in odds), tuple(columns), is_repeated)


def _scaled(law: str, slot: _Slot) -> Scaled:
    parameters, mean = _SCALED[law]
    shift = slot.level
    if slot.is_centred and mean:
        ones = Term(Op.ONES, shape=slot.variable.shape) if slot.variable.shape else ONE
        shift = neg(mul(slot.size, ones))
    return Scaled(slot.variable.data.name, law, parameters, shift, slot.size)
