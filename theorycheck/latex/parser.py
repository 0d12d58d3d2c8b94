"""Formulas, read by the types of their letters. What could mean two things is refused."""

from collections.abc import Sequence
from fractions import Fraction

from theorycheck.language import build, build_matrices, evident, shapes
from theorycheck.language.errors import ClaimError
from theorycheck.language.interop import spellings as arithmetic
from theorycheck.language.interop.lower import placeholder
from theorycheck.language.terms import INFINITY, ONE, TRUE, ZERO, Op, Term
from theorycheck.latex import algebra, binders, chance, dots, letters, notation, relations
from theorycheck.latex.cursor import Cursor, Scripts, unclear
from theorycheck.latex.items import Item, Items, descendants, split, written
from theorycheck.latex.scope import Name, Scope
from theorycheck.latex.spellings import ENCLOSING

_MATRICES = ("pmatrix", "bmatrix", "matrix", "array", "smallmatrix", "vmatrix")
_STARTING = (r"\nabla", r"\partial", r"\infty", *binders.SIGNS)
_PRODUCTS = (r"\cdot", r"\times", "/", r"\odot", r"\circ", r"\otimes")


def value(items: Sequence[Item], scope: Scope) -> Term:
    return Parser((), scope).value(items)


def statement(items: Sequence[Item], scope: Scope) -> Term:
    return algebra.settled(Parser((), scope).statement(items))


class Parser(Cursor):
    def value(self, items: Sequence[Item], scope: Scope | None = None) -> Term:
        _refuse_faults(items)
        inner = Parser(items, scope or self.scope)
        inner.ended = set(self.ended)
        found = inner.sum()
        if not inner.is_done:
            raise _unexpected(inner.next)
        return found

    def statement(self, items: Sequence[Item], scope: Scope | None = None) -> Term:
        _refuse_faults(items)
        return relations.statement(self, items, scope or self.scope)

    def sum(self) -> Term:
        terms: list[Term | None] = []  # None stands for dots
        outer = set(self.ended)
        while (sign := self.take("+", "-")) or not terms:
            if self.take(r"\dots"):
                terms.append(None)
                continue
            is_first = not terms and (sign is None or sign.is_("+"))
            term = binders.leading_extreme(self) if is_first else None
            term = self.factors()[-1] if term is None else term
            terms.append(build.neg(term) if sign and sign.is_("-") else term)
        self.ended = outer
        total, *others = dots.summed(terms)
        for term in others:
            total = algebra.plus(total, term)
        return total

    def factors(self) -> list[Term]:
        start, products = self.position, [self.factor()]
        while self.next.is_(*_PRODUCTS) or self.starts_a_factor():
            left, sign = products[-1], self.take(*_PRODUCTS)
            if (
                sign is None
                and self.next.is_(r"\frac")
                and self.items[self.position - 1].role == "digit"
            ) and all(item.role == "digit" for item in descendants(sum(self.next.parts, ()))):
                raise unclear(self.items[start : self.position + 1], "Write a product with \\cdot.")
            if sign is None and self._continues_a_number():
                raise unclear(
                    self.items[start : self.position + 1],
                    "Write x_{12} or 10^3, or a product with \\cdot.",
                )
            is_negated = sign is not None and self.take("-")
            right = build.neg(self.factor()) if is_negated else self.factor()
            if sign is None:
                products.append(algebra.times(left, right))
            elif sign.is_("/"):
                if self.starts_a_factor() or self.next.is_("/"):
                    raise unclear(
                        self.items[start:], "Write a \\frac, or put the denominator in brackets."
                    )
                products.append(build.div(left, right))
            elif sign.is_(r"\odot", r"\circ", r"\otimes"):
                if (len(products) > 1 and left.op is not Op.SCALE) or self.starts_a_factor():
                    raise unclear(self.items[start:])
                if sign.is_(r"\otimes"):
                    products.append(build_matrices.kronecker(left, right))
                elif sign.is_(r"\circ") and not (left.is_vector and right.is_vector):
                    raise unclear(self.items[start:], "Write \\odot for the entrywise product.")
                else:
                    products.append(build.hadamard(*algebra.alike(left, right)))
            elif sign.is_(r"\cdot") and left.is_vector and right.is_vector:
                products.append(build.inner(*algebra.alike(left, right)))
            else:
                products.append(algebra.times(left, right))
        return products

    def _continues_a_number(self) -> bool:
        """The last digit of `1e3`, `x_12` or `x^10`, which TeX sets as a factor."""
        *earlier, last = self.items[max(self.position - 2, 0) : self.position]
        before = last.parts[0] if last.is_("^", "_") else earlier if last.text == "e" else ()
        is_bare = self.next.role == "digit" and not self.peek(1).is_("^")
        return is_bare and [item.role for item in before] == ["digit"]

    def starts_a_factor(self) -> bool:
        item = self.next
        if item.is_("|", r"\|"):
            is_double = item.is_("|") and self.peek(1).is_("|") and self.bars[-1:] == ["||"]
            return self.bars[-1:] != [item.text] and not is_double
        if item.role == "command":
            return not item.is_("^", "_")
        return item.role in ("letter", "digit", "word", "bracket") or item.is_(*_STARTING)

    def factor(self) -> Term:
        if self.is_done:
            raise ClaimError("A side or a term is missing.", "Check the signs around it.")
        item = self.next
        if item.is_(*binders.SIGNS, *binders.WORDS):
            return binders.read(self)
        if (found := letters.read(self)) is None and (found := notation.read(self)) is None:
            if item.role == "letter":
                raise letters.undeclared(self)
            found = self.scripted(self._plain(), self.scripts())
        elif found.is_matrix and item.role == "letter" and self.next.is_("( )", "[ ]"):
            found = self._called(found)
        while self.take("!"):
            if self.next.is_("!"):
                raise ClaimError("A double factorial is not read.", "Write it as a product.")
            found = self.scripted(build.apply("factorial", found), self.scripts())
        return found

    def _called(self, matrix: Term) -> Term:
        """An entry may be written x(i), x[i] or A(i, j). Other brackets are a factor."""
        bracket = self.next
        inside = bracket.parts[0]
        if len(split(inside, ",")) == 1:
            if not (matrix.is_vector and evident.is_integer(self.value(inside))):
                return matrix
            if bracket.is_("( )") and any(each.role == "sign" for each in inside):
                raise unclear(self.items[: self.position + 1], "Write an entry as x_{i+1}.")
        self.pop()
        return self.scripted(self._entry(matrix, inside), self.scripts())

    def _plain(self) -> Term:
        item = self.pop()
        if item.role == "digit" or (item.is_(".") and self.next.role == "digit"):
            digits = item.text
            while self.next.role == "digit" or (
                self.next.is_(".") and self.peek(1).role == "digit"
            ):
                digits += self.pop().text
            if digits.count(".") > 1:
                raise _unexpected(item)
            if digits == "0" and self.next.is_("_"):
                sizes = [self.value(each) for each in split(self.pop().parts[0], r"\times")]
                return build.zero_like(build.ones(*sizes[:2]))
            return build.number(Fraction(digits))
        if item.is_(r"\infty"):
            return INFINITY
        if item.is_("|", r"\|"):
            return self._between_bars(item)
        if item.role == "bracket":
            return self._bracket(item)
        if item.is_(r"\frac"):
            return notation.derivative(self, item) or build.div(*map(self.value, item.parts))
        if item.is_(r"\binom"):
            return build.binomial(*map(self.value, item.parts))
        if item.is_(r"\sqrt"):
            radicand, *degree = map(self.value, item.parts)
            if not degree:
                return arithmetic.square_root(radicand)
            return build.power(radicand, build.div(ONE, degree[0]))
        if item.role == "command" and not any(x.role != "sign" for x in descendants(item.parts[0])):
            raise _unexpected(item)
        if item.is_(*_MATRICES):
            rows = filter(None, split(item.parts[0], "\\\\"))
            matrix = algebra.block([list(map(self.value, split(row, "&"))) for row in rows])
            return build.det(matrix) if item.is_("vmatrix") else matrix
        if item.is_("cases", "dcases"):
            return build.piecewise(*map(self._case, filter(None, split(item.parts[0], "\\\\"))))
        raise _unexpected(item)

    def _case(self, row: Items) -> tuple[Term, Term]:
        shown, *rest = (_without_punctuation(cell) for cell in split(row, "&"))
        test = [item for cell in rest for item in cell if not item.is_(r"\quad")]
        words = [item.text.rstrip(".") for item in test]
        if words in (["otherwise"], ["else"], ["o.w"]):
            return self.value(shown), TRUE
        return self.value(shown), self.statement(test[words[:1] in (["if"], ["for"], ["when"]) :])

    def _between_bars(self, bar: Item) -> Term:
        start, depth = self.position, len(self.bars)
        if bar.is_("|") and self.take("|"):  # typed for ‖, or two absolute values
            try:
                return self._closed("||", "|", "|")
            except ClaimError:
                self.position, self.bars[depth:] = start, []
        return self._closed(bar.text, bar.text)

    def _closed(self, bar: str, *closers: str) -> Term:
        self.bars.append(bar)
        inside = self.sum()
        if not all(map(self.take, closers)):
            raise ClaimError(
                "A bar has no partner.", "Write \\lvert and \\rvert, or \\lVert and \\rVert."
            )
        self.bars.pop()
        return _absolute(inside) if bar == "|" else notation.norm(self, inside)

    def _bracket(self, item: Item) -> Term:
        inside = item.parts[0]
        if item.is_("( )") and self.next.is_("( )") and len(rule := split(inside, r"\mapsto")) == 2:
            letter = binders.running_name(rule[0])
            entry = placeholder(letter.identifier)
            body = self.value(rule[1], self.scope.binding(letter, entry))
            return build.elementwise(entry, body, self.value(self.pop().parts[0]))
        if item.is_(r"\langle \rangle"):
            if len(pair := self.arguments(item)) != 2 or (
                self.next.is_("_") and written(self.next.parts[0]) != "F"
            ):
                raise ClaimError(
                    "An inner product is read as ⟨x, y⟩ only.", "Write it with a transpose."
                )
            self.take("_")
            return build.inner(*algebra.alike(*pair))
        if item.is_(*ENCLOSING) and len(split(inside, ",")) == 1:
            found = self.value(inside)
            if self.next.is_("_") and written(self.next.parts[0]) == "+":
                self.pop()
                return _positive_part(found)
            return found
        if item.is_(r"\lVert \rVert", r"\lVert \|", r"\| \rVert"):
            return notation.norm(self, self.value(inside))
        if item.is_(r"\lvert \rvert"):
            return _absolute(self.value(inside))
        if name := {r"\lfloor \rfloor": "floor", r"\lceil \rceil": "ceiling"}.get(item.text):
            return build.apply(name, self.value(inside))
        raise ClaimError(
            f"${written([item])}$ is no number, vector or matrix.", "Check its brackets."
        )

    def scripted(self, base: Term, scripts: Scripts) -> Term:
        if scripts.below:
            if any(self._is_transpose(each) for each in scripts.above) and not base.is_vector:
                raise ClaimError(
                    "An entry of a transpose can be read in two ways.", "Write (A^\\top)_{ij}."
                )
            is_power = any(not self._is_transpose(each) for each in scripts.above)
            is_row = len(split(scripts.below, ":")) > 1
            if (is_power and not is_row and base.is_matrix and not base.is_vector) and (
                any(written(each) != "2" for each in scripts.above)
            ):
                raise ClaimError(
                    "An entry of a power can be read in two ways.", "Write (A^k)_{ij}."
                )
            base = self._entry(base, scripts.below)
        for above in scripts.above:
            base = self._raised(base, above)
        return base

    def _entry(self, base: Term, below: Items) -> Term:
        if not base.is_matrix:
            raise ClaimError(
                f"A number has no entry ${written(below)}$.", "Declare it as a sequence."
            )
        parts = split(below, ",")
        if len(parts) == 1 and len(below) == 2 and not base.is_vector:
            parts = [below[:1], below[1:]]
        if len(parts) != (1 if ONE in (base.rows, base.columns) else 2):
            raise ClaimError(
                f"${written(below)}$ picks no entry of {shapes.describe(base)}.",
                "Write x_i, A_{ij}, A_{i,:} or A_{:,j}.",
            )
        indices = [None if written(p) in (":", r"\cdot") else self._index(p) for p in parts]
        match indices:
            case [Term() as i]:
                return build.entry(base, i) if base.is_vector else build.entry(base, ZERO, i)
            case [Term() as i, Term() as j]:
                return build.entry(base, i, j)
            case [Term() as i, None]:
                return build.row(base, i)
            case [None, Term() as j]:
                return build.column(base, j)
        raise _unexpected(below[0])

    def _index(self, items: Items) -> Term:
        index = self.value(items)
        if not (evident.is_integer(index) or chance.is_random(index)) or index is ZERO:
            raise ClaimError(
                f"Entries count from 1, so ${written(items)}$ is no index of one.",
                "Declare a name with that subscript, or the index as a whole number.",
            )
        return algebra.shifted(index, -1)

    def _is_transpose(self, above: Items) -> bool:
        return written(above) in (r"\top", r"\mathrm{T}", "T", "'")

    def _raised(self, base: Term, above: Items) -> Term:
        is_inverse = above[0].is_("-") and self._is_transpose(above[1:])
        mark = written(above[is_inverse:])
        if base.is_matrix and self._is_transpose(above[is_inverse:]):
            if mark == "T" and Name("T") in self.scope.meanings and base.rows is base.columns:
                raise ClaimError(
                    "$T$ is a symbol here, so this may be a power.", "Write \\top for a transpose."
                )
            return build.transpose(build.inverse(base) if is_inverse else base)
        is_mark = mark == "T" and Name("T") not in self.scope.meanings
        is_of_vectors = base.op in (Op.SCALAR, Op.INNER)
        if not is_inverse and (mark == r"\top" or (is_mark and is_of_vectors)):
            return base
        if base.is_matrix and mark in (r"\dagger", "+"):
            return build_matrices.pseudoinverse(base)
        if base.is_matrix and mark == "-1":
            return build.inverse(base)
        if mark in ("*", "'", "+", "-") or (
            above[0].is_("( )", "[ ]") and not above[1:] and base.op is Op.SYMBOL
        ):
            raise ClaimError(
                f"The mark ${mark}$ has no declared meaning here.", "Declare the name with it."
            )
        return notation.power(base, self.value(above))


def _absolute(inside: Term) -> Term:
    if inside.is_matrix:
        raise ClaimError(
            "Single bars around a vector or a matrix have several meanings.", "Write ‖·‖ or det."
        )
    return build.apply("abs", inside)


def _positive_part(inside: Term) -> Term:
    if inside.is_scalar:
        return build.maximum(inside, ZERO)
    if not inside.is_vector:
        raise ClaimError(
            "The positive part of a matrix may be that of its entries or of its eigenvalues.",
            "State it of the entries.",
        )
    entry = placeholder("z")
    return build.elementwise(entry, build.maximum(entry, ZERO), inside)


def _without_punctuation(items: Items) -> Items:
    return items[:-1] if items and items[-1].is_(",", ".", ";") else items


def _refuse_faults(items: Sequence[Item]) -> None:
    for item in descendants(items):
        if item.role == "fault":
            raise ClaimError(item.text, "Write it more plainly, or end the row with %tc skip.")


def _unexpected(item: Item) -> ClaimError:
    if item.text.startswith("\\") and item.role == "sign":
        return ClaimError(
            f"The command {item.text} is not known here.",
            "Define it with \\newcommand, or end the row with %tc skip.",
        )
    return ClaimError(
        f"${written([item])}$ can't be read at this place.",
        "Write it more plainly, or end the row with %tc skip.",
    )
