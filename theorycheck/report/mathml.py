"""LaTeX as HTML."""

from functools import lru_cache
from itertools import pairwise
from xml.etree.ElementTree import Element

from markupsafe import Markup, escape

from theorycheck.report.formulas import parse
from theorycheck.report.spacing import adjust, roles

# A formula of so few parts, within a sentence, is better kept whole.
_SHORT = 5
_RANKS = {"comma": 3, "relation": 2, "binary": 1}


@lru_cache(maxsize=4096)
def math(latex: str, display: bool = False) -> Markup:
    """The formula in MathML, or its source as text if it can't be typeset.

    Browsers never break a `math` element over lines. So a formula is cut into several, after each
    outermost relation, sign or comma, and wraps like a sentence.
    """
    formula = parse(latex)
    if formula is None:
        return Markup('<code class="unset">{}</code>').format(latex)
    adjust(formula)
    opening = '<math displaystyle="true">' if display else "<math>"
    ranks = _break_ranks(formula) if display or len(formula) > _SHORT else [0] * len(formula)
    inner = _pieces(list(zip(formula, ranks, strict=True)), opening)
    if not inner.startswith("<span>"):
        inner = f"<span>{inner}</span>"  # the box that takes in a comma or full stop after it
    return Markup(f'<span class="{"formula display" if display else "formula"}">{inner}</span>')


def _break_ranks(formula: Element) -> list[int]:
    """How good a place the end of each part is for a line break; 0 where there may be none."""
    if any(child.get("fence") == "true" for child in formula):
        return [0] * len(formula)  # stretched brackets take their height from the whole row
    ranks = []
    depth = 0
    for child, role in zip(formula, roles(formula), strict=True):
        depth += (role == "open") - (role == "close")
        gap = child.get("width") in ("1em", "2em")
        ranks.append(0 if depth > 0 else 4 if gap else _RANKS.get(role, 0))
    return ranks


def _pieces(parts: list[tuple[Element, int]], opening: str) -> str:
    """Cut at the best places. Each piece is a box that breaks only if it is wider than a line."""
    best = max((rank for _, rank in parts[:-1]), default=0)
    if not best:
        return f"{opening}{''.join(_serialize(node) for node, _ in parts)}</math>"
    cuts = [index + 1 for index, (_, rank) in enumerate(parts[:-1]) if rank == best]
    pieces = (parts[start:end] for start, end in pairwise([0, *cuts, len(parts)]))
    return "".join(f"<span>{_pieces(piece, opening)}</span>" for piece in pieces)


def _serialize(node: Element) -> str:
    attributes = "".join(
        f' {name}="{escape(value)}"' for name, value in node.attrib.items() if name != "fence"
    )
    content = str(escape(node.text or "")) + "".join(map(_serialize, node))
    return f"<{node.tag}{attributes}>{content}</{node.tag}>"
