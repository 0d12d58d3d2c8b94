"""Mistakes that show only in a whole statement, and the domain that its sizes imply."""

from dataclasses import replace
from itertools import pairwise
from math import prod

from theorycheck.language import build, evident, oracles, shapes
from theorycheck.language.errors import ClaimError
from theorycheck.language.limits import (
    MAX_DIMENSION,
    MAX_ENTRIES,
    MAX_EXPONENT,
    MAX_STEPS,
    MAX_TERMS,
)
from theorycheck.language.printing.labels import keeps_its_name
from theorycheck.language.printing.latex import domain_latex
from theorycheck.language.sizes import Range, Sizes, listed
from theorycheck.language.statement import Statement
from theorycheck.language.terms import ONE, Op, Term, free_symbols, walk

_INDEX_POSITIONS = {
    Op.ITERATE: (1,),
    Op.SUM: (1, 2),
    Op.PRODUCT: (1, 2),
    Op.ROW: (1,),
    Op.COLUMN: (1,),
    Op.ENTRY: (1, 2),
}


def counting_symbols(statement: Statement, sizes: Sizes) -> dict[Term, Term]:
    """Positive integer versions of the symbols that count something."""
    counts = {size for term in statement.subterms for size in term.shape or ()}
    if statement.is_random:
        whole = (
            s
            for s, entry in sizes.items()
            if all(v.denominator == 1 and v > 0 for v in listed(entry))
        )
        counts.update(each for each in whole if not _is_felt_between_integers(each, statement))
    return {
        size: Term(Op.SYMBOL, data=replace(size.data, integer=True, sign="positive"))
        for size in counts
        if size.op is Op.SYMBOL
    }


def _is_felt_between_integers(symbol: Term, statement: Statement) -> bool:
    """As in sin(pi * x): whole ends of its range must not narrow the claim to whole numbers."""
    terms = statement.subterms
    indices = (term.args[k] for term in terms for k in _INDEX_POSITIONS.get(term.op, ()))
    if any(term.op is Op.QUANTITY for term in terms) or any(symbol in x.free for x in indices):
        return False
    periodic = ("sin", "cos", "tan", "floor", "ceiling")
    return any(x.op is Op.APPLY and x.data in periodic and symbol in x.free for x in terms)


def implied_hypotheses(statement: Statement, sizes: Sizes) -> list[Term]:
    """A size such as n - 1 is at least 1, and `sizes=` narrows a deterministic claim's domain."""
    if statement.is_random:
        return []
    compound = dict.fromkeys(size for term in statement.subterms for size in term.shape or ())
    implied = [build.ge(s, ONE) for s in compound if s.free and not evident.is_positive(s)]
    for symbol, entry in sizes.items():
        if isinstance(entry, Range):
            implied.append(build.ge(symbol, build.number(entry.low)))
        else:
            implied.append(build.any_of(*(build.eq(symbol, build.number(v)) for v in entry)))
    return implied


def validate(statement: Statement) -> None:
    validate_hint(statement)
    _check_loose_indices(statement)


def validate_hint(statement: Statement) -> None:
    """A hint need not mention every index of the hypotheses."""
    _check_symbols(statement.variables)
    _check_functions(statement)
    _check_length(statement)
    for term in statement.subterms:
        _check_indices(term)
        _check_shape(term)
        if term.op in (Op.POW, Op.MATPOW):
            _check_limit(term.args[1], MAX_EXPONENT, "An exponent")


def _check_symbols(symbols: tuple[Term, ...]) -> None:
    for symbol in symbols:
        if symbol.data.tag:
            raise ClaimError(
                f"{symbol} is a Dummy, or is used outside the function that it belongs to.",
                f'Declare it as Symbol("{symbol}").',
            )
    for first, second in pairwise(symbols):
        if first.data.name == second.data.name:
            kinds = sorted(map(domain_latex, (first, second)))
            raise ClaimError(
                f"Two different symbols are called {first}: ${kinds[0]}$ and ${kinds[1]}$.",
                "Declare it once and import it, or rename one of them.",
            )


def _check_functions(statement: Statement) -> None:
    """One name is one function, and it takes one kind of argument."""
    kinds: dict[str, object] = {}
    for function in filter(oracles.is_function, statement.subterms):
        kind, count = function.data, oracles.count_of(function)
        whole = replace(kind, origin="member" if count else kind.origin)
        declaration = whole, oracles.constants(function), count
        if kind.origin != "conjugate" and kinds.setdefault(kind.name, declaration) != declaration:
            raise ClaimError(
                f"Two different function classes are both called {kind.name}.",
                "Declare the function once, or give the two different names.",
            )
    points: dict[str, Term] = {}
    for query in filter(oracles.is_query, statement.subterms):
        for name in (function.data.name for function in oracles.functions_of(query)):
            if (first := points.setdefault(name, query.args[0])).shape != query.args[0].shape:
                raise ClaimError(
                    f"{name} is applied to {shapes.describe(first)} and to "
                    f"{shapes.describe(query.args[0])}.",
                    "A function has one space. Declare a second one, or write ZeroMatrix(d, 1).",
                )


def _check_loose_indices(statement: Statement) -> None:
    """On a slide, "y_i > 0" means every i. As a hypothesis with i free, it would mean just one."""
    elsewhere = statement.conclusion.free.union(statement.dimensions)
    for term in walk(*statement.hypotheses):
        if term.op in (Op.ENTRY, Op.ROW, Op.COLUMN):
            for index in free_symbols(*term.args[1:]):
                if index in statement.variables and index not in elsewhere:
                    raise ClaimError(
                        f"The index {index} is free in a hypothesis, which would then speak of "
                        f"just one entry.",
                        f"Write for_all(({index}, 0, n - 1), ...) for every entry, or "
                        f"exists(({index}, 0, n - 1), ...) for some entry.",
                    )


def _check_length(statement: Statement) -> None:
    """A Python loop such as `e = e * e + e` doubles the printed length at every turn."""
    lengths: dict[Term, int] = {}
    for term in statement.subterms:
        is_name = term.op is Op.QUANTITY or (term.op is Op.NAMED and keeps_its_name(term))
        shown = term.args[:1] if term.op is Op.GUARD else term.operands
        lengths[term] = 1 if is_name else 1 + sum(lengths[operand] for operand in shown)
        if lengths[term] > MAX_TERMS:
            raise ClaimError(
                f"Written out, the statement has more than {MAX_TERMS:,} terms.",
                "Write a recursion with iterate(...), and a long sum with Sum(...).",
            )


def _check_indices(term: Term) -> None:
    for position in _INDEX_POSITIONS.get(term.op, ()):
        index = term.args[position]
        value = evident.literal(index)
        if index.op is Op.SYMBOL and not index.data.integer and not index.data.tag:
            raise ClaimError(
                f"{index} counts steps or entries, but is not declared an integer.",
                f'Write Symbol("{index}", integer=True, nonnegative=True).',
            )
        if value is not None and (value.denominator != 1 or (value < 0 and term.op is Op.ITERATE)):
            raise ClaimError(f"{value} is no valid index.", "Steps and entries count from 0.")
        _check_limit(index, MAX_STEPS, "A step number or the end of a sum")


def _check_shape(term: Term) -> None:
    for size in term.shape or ():
        if not evident.is_integer(size) or (size.op is Op.NUMBER and size.data < 1):
            raise ClaimError(
                f"The size of {shapes.describe(term)} may not be a positive integer.",
                'Build sizes from symbols declared as Symbol("n", integer=True, positive=True).',
            )
        if term.op in (Op.SYMBOL, Op.IDENTITY):
            _check_limit(size, MAX_DIMENSION, "A matrix size")
    if term.op is Op.SYMBOL and term.is_matrix:
        entries = prod(evident.literal(size) or 1 for size in (term.rows, term.columns))
        _check_limit(build.number(entries), MAX_ENTRIES, f"The number of entries of {term}")


def _check_limit(term: Term, limit: int, what: str) -> None:
    value = evident.literal(term)
    if value is not None and abs(value) > limit:
        raise ClaimError(
            f"{what} exceeds the limit of {limit:,}.",
            "Use a symbol in its place, so that the claim covers every value.",
        )
