"""The `%tc` declarations that a document seems to need. They are for its author to correct."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from theorycheck.latex import items, letters, sets
from theorycheck.latex.cursor import Scripts
from theorycheck.latex.document import Document
from theorycheck.latex.items import Item, Items, split, written
from theorycheck.latex.parser import Parser
from theorycheck.latex.scope import Name, Scope
from theorycheck.latex.spellings import BOLD, ENCLOSING, RELATIONS
from theorycheck.latex.tokens import source, tokenised

_STANDARD = re.compile(
    r"(e|I|O|\\pi|\\mathbb\{.\}|\\mathcal\{[NO]\}|\\boldsymbol\{[1I]\})(_.*)?"
    r"|\\(lambda|sigma)_\{\\mathrm\{m(in|ax)\}\}"
)
_INLINE = re.compile(r"\$([^$]+)\$|\\\((.+?)\\\)")
_BRACKETED = {"(": "^{(#)}", "[": "^{[#]}"}
_STEP = re.compile(r"[(\[]?([ijklmnst])([+-]\d)?[)\]]?")
_SCALARS = re.compile(r"\\(alpha|gamma|eta|lambda|mu)|L")
_RUNNING = (r"\sum", r"\prod", "max", "min", "sup", "inf", "lim")
_CHANCE = (r"\mathbb{E}", r"\mathbb{P}", "Pr", "Var")
_CLASSES = {
    r"\$([^$ ]+) ?\$-strongly[ -]convex": "{}-strongly convex",
    r"(?<!strongly[ -])(?<!non-)(?<!non)convex()": "convex",
    r"\$([^$ ]+) ?\$-smooth": "{}-smooth",
    r"\$([^$ ]+) ?\$-Lipschitz(?! gradient)": "{}-Lipschitz",
}


@dataclass
class _Uses:
    """What the formulas do with one letter."""

    roles: set[str] = field(default_factory=set)
    step: str = ""  # the t of x_t, if it seems to be a sequence
    script: str = ""  # and how that is written
    stated: str = ""  # what follows it in a sentence, such as "> 0"


def guessed(path: Path, project: Path) -> list[str]:
    document, uses = Document(path, project), defaultdict[Name, _Uses](_Uses)
    for display in document.displays:
        _observe(items.read(display.tokens[:-1]), uses, set(), set())
    prose = source(document.prose)
    for found in _INLINE.finditer(prose):
        _note_statement(items.read(tokenised(found[1] or found[2], "")), uses)
    declared = {name.letter for each in document.displays for name in each.scope.meanings}
    lines: dict[tuple[int, str], list[str]] = defaultdict(list)
    for name, use in uses.items():
        is_member = bool(name.below) and bool(uses.get(Name(name.letter), _Uses()).step)
        if name.letter not in declared and not is_member:
            lines[_declaration(name, use, prose)].append(name.latex + use.script)
    return [f"%tc let {', '.join(names)} {said}" for (_, said), names in sorted(lines.items())]


def _observe(formula: Items, uses: dict[Name, _Uses], around: set[str], bound: set[str]) -> None:
    cursor, is_in_bars, earlier = Parser(formula, Scope()), False, ""
    while not cursor.is_done:
        item, scripts = cursor.pop(), cursor.scripts()
        is_in_bars ^= item.is_(r"\|")
        roles = around | {"vector"} if is_in_bars else around
        if item.role == "letter" and item.text not in bound:
            is_called = cursor.next.is_("( )") and (earlier == r"\nabla" or item.text in "fghF")
            _note_letter(item, scripts, uses, roles | {"function"} if is_called else roles)
        elif item.is_(*_RUNNING):
            bound = bound | {each.text for each in split(scripts.below, *RELATIONS)[0]}
            _observe(sum(scripts.above, ()), uses, {"count"}, bound)
        elif item.is_(r"\lVert \rVert", r"\langle \rangle"):
            roles = roles | {"vector"}
        elif item.is_(*ENCLOSING) and earlier in _CHANCE:
            roles = roles | {"random"}
        for part in item.parts:
            _observe(part, uses, roles - {"vector"} if item.role == "command" else roles, bound)
        earlier = item.text


def _note_letter(item: Item, scripts: Scripts, uses: dict[Name, _Uses], roles: set[str]) -> None:
    below, above = written(scripts.below), "".join(map(written, scripts.above))
    if _STANDARD.fullmatch(Name(item.text, below).latex):
        return
    is_counted = above.startswith(("(", "[")) or "+" in above
    step = _STEP.fullmatch(below) or _STEP.fullmatch(above * is_counted)
    use = uses[Name(item.text) if step else Name(item.text, below, "*" * (above == "*"))]
    is_array = above in (r"\top", "T") or item.text.startswith(BOLD)
    use.roles |= roles | {"vector"} if is_array else roles
    if step:
        use.step, form = step[1], "_#" if below else _BRACKETED.get(above[0], "^#")
        use.script = form.replace("#", use.step)


def _note_statement(formula: Items, uses: dict[Name, _Uses]) -> None:
    """Such as `x, y \\in \\mathbb{R}^d` or `\\eta > 0`."""
    subjects, *rest = split(formula, r"\in", r"\sim", ">", r"\ge")
    is_law = any(item.is_(r"\sim") for item in formula)
    if len(rest) != 1 or not (is_law or sets.kind_of(rest[0]) or written(rest[0]) == "0"):
        return
    for subject in filter(None, split(subjects, ",")):
        cursor = Parser(subject, Scope())
        spellings = letters.readings(cursor.pop().text, cursor.scripts())
        name = next((each for each, _, _ in spellings if each in uses), None)
        if name and cursor.is_done and not uses[name].stated:
            uses[name].stated = " ".join(written([x]) for x in formula[len(subjects) :][:1])
            uses[name].stated += f" {written(rest[0])}"


def _declaration(name: Name, use: _Uses, prose: str) -> tuple[int, str]:
    """With its turn: numbers come first, and functions last."""
    every = f" for all {use.step}" * bool(use.step)
    is_capital = re.sub(r"\\[a-z]+\{|\\", "", name.letter)[0].isupper()
    is_random = "random" in use.roles and is_capital and r"\sim" not in use.stated
    if "function" in use.roles:
        return 2, (", ".join(_classes(prose)) or "differentiable") + every
    if use.stated or is_random:
        return int("^" in use.stated), (use.stated + " random" * is_random).strip() + every
    if "count" in use.roles or name.letter in "ijkmnd":
        return 0, r"\in \mathbb{N}" + every
    size = r"^{d \times d}" if is_capital else "^d"
    size *= "vector" in use.roles and not _SCALARS.fullmatch(name.letter)
    return int(bool(size)), rf"\in \mathbb{{R}}{size}{every}"


def _classes(prose: str) -> Iterator[str]:
    for pattern, words in _CLASSES.items():
        if found := re.search(pattern, prose):
            yield words.format(found[1])
