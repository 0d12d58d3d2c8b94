"""Inner products. Each psd matrix P gives one, <u, Pv>, on vectors and on matrices."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement

from theorycheck.kernel.instances import from_library
from theorycheck.kernel.normal.rewriting import Word, transposed
from theorycheck.kernel.normal.words import Matrix, is_unit
from theorycheck.language import build
from theorycheck.language.interop.formula import Formula
from theorycheck.language.terms import ONE, MatrixProperty, Op, Term
from theorycheck.library import Citation, Entry, inner_products, spectra
from theorycheck.library.notation import equal
from theorycheck.prove.facts.goal_terms import Fact, GoalTerms, cited, derived

_MAX_FORMS = 8
_MAX_PROBES = 6


@dataclass(frozen=True)
class Form:
    name: str
    matrix: Term | None  # None for the ordinary inner product
    citations: tuple[Citation, ...] = ()  # by which it is psd, unless the normal form sees that

    def __call__(self, u: Term, v: Term) -> Formula:
        if self.matrix is None and u is v:
            return Formula(build.norm(u)) ** 2
        return Formula(build.inner(u, v if self.matrix is None else build.mul(self.matrix, v)))

    def cited(self, entry: Entry, *values: Term, others: Iterable["Form"] = ()) -> Iterator[Fact]:
        """A theorem whose first symbol is a psd matrix, at this one."""
        assert self.matrix is not None
        forms = [(form.matrix, form.citations) for form in (self, *others) if form.matrix]
        granted = [build.has_property(matrix, "psd") for matrix, _ in forms]
        by = [citation for _, citations in forms for citation in citations]
        return cited(entry, self.matrix, *values, granted=granted, by=by)

    def square(self, u: Term) -> Iterator[Fact]:
        if self.matrix is None:
            return cited(inner_products.square, u)
        return (
            fact._replace(name=self.name) for fact in self.cited(inner_products.semidefinite, u)
        )


_PLAIN = Form("a square is not negative", None)


def _shown_psd(entry: Entry, matrix: Term, *parts: int) -> Iterator[Form]:
    citations = entry.at(matrix)
    for citation in [citations[part] for part in parts] or citations:
        conclusion = from_library(citation.source, *citation.arguments).conclusion
        yield Form(entry.title, conclusion.args[0], (citation,))


def _positive_matrices(goal_terms: GoalTerms) -> Iterator[Form]:
    algebra, words = goal_terms.algebra, goal_terms.algebra.words

    def has(matrix: Term, name: MatrixProperty) -> bool:
        return matrix.rows is matrix.columns and algebra.properties.has(
            algebra.matrix(matrix), name
        )

    for matrix in algebra.properties.given("psd"):
        yield Form("positive semidefinite", words.term(matrix))
    letters = (words.plain(x) for atom in goal_terms.atoms for x in words.of_atom.get(atom, ()))
    for letter in dict.fromkeys(letters):
        if letter.op is not Op.SYMBOL and has(letter, "psd"):
            yield Form("positive semidefinite", letter)
    for atom in goal_terms.atoms:
        inside = atom.args[0] if atom.args else atom
        if atom.op is Op.EIGENVALUE and atom.data != "min_positive" and has(inside, "symmetric"):
            yield from _shown_psd(spectra.rayleigh[atom.data], inside)
            if atom.data == "max" and has(inside, "psd"):
                yield from _shown_psd(spectra.between, inside, 0)
            if atom.data == "max" and goal_terms.has_atoms_of(build.eigenvalue(inside, "min")):
                yield from _shown_psd(spectra.between, inside, 1 + _is_inverted(goal_terms, inside))
        elif atom.op is Op.NORM and atom.data == "spectral":
            if has(inside, "symmetric"):
                yield from _shown_psd(spectra.within_the_norm, inside)
            yield from _shown_psd(spectra.gram_within_the_norm, inside)
        elif atom.op is Op.TRACE and has(inside, "psd") and inside.op is Op.SYMBOL:
            yield from _shown_psd(spectra.below_the_trace, inside)


def _is_inverted(goal_terms: GoalTerms, matrix: Term) -> bool:
    words = goal_terms.algebra.words
    used = {words.plain(x) for atom in goal_terms.atoms for x in words.of_atom.get(atom, ())}
    definite = build.has_property(matrix, "positive_definite")
    return build.inverse(matrix) in used and goal_terms.algebra.knows(definite)


def _halves(word: Word, middle: Word) -> Iterator[Word]:
    """u and v, for the most even ways to read the word as uᵀ · middle · v."""
    rest = len(word) - len(middle)
    for cut in dict.fromkeys((rest // 2, (rest + 1) // 2)):
        if 0 < cut < rest and word[cut : cut + len(middle)] == middle:
            yield transposed(word[:cut])
            yield word[cut + len(middle) :]


def _vector_sums(goal_terms: GoalTerms) -> list[Term]:
    """The normal form takes them apart, once they stand in an inner product."""
    return [term for term in goal_terms.typed if term.op is Op.SUM and term.is_matrix]


def _probes(goal_terms: GoalTerms, form: Form) -> list[list[Term]]:
    """The vectors at which to try a form, grouped by shape."""
    algebra, words = goal_terms.algebra, goal_terms.algebra.words
    found = [
        argument
        for term in goal_terms.typed
        if term.op is Op.INNER or (term.op is Op.NORM and term.data == "euclidean")
        for argument in term.args
    ]
    found += _vector_sums(goal_terms)
    middles = list(algebra.matrix(form.matrix).terms) if form.matrix else [()]
    for atom in goal_terms.atoms:
        word = words.of_atom.get(atom, ())
        turns = range(len(word) if atom.op is Op.TRACE else 1)
        for each in (word[i:] + word[:i] for i in turns):
            found += [words.product(h, ONE) for middle in middles for h in _halves(each, middle)]
            if atom.op is Op.TRACE and len(middles) == 1 and (middles[0] or len(word) == 1):
                cut, size = len(middles[0]), words.letters[each[0]].rows
                if each[:cut] == middles[0]:
                    found += [words.product(each[cut:], size), build.identity(size)]
    groups: dict[tuple[Term, Term], list[tuple[Term, Matrix]]] = {}
    for probe in found:
        if form.matrix is None or form.matrix.rows is probe.rows:
            normal, group = (
                algebra.matrix(probe),
                groups.setdefault((probe.rows, probe.columns), []),
            )
            repeated = any((c := normal.over(other)) and c.constant for _, other in group)
            if normal.terms and not repeated and len(group) < _MAX_PROBES:
                group.append((probe, normal))
    return [[probe for probe, _ in group] for group in groups.values()]


def _forms(goal_terms: GoalTerms) -> list[Form]:
    words = goal_terms.algebra.words
    products = (words.of_atom[atom] for atom in goal_terms.atoms if atom in words.of_atom)
    are_entries = all(any(is_unit(words.plain(letter)) for letter in word) for word in products)
    if are_entries and not _vector_sums(goal_terms):
        return []  # single entries say nothing about each other
    return [_PLAIN, *_positive_matrices(goal_terms)][:_MAX_FORMS]


def signs(goal_terms: GoalTerms) -> Iterator[Fact]:
    algebra = goal_terms.algebra
    for form in _forms(goal_terms):
        matrix = form.matrix
        definite = matrix and algebra.properties.has(algebra.matrix(matrix), "positive_definite")
        for u in (probe for group in _probes(goal_terms, form) for probe in group):
            if not goal_terms.has_atoms_of(form(u, u).term):
                continue
            yield from form.square(u)
            if definite:
                yield from form.cited(inner_products.definite, u)


def cauchy_schwarz(goal_terms: GoalTerms) -> Iterator[Fact]:
    for group in _probes(goal_terms, _PLAIN) if _forms(goal_terms) else ():
        for u, v in combinations(group, 2):
            if not goal_terms.has_atoms_of(build.inner(u, v)):
                continue
            lengths = [Formula(build.norm(each)) for each in (u, v)]
            used = (
                goal_terms.algebra.ring.atoms_of(goal_terms.algebra.scalar(x.term)) for x in lengths
            )
            if any(
                atom in goal_terms.atoms and atom.op is Op.NORM for atoms in used for atom in atoms
            ):
                yield from cited(inner_products.cauchy_schwarz_with_norms, u, v)
            else:
                yield from cited(inner_products.cauchy_schwarz, u, v)


def traces(goal_terms: GoalTerms) -> Iterator[Fact]:
    if any(atom.op is Op.TRACE for atom in goal_terms.atoms):
        forms = [(form, form.matrix) for form in _forms(goal_terms) if form.matrix]
        for form, _ in forms:
            yield from form.cited(inner_products.trace_of_psd)
        for (form, first), (other, second) in combinations_with_replacement(forms, 2):
            if first.rows is second.rows:
                yield from form.cited(inner_products.trace_of_product, second, others=[other])
    for term in map(goal_terms.algebra.words.term, goal_terms.algebra.properties.given("psd")):
        if any(atom.op is Op.EIGENVALUE for atom in goal_terms.atoms) and term.op is not Op.SYMBOL:
            yield from cited(spectra.least_eigenvalue, term)


def squares(goal_terms: GoalTerms) -> Iterator[Fact]:
    for form in _forms(goal_terms):
        for group in _probes(goal_terms, form):
            for u, v in combinations(group[:4], 2):
                for both in (build.sub(u, v), build.add(u, v)):
                    yield from form.square(both)
                if form.matrix is not None:
                    yield from form.cited(inner_products.weighted_cauchy_schwarz, u, v)


def determinants(goal_terms: GoalTerms) -> Iterator[Fact]:
    for group in _probes(goal_terms, _PLAIN) if _forms(goal_terms) else ():
        for triple in combinations(group[:4], 3):
            yield from cited(inner_products.gram, *triple)
    words = goal_terms.algebra.words
    for atom in goal_terms.atoms:  # a vector of length 0 makes every product with it vanish
        word = words.of_atom.get(atom, ())
        for turn in (word, word[-1:] + word[:-1]) if word else ():
            letter, plain = words.letters[turn[0]], words.plain(turn[0])
            pair = build.transpose(letter), words.product(turn[1:], letter.rows)
            vanishes = equal(_PLAIN(plain, plain), 0) >> equal(Formula(atom), 0)
            yield derived("a zero vector", vanishes, inner_products.cauchy_schwarz.at(*pair))
