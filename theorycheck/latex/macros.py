"""An author's macros, conditionals and files, expanded within stated limits."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from theorycheck.language.errors import Doubt
from theorycheck.latex import markdown
from theorycheck.latex.files import MARKDOWN, MAX_BYTES, MAX_FILES, read_text
from theorycheck.latex.tokens import Stream, Token, source, tokenised

MAX_EXPANDED = 200_000  # tokens that one use of a macro may give
MAX_TOKENS = 5_000_000  # in a whole document
_KEPT = "\x00"  # ends a command that keeps TeX's own meaning
_CONDITIONALS = re.compile(r"\\if(|x|num|dim|odd|case|cat|defined|csname|vmode|hmode|inner|pdf)")
# These name so many commands without using them.
_UNEXPANDED = {r"\string": 1, r"\meaning": 1, r"\show": 1, r"\ifdefined": 1, r"\ifx": 2}
_FILES = {r"\input": ".tex", r"\include": ".tex", r"\subfile": ".tex"}
_PACKAGES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
_NEW = re.compile(r"\\((re)?new|provide|DeclareRobust)[cC]ommand")
_DOCUMENT_COMMAND = re.compile(r"\\(New|Renew|Declare|Provide)DocumentCommand")

Expansion = Callable[[Token, Stream], list[Token]]


class LimitError(Doubt):
    """The document is past a stated limit, and is not read further."""


@dataclass(frozen=True)
class Macro:
    """Each parameter is read by a function; #1, #2, ... in the body stand for what they read."""

    body: tuple[Token, ...]
    parameters: tuple[Expansion, ...] = ()

    def __call__(self, use: Token, stream: Stream) -> list[Token]:
        given = {f"#{k}": read(use, stream) for k, read in enumerate(self.parameters, 1)}
        given["##"] = use.saying("#")
        found = [t for each in self.body for t in given.get(each.text, use.saying(each.text))]
        for position in range(len(found) - 2, -1, -1):  # ##1 of a definition inside this one
            if found[position].text == "#" and found[position + 1].text.isdigit():
                found[position : position + 2] = use.saying(f"#{found[position + 1].text}")
        return found


def _required(use: Token, stream: Stream) -> list[Token]:
    return stream.argument(use)


def _optional(default: list[Token]) -> Expansion:
    def read(use: Token, stream: Stream) -> list[Token]:
        given = stream.optional(use)
        return use.saying(*(each.text for each in default)) if given is None else given

    return read


def _delimited(ending: list[str]) -> Expansion:
    return lambda use, stream: stream.until(ending, use)


def _size(use: Token, stream: Stream) -> list[Token]:
    """The star or the size that a pair of delimiters may take."""
    stream.take("*")
    stream.optional(use)
    return []


def unreadable(use: Token, cause: str) -> list[Token]:
    """Tokens that cost only the formula in which they stand."""
    return use.saying(r"\unreadable", "{", cause, "}")


class Expander:
    """Yields a document's tokens. Between two, `expanded` knows the macros at that place."""

    def __init__(self, project: Path) -> None:
        self.project = project
        self.files: list[Path] = []
        self.faults: list[Doubt] = []
        self._macros: ChainMap[str, Expansion] = ChainMap()
        self._switches = {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": True}
        self._decided: list[bool] = []  # for each open conditional
        self._folder, self._count = project, 0

    def document(self, path: Path) -> Iterator[Token]:
        self._folder = path.parent
        return self.expanded(self._tokens(path, Token("", str(path), 1)))

    def _tokens(self, path: Path, at: Token) -> Iterator[Token]:
        self.files.append(path)
        if len(self.files) > MAX_FILES or path.stat().st_size > MAX_BYTES:
            cause = f"A document may read {MAX_FILES} files of {MAX_BYTES:,} bytes each."
            raise LimitError(cause, "Split it, or check whether a file reads itself.", *at[1:])
        text = read_text(path)
        text = markdown.as_latex(text) if path.suffix in MARKDOWN else text
        return tokenised(text + "\n", str(path))

    def expanded(self, tokens: Iterable[Token]) -> Iterator[Token]:
        stream, spent, use = Stream(tokens), 0, None
        while stream:
            token = stream.pop()
            try:
                if (macro := self._macros.get(token.text)) is None:
                    yield from self._primitive(
                        token._replace(text=token.text.rstrip(_KEPT)), stream
                    )
                    continue
                found = macro(token, stream)
            except LimitError:
                raise
            except Doubt as error:
                yield from unreadable(token, error.cause)
                continue
            spent, use = len(found) + 1 + spent * (use == token[1:]), token[1:]
            self._count += len(found) + 1
            if spent > MAX_EXPANDED or self._count > MAX_TOKENS:
                cause = f"The macro {token.text} expands to more than {MAX_EXPANDED:,} tokens."
                raise LimitError(cause, "Check whether it uses itself.", *token[1:])
            stream.push(found)

    def _primitive(self, token: Token, stream: Stream) -> Iterator[Token]:
        text = token.text
        if text in ("{", r"\begingroup"):
            self._macros = self._macros.new_child()
        elif text in ("}", r"\endgroup") and len(self._macros.maps) > 1:
            self._macros = self._macros.parents
        if not text.startswith("\\"):
            yield token
        elif text in (r"\begin", r"\end"):
            yield from self._environment(token, stream)
        elif text in _FILES or text in _PACKAGES:
            self._read_files(token, stream)
        elif text in _UNEXPANDED:
            yield from self._conditional(token, stream)
            for _ in range(_UNEXPANDED[text]):
                stream.argument(token)
        elif text == r"\frame" and stream.peek() in ("{", "[", "<"):
            stream.optional(token, "<", ">"), stream.optional(token)
            begin, end = (token.saying(word, "{", "frame", "}") for word in (r"\begin", r"\end"))
            stream.push([*begin, *stream.argument(token), *end])
        elif text not in (r"\begingroup", r"\endgroup", r"\protect", r"\relax", r"\xspace"):
            yield from self._conditional(token, stream) if not self._defines(token, stream) else ()

    def _environment(self, token: Token, stream: Stream) -> Iterator[Token]:
        """One token, such as \\begin{align}. An author's own environment also gives its code."""
        name = "".join(each.text for each in stream.argument(token))
        mark = token._replace(text=f"{token.text}{{{name}}}")
        code = self._macros.get(mark.text + "code")
        if token.text == r"\begin":
            self._macros = self._macros.new_child()
            stream.push(code(token, stream) if code else ())
        elif code and not name.endswith(" "):
            stream.push([*code(token, stream), *token.saying(r"\end", "{", f"{name} ", "}")])
            return
        elif len(self._macros.maps) > 1:
            self._macros = self._macros.parents
        yield token._replace(text=f"{token.text}{{{name.strip()}}}")

    def _read_files(self, token: Token, stream: Stream) -> None:
        stream.optional(token)
        typed = stream.argument(token) if stream.peek() == "{" else stream.until([" "], token)
        names = source(self.expanded(typed)).replace(" ", "" if token.text in _PACKAGES else " ")
        suffix = (_FILES | _PACKAGES)[token.text]
        for name in reversed(names.split(",")):
            paths = [(self._folder / each).resolve() for each in (name + suffix, name)]
            inside = (path for path in paths if path.is_relative_to(self.project.resolve()))
            path = next((each for each in inside if each.is_file()), None)
            if path is None and token.text in _FILES:
                cause = f"The file {name} is missing, or lies outside the document's project."
                self.faults.append(token.error(cause, "Copy it into the document's folder."))
            elif path is not None and (token.text in _FILES or path not in self.files):
                stream.push(self._tokens(path, token))

    def _conditional(self, token: Token, stream: Stream) -> Iterator[Token]:
        """One that can't be decided is read in both branches, and a formula refuses it."""
        text = token.text
        if text == r"\newif":
            self._switches[stream.argument(token)[0].text] = False
        elif (setting := re.fullmatch(r"\\(.+)(true|false)", text)) and (
            rf"\if{setting[1]}" in self._switches
        ):
            self._switches[rf"\if{setting[1]}"] = setting[2] == "true"
        elif text in self._switches:
            if self._switches[text] or self._skip(stream, r"\else"):
                self._decided.append(True)
        elif text in (r"\else", r"\fi") and self._decided[-1:] == [True]:
            self._decided.pop()
            if text == r"\else":
                self._skip(stream, r"\fi")
        else:
            if _CONDITIONALS.fullmatch(text):
                self._decided.append(False)
            elif text == r"\fi" and self._decided:
                self._decided.pop()
            yield token

    def _skip(self, stream: Stream, stop: str) -> bool:
        """Past this branch. Whether another follows."""
        depth = 0
        while stream and depth >= 0:
            text = stream.pop().text
            if text == stop == r"\else" and not depth:
                return True
            depth += bool(text in self._switches or _CONDITIONALS.fullmatch(text)) - (
                text == r"\fi"
            )
        return False

    def _define(self, name: str, macro: Expansion) -> None:
        is_open = not all(self._decided)
        cause = f"The meaning of {name} depends on a conditional that can't be decided."
        self._macros[name] = _refusal(cause) if is_open and name in self._macros else macro

    def _defines(self, token: Token, stream: Stream) -> bool:
        """Whether the token starts a definition, which is then read."""
        text = token.text
        if text in (r"\def", r"\gdef", r"\edef", r"\xdef"):
            self._plain_definition(token, stream)
        elif text == r"\let":
            name = stream.argument(token)[0].text
            stream.take("=")
            meaning = stream.argument(token)[0].text
            self._define(name, self._macros.get(meaning) or _primitive_of(meaning))
        elif _NEW.fullmatch(text) or text in (r"\newenvironment", r"\renewenvironment"):
            stream.take("*")
            name = source(stream.argument(token))
            count, default = source(stream.optional(token) or []), stream.optional(token)
            parameters: list[Expansion] = [_required] * (int(count) if count.isdigit() else 0)
            parameters[:1] = parameters[:1] if default is None else [_optional(default)]
            macro = Macro(tuple(stream.argument(token)), tuple(parameters))
            if text.endswith("environment"):
                self._define(rf"\begin{{{name}}}code", macro)
                self._define(rf"\end{{{name}}}code", Macro(tuple(stream.argument(token))))
            elif not (text == r"\providecommand" and name in self._macros):
                self._define(name, macro)
        elif text == r"\DeclareMathOperator":
            stream.take("*")
            name, body = source(stream.argument(token)), stream.argument(token)
            self._define(
                name, Macro((*token.saying(r"\operatorname", "{"), *body, *token.saying("}")))
            )
        elif text in (r"\DeclarePairedDelimiter", r"\DeclarePairedDelimiterX"):
            self._pair(token, stream)
        elif _DOCUMENT_COMMAND.fullmatch(text):
            self._document_command(token, stream)
        else:
            return False
        return True

    def _plain_definition(self, token: Token, stream: Stream) -> None:
        name, endings = stream.argument(token)[0].text, [list[str]()]
        for each in stream.until(["{"], token):
            endings += [[]] * each.text.startswith("#")
            endings[-1] += [each.text] * (not each.text.startswith("#") and each.text != " ")
        body = stream.until(["}"], token)
        macro = Macro(tuple(body), tuple(_delimited(e) if e else _required for e in endings[1:]))

        def expansion(use: Token, stream: Stream) -> list[Token]:
            if not all(map(stream.take, endings[0])):
                raise use.error(f"{name} is not used as it was defined.", "Check its arguments.")
            return macro(use, stream)

        self._define(name, expansion)

    def _pair(self, token: Token, stream: Stream) -> None:
        name, count = source(stream.argument(token)), source(stream.optional(token) or [])
        left, right = stream.argument(token), stream.argument(token)
        inside = stream.argument(token) if token.text.endswith("X") else token.saying("#1")
        body = (*token.saying(r"\left"), *left, *inside, *token.saying(r"\right"), *right)
        macro = Macro(body, (_required,) * (int(count) if count.isdigit() else 1))
        self._define(name, lambda use, stream: _size(use, stream) + macro(use, stream))

    def _document_command(self, token: Token, stream: Stream) -> None:
        name, kinds = source(stream.argument(token)), Stream(stream.argument(token))
        body, parameters = stream.argument(token), list[Expansion]()
        while kinds.peek() in ("m", "O"):
            parameters.append(_required if kinds.take("m") else _default_of(kinds, token))
        cause = f"{name} has a kind of argument that is not read; only m and O{{...}} are."
        is_read = not kinds.peek()
        macro = Macro(tuple(body), tuple(parameters))
        self._define(name, macro if is_read else _refusal(cause))


def _refusal(cause: str) -> Expansion:
    return lambda use, stream: unreadable(use, cause)


def _default_of(kinds: Stream, token: Token) -> Expansion:
    kinds.take("O")
    return _optional(kinds.argument(token))


def _primitive_of(meaning: str) -> Expansion:
    """\\let keeps the meaning that a command has now, whatever it is given later."""
    return lambda use, stream: use.saying(meaning + _KEPT * meaning.startswith("\\"))
