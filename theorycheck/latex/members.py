"""What `let` can make of a name: a number, a sequence, a random variable, a function."""

from functools import partial
from typing import Any, NamedTuple, cast, get_args

from theorycheck.language import build, evident
from theorycheck.language.chance.variables import (
    NamedLaw,
    StochasticGradient,
    constant,
    random_variable,
)
from theorycheck.language.chance.words import iid
from theorycheck.language.errors import ClaimError
from theorycheck.language.interop.formula import Formula
from theorycheck.language.printing.labels import name_as_latex
from theorycheck.language.terms import INFINITY, MatrixProperty, Op, Term, Unknown, substitute
from theorycheck.latex import algebra, classes, laws, letters, sets
from theorycheck.latex.cursor import Scripts
from theorycheck.latex.items import Item, Items, read, split, written
from theorycheck.latex.parser import Parser
from theorycheck.latex.scope import INDEX, Family, Function, Meaning, Name, Scope
from theorycheck.latex.spellings import LETTERS
from theorycheck.latex.tokens import tokenised

_NO_QUALITIES = ("random", "iid", "constant", "and")
_ANY_INDEX = build.symbol("#", integer=True, sign="nonnegative")


class Index(NamedTuple):
    """Of a family, whose members count from `first` on the page, and from 0 in a term."""

    symbol: Term
    first: int = 0
    size: Term = INFINITY

    @staticmethod
    def of(symbol: Term, premises: list[Term]) -> "Index":
        match [each.args for p in premises for each in build.conjuncts(p) if each.op is Op.LE]:
            case [(low, a), (b, high)] if a is b is symbol and evident.literal(low) in (0, 1):
                return Index(symbol, int(low.data), algebra.shifted(high, 1 - int(low.data)))
        return Index(symbol)

    def position(self, index: Term) -> Formula:
        return Formula(algebra.shifted(index, -self.first) if self.first else index)


def end_of_names(items: Items) -> int:
    """In `f, g L-smooth`, after g."""
    cursor = Parser(items, Scope())
    while cursor.pop().role in ("letter", "word"):
        cursor.scripts()
        if not (cursor.next.is_(",") and cursor.peek(1).role == "letter"):
            return cursor.position
        cursor.pop()
    raise ClaimError(
        "This declaration starts with no name.", "Write, for example, %tc let f convex."
    )


def name_of(letter: Item, scripts: Scripts, index: Term | None, *, is_whole: bool = True) -> Name:
    """In a relation, a power is no part of the name."""
    above = "".join(map(written, scripts.above))
    name = Name(written([letter]), written(scripts.below), above)
    if index is not None:
        for each, at, _ in letters.readings(name.letter, scripts):
            if len(at) == 1 and Name(at[0].text).identifier == index.data.name:
                is_marked = INDEX in each.above or each.above in ("", "*", "'")
                if (is_marked or is_whole) and (each.below or not name.below):
                    return each
    return name if is_whole or above in ("*", "'") else name._replace(above="")


def spelt(typed: str) -> list[Name]:
    """The ways to write a name of the claim language, the printed one first. There may be none."""
    cursor = Parser(read(tokenised(name_as_latex(typed), "")), Scope())
    letter, scripts = cursor.pop(), cursor.scripts()
    if letter.role not in ("letter", "word") or not cursor.is_done or len(scripts.above) > 1:
        return []
    name = name_of(letter, scripts, None)
    variant = (
        name.letter.replace(r"\var", "\\") if "var" in name.letter else rf"\var{name.letter[1:]}"
    )
    return [name, *[name._replace(letter=variant)] * (variant in LETTERS)]


def names(items: Items, index: Term | None) -> list[Name]:
    found = []
    for part in split(items, ","):
        cursor = Parser(part, Scope())
        letter = cursor.pop()
        found.append(name_of(letter, cursor.scripts(), index))
        if letter.role not in ("letter", "word") or not cursor.is_done:
            raise ClaimError(
                f"${written(part)}$ is no name.", "Write a letter, with its decorations."
            )
        if index is not None and INDEX not in found[-1].latex:
            raise ClaimError(
                f"${written(part)}$ lacks the index {index}.", "Write x_t, x^t, x^{(t)} or x^{[t]}."
            )
    return found


def symbol_name(name: Name, scope: Scope, *, is_function: bool = False) -> str:
    """A sequence goes by its letter, unless another sequence or a function has that letter too."""
    meanings = scope.meanings.items()
    others = [x for x, meaning in meanings if x != name and not isinstance(meaning, Term)]
    others = [x for x in others if INDEX in x.latex or not (x.below or x.above)]
    if INDEX not in name.latex:
        is_taken = any(x.letter == name.latex and INDEX in x.latex for x in others)
        return f"{{{name.latex}}}" if is_taken and is_function else name.identifier
    is_alone = all(each.letter != name.letter for each in others)
    is_plain = {name.below, name.above} <= {"", INDEX, f"({INDEX})", f"[{INDEX}]"}
    return Name(name.letter).identifier if is_alone and is_plain else name.latex


def unknown(name: Name, space: sets.Space, scope: Scope) -> Meaning:
    if INDEX not in name.latex:
        return build.symbol(
            name.identifier, integer=space.integer, sign=space.sign, shape=space.shape
        )
    data = Unknown(symbol_name(name, scope), "sequence", space.integer, space.sign)
    return family(lambda index: build.call(data, index, shape=space.shape))


def family(member: Any, whole: Any = None) -> Family:
    sample = member(_ANY_INDEX)
    return Family(member, (sample,) if isinstance(sample, Term) else sample.sample, whole)


def declared(scope: Scope, subjects: Items, rest: Items, index: Index | None) -> Scope:
    """`rest` is what follows the names: a space, a law, or words."""
    listed, cursor = names(subjects, index and index.symbol), Parser((), scope)
    said = [item.text for item in rest if item.role == "prose"]
    is_random = "random" in said or any(item.is_(r"\sim") for item in rest)
    if rest[0].is_(":") or not (rest[0].is_(r"\in") or is_random or said == ["constant"]):
        return _functions(scope, listed, rest, index)
    space = sets.space(cursor, sets.head(rest[1:])) if rest[0].is_(r"\in") else None
    space, after = space or sets.Space(), split(rest, r"\sim")[1:]
    law, shape = laws.read(cursor, after[0], space.shape) if after else (None, space.shape)
    qualities = [word for word in (space.quality, *said) if word and word not in _NO_QUALITIES]
    if (is_random and (space.sign or space.integer)) or (qualities and index is not None):
        raise ClaimError(
            "This declaration says too much at once.", "Give the space here, and assume the rest."
        )
    for name in listed:
        if said == ["constant"]:
            meaning: Meaning = constant(name.identifier).term
        elif is_random:
            meaning = _random(symbol_name(name, scope), law, shape, index)
        else:
            meaning = unknown(name, space, scope)
        scope = scope.declaring(name, meaning)
        if isinstance(meaning, Family) and "iid" in said and law is None:
            scope = scope.assuming(iid(meaning.whole).term)
        for quality in qualities:
            if not isinstance(meaning, Term) or quality not in get_args(MatrixProperty):
                raise ClaimError(f"'{quality}' is not read here.", "Put it into a %tc assume.")
            fact = build.has_property(meaning, cast(MatrixProperty, quality))
            scope = scope.assuming(fact, is_domain=True)
    return scope


def _random(name: str, law: NamedLaw | None, shape: laws.Shape, index: Index | None) -> Meaning:
    options: dict[str, Any] = {"shape": tuple(map(Formula, shape))} if shape else {}
    if index is None:
        found: Term = random_variable(name, law, **options).term
        return found

    def law_at(member: Formula) -> NamedLaw:
        assert law is not None
        at = {index.symbol: algebra.shifted(member.term, index.first)}
        values = (algebra.with_plain_indices(substitute(each, at)) for each in law.parameters)
        return NamedLaw(law.name, tuple(values))

    members = random_variable(name, law and law_at, count=Formula(index.size), **options)
    return family(lambda k: members[index.position(k)].term, members)


def _functions(scope: Scope, listed: list[Name], rest: Items, index: Index | None) -> Scope:
    scope, said, given = classes.described(scope, rest)
    count = {"count": Formula(index.size)} if index else {}
    for name in listed:
        made = classes.made(symbol_name(name, scope, is_function=True), said, given, scope, **count)
        if index is None:
            scope = scope.declaring(name, _function(made))
        elif index.symbol in made.first.free:
            raise ClaimError("The members of a family share their constants.", "Give one for all.")
        else:
            member = partial(lambda whole, k: _function(whole[index.position(k)]), made)
            scope = scope.declaring(name, family(member, made))
    return scope


def _function(made: Any) -> Function:
    if isinstance(made, StochasticGradient):
        bounds = filter(None, (made.variance, made.second_moment))
        own = build.call(Unknown(made.name, "function"))
        return Function(made, (own, *getattr(made.function, "parts", ()), *bounds))
    return Function(made, getattr(made, "parts", None) or (made.node,))
