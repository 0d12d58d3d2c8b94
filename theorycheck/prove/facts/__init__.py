"""True statements about the atoms of a goal, for the solver, which knows only polynomials.

A source of facts takes a `GoalTerms`. Each fact must hold at every point that meets the hypotheses.
"""

from collections.abc import Callable, Iterator

from theorycheck.prove.facts import (
    exponentials,
    forms,
    norms,
    powers,
    special_values,
    spectra,
    sums,
    trigonometry,
)
from theorycheck.prove.facts.goal_terms import Fact, GoalTerms

Source = Callable[[GoalTerms], Iterator[Fact]]

# Facts of a later tier are tried only when none of an earlier one helps.
TIERS: tuple[tuple[Source, ...], ...] = (
    (
        sums.whole_numbers,
        spectra.called_for,
        powers.means,
        powers.single,
        powers.pairs,
        powers.against_exp,
        exponentials.tangents,
        exponentials.monotone,
        trigonometry.linear,
        forms.signs,
        forms.cauchy_schwarz,
        forms.traces,
        norms.triangle,
        norms.products,
        norms.duals,
        norms.entries,
        norms.other_products,
        spectra.perturbations,
        sums.closed_forms,
        sums.binomial_sums,
        sums.terms,
        special_values.gamma,
        special_values.angles,
    ),
    (
        powers.convexity,
        exponentials.curves,
        exponentials.paired_tangents,
        trigonometry.cubic,
        forms.squares,
        norms.comparisons,
        spectra.extremes,
        spectra.ranks,
        spectra.determinants,
        sums.integrals,
        sums.factorials,
    ),
    (exponentials.digits, exponentials.series, trigonometry.pairs, forms.determinants),
)
