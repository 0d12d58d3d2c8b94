"""Verdicts on a `lesssim` between formulas, and others that rest on a limit."""

import pytest
from sympy import Symbol, pi, sin

from theorycheck import Claim, check, lesssim
from theorycheck.decide import decide
from theorycheck.language.packing import pack, unpack
from theorycheck.language.printing.typeset import typeset, typeset_statement
from theorycheck.language.statement import Statement
from theorycheck.refute import orders
from theorycheck.verify.results import check_evidence

ONE_SIZE, TWO_SIZES = "sizes={n: (4, 4096)}", "sizes={n: (4, 64), m: (4, 64)}"
ACCURACY = "sizes={a: (0.001, 0.5), x: {0.1, 2}}"


@pytest.mark.parametrize(
    ("holds", "options", "expected"),
    [
        ("lesssim(exp(sqrt(log(n))), n**0.01)", ONE_SIZE, "proved"),
        ("lesssim(log(n)**100, exp(sqrt(log(n))))", ONE_SIZE, "proved"),
        ("lesssim(Min(n, 10**9), 1)", ONE_SIZE, "proved"),
        ("asymp(Sum(1 / k, (k, 1, n)), log(n))", ONE_SIZE, "proved"),
        ("asymp(n * log(log(log(n))), n)", ONE_SIZE, "refuted"),
        ("gtrsim(exp(sqrt(log(n))), n**0.01)", ONE_SIZE, "refuted"),
        ("lesssim(n * m, n**2 + m**2)", TWO_SIZES, "proved"),
        ("lesssim(n**2, n * m + m**2)", TWO_SIZES, "refuted"),
        ("lesssim(n / m, 1 / log(n))", f"assume=m >= n * log(n), {ONE_SIZE}", "proved"),
        ("lesssim(n / m, 1 / log(n)**2)", f"assume=m >= n * log(n), {ONE_SIZE}", "refuted"),
        ("lesssim(m, n**2)", f"assume=m == n**3, {ONE_SIZE}", "refuted"),
        ("lesssim(log(1 / a), a**-x)", ACCURACY, "proved"),
        ("lesssim(1 / a, a**-x)", ACCURACY, "refuted"),
    ],
)
def test_an_order_is_decided_and_verified(holds, options, expected, claim_that):
    claim = claim_that(holds, options=options)
    verdict, stored = decide(claim, 0, "normal"), unpack(pack(claim.formal), Statement)
    assert verdict.name == expected
    assert typeset_statement(stored) == typeset(claim)
    check_evidence(stored, verdict)


def test_a_run_decides_an_order_without_trials(claim_that):
    assert check(claim_that("lesssim(log(n)**100, n**0.01)", options=ONE_SIZE)).verdict == "proved"


def test_a_ratio_without_a_limit_is_still_fitted(claim_that):
    claim = claim_that("lesssim(n * abs(sin(n)), 1)", options=ONE_SIZE)
    assert decide(claim, 0, "normal").name == "contradicted"


def test_a_path_must_meet_the_hypotheses(claim_that):
    free, tied = (
        claim_that("lesssim(n, m)", options=f"assume=[{given}], {TWO_SIZES}").formal
        for given in ("", "n <= m")
    )
    _, arguments = unpack(orders.witness(free).realisation, tuple[str, tuple])
    with pytest.raises(ValueError, match="does not meet"):
        orders.realised(tied, *arguments)


def test_a_proved_value_refutes_what_balls_cannot_reach(claim_that):
    claim = claim_that("Limit(Sum(1 / (n + k), (k, 1, n)), n, oo) == 0.6931")
    verdict = decide(claim, 0, "normal")
    assert verdict.name == "refuted" and "first proved" in verdict.witness.caveat
    check_evidence(claim.statement, verdict)


def test_zero_log_zero_is_zero_only_in_a_sum_whose_weights_may_vanish(claim_that):
    def claim(holds, sign):
        given = (
            f"assume=[for_all((i, 0, n - 1), u[i] {sign} 0), Sum(u[i], (i, 0, n - 1)) == 1, n > 1]"
        )
        return claim_that(holds, options=given)

    entropy = "-Sum(u[i] * log(u[i]), (i, 0, n - 1)) > 0"
    assert typeset(claim(entropy, ">=")).definitions == [r"0 \log 0 = 0"]
    assert not typeset(claim(entropy, ">")).definitions
    assert decide(claim(entropy, ">="), 0, "quick").name == "refuted"
    assert decide(claim("u[0] * log(u[0]) <= 0", ">="), 0, "quick").name == "error"


@pytest.mark.parametrize("value", [1, 2])
def test_partial_sums_have_no_limit_after_a_term_without_a_value(value, claim_that):
    claim = claim_that(f"Limit(Sum((k - 1000) / (k - 1000), (k, 1, n)) / n, n, oo) == {value}")
    assert decide(claim, 0, "normal").name == "error"


def test_an_order_needs_a_value_at_large_sizes(claim_that):
    claim = claim_that("lesssim(log(1000 - n), n)", options="sizes={n: (2, 8)}")
    assert check(claim).verdict == "error"


def test_a_real_symbol_is_not_narrowed_to_the_whole_ends_of_its_range():
    x = Symbol("x", positive=True)
    claim = Claim("A wave", holds=lesssim(abs(sin(pi * x)), 1 / x), sizes={x: (1, 100)})
    assert not any(symbol.data.integer for symbol in claim.formal.variables)
