"""A formula as it is printed: letters, signs and brackets, without spacing, colour or size."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from theorycheck.language.errors import Doubt
from theorycheck.latex import spellings
from theorycheck.latex.spellings import ARROWS, CLOSERS, OPENERS, RELATIONS
from theorycheck.latex.tokens import COMMENT, Stream, Token, source

MAX_DEPTH = 60
KEYWORD = "keyword "  # starts a token that is a word of one of our comments
# A word is an operator's name, and prose is a word of \text. A bracket's text is both its signs.
Role = Literal["letter", "digit", "sign", "word", "prose", "command", "bracket", "fault"]
Items = tuple["Item", ...]


class Item(NamedTuple):
    role: Role
    text: str
    file: str
    line: int
    parts: tuple[Items, ...] = ()

    def is_(self, *texts: str) -> bool:
        return self.text in texts and self.role not in ("prose", "letter", "fault")

    def error(self, cause: str, advice: str) -> Doubt:
        return Doubt(cause, advice, self.file, self.line)


def _item(role: Role, text: str, at: Token | Item, *parts: Items) -> Item:
    return Item(role, text, at.file, at.line, parts)


def written(items: Iterable[Item]) -> str:
    """One spelling for each printed formula."""

    def one(item: Item) -> str:
        parts = list(map(written, item.parts))
        if item.role == "bracket":
            return item.text.replace(" ", f" {parts[0]} ")
        if item.role in ("word", "prose"):
            return rf"\mathrm{{{item.text}}}"
        if item.role == "fault":
            return "?"
        if item.role == "command" and item.text.isalpha():
            return rf"\begin{{{item.text}}}{parts[0]}\end{{{item.text}}}"
        if item.is_(r"\sqrt") and parts[1:]:
            return rf"\sqrt[{parts[1]}]{{{parts[0]}}}"
        return item.text + "".join(f"{{{part}}}" for part in parts)

    return re.sub(r"(\\[a-zA-Z]+ (?=[a-zA-Z]))| ", r"\1", " ".join(map(one, items)))


def split(items: Sequence[Item], *signs: str) -> list[Items]:
    parts: list[list[Item]] = [[]]
    for item in items:
        parts += [[]] * item.is_(*signs)
        parts[-1] += [item] * (not item.is_(*signs))
    return list(map(tuple, parts))


def conditioned(items: Items) -> list[Items]:
    """Split at the bar that says "given", if the others can be paired in only one way."""

    def is_paired(side: Items) -> bool:
        inside = split(side, "|")[1::2]
        return bool(side) and all(x and not any(y.is_(*RELATIONS) for y in x) for x in inside)

    bars = [position for position, item in enumerate(items) if item.is_("|")]
    ways = [[items[:k], items[k + 1 :]] for k in bars[::2] if len(bars) % 2]
    ways = [sides for sides in ways if all(map(is_paired, sides))]
    return [x for side in (ways[0] if len(ways) == 1 else [items]) for x in split(side, r"\mid")]


def has_comma_in_a_number(items: Sequence[Item], digits: int) -> bool:
    """With a digit before it, and so many after it."""
    pairs = pairwise(split(items, ","))
    return any(
        [x.role for x in (*a[-1:], *b[:digits])] == ["digit"] * (digits + 1) for a, b in pairs
    )


def descendants(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        for part in item.parts:
            yield from descendants(part)


def with_names(items: Items, is_name: Callable[[str], bool]) -> Items:
    """A word of \\text is a name, if it was declared as one."""

    def one(item: Item) -> Item:
        role = "word" if item.role == "prose" and is_name(written([item])) else item.role
        return item._replace(role=role, parts=tuple(with_names(x, is_name) for x in item.parts))

    return tuple(map(one, items))


def read(tokens: Iterable[Token], font: str = "", depth: int = 0) -> Items:
    """What can't be read becomes a fault, which costs only the side that holds it."""
    return _bracketed(_flat(tokens, font, depth))


def _flat(tokens: Iterable[Token], font: str, depth: int) -> list[Item]:
    stream, found = Stream(tokens), list[Item]()
    while stream:
        token = stream.pop()
        font = spellings.SWITCHES.get(token.text, font)
        try:
            if depth > MAX_DEPTH:
                raise token.error(f"The formula is nested more than {MAX_DEPTH} deep.", "")
            new = _Reader(stream, font, depth + 1).items(token, found)
        except Doubt as error:
            new = [_item("fault", error.cause, token)]
        for item in new:
            if found and found[-1].role == item.role == "word" and token.text.isalpha():
                found[-1] = item._replace(text=found[-1].text + item.text)
            elif found and (pair := spellings.PAIRS.get((found[-1].text, item.text))):
                found[-1] = item._replace(text=pair)
            else:
                found.append(item)
    for position, item in enumerate(found):
        if item.is_(r"\over", r"\choose"):
            parts = _bracketed(found[:position]), _bracketed(found[position + 1 :])
            return [_item("command", r"\frac" if item.is_(r"\over") else r"\binom", item, *parts)]
    return found


class _Reader:
    def __init__(self, stream: Stream, font: str, depth: int) -> None:
        self.stream, self.font, self.depth = stream, font, depth

    def flat(self, owner: Token, font: str | None = None) -> list[Item]:
        tokens = self.stream.argument(owner)
        if len(tokens) == 1 and spellings.takes_an_argument(tokens[0].text):  # as in x^\mathrm{T}
            return _Reader(self.stream, font or self.font, self.depth + 1).items(tokens[0], [])
        return _flat(tokens, font or self.font, self.depth)

    def items(self, token: Token, before: list[Item]) -> list[Item]:
        stream, text = self.stream, _spelled(token.text)
        if text in spellings.IGNORED or text in spellings.SWITCHES or text.startswith(COMMENT):
            return []
        if text.startswith(KEYWORD):
            return [_item("prose", text.removeprefix(KEYWORD), token)]
        if text in spellings.DROPPED:
            stream.take("*"), stream.optional(token, "<", ">"), stream.optional(token)
            for _ in range(spellings.DROPPED[text]):
                stream.argument(token)
            return []
        if text == "{":
            stream.push([token])
            return self._group(token, before, is_marked=False)
        if text in spellings.WRAPPERS:
            return self._wrapped(token, text, before)
        if text in spellings.FONTS:
            stream.take("*")
            font = spellings.FONTS[text]
            if text == r"\mathit" and not self.font and stream.peek() == "{":
                word = stream.argument(token)
                if re.fullmatch("[a-zA-Z]{2,}", source(word)):
                    return [_item("word", source(word), token)]
                stream.push([*token.saying("{"), *word, *token.saying("}")])
            return self.flat(token, self.font if font == "italic" and self.font else font)
        if text in spellings.ACCENTS:
            return _accented(spellings.ACCENTS[text], self.flat(token), token)
        if text in spellings.TEXTS:
            return _prose(stream.argument(token), self.depth)
        if spellings.SIZE.fullmatch(text):
            return self._delimiter(token, text)
        if text in (r"\overset", r"\stackrel", r"\underset"):
            note, base = stream.argument(token), self.flat(token)
            if len(base) == 1 and base[0].is_(*RELATIONS, *ARROWS):
                return _noted(base[0], re.sub(r"\\(math|text)[a-z]*|[{} .]", "", source(note)))
            script = "_" if text == r"\underset" and base and base[-1].role == "word" else text
            return [*base, _item("command", script, token, read(note, "", self.depth))]
        if text in spellings.ARITIES:
            degree = stream.optional(token) if text == r"\sqrt" else None
            parts = [_bracketed(self.flat(token)) for _ in range(spellings.ARITIES[text])]
            return [_item("command", text, token, *parts, *map(read, filter(None, [degree])))]
        if text.startswith(r"\begin{"):
            return self._environment(token)
        if text == r"\unreadable":
            return [_item("fault", source(stream.argument(token)), token)]
        if text == "\\\\":
            stream.take("*")
            if re.fullmatch(r"[-\d.]", stream.after("[")):
                stream.optional(token)
        if text in spellings.PACKAGED:
            stream.take("*")
            left, right = token.saying(*spellings.PACKAGED[text])
            stream.push([left, *stream.argument(token), right])
            return []
        return [_single(text, self.font, token)]

    def _group(self, owner: Token, before: list[Item], *, is_marked: bool) -> list[Item]:
        """Braces are not printed. A sum in them is refused where they would change its meaning."""
        inside = self.flat(owner)
        if owner.text in (r"\underbrace", r"\overbrace"):
            while self.stream.take("_") or self.stream.take("^"):
                self.flat(owner)
        outer = _bracketed(inside)
        if any(item.is_("+", "-") for item in outer[1:]) and not any(
            item.is_(*RELATIONS) for item in outer
        ):
            following = _spelled(self.stream.peek())
            is_bound = following in ("^", "_")
            if is_marked:
                is_bound |= bool(before) and not before[-1].is_(*spellings.LOOSE, *OPENERS)
                is_bound |= following not in (*spellings.LOOSE, "-", "", *CLOSERS) and not (
                    spellings.SIZE.fullmatch(following) or following in spellings.SILENT
                )
            if is_bound and not outer[0].is_("+"):
                cause = f"It is unclear whether ${written(outer)}$ is meant to be in brackets."
                return [_item("fault", cause, owner)]
        return inside

    def _wrapped(self, token: Token, text: str, before: list[Item]) -> list[Item]:
        self.stream.optional(token, "<", ">")
        if spellings.WRAPPERS[text]:
            self.stream.optional(token), self.stream.argument(token)
        return self._group(token, before, is_marked=text in spellings.MARKS)

    def _delimiter(self, token: Token, size: str) -> list[Item]:
        sign = _spelled(source(self.stream.argument(token)))
        side = "l" if size.endswith(("left", "l")) else "r" if size[-1] in "tr" else ""
        if sign in ("|", r"\|"):
            name = "vert" if sign == "|" else "Vert"
            sign = (
                r"\mid" if size[-1] in "me" and sign == "|" else f"\\{side}{name}" if side else sign
            )
        sign = {"<": r"\langle", ">": r"\rangle"}.get(sign, sign)
        if sign not in (*OPENERS, *CLOSERS, "|", r"\|", r"\mid", "/", "."):
            raise token.error(f"{size} stands before {sign}, which is no bracket.", "")
        return [] if sign == "." else [_item("sign", sign, token)]

    def _environment(self, token: Token) -> list[Item]:
        name = token.text.removeprefix(r"\begin{").rstrip("*}")
        if name in ("aligned", "alignedat", "gathered", "multlined", "array"):
            if self.stream.after("[") in ("t", "b", "c"):
                self.stream.optional(token)
            if name in ("alignedat", "array"):
                self.stream.argument(token)
        tokens, depth = [], 1
        while self.stream:
            tokens.append(self.stream.pop())
            depth += tokens[-1].text.startswith(r"\begin{") - tokens[-1].text.startswith(r"\end{")
            if not depth:
                break
        inside = _flat(tokens[:-1], self.font, self.depth)
        if name in spellings.ROWS:
            return inside
        return [_item("command", name, token, _bracketed(inside))]


def _noted(sign: Item, note: str) -> list[Item]:
    """What stands over a relation is its reason, unless it makes another relation of it."""
    if sign.is_("=") and note.lower() in ("d", "law", "dist", "l"):
        return [sign._replace(text=spellings.IN_LAW)]
    if re.search(r"whp|wp|prob|infty|^[pP]$|large|approx", note):
        return [sign._replace(role="fault", text="The note on this relation may narrow it."), sign]
    return [sign]


def _spelled(text: str) -> str:
    if not text.isascii() and len(text) == 1:
        greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(text, ""))
        if greek:
            name = greek[2].lower().replace("lamda", "lambda")
            return "\\" + (name if greek[1] == "SMALL" else name.title())
    return spellings.SYNONYMS.get(text, text)


def _single(text: str, font: str, token: Token) -> Item:
    if text in spellings.OPERATORS:
        return _item("word", text[1:], token)
    if text.isalpha() and text.isascii() and font == "upright":
        return _item("word", text, token)
    is_styled = font.startswith("\\")
    if (
        (text.isalpha() and text.isascii())
        or text in spellings.LETTERS
        or (text == "1" and is_styled)
    ):
        return _item("letter", f"{font}{{{text}}}" if is_styled else text, token)
    return _item("digit" if text in set("0123456789") else "sign", text, token)


def _accented(accent: str, items: list[Item], token: Token) -> list[Item]:
    if not items or items[0].role != "letter" or not all(x.is_("^", "_") for x in items[1:]):
        raise token.error(f"{token.text} is read over one letter only.", "")
    return [items[0]._replace(text=f"{accent}{{{items[0].text}}}"), *items[1:]]


def _prose(tokens: list[Token], depth: int) -> list[Item]:
    """Its words, and its formulas. The name of an operator is a word wherever it stands."""
    found: list[Item] = []
    stream = Stream(tokens)
    while stream:
        token = stream.pop()
        if token.text in ("$", r"\("):
            found += _flat(stream.until(["$" if token.text == "$" else r"\)"], token), "", depth)
            continue
        letters = [token]
        while stream and stream.peek() and stream.next_text() not in ("$", r"\("):
            letters.append(stream.pop())
        words = re.sub(r"\\[a-zA-Z]+|\\.|[{}~]", " ", source(letters))
        found += (_item("prose", word, token) for word in re.findall(r"[\w.'-]+|\S", words))
    if len(found) == 1 and found[0].role == "prose" and found[0].text in spellings.NAMES:
        return [found[0]._replace(role="word")]
    return found


def _bracketed(items: Sequence[Item]) -> Items:
    """A bracket may run on into the next row, but not past a row that starts with a relation."""
    stack: list[list[Item]] = [[]]

    def abandon() -> None:
        while len(stack) > 1:
            opener, *inside = stack.pop()
            stack[-1] += [_item("fault", f"The bracket {opener.text} is never closed.", opener)]
            stack[-1] += inside

    for position, item in enumerate(items):
        if item.is_("\\\\"):
            following = (each for each in items[position + 1 :] if not each.is_("&", r"\quad"))
            if next(following, item).is_(*RELATIONS):
                abandon()
        if item.is_(*OPENERS) and len(stack) <= MAX_DEPTH:
            stack.append([item])
        elif item.is_(*CLOSERS) and len(stack) > 1:
            opener, *inside = stack.pop()
            kept = tuple(each for each in inside if not each.is_("&", "\\\\", r"\quad"))
            stack[-1].append(_item("bracket", f"{opener.text} {item.text}", opener, kept))
        elif item.is_(*CLOSERS, *OPENERS):
            stack[-1].append(_item("fault", f"The bracket {item.text} has no partner.", item))
        else:
            stack[-1].append(item)
    abandon()
    return tuple(stack[0])
