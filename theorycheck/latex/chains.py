"""The rows of a display as chains of relations. Reasons are dropped, and conditions kept."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from theorycheck.latex.items import Item, Items, descendants, has_comma_in_a_number, split, written
from theorycheck.latex.spellings import ARROWS, QUANTIFIERS, RELATIONS

_PUNCTUATION = (",", ".", ";")
_OPERATORS = ("+", "-", r"\cdot", r"\times", "/")
_REASONS = re.compile(r"by|since|because|using|from|as|see|due|via|cf\.?|def\w*\.?", re.IGNORECASE)
# Prose with one of these may narrow the statement, so it is read or refused.
_NARROWING = re.compile(
    r"if|iff|for|when\w*|where|provided|unless|otherwise|with|assum\w+|given|suppos\w+|w\.h?\.?p\.?"
    r"|s\.t\.?|such|subject|eventually|only|or|not|else|some|large|small|up|approx\w*",
    re.IGNORECASE,
)


@dataclass
class Chain:
    """`signs[k]` stands between `sides[k]` and `sides[k + 1]`. Each sign has its row."""

    sides: list[list[Item]] = field(default_factory=lambda: [[]])
    signs: list[Item] = field(default_factory=list)
    rows: list[range] = field(default_factory=list)  # of lines
    conditions: list[tuple[Items, int]] = field(default_factory=list)  # each from a line on

    def extend(self, items: Sequence[Item], row: range) -> None:
        if not self.sides[-1] and not self.signs and _is_statement(items):
            items = (*items, items[0]._replace(role="sign", text="", parts=()))
        for item in items:
            if not item.is_("", *RELATIONS, *ARROWS):
                self.sides[-1].append(item)
            elif self.sides[-1] or not self.signs or self.signs[-1].text != item.text:
                self.sides.append([])
                self.signs.append(item)
                self.rows.append(row)
            else:  # repeated at the start of the next row
                self.signs[-1], self.rows[-1] = item, row

    def by_arrows(self) -> "Chain":
        """If it has arrows, those are its links, and the statements between them its sides."""
        if not any(sign.is_(*ARROWS) for sign in self.signs):
            return self
        joined = Chain([list(self.sides[0])], conditions=self.conditions)
        for sign, row, side in zip(self.signs, self.rows, self.sides[1:], strict=True):
            if sign.is_(*ARROWS):
                joined.extend([sign], row)
            joined.sides[-1] += side if sign.is_(*ARROWS) else [sign, *side]
        return joined


def chains(items: Items, environment: str) -> list[Chain]:
    found: list[Chain] = []
    current: dict[int, Chain] = {}  # for each pair of columns
    is_closed: dict[int, bool] = {}
    for row, lines in _rows(items):
        for column, (left, right) in enumerate(_columns(row, environment)):
            cell = (*left, *right) if column else _with_trailing_quantifier((*left, *right))
            if column and _is_remark(cell):
                if column - 1 in current or 0 in current:
                    _note(current.get(column - 1) or current[0], _trimmed(cell), lines)
                continue
            for number, (piece, remark) in enumerate(_pieces(cell)):
                chain = current.get(column)
                is_indented = not _trimmed(left) and any(item.is_(r"\quad") for item in cell[:1])
                if piece and not number and chain is not None:
                    is_free = not _trimmed(left) or not right or environment.startswith("multline")
                    if is_closed[column] and not piece[0].is_(*RELATIONS, *ARROWS):
                        chain = None
                    elif (goes_on := _continues(chain, piece, is_free, is_indented)) is None:
                        cause = "It is unclear whether this row continues the one above."
                        piece = (piece[0]._replace(role="fault", text=cause), *piece)
                    elif not goes_on:
                        chain = None
                if piece and (number or chain is None):
                    found.append(chain := Chain())
                if chain is not None:
                    current[column] = chain
                    chain.extend(piece, lines)
                    _note(chain, remark, lines)
            marks = [item for item in cell if not item.is_(r"\quad")]
            is_closed[column] = bool(marks) and marks[-1].is_(*_PUNCTUATION)
    for earlier, later in pairwise(found[::-1]):  # "a < b, c < d for all x" speaks of both
        if not later.conditions and earlier.rows[:1] == later.rows[-1:]:
            later.conditions = earlier.conditions
    return [chain.by_arrows() for chain in found if chain.signs]


def _is_statement(items: Sequence[Item]) -> bool:
    """One in brackets, which is a link by itself."""
    inside = (x for x in descendants(items) if x.role == "prose" or x.is_(*RELATIONS))
    return len(items) == 1 and items[0].is_("( )") and any(inside)


def _with_trailing_quantifier(cell: Items) -> Items:
    """`\\forall x: a = b` is `a = b \\quad \\forall x`. Any other quantifier gets brackets."""
    first = next((k for k, item in enumerate(cell) if not item.is_(r"\quad")), 0)
    cut = next((k for k, x in enumerate(cell) if k > first and x.is_(":", r"\quad")), 0)
    if not (cut and cell[first].is_(*QUANTIFIERS)):
        return cell
    binder, rest = _trimmed(cell[first:cut]), _trimmed(cell[cut + 1 :])
    if cell[first].is_(r"\forall") and not any(item.is_(*QUANTIFIERS) for item in rest):
        return (*rest, *binder)
    whole = (*binder, cell[cut]._replace(text=":"), *rest)
    return (cell[first]._replace(role="bracket", text="( )", parts=(whole,)),)


def _continues(chain: Chain, piece: Items, is_free: bool, is_indented: bool) -> bool | None:
    """`is_free`: the row has nothing to the left of the alignment. None if that can't be told."""
    last = chain.sides[-1]
    if piece[0].is_(*RELATIONS, *ARROWS) or not last or last[-1].is_(*_OPERATORS):
        return True
    has_relation = any(item.is_(*RELATIONS) for item in piece)
    if piece[0].is_(*_OPERATORS) and (not piece[0].is_("-") or not has_relation):
        return True
    if not chain.signs or not has_relation:
        return True if piece[0].is_("-") else None
    if piece[0].is_("-") and is_free:
        return True if is_indented else None
    return False


def _rows(items: Items) -> Iterator[tuple[Items, range]]:
    ends = [item.line for item in items if item.is_("\\\\")]
    for row, end in zip(split(items, "\\\\"), [*ends, 0], strict=True):
        if lines := [item.line for item in descendants(row)]:
            yield row, range(min(lines), max(*lines, end) + 1)


def _columns(row: Items, environment: str) -> list[tuple[Items, Items]]:
    cells = split(row, "&")
    if len(cells) > 2 and (environment.startswith("eqnarray") or _is_lone_sign(cells[1])):
        cells[1:3] = [(*cells[1], *cells[2])]
    if (len(cells) > 2 and len(cells[0]) <= 1 and all(item.is_(*ARROWS) for item in cells[0])) and (
        not cells[1] and not _is_remark(cells[2])
    ):
        cells[:3] = [(*cells[0], *cells[2])]
    return list(zip(cells[::2], [*cells[1::2], ()], strict=False))


def _is_lone_sign(cell: Items) -> bool:
    return len(cell) == 1 and cell[0].is_(*RELATIONS)


def _trimmed(items: Sequence[Item]) -> Items:
    kept = [item for item in items if not item.is_(r"\quad")]
    while kept and kept[-1].is_(*_PUNCTUATION):
        kept.pop()
    return tuple(kept)


def _is_remark(cell: Sequence[Item]) -> bool:
    items = _trimmed(cell)
    is_aside = len(items) == 1 and items[0].is_("( )", "[ ]")
    return (
        not items or is_aside or items[0].role == "prose" or items[0].is_(r"\forall", r"\because")
    )


def _pieces(cell: Items) -> Iterator[tuple[Items, Items]]:
    """The formulas of a row, each with the remark that follows it."""
    start = 0
    for position, item in enumerate(cell):
        so_far, rest = _trimmed(cell[start:position]), cell[position + 1 :]
        if item.role == "prose" and item.text == "and" and so_far:
            yield so_far, ()
            start = position + 1
        elif item.role == "prose" or item.is_(r"\forall", r"\because"):
            if so_far or start or _is_reason(_trimmed(cell[position:])):
                yield so_far, _trimmed(cell[position:])
                return
        elif item.is_(r"\quad", ",", ";") and so_far and (following := _trimmed(rest)):
            is_complete = any(each.is_(*RELATIONS) for each in so_far) and not so_far[-1].is_(
                *_OPERATORS, *RELATIONS, *ARROWS
            )
            if not is_complete or following[0].is_(*RELATIONS, *ARROWS, "+", r"\cdot", r"\times"):
                continue
            if following[0].role == "prose" or following[0].is_(r"\forall", r"\because", ",", ";"):
                continue
            if has_comma_in_a_number(cell[position - 1 : position + 4], 3):
                continue
            if remark := following if _is_remark(following) else _as_condition(following, so_far):
                yield so_far, remark
                return
            if any(each.is_(*RELATIONS) for each in following) and (
                not following[0].is_("-") or not item.is_(r"\quad")
            ):
                yield so_far, ()
                start = position + 1
    yield _trimmed(cell[start:]), ()


def _as_condition(items: Items, before: Items) -> Items | None:
    """As in `a <= b, t >= 1` or `a <= b, i = 1, ..., n`. None if it is a statement of its own."""
    sides = split(items, *RELATIONS)
    if len(sides) > 1 and any(item.is_(r"\in", r"\dots") for item in items):
        return items
    bounded = [side for side in sides if len(side) == 1 and side[0].role == "letter"]
    if not bounded or any(item.is_("=") for item in items):
        return None
    if _is_range(items):
        return None if _is_range(before) else items
    cause = f"It is unclear whether ${written(items)}$ is a condition or a second statement."
    return (items[0]._replace(role="fault", text=cause),)


def _is_range(items: Items) -> bool:
    """Each side is one letter, or a number."""
    roles = ([item.role for item in side] for side in split(items, *RELATIONS, "&"))
    return all(side == ["letter"] or set(side) == {"digit"} for side in roles)


def _is_reason(remark: Items) -> bool:
    inside = list(descendants(remark))
    words = [item.text for item in inside if item.role == "prose" and item.text[0].isalpha()]
    if remark[0].is_(r"\because") or (words and _REASONS.fullmatch(words[0])):
        return True
    is_aside = remark[0].text[0] in "([" and remark[-1].text[-1] in ")]"
    has_relation = any(item.is_(*RELATIONS, r"\forall") for item in inside)
    if any(map(_NARROWING.fullmatch, words[:1] if is_aside and not has_relation else words)):
        return False
    return not has_relation and (is_aside or bool(words))


def _note(chain: Chain, remark: Items, row: range) -> None:
    """A range of values speaks of the whole chain, and any other condition from its row on."""
    if not remark or _is_reason(remark):
        return
    if remark[0].text == "(" and remark[-1].text == ")":
        remark = remark[1:-1]
    remark = remark[0].parts[0] if remark[0].is_("( )") and not remark[1:] else remark
    is_range = not remark or remark[0].role != "prose" or remark[0].text == "for"
    chain.conditions.append((remark, 0 if is_range else row.start))
