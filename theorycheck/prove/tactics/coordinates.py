"""Inner products as sums over entries."""

from collections.abc import Iterator

from theorycheck.kernel.goal import Goal
from theorycheck.kernel.normal.binders import outside_binders
from theorycheck.kernel.normal.rewriting import Word, transposed
from theorycheck.kernel.normal.words import is_unit
from theorycheck.language import build
from theorycheck.language.terms import ONE, Op, Term, walk
from theorycheck.library import Citation, inner_products
from theorycheck.prove.goals import Reduction
from theorycheck.prove.script import (
    Script,
)
from theorycheck.prove.search import Search
from theorycheck.prove.tactics.products import Products, Split, has_products, total

_ENTRYWISE = (Op.HADAMARD, Op.MAP, Op.DIAG, Op.ONES)


def _trace(products: Products, word: Word, i: Term) -> tuple[Term, list[Citation]]:
    words, cut = products.algebra.words, len(word) // 2
    if len(word) % 2:
        matrix = words.product(word, ONE)
        return total(build.entry(matrix, i, i), i, matrix.rows), inner_products.trace.at(matrix)
    u, v = (words.product(half, ONE) for half in (transposed(word[:cut]), word[cut:]))
    j = products.goal.new_symbol("j k l", integer=True, avoid=[i])
    row = total(build.mul(build.entry(u, i, j), build.entry(v, i, j)), j, u.columns)
    return total(row, i, u.rows), inner_products.of_matrices.at(u, v)


def _inner(products: Products, word: Word, i: Term) -> tuple[Term, list[Citation]] | None:
    """Cut the word next to an entrywise operation, or along the range of a sum, if there is one."""
    algebra, words = products.algebra, products.algebra.words
    sums = (term for term in outside_binders(*products.goal.terms) if term.op is Op.SUM)
    sizes = [algebra.scalar(term.args[2]) + 1 for term in sums]

    def heads(split: Split) -> list[Term]:
        return [words.plain(vector[0]) for vector in (split[0], split[2])]

    def rank(split: Split) -> tuple[bool, bool]:
        is_summed = algebra.scalar(words.letters[split[0][0]].rows) in sizes
        return not any(head.op in _ENTRYWISE for head in heads(split)), not is_summed

    cuts = [s for s in products.splits(word) if not s[1] and not any(map(is_unit, heads(s)))]
    if not cuts:
        return None
    u, v = (words.product(half, ONE) for half in min(cuts, key=rank)[::2])
    entries = build.mul(build.entry(u, i), build.entry(v, i))
    return total(entries, i, u.rows), inner_products.of_vectors.at(u, v)


def standard_basis(goal: Goal, search: Search) -> Iterator[Reduction]:
    if not has_products(goal.conclusion):
        return
    products, i = Products(goal, search.algebra(goal)), goal.new_symbol("i j k", integer=True)
    letters = {products.algebra.words.plain(x) for word in products.wanted.values() for x in word}
    kinds = {term.op for term in (*letters, *walk(goal.conclusion))}
    if any(map(is_unit, letters)) and kinds.isdisjoint((*_ENTRYWISE, Op.SUM)):
        return  # the goal is about single entries already
    sums = {
        atom: value
        for atom, word in products.atoms.items()
        if (value := (_trace if atom.op is Op.TRACE else _inner)(products, word, i))
    }
    for term in outside_binders(*goal.terms):
        if (term.op, term.data) == (Op.NORM, "sum") and (vector := term.args[0]).is_vector:
            sizes = total(build.apply("abs", build.entry(vector, i)), i, vector.rows)
            sums[term] = sizes, inner_products.one_norm.at(vector)
    rest, rewrite = products.rewritten({term: value for term, (value, _) in sums.items()})

    def justify(script: Script) -> None:
        equations = (build.eq(term, value) for term, (value, _) in sums.items())
        script.ensure(equations, *(each for _, citations in sums.values() for each in citations))
        rewrite(script)

    if rest.conclusion is not products.goal.conclusion or (sums and Op.SUM in kinds):
        reason = products.preface + "Write each product as a sum over entries."
        yield Reduction(reason, (rest,), quiet=True, justify=justify)


def beside_entries(goal: Goal, search: Search) -> Iterator[Reduction]:
    """Ahead of any other basis, if the author has summed over a matrix's own entries."""
    sums = (term for term in walk(goal.conclusion) if term.op is Op.SUM)
    matrices = (term.args[0] for term in walk(*sums) if term.op is Op.ENTRY)
    if any(each.op is Op.SYMBOL and not each.is_vector for each in matrices):
        yield from standard_basis(goal, search)


def beside_sums(goal: Goal, search: Search) -> Iterator[Reduction]:
    """The same, ahead of other tactics, if the conclusion has a sum to compare with."""
    if any(term.op is Op.SUM for term in walk(goal.conclusion)):
        yield from standard_basis(goal, search)
