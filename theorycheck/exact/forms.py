"""Linear combinations of unknown vectors, and of their inner products and unknown scalars."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, Self, TypeAlias, TypeVar

# An exact coefficient: `flint.fmpq`, `Irrational`, `Scaled` or `Ratio`. Only a 0 is false.
Scalar: TypeAlias = Any
Key = TypeVar("Key")
CONSTANT: tuple[int, ...] = ()


class Combination(dict[Key, Scalar]):
    """Coefficients by key, none of them 0. Only `accumulate` changes one in place."""

    def accumulate(self, terms: Iterable[tuple[Key, Scalar]]) -> Self:
        for key, coefficient in terms:
            if key in self:
                coefficient = self[key] + coefficient
            if coefficient:
                self[key] = coefficient
            else:
                self.pop(key, None)
        return self

    def __add__(self, other: Self) -> Self:
        return type(self)(self).accumulate(other.items())

    def __sub__(self, other: Self) -> Self:
        return type(self)(self).accumulate((key, -value) for key, value in other.items())

    def scaled(self, factor: Scalar) -> Self:
        if not factor:
            return type(self)()
        return type(self)({key: factor * value for key, value in self.items()})

    def eliminating(self, key: Key, replacement: Self) -> Self:
        """The combination with another one in place of a key."""
        if key not in self:
            return self
        rest = type(self)(self)
        return rest.accumulate(replacement.scaled(rest.pop(key)).items())

    def solved_for(self, key: Key) -> Self:
        """What the key stands for, if the combination is 0."""
        return type(self)({k: -value / self[key] for k, value in self.items() if k != key})


class Vector(Combination[int]):
    """The key i is the i-th unknown vector."""


class Form(Combination[tuple[int, ...]]):
    """The key () is 1, (i,) the i-th unknown scalar, and (i, j) an inner product, with i <= j."""

    def add_inner(self, factor: Scalar, left: Vector, right: Vector) -> Self:
        """Add `factor * <left, right>`, in place."""
        for i, a in left.scaled(factor).items():
            self.accumulate([((i, j) if i <= j else (j, i), a * b) for j, b in right.items()])
        return self


def as_squares(form: Form) -> Iterator[tuple[Scalar, Vector] | None]:
    """A quadratic form as a sum of `factor * |vector|**2`, by an exact LDL. None ends a failure."""
    rows: dict[int, Vector] = {}
    for (i, j), value in form.items():
        rows.setdefault(i, Vector())[j] = value if i == j else value / 2
    while rows:
        if not (row := rows.pop(i := min(rows))):
            continue
        if i not in row:
            yield None
            return
        vector = Vector({j: value / row[i] for j, value in row.items()})
        yield row[i], vector
        for j in row.keys() - {i}:
            factor = -row[j]
            below = ((k, factor * value) for k, value in vector.items() if k >= j)
            rows.setdefault(j, Vector()).accumulate(below)
