"""A document's comments, environments and displays, in order, and the claims that they make."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from theorycheck.language.errors import ClaimError
from theorycheck.latex import declarations, definitions, items
from theorycheck.latex.items import Items, descendants
from theorycheck.latex.macros import Expander
from theorycheck.latex.scope import Scope
from theorycheck.latex.spellings import QUANTIFIERS, RELATIONS
from theorycheck.latex.tokens import COMMENT, Token, source

_STARTS = ("|", r"\|", r"\nabla", r"\sum", r"\prod", r"\int", *QUANTIFIERS)

_DISPLAYS = re.compile(
    r"\\begin\{((?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath"
    r"|IEEEeqnarray|empheq)\*?)\}"
)
_WITH_COLUMNS = ("alignat", "IEEEeqnarray", "empheq")
# No proof is about one of these.
_NO_THEOREMS = re.compile(
    "document|frame|proof|itemize|enumerate|description|center|figure|table|tabular|minipage"
    "|columns?|quote|subequations|rem(ark)?s?|note|rmk",
    re.IGNORECASE,
)
_DECLARATIONS = {
    "let": declarations.let,
    "assume": declarations.assume,
    "define": definitions.define,
}


@dataclass(frozen=True)
class Declaration:
    verb: str
    formula: Items
    at: Token


@dataclass(frozen=True)
class Display:
    tokens: list[Token]
    environment: str
    at: Token
    scope: Scope
    labels: list[str]
    is_checked: bool
    uses: list[tuple[str, Token]]
    skipped: list[int]  # lines


@dataclass
class Frame:
    """An environment that is open, or a theorem that has ended."""

    name: str
    scope: Scope
    history: tuple[Declaration, ...] = ()  # those that are in force
    is_checked: bool = False
    uses: list[tuple[str, Token]] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)


class Document:
    def __init__(self, path: Path, project: Path) -> None:
        self.displays: list[Display] = []
        self.prose: list[Token] = []  # all that stands outside the displays
        self.faults: list[tuple[Token, ClaimError]] = []
        self._expander = Expander(project)
        self._frames = [Frame("", Scope())]
        self._theorems: list[Frame] = []
        self._waiting: dict[str, Token] = {}  # check, assume or define, for what comes next
        self._uses: list[tuple[str, Token]] = []
        self._read(self._expander.document(path))
        self.files = self._expander.files
        for fault in self._expander.faults:
            self.faults.append((Token("", fault.file, fault.line), fault))

    def _read(self, tokens: Iterator[Token]) -> None:
        held: list[Token] = []  # read ahead, to tell $$ from $ and to see a proof's heading
        is_inline = False
        while (token := held.pop(0) if held else next(tokens, None)) is not None:
            text = token.text
            self.prose.append(token)
            if text == "$" and not is_inline and (following := next(tokens, token)).text != "$":
                is_inline, held = True, [following]
            elif text == "$" and is_inline:
                is_inline = False
            elif (match := _DISPLAYS.fullmatch(text)) or text in (r"\[", "$"):
                self.prose.pop()
                self._display(token, match[1] if match else "equation", tokens)
            elif text.startswith(COMMENT):
                self._comment(token)
            elif text.startswith(r"\begin{"):
                held = _heading(tokens) if text == r"\begin{proof}" else []
                self._begin(text[7:-1], source(held))
            elif text == r"\end{document}":
                break
            elif text.startswith(r"\end{"):
                self._end(text[5:-1])
            elif text == r"\label" and next(tokens, token).text == "{":
                self._frames[-1].labels.append(source(_up_to(tokens, "}")))
        self._end("")

    def _begin(self, name: str, heading: str) -> None:
        outer = self._frames[-1]
        is_asked = self._waiting.pop("check", None) is not None
        frame = Frame(
            name, outer.scope, outer.history, outer.is_checked or is_asked, list(outer.uses)
        )
        if is_asked:
            frame.uses, self._uses = [*frame.uses, *self._uses], []
        self._frames.append(frame)
        if name.lower() in ("proof", "proof*", "pf", "solution") and self._theorems:
            named = (
                t for t in self._theorems[::-1] if any(f"{{{x}}}" in heading for x in t.labels)
            )
            theorem = next(named, self._theorems[-1])
            frame.scope, frame.history = theorem.scope, theorem.history
            for each in outer.history:  # those that were made since
                if each not in theorem.history:
                    self._declare(each, is_new=False)

    def _end(self, name: str) -> None:
        for verb, at in self._waiting.items():
            cause = f"No display follows this %tc {verb}."
            self.faults.append((at, ClaimError(cause, "Put it on the line above the display.")))
        self._waiting, self._uses = {}, []
        if name and any(frame.name == name for frame in self._frames):
            while (frame := self._frames.pop()).name != name:
                pass
            is_theorem = frame.history != self._frames[-1].history or re.search(
                "th(eore)?m|lem|prop|cor|claim|fact|ex", name
            )
            if is_theorem and not _NO_THEOREMS.fullmatch(name.rstrip("*")):
                self._theorems.append(frame)

    def _comment(self, token: Token) -> None:
        verb, _, rest = token.text.removeprefix(COMMENT).strip().partition(" ")
        rest = re.sub(r"(?<!\\)%.*", "", rest).strip().strip("$")
        if verb in _DECLARATIONS and rest:
            tokens = self._expander.expanded(
                declarations.with_keywords(rest.replace("$", ""), token)
            )
            self._declare(Declaration(verb, items.read(tokens), token))
        elif verb in ("check", "assume", "define") and not rest:
            self._waiting[verb] = token
        elif verb == "using" and rest:
            self._uses += [(label, token) for label in re.split(r"[,\s]+", rest)]
        elif verb == "skip" and self.displays and self.displays[-1].tokens[-1].line == token.line:
            self.displays[-1].skipped.append(token.line)
        else:
            error = ClaimError(
                f"'{token.text}' is no comment that is known at this place.",
                "Write %tc let, assume, define, check or using, or %tc skip at the end of a row.",
            )
            self.faults.append((token, error))
            self._spoil(items.read(declarations.with_keywords(rest, token)), token)

    def _declare(self, declaration: Declaration, *, is_new: bool = True) -> None:
        frame = self._frames[-1]
        frame.history = (*frame.history, declaration)
        try:
            formula = declarations.with_new_names(declaration.formula, frame.scope)
            frame.scope = _DECLARATIONS[declaration.verb](frame.scope, formula)
        except ClaimError as error:
            self.faults += [(declaration.at, error)] * is_new
            self._spoil(declaration.formula, declaration.at)

    def _spoil(self, formula: Items, at: Token) -> None:
        error = ClaimError(
            f"The comment at line {at.line} may bear on this link, and could not be read.",
            "Mend that comment first.",
        )
        frame = self._frames[-1]
        frame.scope = frame.scope.spoiled((item.text for item in descendants(formula)), error)

    def _display(self, at: Token, environment: str, tokens: Iterator[Token]) -> None:
        closer = {r"\[": r"\]", "$": "$"}.get(at.text, rf"\end{{{environment}}}")
        found, depth = [], 0
        for token in tokens:
            found.append(token)
            depth += {"{": 1, "}": -1}.get(token.text, 0)
            if token.text == closer and (depth <= 0 or closer != "$"):
                break
        if closer == "$":
            next(tokens, None)
        start = 0
        if environment.startswith(_WITH_COLUMNS):
            start = next((k + 1 for k, token in enumerate(found) if token.text == "}"), 0)
        comments = [token for token in found if token.text.startswith(COMMENT)]
        for comment in comments:
            if comment.text != f"{COMMENT} skip":
                self._comment(comment)
        frame, body = self._frames[-1], found[start:-1]
        if verb := next((each for each in ("assume", "define") if each in self._waiting), None):
            token = self._waiting.pop(verb)
            try:
                formulas = _formulas(items.read(body))
            except ClaimError as error:
                self.faults.append((token, error))
                self._spoil(items.read(body), token)
                return
            for formula in formulas:
                self._declare(Declaration(verb, formula, token._replace(line=formula[0].line)))
            return
        is_checked = self._waiting.pop("check", None) is not None or frame.is_checked
        uses = [*frame.uses, *self._uses]
        self._uses = [] if is_checked else self._uses
        labels = re.findall(r"\\label ?\{([^}]*)\}", source(body))
        skipped = [each.line for each in comments if each.text == f"{COMMENT} skip"]
        display = Display(
            found[start:], environment, at, frame.scope, labels, is_checked, uses, skipped
        )
        self.displays.append(display)


def _formulas(formula: Items) -> Iterator[Items]:
    """The rows of a display. One that starts with a sign goes on from the row above."""
    rows: list[Items] = []
    for row in filter(None, map(declarations.plain, items.split(formula, "\\\\"))):
        if (
            rows
            and row[0].is_("-")
            and all(len(items.split(x, *RELATIONS)) > 1 for x in (rows[-1], row))
        ):
            raise ClaimError(
                "It is unclear whether a row that starts with a minus continues the one above.",
                "State each hypothesis in a %tc assume of its own.",
            )
        if rows and row[0].role == "sign" and not row[0].is_(*_STARTS):
            rows[-1] += row
        else:
            rows.append(row)
    return iter(rows)


def _up_to(tokens: Iterator[Token], text: str) -> list[Token]:
    found = []
    while (token := next(tokens, None)) is not None and token.text != text:
        found.append(token)
    return found


def _heading(tokens: Iterator[Token]) -> list[Token]:
    first = next(tokens, None)
    return [] if first is None else [first, *(_up_to(tokens, "]") if first.text == "[" else ())]
