"""Shape checks, and the messages for shapes that don't fit."""

from theorycheck.language.errors import ClaimError
from theorycheck.language.printing.text import text
from theorycheck.language.terms import ONE, Op, Term


def describe(term: Term) -> str:
    """The term and its shape, for a message."""
    shown = text(term)
    shown = f"`{shown}`" if len(shown) <= 60 else f"`{shown[:57]}...`"
    if term.is_statement:
        return f"{shown} (a statement)"
    if term.is_scalar:
        return f"{shown} (a scalar)"
    return f"{shown} ({text(term.rows)} × {text(term.columns)})"


def value(term: Term) -> Term:
    """The term, which must be a scalar or a matrix."""
    if term.is_statement:
        raise ClaimError(
            f"{describe(term)} is used as a value.",
            "Check the parentheses: join statements as And(a <= b, c <= d), and write an "
            "indicator as Piecewise((1, condition), (0, True)).",
        )
    return term


def demoted(term: Term) -> Term:
    """A 1 x 1 matrix as the scalar that it stands for; anything else as it is."""
    return Term(Op.SCALAR, (term,)) if term.shape == (ONE, ONE) else value(term)


def scalar(term: Term, role: str, advice: str = "Use norm, inner or trace to get one.") -> Term:
    term = demoted(term)
    if not term.is_scalar:
        raise ClaimError(f"{role} must be a scalar, not {describe(term)}.", advice)
    return term


def matrix(term: Term, role: str) -> Term:
    if not term.is_matrix:
        raise ClaimError(
            f"{role} must be a matrix or a vector, not {describe(term)}.",
            'Declare a matrix as MatrixSymbol("A", n, p) and a vector as MatrixSymbol("x", n, 1).',
        )
    return term


def square(term: Term, role: str) -> Term:
    if matrix(term, role).rows is not term.columns:
        raise ClaimError(
            f"{role} must be square, not {describe(term)}.",
            "Give it one symbol for both sizes, or use a product such as A.T * A.",
        )
    return term


def statement(term: Term, role: str) -> Term:
    if not term.is_statement:
        raise ClaimError(
            f"{role} must be a statement, not {describe(term)}.",
            "Write a relation such as `a <= b`, `a == b` or `psd(A)`.",
        )
    return term


def alike(terms: tuple[Term, ...], verb: str) -> tuple[Term, ...]:
    """The terms, which must have one shape once 1 x 1 matrices count as scalars."""
    if len({value(term).shape for term in terms}) > 1:
        terms = tuple(map(demoted, terms))
    first = terms[0]
    for other in terms[1:]:
        if other.shape != first.shape:
            if first.is_scalar or other.is_scalar:
                array = other if first.is_scalar else first
                word = "Identity" if array.rows is array.columns else "ones"
                sizes = array.shape if word == "ones" and not array.is_vector else [array.rows]
                advice = f"Multiply the scalar by {word}({', '.join(map(text, sizes or ()))})."
            else:
                advice = "Check the sizes in MatrixSymbol(...), and whether a .T is missing."
            raise ClaimError(f"Can't {verb} {describe(first)} and {describe(other)}.", advice)
    return terms
