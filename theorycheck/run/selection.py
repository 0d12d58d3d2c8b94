"""The expression of -k: words joined by and, or, not and parentheses, as in pytest."""

import ast
import re
import unicodedata
from collections.abc import Callable

from theorycheck.run.errors import UsageError

_OPERATORS = ("and", "or", "not", "(", ")")
_TOKEN = re.compile(r"""[()]|"[^"]*"|[^\s()]+""")


def matcher(expression: str) -> Callable[[str], bool]:
    """Whether an id is selected. A word is any part of it; one with :: must be its end."""
    tokens = _TOKEN.findall(expression)
    if not tokens:
        return lambda _: True
    # Words become their positions, so that Python's parser never sees the user's text.
    shape = " ".join(word if word in _OPERATORS else str(at) for at, word in enumerate(tokens))
    complaint = f'-k {expression!r} is not an expression. Write, say, -k "rate and not printed".'

    def build(node: ast.expr) -> Callable[[str], bool]:
        match node:
            case ast.Constant(int(position)):
                word = _fold(tokens[position].strip('"'))
                return lambda text: text.endswith(word) if "::" in word[:-1] else word in text
            case ast.UnaryOp(ast.Not(), operand):
                inner = build(operand)
                return lambda text: not inner(text)
            case ast.BoolOp(operator, values):
                parts = [build(value) for value in values]
                combine = all if isinstance(operator, ast.And) else any
                return lambda text: combine(part(text) for part in parts)
        raise UsageError(complaint)

    if re.search(r"[0-9)] \(", shape):  # Python would read a call
        raise UsageError(complaint)
    try:
        matches = build(ast.parse(shape, mode="eval").body)
    except (SyntaxError, RecursionError, MemoryError):
        raise UsageError(complaint) from None
    return lambda claim_id: matches(_fold(claim_id))


def as_python_reads(name: str) -> str:
    """Python normalises identifiers: the micro sign and the Greek mu are one name."""
    return unicodedata.normalize("NFKC", name)


def _fold(text: str) -> str:
    return as_python_reads(text).casefold()
