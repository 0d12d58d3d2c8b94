"""Operations on what a formula gives. I and the vector of ones take their size from their place."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import count

from theorycheck.language import build, build_matrices, evident, shapes
from theorycheck.language.definedness import within
from theorycheck.language.errors import ClaimError
from theorycheck.language.interop.lower import placeholder
from theorycheck.language.terms import ONE, ZERO, Op, Term, Variable, substitute, walk

_OPEN, _numbers = "?", count(1)
_ENTRYWISE = {r"\le": r"\le", r"\ge": r"\ge", r"\preceq": r"\le", r"\succeq": r"\ge"}


def open_size() -> Term:
    return Term(Op.SYMBOL, data=Variable(_OPEN, True, "positive", next(_numbers)))


def _is_open(size: Term) -> bool:
    return size.op is Op.SYMBOL and size.data.name == _OPEN


def _fitted(left: Term, right: Term, *places: tuple[int, int]) -> tuple[Term, Term]:
    for first, second in places if left.is_matrix and right.is_matrix else ():
        assert left.shape and right.shape
        sizes = sorted((left.shape[first], right.shape[second]), key=_is_open)
        if _is_open(sizes[1]):
            left, right = (substitute(each, {sizes[1]: sizes[0]}) for each in (left, right))
    return left, right


def alike(left: Term, right: Term) -> tuple[Term, Term]:
    return _fitted(left, right, (0, 0), (1, 1))


def plus(left: Term, right: Term) -> Term:
    return build.add(*alike(left, right))


def times(left: Term, right: Term) -> Term:
    product = build.mul(*_fitted(left, right, (1, 0)))
    return shapes.demoted(product)


def settled(term: Term) -> Term:
    if any(map(_is_open, term.free)):
        raise ClaimError(
            "The size of an identity matrix or a vector of ones can't be told.",
            "Write it below, as in I_d.",
        )
    return term


def shifted(index: Term, by: int) -> Term:
    """With its whole numbers added up, so that the entry before i + 1 reads as i."""
    parts = _addends(index)
    number = sum((evident.literal(part) or 0 for part in parts), Fraction(by))
    rest = [part for part in parts if evident.literal(part) is None]
    if not rest:
        return build.number(number)
    tail = build.number(number) if number > 0 else build.neg(build.number(-number))
    return build.add(*rest, *[tail] * bool(number))


def _addends(term: Term) -> list[Term]:
    return [x for each in term.args for x in _addends(each)] if term.op is Op.ADD else [term]


def counts_entries(body: Term, variable: Term) -> bool:
    if not variable.data.integer or variable.is_matrix:
        return False
    picks, index = (Op.ENTRY, Op.ROW, Op.COLUMN, Op.CALL, Op.ORACLE), shifted(variable, -1)
    return any(part.op in picks and index in part.args for part in walk(body))


def from_zero(body: Term, variable: Term) -> Term:
    """Entries count from 0 in a term, and the engine knows their ranges best in that form."""
    return substitute(body, {shifted(variable, k): shifted(variable, k + 1) for k in range(-2, 2)})


def for_all(symbols: Sequence[Term], premises: Sequence[Term], body: Term) -> Term:
    """The number of an entry runs over a plain range from 0, as in a claim file."""
    for symbol in (each for each in symbols if counts_entries(body, each)):
        index, lows, highs, others = shifted(symbol, -1), set[Term](), set[Term](), []
        for premise in (part for each in premises for part in build.conjuncts(each)):
            small, large = premise.args if premise.op in (Op.LE, Op.LT) else (ZERO, ZERO)
            end, own = (small, large) if large in (symbol, index) else (large, small)
            if own in (symbol, index) and evident.is_integer(end) and end.free.isdisjoint(symbols):
                inwards = (premise.op is Op.LT) * (1 if own is large else -1)
                (lows if own is large else highs).add(shifted(end, inwards - (own is symbol)))
            else:
                others.append(premise)
        has_room = symbol.data.sign in (None, "nonnegative", "positive")
        if has_room and lows == {ZERO} and len(highs) == 1:
            inner = for_all([each for each in symbols if each is not symbol], others, body)
            k, inner = build.bind(symbol, from_zero(inner, symbol), *highs)
            return build.quantified(Op.FOR_ALL, [k], build.implies(within(k, ZERO, *highs), inner))
    claimed = build.implies(build.all_of(*premises), body) if premises else body
    return build.quantified(Op.FOR_ALL, symbols, claimed) if symbols else claimed


def with_plain_indices(term: Term) -> Term:
    sums = (each for each in walk(term) if each.op is Op.ADD and evident.is_integer(each))
    return substitute(term, {each: shifted(each, 0) for each in sums})


def related(sign: str, left: Term, right: Term) -> Term:
    left, right = alike(left, right)
    vectors = [side for side in (left, right) if side.is_vector and side.rows is not ONE]
    if len(vectors) + (ZERO in (left, right)) == 2 and vectors and sign in _ENTRYWISE:
        index = placeholder("i", integer=True)
        entries = (build.entry(x, index) if x.is_vector else x for x in (left, right))
        inside = within(index, ZERO, shifted(vectors[0].rows, -1))
        build.sub(vectors[0], vectors[-1])  # their sizes must agree
        holds = _RELATIONS[_ENTRYWISE[sign]](*entries)
        return build.quantified(Op.FOR_ALL, [index], build.implies(inside, holds))
    if sign in _MATRIX_ORDERS:
        large, small = (left, right) if "succ" in sign else (right, left)
        if not (large.is_matrix or small.is_matrix):
            raise ClaimError(f"{sign} compares matrices.", "Write ≤ or ≥ between numbers.")
        difference = build.neg(small) if large is ZERO else large
        if ZERO not in (large, small):
            difference = build.sub(large, small)
        return build.has_property(difference, "psd" if sign.endswith("eq") else "positive_definite")
    if vectors and sign in ("<", ">"):
        raise ClaimError(
            "A strict inequality between vectors has several meanings.",
            "State it of the entries, as in x_i > 0 for all i.",
        )
    return _RELATIONS[sign](left, right)


def block(rows: Sequence[Sequence[Term]]) -> Term:
    if len(set(map(len, rows))) != 1:
        raise ClaimError("The rows of a matrix differ in length.", "Check the & signs.")
    if all(entry.is_scalar for row in rows for entry in row):
        return build.matrix(rows)
    heights = [_size_among(row, 0) for row in rows]
    widths = [_size_among(column, 1) for column in zip(*rows, strict=True)]

    def part(entry: Term, shape: tuple[Term, Term]) -> Term:
        zero = Term(Op.ZEROS, shape=shape)
        if entry.is_scalar:
            return zero if entry is ZERO else build.matrix([[entry]])
        return alike(entry, zero)[0]

    sized = zip(rows, heights, strict=True)
    return build_matrices.blocks(
        [[part(entry, (h, w)) for entry, w in zip(row, widths, strict=True)] for row, h in sized]
    )


def _size_among(entries: Sequence[Term], axis: int) -> Term:
    sizes = [(entry.shape or (ONE, ONE))[axis] for entry in entries if entry is not ZERO]
    return min(sizes, key=_is_open, default=open_size())


_MATRIX_ORDERS = (r"\succeq", r"\preceq", r"\succ", r"\prec")
_RELATIONS = {
    "=": build.eq,
    r"\ne": build.ne,
    "<": build.lt,
    ">": build.gt,
    r"\le": build.le,
    r"\ge": build.ge,
}
