"""Products with functions of one symmetric matrix, as sums over its eigenvalues."""

from collections.abc import Iterator, Sequence

from theorycheck.kernel.eigenbasis import Eigenbasis
from theorycheck.kernel.goal import Goal
from theorycheck.kernel.normal.algebra import Algebra
from theorycheck.kernel.normal.binders import outside_binders
from theorycheck.kernel.normal.rewriting import Word
from theorycheck.kernel.normal.words import is_unit
from theorycheck.kernel.spectrum import is_function
from theorycheck.language import build
from theorycheck.language.terms import ONE, Op, Term, walk
from theorycheck.prove.goals import Reduction
from theorycheck.prove.script import Script
from theorycheck.prove.search import Search
from theorycheck.prove.tactics.products import Products, has_products

_MAX_BASES = 2


def diagonalise(goal: Goal, search: Search) -> Iterator[Reduction]:
    if not has_products(goal.conclusion):
        return
    kinds = {term.data for term in walk(goal.conclusion) if term.op is Op.NORM}
    if not kinds <= {"euclidean", "spectral"}:  # the others are not sums over a basis
        return
    algebra = search.algebra(goal)
    products = Products(goal, algebra)
    if any(is_unit(algebra.words.plain(x)) for word in products.wanted.values() for x in word):
        return
    measured = [
        word
        for term in outside_binders(goal.conclusion)
        if term.op in (Op.EIGENVALUE, Op.DET) or (term.op, term.data) == (Op.NORM, "spectral")
        for word in algebra.matrix(term.args[0]).terms
    ]
    for word in _symmetric_words(algebra, [*products.wanted.values(), *measured])[:_MAX_BASES]:
        yield from _reduction(products, Eigenbasis(goal, algebra, word))


def _symmetric_words(algebra: Algebra, words: Sequence[Word]) -> list[Word]:
    """The symmetric matrices of which parts of the words may be functions, likeliest first."""
    letters, found = algebra.words.letters, list[tuple[bool, Word]]()

    def collect(word: Word, inside: bool) -> None:
        for letter in map(algebra.words.plain, word):
            if is_function(letter):
                for each in algebra.matrix(letter.args[0]).terms:
                    collect(each, inside=True)
        plain = [x for x in word if not is_function(algebra.words.plain(x))]
        parts = [word[i : i + size] for size in (1, 2) for i in range(len(word) - size + 1)]
        found.extend((not inside, part) for part in parts if set(part) <= set(plain))
        if inside and len(word) > 2:
            found.append((False, word))

    for word in words:
        collect(word, inside=False)
    return [
        word
        for word in dict.fromkeys(word for _, word in sorted(found, key=lambda pair: pair[0]))
        if letters[word[0]].rows is letters[word[-1]].columns is not ONE
        and all(letters[letter].columns is not ONE for letter in word)
        and not (len(word) == 2 and word[0] == word[1])
        and algebra.properties.has(algebra.words.word(word), "symmetric")
    ]


def _sums(products: Products, basis: Eigenbasis) -> dict[Term, tuple[Term, Sequence[Word]]] | None:
    """Each atom's sum, and how its word was cut. None if there are functions of other matrices."""
    algebra, found = products.algebra, dict[Term, tuple[Term, Sequence[Word]]]()

    def is_rival(letter: int) -> bool:
        plain = algebra.words.plain(letter)
        return is_function(plain) and algebra.knows(build.has_property(plain, "symmetric"))

    for atom, word in products.atoms.items():
        if atom.op is Op.TRACE:
            turns = (word[k:] + word[:k] for k in range(len(word)))
            traces = ((value, [turn]) for turn in turns if (value := basis.trace(turn)))
            found |= {atom: first} if (first := next(traces, None)) else {}
            continue
        for u, middle, v in products.splits(word):
            if value := basis.product(u, middle, v):
                if atom in products.wanted and any(map(is_rival, u + v)):
                    return None
                found[atom] = value, (u, middle, v)
                break
    return found


def _reduction(products: Products, basis: Eigenbasis) -> Iterator[Reduction]:
    if (sums := _sums(products, basis)) is None:
        return
    values = {atom: value for atom, (value, _) in sums.items()} | dict(basis.determinants())
    rest, rewrite = products.rewritten(values)
    conclusion, spectrum = products.goal.conclusion, basis.spectrum
    unchanged = rest.conclusion is conclusion
    extremes = tuple(
        term
        for term, _ in spectrum.extremes(basis.eigenvalue)
        if unchanged or (term.args[0] is not spectrum.matrix and term in walk(conclusion))
    )
    if unchanged and not basis.attained(extremes):
        return

    def letters(word: Word) -> tuple[Term, ...]:
        return tuple(products.algebra.words.letters[letter] for letter in word)

    def justify(script: Script) -> None:
        cuts = tuple(tuple(map(letters, words)) for _, words in sums.values())
        script.apply("eigenbasis", letters(spectrum.word), cuts, extremes)
        script.ensure(facts)
        rewrite(script)

    if unchanged:
        reason = "Each norm or extreme eigenvalue here is reached at some eigenvalue of {0}."
    else:
        reason = (
            "Let the columns of {1} be an orthonormal basis of eigenvectors of {0}, with "
            "eigenvalues {2}, and write each product as a sum over {3}: for a function g of that "
            "matrix, uᵀ g v is the sum of g(λ) ⟨q, u⟩ ⟨q, v⟩ over its eigenpairs (λ, q)."
        )
    if any(map(basis.is_image, basis.vectors)):
        reason += " The columns of {4} are the matching left singular vectors."
    if any(h.op is Op.EQ and h.args[0].is_vector for h in products.goal.hypotheses):
        reason += " An equation of vectors, multiplied by qᵀ, gives one for each eigenpair."
    terms = spectrum.matrix, basis.basis, basis.eigenvalue, basis.index, basis.images
    facts, reason = basis.facts(extremes), products.preface + reason
    yield Reduction(reason, (rest.assuming(*facts),), terms, quiet=True, justify=justify)
