"""LaTeX as HTML."""

from functools import lru_cache
from xml.etree.ElementTree import Element

from markupsafe import Markup, escape

from theorycheck.report.formulas import parse
from theorycheck.report.spacing import adjust, roles

# A formula of so few parts, within a sentence, is better kept whole.
_SHORT = 5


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
    clauses = (
        "".join(f"{opening}{''.join(map(_serialize, piece))}</math>" for piece in clause)
        for clause in (_clauses(formula) if len(formula) > _SHORT or display else [[list(formula)]])
    )
    inner = "".join(f"<span>{clause}</span>" for clause in clauses)
    return Markup(f'<span class="{"formula display" if display else "formula"}">{inner}</span>')


def _clauses(formula: Element) -> list[list[list[Element]]]:
    """The formula cut after relations, where a break is best, and each part after its signs."""
    if any(child.get("fence") == "true" for child in formula):
        return [[list(formula)]]  # stretched brackets take their height from the whole row
    clauses: list[list[list[Element]]] = [[[]]]
    depth = 0
    for child, role in zip(formula, roles(formula), strict=True):
        clauses[-1][-1].append(child)
        depth += (role == "open") - (role == "close")
        gap = child.get("width") in ("1em", "2em")
        if depth <= 0 and (gap or role in ("relation", "comma")):
            clauses.append([[]])
        elif depth <= 0 and role == "binary":
            clauses[-1].append([])
    return [clause for clause in clauses if clause[0]]


def _serialize(node: Element) -> str:
    attributes = "".join(
        f' {name}="{escape(value)}"' for name, value in node.attrib.items() if name != "fence"
    )
    content = str(escape(node.text or "")) + "".join(map(_serialize, node))
    return f"<{node.tag}{attributes}>{content}</{node.tag}>"
