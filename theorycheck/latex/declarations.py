"""The comments `let` and `assume`, and the conditions that a row may end in."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from theorycheck.language import build, evident, oracles
from theorycheck.language.definedness import conditions, within
from theorycheck.language.errors import ClaimError
from theorycheck.language.terms import ZERO, Op, Sign, Term, walk
from theorycheck.latex import algebra, binders, chance, letters, members, parser, sets
from theorycheck.latex.items import KEYWORD, Item, Items, descendants, split, with_names, written
from theorycheck.latex.parser import Parser
from theorycheck.latex.scope import INDEX, Name, Scope
from theorycheck.latex.spellings import NAMES, ORDERS, RELATIONS
from theorycheck.latex.tokens import Token, tokenised

_KEYWORDS = re.compile(
    r"-?(?<![\\a-zA-Z{])(for (?:all|every|each)|and|or|random|independent|iid|i\.i\.d\.?"
    r"|minimi[sz]es|strongly[ -]convex|strongly[ -]monotone|convex|smooth|Lipschitz|twice"
    r"|(?:times )?differentiable|continuous|quadratic|function|set|closed|proper|operator|monotone"
    r"|cocoercive|constant|sub-?[gG]aussian|symmetric|orthogonal|invertible|diagonal|diameter"
    r"|variance|second moment|stochastic gradient of|average of)(?![a-zA-Z}])"
)
_JOINED = ("for", "lipschitz", "strongly", "second", "stochastic", "average", "times")
_CONDITIONS = ("if", "when", "whenever", "provided", "where", "with")
_SIGNS: dict[tuple[Op, int], Sign] = {
    (Op.LT, 1): "positive",
    (Op.LE, 1): "nonnegative",
    (Op.LT, 0): "negative",
    (Op.LE, 0): "nonpositive",
}
_STANDARD = ("e", "I", r"\pi", r"\boldsymbol{I}", r"\boldsymbol{1}", r"\mathbb{E}", r"\mathbb{P}")


def with_keywords(text: str, at: Token) -> Iterator[Token]:
    for position, part in enumerate(_KEYWORDS.split(text)):
        if position % 2:
            word = re.sub(r"[ .-]", "", part).lower().replace("ises", "izes")
            yield at._replace(text=KEYWORD + ("for" if word.startswith("for") else word))
        else:
            yield from tokenised(part, at.file, at.line)


def with_new_names(items: Items, scope: Scope) -> Items:
    """A word of \\text is a name if it is one already, or starts the list that is declared."""
    subjects = takewhile(lambda item: not item.is_(*RELATIONS, "( )"), items)
    firsts = (part[0] for part in split(tuple(subjects), ",") if part)
    new = {written([x]) for x in firsts if x.role == "prose" and not _is_keyword(x.text)}
    return with_names(items, lambda word: word in new or scope.has_letter(word))


def _is_keyword(word: str) -> bool:
    return bool(_KEYWORDS.search(word)) or word.startswith(_JOINED)


def _quantified(items: Items) -> tuple[Items, Items]:
    """What is said, and for all what."""
    for position, item in enumerate(items):
        if item.is_(r"\forall") or (item.role == "prose" and item.text == "for"):
            rest = (
                x for x in items[position + 1 :] if x.text not in ("all", "every", "each", "any")
            )
            return plain(items[:position]), plain(tuple(rest))
    return plain(items), ()


def plain(items: Sequence[Item]) -> Items:
    kept = [item for item in items if not item.is_(r"\quad", "&", "\\\\")]
    while kept and kept[-1].text in (",", ".", ";"):
        kept.pop()
    return tuple(kept)


def words_of(items: Items) -> list[str]:
    return [item.text for item in items if item.role == "prose"]


def let(scope: Scope, items: Items) -> Scope:
    said, every = _quantified(items)
    if not said:
        raise ClaimError(
            "This declares nothing.", r"Write, for example, %tc let x \in \mathbb{R}^d."
        )
    scope = _with_count(scope, every)
    scope, indices, premises = _indices(scope, every, said, counts=True)
    if len(indices) > 1:
        raise ClaimError("A sequence has one index.", "Declare a matrix, or a sequence of vectors.")
    index = indices[0] if indices else None
    counting = members.Index.of(index, premises) if index else None
    sides = split(said, r"\in", r"\sim", ":")
    if len(sides) > 1 and (sets.kind_of(sets.head(sides[1])) or not _has(said, r"\in")):
        scope = _with_sizes(scope, said)
        return members.declared(scope, sides[0], said[len(sides[0]) :], counting)
    if words_of(said) and not _has(said, *ORDERS):
        name_end = members.end_of_names(said)
        return members.declared(scope, said[:name_end], said[name_end:], counting)
    return _relation(scope, said, index, premises)


def _has(items: Items, *signs: str) -> bool:
    return any(item.is_(*signs) for item in items)


def _with_sizes(scope: Scope, items: Items) -> Scope:
    spaces = (k for k in range(len(items)) if sets.kind_of(items[k : k + 1]))
    scripts = (each for k in spaces for each in items[k + 1 : k + 3] if each.is_("^"))
    for name in (name for script in scripts for name in _new_names(scope, script.parts[0], None)):
        scope = scope.declaring(name, build.symbol(name.identifier, integer=True, sign="positive"))
    return scope


def _with_count(scope: Scope, every: Items) -> Scope:
    """The n of `i = 1, ..., n`."""
    last = (*every[-1].parts[0][-1:],) if every and every[-1].role == "bracket" else every[-1:]
    is_range = _has(every, r"\dots") or (every and every[-1].is_("[ ]", r"\{ \}"))
    for name in _new_names(scope, last, None) if is_range else ():
        scope = scope.declaring(name, build.symbol(name.identifier, integer=True, sign="positive"))
    return scope


def _new_names(scope: Scope, items: Items, index: Term | None) -> Iterator[Name]:
    """The letters of a relation that have no meaning yet."""
    cursor = Parser(items, scope)
    while not cursor.is_done:
        item, scripts = cursor.pop(), None
        if item.role == "letter" or (item.role == "word" and item.text not in NAMES):
            scripts = cursor.scripts()
            is_known = any(
                name in scope.meanings for name, _, _ in letters.readings(written([item]), scripts)
            )
            name = members.name_of(item, scripts, index, is_whole=False)
            is_new_sequence = INDEX in name.latex and name not in scope.meanings
            is_call = cursor.next.is_("( )", "[ ]") and (scripts.below or item.text in ("E", "P"))
            is_standard = item.text in _STANDARD and not scripts.below
            if not (is_call or is_standard) and (is_new_sequence or not is_known):
                yield name
        if item.role != "letter" and not item.is_("_"):
            for part in item.parts:
                yield from _new_names(scope, part, index)


def _relation(scope: Scope, items: Items, index: Term | None, premises: list[Term]) -> Scope:
    """Its new letters are real. A sign that it gives one of them becomes part of its domain."""
    names = list(dict.fromkeys(_new_names(scope, items, index)))
    counts = (
        _has(items, r"\in")
        and items[-1].is_("[ ]", r"\{ \}")
        and (_has(items[-1].parts[0], r"\dots") or not _has(items[-1].parts[0], ","))
    )
    signs: dict[str, Sign] = {}

    def declared() -> tuple[Scope, tuple[Term, ...]]:
        inner = scope
        for name in names:
            space = sets.Space((), counts, signs.get(members.symbol_name(name, scope)))
            inner = inner.declaring(name, members.unknown(name, space, scope))
        return inner, build.conjuncts(parser.statement(items, inner))

    for part in declared()[1] if not premises else ():
        for side in (0, 1):
            if ((part.op, side) in _SIGNS and part.args[1 - side] is ZERO) and (
                part.args[side].op is Op.SYMBOL or part.args[side].args == (index,)
            ):
                signs[getattr(part.args[side].data, "name", "")] = _SIGNS[part.op, side]
    inner, parts = declared()
    kept = [part for part in parts if not evident.is_true(part)]
    if index is not None:
        kept = [for_every([index], premises, part) for part in kept]
    return inner.assuming(*kept, is_domain=True)


def _indices(
    scope: Scope, every: Items, said: Items, *, counts: bool
) -> tuple[Scope, list[Term], list[Term]]:
    """The scope with the letters of `for all ...`, their symbols, and what is asked of them."""
    if not every:
        return scope, [], []
    sides = split(every, *RELATIONS)
    names = split(sides[len(sides) == 3], ",")
    if not all(len(name) == 1 and name[0].role == "letter" for name in names):
        raise ClaimError(
            f"for all ${written(every)}$ is not read.", r"Write for all t, or for all t \ge 1."
        )
    is_space = _has(every, r"\in") and bool(sets.kind_of(sides[1]))
    if is_space:
        return (inner := let(scope, every)), [parser.value(name, inner) for name in names], []
    for (item,) in names:
        is_index = counts or binders.is_index(item.text, said) or _is_step(item.text, said, scope)
        if Name(item.text) not in scope.meanings and (is_index or _has(every, r"\dots")):
            symbol = build.symbol(Name(item.text).identifier, integer=True, sign="nonnegative")
            scope = scope.declaring(Name(item.text), symbol)
        elif Name(item.text) not in scope.meanings and len(sides) > 1:
            scope = scope.declaring(Name(item.text), build.symbol(Name(item.text).identifier))
    symbols = [parser.value(name, scope) for name in names]
    if any(symbol.op is not Op.SYMBOL for symbol in symbols):
        raise ClaimError(
            f"${written(every)}$ is defined, and can't take every value.", "Use another letter."
        )
    if _has(every, "=") and (found := binders.over(Parser((), scope), every, counts=True)):
        low, high = found[0].low, found[0].high
        assert low is not None and high is not None
        return scope, symbols, [within(symbol, low, high) for symbol in symbols]
    return scope, symbols, [parser.statement(every, scope)] if len(sides) > 1 else []


def _is_step(letter: str, said: Items, scope: Scope) -> bool:
    stepped = {name.letter for name in scope.meanings if INDEX in name.above}
    return any(item.text in stepped for item in descendants(said))


def index_conditions(statement: Term) -> list[Term]:
    """That its members and entries exist. On a page, that goes without saying."""
    found = []
    for pick in walk(statement):
        indices = pick.args[1:] if pick.op in (Op.ENTRY, Op.ROW, Op.COLUMN) else ()
        if oracles.is_function(pick):
            indices = tuple(filter(None, [oracles.index_of(pick)]))
        elif pick.op is Op.CALL and pick.data.role != "answer":
            indices = pick.args if pick.data.role == "sequence" else pick.args[1:2]
        if indices and all(evident.is_integer(x) and not chance.is_random(x) for x in indices):
            mentioned = frozenset().union(*(index.free for index in indices))
            # Of A_{ij} in a sum over j, only the row is asked for.
            own = conditions(pick.with_args(*_stripped(pick)))
            own = [each for each in own if each.free <= statement.free]
            found += [each for each in own if each.free & mentioned and each.op in (Op.LE, Op.LT)]
    return list(dict.fromkeys(found))


def _stripped(pick: Term) -> tuple[Term, ...]:
    if pick.op in (Op.CALL, Op.ORACLE):
        return pick.args
    return (Term(Op.ZEROS, shape=pick.args[0].shape), *pick.args[1:])


def for_every(symbols: Sequence[Term], premises: Sequence[Term], body: Term) -> Term:
    given = [*premises, *(c for c in index_conditions(body) if not c.free.isdisjoint(symbols))]
    return algebra.for_all(symbols, given, body)


def quantifier(scope: Scope, items: Items) -> tuple[Items, Scope, list[Term], list[Term]]:
    """What is said, with the scope, the symbols and the premises of its `for all`."""
    said, every = _quantified(items)
    inner, symbols, premises = _indices(scope, every, said, counts=False)
    domains = (each.statement for each in inner.hypotheses if each.is_domain and each.statement)
    premises += [each for each in domains if not each.free.isdisjoint(symbols)]
    return said, inner, symbols, premises


def assume(scope: Scope, items: Items) -> Scope:
    if items[:1] and items[0].is_(r"\forall") and _has(items, ":"):
        return scope.assuming(parser.statement(plain(items), scope))
    said, inner, symbols, premises = quantifier(scope, items)
    statement = parser.statement(said, inner.quantifying(*symbols))
    return scope.assuming(for_every(symbols, premises, statement) if symbols else statement)


def condition(scope: Scope, items: Items, chain: Items) -> Scope:
    """At the end of a row: `for all x`, `for t \\ge 1`, `if x > 0`."""
    items = tuple(x._replace(role="sign") if x.text == "," else x for x in plain(items))
    if items and items[0].role == "prose" and items[0].text in _CONDITIONS:
        return scope.assuming(parser.statement(items[1:], scope))
    said, every = _quantified(items)
    if (said and every) or words_of(every or said):
        shown = " ".join(words_of(items))
        raise ClaimError(
            f"The words '{shown}' may narrow this row, and are not read.",
            "State them with %tc assume, and put them in brackets after 'by'.",
        )
    inner, _, premises = _indices(scope, every or said, chain, counts=False)
    return inner.assuming(*premises)
