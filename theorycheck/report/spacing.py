"""TeX's spacing rules for a MathML tree.

A browser decides an operator's spacing by its place in its row, and the converter's rows are flat.
Left alone, the minus of "= -1" is binary, "log n" runs together and a norm's bars stand apart.
"""

from typing import Literal
from xml.etree.ElementTree import Element

from theorycheck.report.formulas import SCRIPTED, TOKENS

Role = Literal["ordinary", "function", "binary", "relation", "open", "close", "comma", "space"]

_ROLES: dict[str, Role] = {
    **dict.fromkeys("+−±∓×·⋅∘⊙⊗⊕∪∩∧∨∖∗÷", "binary"),
    **dict.fromkeys("=≠<>≮≯≰≱≤≥⩽⩾≲≳≪≫≈≍∼≃≡∝≺≻⪯⪰≼≽∈∉⊂⊆⊃⊇→←↦⟶⇒⟹⇔⟺:≔∣⟂", "relation"),
    **dict.fromkeys("([{⟨⌈⌊", "open"),
    **dict.fromkeys(")]}⟩⌉⌋", "close"),
    **dict.fromkeys(",;", "comma"),
    **dict.fromkeys("∑∏∫", "function"),
}
_BARS = ("|", "‖", "∥")
_UPRIGHT = frozenset("ΓΔΘΛΞΠΣΥΦΨΩ∇∞")
_LIMITS = frozenset({"max", "min", "sup", "inf", "lim", "∑", "∏"})
_UNDER = {"msub": "munder", "msubsup": "munderover"}
_ACCENTS = {"^": "ˆ", "~": "˜", "¯": "¯", "˙": "˙", "¨": "¨", "ˇ": "ˇ"}
_TALL = ("mfrac", "mtable", "munder", "munderover")
_ROWS = ("mrow", "msqrt", "mtd", "mphantom")
# The widths of TeX's thin, medium and thick spaces.
THIN, MEDIUM, THICK = ".17em", ".22em", ".28em"


def nucleus(node: Element) -> Element:
    while node.tag in SCRIPTED:
        node = node[0]
    return node


def roles(row: Element) -> list[Role]:
    """The part that each child of a row plays. A sign with nothing to its left is ordinary."""
    found: list[Role] = []
    open_bars: list[str] = []
    previous: Role = "open"
    for index, child in enumerate(row):
        role, text = _role(child), nucleus(child).text
        if text in _BARS:
            operand_ended = previous in ("ordinary", "close")
            role = "close" if operand_ended and open_bars[-1:] == [text] else "open"
            open_bars = open_bars[:-1] if role == "close" else [*open_bars, text]
        elif role == "binary" and (previous not in ("ordinary", "close") or index == len(row) - 1):
            role = "ordinary"
        found.append(role)
        previous = previous if role == "space" else role
    return found


def _role(node: Element) -> Role:
    core = nucleus(node)
    text = core.text or ""
    if core.tag == "mspace":
        return "space"
    if core.tag not in ("mi", "mo"):
        return "ordinary"
    if len(text) > 1 and text[0].isalpha():
        return "function"
    return _ROLES.get(text, "ordinary")


def starts_with_bracket(node: Element) -> bool:
    first = nucleus(node)
    if first.tag == "mrow" and len(first):
        first = first[0]
    return first.text in ("(", "[", "{")


def adjust(node: Element, small: bool = False) -> None:
    """Give every operator under `node` its spacing, in place. Scripts are set tight."""
    if node.tag in TOKENS:
        _set_token(node, "ordinary", small)
        return
    if node.tag in _UNDER and node[0].text in _LIMITS:
        node.tag = _UNDER[node.tag]
        node[0].set("movablelimits", "true")
    _set_marks(node)
    for index, child in enumerate(node):
        adjust(child, small or (node.tag in SCRIPTED and index > 0))
    if node.tag in _ROWS:
        _space_row(node, small)


def _set_marks(node: Element) -> None:
    """Accents, overlines and primes, which the converter treats as any other script."""
    mark = node[-1].text if node.tag in SCRIPTED else None
    if node.tag == "mover" and mark in _ACCENTS:
        node.set("accent", "true")
        node[1].text = _ACCENTS[mark]
    elif node.tag == "mover" and mark == "―":
        node.tag, node.attrib = "mrow", {"notation": "top"}  # the style sheet draws the line
        del node[1]
    elif node.tag == "msup" and mark and not mark.strip("′″‴"):
        node.tag = "mrow"  # the font's prime is already small and raised


def _space_row(row: Element, small: bool) -> None:
    parts = roles(row)
    # Brackets that stretch for a mere subscript come out in uneven sizes.
    tall = any(node.tag in _TALL or node.text in ("∑", "∏", "∫") for node in row.iter())
    for index, (child, role) in enumerate(zip(row, parts, strict=True)):
        core = nucleus(child)
        if core.get("fence") == "true" and not tall:
            core.attrib = {}
        if core.tag in ("mi", "mo"):
            _set_token(core, role, small)
        after_operand = index > 0 and parts[index - 1] in ("ordinary", "close")
        if after_operand and core.tag == "mrow" and len(core) and _role(core[0]) == "function":
            nucleus(core[0]).set("lspace", THIN)  # as in n{\log(n)}^2
        if role == "function":
            last = index == len(row) - 1
            tight = last or (starts_with_bracket(row[index + 1]) and child.tag != "munder")
            core.set("lspace", THIN if after_operand else "0")
            core.set("rspace", "0" if tight else THIN)


def _set_token(token: Element, role: Role, small: bool) -> None:
    if token.text in _UPRIGHT:
        token.tag = "mi"
        token.attrib = {"mathvariant": "normal"}
        return
    if token.tag == "mi" and role != "ordinary":
        token.tag = "mo"
        token.attrib.pop("mathvariant", None)
    if token.tag != "mo":
        return
    if token.get("fence") != "true" and "minsize" not in token.attrib and role in ("open", "close"):
        token.attrib.setdefault("stretchy", "false")
    if token.text in ("(", ")", "[", "]"):
        return  # browsers give these no space, and saying so again would swell the file
    gap = "0" if small else {"binary": MEDIUM, "relation": THICK}.get(role, "0")
    token.set("lspace", gap)
    token.set("rspace", THIN if role == "comma" and not small else gap)
