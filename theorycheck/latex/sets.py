"""The spaces in which a letter can be declared."""

import re
from typing import NamedTuple

from theorycheck.language.errors import ClaimError
from theorycheck.language.terms import ONE, MatrixProperty, Sign, Term
from theorycheck.latex.cursor import Cursor, Scripts
from theorycheck.latex.items import Items, split, written

_SIGNS: dict[str, Sign | None] = {
    "": None,
    ">0": "positive",
    "++": "positive",
    r"\ge0": "nonnegative",
    "<0": "negative",
    r"\le0": "nonpositive",
    r"\ne0": "nonzero",
}
_MATRICES: dict[str, MatrixProperty] = {"": "symmetric", "+": "psd", "++": "positive_definite"}


class Space(NamedTuple):
    shape: tuple[Term, ...] = ()
    integer: bool = False
    sign: Sign | None = None
    quality: MatrixProperty | None = None


def head(items: Items) -> Items:
    """Up to the first word or arrow."""
    ends = (k for k, x in enumerate(items) if x.role == "prose" or x.is_(r"\to", ",", r"\sim"))
    return items[: next(ends, len(items))]


def kind_of(items: Items) -> str:
    """R, N, Z or S; or nothing, if the items are no space."""
    found = items and re.fullmatch(r"\\(?:mathbb|boldsymbol)\{([RNZS])\}", items[0].text)
    return found[1] if found and all(item.is_("^", "_") for item in items[1:]) else ""


def space(cursor: Cursor, items: Items) -> Space | None:
    if not (kind := kind_of(items)):
        return None
    scripts: Scripts = type(cursor)(items[1:], cursor.scope).scripts()
    below, above = written(scripts.below), (*scripts.above, ())[0]
    if (
        kind == "N"
        and not (below and above)
        and (below or written(above)) in ("", "0", "+", "*", ">0")
    ):
        return Space(
            (), True, "positive" if (below or written(above)).strip("0") else "nonnegative"
        )
    if kind in "RZ" and not above and below in _SIGNS:
        return Space((), kind == "Z", _SIGNS[below])
    if kind == "R" and not above and below == "+":
        raise ClaimError("ℝ₊ may or may not hold 0.", r"Write x > 0 or x \ge 0.")
    if above and not written(above).startswith(("+", "*")):
        sizes = tuple(map(cursor.value, split(above, r"\times")))
        if kind == "R" and not below and len(sizes) <= 2:
            return Space((*sizes, ONE)[:2])
        if kind == "S" and below in _MATRICES and len(sizes) == 1 and sizes[0].data is not None:
            return Space(sizes * 2, quality=_MATRICES[below])
    raise ClaimError(
        f"The space ${written(items)}$ is not read.", r"Write \mathbb{R}^d, and assume the rest."
    )
