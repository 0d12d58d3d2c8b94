"""Inner products as sums over coordinates: in an eigenbasis, or in the standard one."""

from collections.abc import Iterator

from theorycheck.language import build
from theorycheck.language.definedness import within
from theorycheck.language.iteration import Recursion
from theorycheck.language.terms import ONE, ZERO, Op, Term, substitute, walk
from theorycheck.prove.facts.scene import outside_binders
from theorycheck.prove.goals import Goal, Reduction
from theorycheck.prove.normal.algebra import Algebra
from theorycheck.prove.normal.ratio import UNITY
from theorycheck.prove.normal.rewriting import Word, transposed
from theorycheck.prove.normal.words import is_unit
from theorycheck.prove.search import Search
from theorycheck.prove.tactics.sides import TWO, is_comparison, squared
from theorycheck.prove.tactics.spectrum import Spectrum, symmetric_words

_MAX_BASES = 2
_ENTRYWISE = (Op.HADAMARD, Op.MAP, Op.DIAG, Op.ONES)


def _is_product(term: Term) -> bool:
    return term.op in (Op.INNER, Op.SCALAR, Op.TRACE, Op.ENTRY) or (term.op, term.data) == (
        Op.NORM,
        "euclidean",
    )


def _expansion(algebra: Algebra, term: Term) -> Term:
    """The term, or its square if it is a norm, in the atoms of the normal form."""
    return algebra.term(algebra.scalar(build.power(term, TWO) if term.op is Op.NORM else term))


def _words(algebra: Algebra, *statements: Term) -> dict[Term, Word]:
    expansions = [_expansion(algebra, t) for t in outside_binders(*statements) if _is_product(t)]
    known = algebra.words.of_atom
    return {atom: known[atom] for atom in outside_binders(*expansions) if atom in known}


def _total(body: Term, index: Term, size: Term) -> Term:
    return build.over(Op.SUM, body, index, ZERO, build.sub(size, ONE))


def _rewritten(algebra: Algebra, goal: Goal, sums: dict[Term, Term]) -> Goal:
    """The goal with the atoms replaced by the sums that equal them."""
    changes, signs = dict(sums), []
    for term in outside_binders(*goal.terms):
        if _is_product(term) and term not in changes:
            before = _expansion(algebra, term)
            if (after := substitute(before, changes)) is not before:
                changes[term] = build.apply("sqrt", after) if term.op is Op.NORM else after
                if term.op is Op.NORM:
                    changes[build.power(term, TWO)] = after
                    signs.append(build.ge(after, ZERO))
    comparisons = [squared(algebra, h) or h for h in goal.hypotheses]
    # Matrix statements keep their form: the rules that they give are about the old atoms.
    kept = [substitute(h, changes) if _is_scalar(h) else h for h in comparisons]
    return Goal((), substitute(goal.conclusion, changes)).assuming(*signs, *kept)


def _is_scalar(statement: Term) -> bool:
    return statement.op is not Op.PROPERTY and not any(arg.is_matrix for arg in statement.args)


def _splits(algebra: Algebra, word: Word, known: set[Word]) -> list[tuple[Word, Word, Word]]:
    """Each (u, middle, v) with word = uᵀ middle v: longest middle first, then most familiar."""
    found = [
        (transposed(word[:start]), word[start:end], word[end:])
        for start in range(1, len(word))
        for end in range(start, len(word))
    ]

    def rank(split: tuple[Word, Word, Word]) -> tuple[int, int, int]:
        u, middle, v = split
        return -len(middle), -(u in known) - (v in known), abs(len(u) - len(v))

    return sorted(found, key=rank)


def _squared_vectors(words: dict[Term, Word]) -> set[Word]:
    halves = {(transposed(w[: len(w) // 2]), w[len(w) // 2 :]) for w in words.values()}
    return {v for u, v in halves if u == v}


def _without_roots(goal: Goal, search: Search) -> tuple[Goal, str]:
    both = squared(search.algebra(goal), goal.conclusion)
    return (goal.concluding(both), "Square both sides. ") if both else (goal, "")


def _suits(conclusion: Term) -> bool:
    """A comparison of matrix terms, unless it ties an iterate to its step number or its start."""
    terms = list(outside_binders(conclusion))
    iterates = [term for term in terms if term.op is Op.ITERATE and term.args[1].free]
    rest = substitute(conclusion, {each: build.zero_like(each) for each in iterates})
    ties = {s for each in iterates for s in (*each.args[1].free, *Recursion.of(each).starts)}
    return (
        is_comparison(conclusion)
        and any(t.is_matrix for t in walk(conclusion))
        and ties.isdisjoint(rest.free)
    )


def eigenbasis(goal: Goal, search: Search) -> Iterator[Reduction]:
    if not _suits(goal.conclusion):
        return
    algebra, (goal, first) = search.algebra(goal), _without_roots(goal, search)
    wanted = _words(algebra, goal.conclusion)
    measured = [
        word
        for term in outside_binders(goal.conclusion)
        if term.op in (Op.EIGENVALUE, Op.DET) or (term.op, term.data) == (Op.NORM, "spectral")
        for word in algebra.matrix(term.args[0]).terms
    ]
    for word in symmetric_words(algebra, [*wanted.values(), *measured])[:_MAX_BASES]:
        if not any(is_unit(algebra.words.plain(x)) for each in wanted.values() for x in each):
            yield from _diagonalised(
                goal, algebra, Spectrum(algebra, word, list(outside_binders(*goal.terms))), first
            )


def _diagonalised(
    goal: Goal, algebra: Algebra, spectrum: Spectrum, first: str
) -> Iterator[Reduction]:
    words, size = algebra.words, spectrum.normal.rows
    i = goal.new_symbol("i j k", integer=True)
    values = goal.new_symbol("lambda sigma theta", shape=(size, ONE))
    basis = goal.new_symbol("Q U V", shape=(size, size))
    eigenvalue = build.entry(values, i)

    def coordinate(vector: Word) -> Term:
        if is_image(vector):
            length = build.apply("sqrt", spectrum.of_word(spectrum.word, eigenvalue) or ZERO)
            return build.mul(length, along_left(vector[1:]))
        return build.inner(build.column(basis, i), words.product(vector, ONE))

    # If S = AᵀA has the eigenvector q, then Aq is sqrt(eigenvalue) times a unit vector or 0.
    left = goal.new_symbol(
        "U V W", shape=(words.letters[spectrum.word[0]].columns, size), avoid=[basis]
    )

    def is_image(vector: Word) -> bool:
        return spectrum.word == (vector[0], vector[0] ^ 1)

    def along_left(vector: Word) -> Term:
        return build.inner(build.column(left, i), words.product(vector, ONE))

    def in_basis(vector: Word) -> Term | None:
        """A coordinate of f(S) u, for the longest f."""
        for cut in reversed(range(len(vector))):
            value = spectrum.of_word(vector[:cut], eigenvalue)
            if value is not None and words.letters[vector[cut]].rows is size:
                return build.mul(value, coordinate(vector[cut:]))
        return None

    atoms, sums, vectors = _words(algebra, *filter(_is_scalar, goal.terms)), {}, set()
    known, wanted = _squared_vectors(atoms), _words(algebra, goal.conclusion)
    for atom, word in atoms.items():
        if atom.op is Op.TRACE:
            turns = (spectrum.of_word(word[k:] + word[:k], eigenvalue) for k in range(len(word)))
            if (value := next(filter(None, turns), None)) is not None:
                sums[atom] = _total(value, i, size)
            continue
        for u, middle, v in _splits(algebra, word, known):
            value = spectrum.of_word(middle, eigenvalue)
            if value is not None and words.letters[u[0]].rows is words.letters[v[0]].rows is size:
                if atom in wanted and any(
                    words.plain(x).op in (Op.INVERSE, Op.MATPOW) for x in u + v
                ):
                    return  # the goal is about more than this matrix
                sums[atom] = _total(build.mul(value, coordinate(u), coordinate(v)), i, size)
                vectors |= {u, v}
                break
    for term in outside_binders(*goal.terms):
        if term.op is Op.DET and (
            value := spectrum.of_matrix(algebra.matrix(term.args[0]), eigenvalue)
        ):
            sums[term] = build.over(Op.PRODUCT, value, i, ZERO, build.sub(size, ONE))
            if algebra.knows(build.has_property(term.args[0], "positive_definite")):
                sums[build.apply("log", term)] = _total(build.apply("log", value), i, size)
    facts = spectrum.facts(eigenvalue)
    rest = _rewritten(algebra, goal, sums)
    # An operator norm or extreme eigenvalue is the value at one of the eigenvalues.
    reached: list[Term] = []
    for term, value in spectrum.extremes(eigenvalue):
        if algebra.matrix(term.args[0]).over(spectrum.normal) and term.op is Op.EIGENVALUE:
            if term.args[0] is spectrum.matrix and rest.conclusion is goal.conclusion:
                reached += [substitute(fact, {eigenvalue: term}) for fact in facts]
        elif (
            term in walk(goal.conclusion) and term.args[0] is not spectrum.matrix
        ) or rest.conclusion is goal.conclusion:
            one = goal.new_symbol("s r z", avoid=reached)
            reached += [
                substitute(fact, {eigenvalue: one}) for fact in (*facts, build.eq(term, value))
            ]
    if rest.conclusion is goal.conclusion and not reached:
        return
    for head, rule in list(words.rewriter.rules.items()):
        if (
            words.letters[head[-1]].columns is ONE
            and len(head) <= len(spectrum.word) + 1
            and head[-1:] in vectors
        ):
            parts = [(in_basis(word), value) for word, value in {**rule, head: -UNITY}.items()]
            if all(part for part, _ in parts):
                terms = (build.mul(algebra.term(value), part) for part, value in parts if part)
                facts.append(build.eq(build.add(*terms), ZERO))
    for vector in filter(is_image, sorted(vectors)):  # Bessel's inequality
        whole = build.power(build.norm(words.product(vector[1:], ONE)), TWO)
        reached.append(build.le(_total(build.power(along_left(vector[1:]), TWO), i, size), whole))
    inside = within(i, ZERO, build.sub(size, ONE))
    every = [build.quantified(Op.FOR_ALL, (i,), build.implies(inside, fact)) for fact in facts]
    if rest.conclusion is goal.conclusion:
        reason = "Each norm or extreme eigenvalue here is a function of some eigenvalue of {0}."
    else:
        reason = "Let the columns of {1} be an orthonormal eigenbasis of {0}, with eigenvalues {2}, and write every product as a sum over {3}."
    terms = spectrum.matrix, basis, eigenvalue, i
    yield Reduction(first + reason, (rest.assuming(*every, *reached),), terms, quiet=True)


def standard_basis(goal: Goal, search: Search) -> Iterator[Reduction]:
    if not _suits(goal.conclusion):
        return
    algebra, (goal, first) = search.algebra(goal), _without_roots(goal, search)
    words, i = algebra.words, goal.new_symbol("i j k", integer=True)
    atoms, sums = _words(algebra, *filter(_is_scalar, goal.terms)), {}
    known = _squared_vectors(atoms)
    sizes = [algebra.scalar(t.args[2]) + 1 for t in outside_binders(*goal.terms) if t.op is Op.SUM]

    letters = {words.plain(x) for word in _words(algebra, goal.conclusion).values() for x in word}
    if any(map(is_unit, letters)) and not any(letter.op in _ENTRYWISE for letter in letters):
        if not any(term.op is Op.SUM for term in walk(goal.conclusion)):
            return

    def rank(split: tuple[Word, Word, Word]) -> tuple[bool, bool, bool]:
        heads = [words.plain(vector[0]) for vector in (split[0], split[2])]
        summed = algebra.scalar(words.letters[split[0][0]].rows) in sizes
        return any(map(is_unit, heads)), not any(h.op in _ENTRYWISE for h in heads), not summed

    for atom, word in atoms.items():
        if atom.op is Op.TRACE:
            cut = len(word) // 2
            matrix = atom.args[0]
            if len(word) % 2:
                sums[atom] = _total(build.entry(matrix, i, i), i, matrix.rows)
                continue
            u, v = (words.product(half, ONE) for half in (transposed(word[:cut]), word[cut:]))
            j = goal.new_symbol("j k l", integer=True, avoid=[i])
            both = build.mul(build.entry(u, i, j), build.entry(v, i, j))
            sums[atom] = _total(_total(both, j, u.columns), i, u.rows)
        elif splits := [split for split in _splits(algebra, word, known) if not split[1]]:
            best = min(splits, key=rank)
            if not rank(best)[0]:
                u, v = (words.product(half, ONE) for half in (best[0], best[2]))
                sums[atom] = _total(build.mul(build.entry(u, i), build.entry(v, i)), i, u.rows)
    for term in outside_binders(*goal.terms):
        if (term.op, term.data) == (Op.NORM, "sum") and term.args[0].is_vector:
            size = build.apply("abs", build.entry(term.args[0], i))
            sums[term] = _total(size, i, term.args[0].rows)
    rest = _rewritten(algebra, goal, sums)
    if rest.conclusion is not goal.conclusion:
        yield Reduction(
            first + "Write every product as a sum over coordinates.", (rest,), quiet=True
        )
