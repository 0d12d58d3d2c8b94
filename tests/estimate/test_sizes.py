import math

import pytest

from theorycheck.language.errors import ClaimError

TWO = "Z = dear(lambda rng, m, n: rng.chisquare(m) + rng.chisquare(n), m, n)"


def sizes_of(verdict):
    return [
        {name: eval(value) for name, value in each.items()} for each in verdict.statistics.sizes
    ]


def test_hypotheses_tie_parameters_to_sizes(verdict_of):
    options = (
        "assume=[m == ceiling(10 * n * log(n)), eta == 1 / (2 * log(m))], sizes={n: (16, 128)}"
    )
    verdict = verdict_of("whp(lesssim(eta * Z, m))", TWO, options)
    assert verdict.name == "supported"
    for size in sizes_of(verdict):
        assert size["m"] == math.ceil(10 * size["n"] * math.log(size["n"]))
        assert size["eta"] == pytest.approx(1 / (2 * math.log(size["m"])), rel=1e-3)


def test_an_inequality_is_checked_beyond_its_boundary_too(verdict_of):
    options = "assume=[m >= 10 * n], sizes={n: (16, 128)}"
    assert verdict_of("whp(lesssim(Z, m))", TWO, options).name == "supported"
    verdict = verdict_of("whp(lesssim(Z, n))", TWO, options)
    assert verdict.name == "contradicted"
    assert "$m$ alone grows" in verdict.statistics.findings[0]


@pytest.mark.parametrize(
    ("bound", "expected"), [("m + n", "supported"), ("sqrt(m * n)", "contradicted")]
)
def test_each_of_several_sizes_also_grows_alone(verdict_of, bound, expected):
    options = "sizes={m: (16, 4096), n: (16, 4096)}"
    assert verdict_of(f"whp(lesssim(Z, {bound}))", TWO, options).name == expected


def test_a_steady_share_may_fail_while_another_size_stays_small(verdict_of):
    setup = "Z = sampled('Z', m, n)(lambda rng, m, n: rng.chisquare(n))"
    options = "sizes={m: (4, 64), n: (8, 512)}"
    assert verdict_of("whp(Z <= 1.5 * n)", setup, options).name == "supported"
    assert verdict_of("whp(Z + m <= 2 * n)", setup, options).name == "contradicted"


def test_a_limit_for_every_accuracy_need_not_be_uniform(verdict_of):
    holds = "whp(abs(r - 1 / 2) <= eps)"
    verdict = verdict_of(holds, options="sizes={n: (16, 1024), eps: (1e-6, 0.1)}")
    assert verdict.name == "inconclusive"
    assert "each fixed" in verdict.reason
    listed = "sizes={n: {16, 64, 256, 1024}, eps: {0.01, 0.02, 0.05, 0.1}}"
    assert verdict_of(holds, options=listed).name == "supported"


def test_a_failure_rate_may_exceed_one_at_some_values(verdict_of):
    holds = "whp(r <= 1, failure=2 * exp(-eta))"
    assert verdict_of(holds, options="sizes={n: 9, eta: {0.5, 1}}").name == "supported"
    with pytest.raises(ClaimError, match="nothing is claimed"):
        verdict_of(holds, options="sizes={n: 9, eta: 0.5}")


def test_points_are_moved_to_meet_the_hypotheses(verdict_of):
    options = "assume=[m >= 3 * n, n % 2 == 0], sizes={m: (16, 4096), n: (15, 999)}"
    sizes = sizes_of(verdict_of("whp(lesssim(Z, m))", TWO, options))
    assert len(sizes) >= 7
    assert all(size["m"] >= 3 * size["n"] and size["n"] % 2 == 0 for size in sizes)


def test_hypotheses_that_no_size_meets_are_inconclusive(verdict_of):
    assert (
        verdict_of("whp(r <= 1)", options="assume=[n <= 3], sizes={n: (16, 64)}").name
        == "inconclusive"
    )


def test_exact_sizes(verdict_of):
    verdict = verdict_of("whp(r <= 1, failure=1 / 2)", options="sizes={n: {20, 100}}")
    assert (verdict.name, sizes_of(verdict)) == ("supported", [{"n": 20}, {"n": 100}])
    for holds in ("whp(r <= 1)", "whp(lesssim(r, 1))"):
        assert verdict_of(holds, options="sizes={n: {20, 100}}").name == "inconclusive"


def test_thorough_effort_goes_further(verdict_of):
    options = "sizes={n: size_range(16, 64, thorough=256)}"
    for effort, top in (("normal", 64), ("thorough", 256)):
        verdict = verdict_of("whp(lesssim(r, 1))", options=options, effort=effort)
        assert sizes_of(verdict)[-1] == {"n": top}


@pytest.mark.parametrize(
    ("bound", "expected"), [("log(1 / eps)", "supported"), ("log(n)", "contradicted")]
)
def test_an_accuracy_is_followed_towards_zero(verdict_of, bound, expected):
    setup = """
    @measured("T", d, eps)
    def steps(d, eps):
        return next(t for t, value in enumerate(d) if value <= eps)
    """
    options = "sizes={n: (16, 128), eps: (1e-12, 1e-2)}"
    assert verdict_of(f"whp(lesssim(steps, {bound}))", setup, options).name == expected


def test_a_hypothesis_may_name_a_random_value(verdict_of):
    options = "assume=[eta == 1 / r], sizes={n: (16, 128)}"
    assert verdict_of("whp(eta <= 1.9)", options=options).name == "contradicted"


@pytest.mark.parametrize(
    ("holds", "options", "words"),
    [
        ("whp(S <= n)", "", "The size n has no range"),
        ("whp(S <= m)", "assume=[m >= 10], sizes={n: (4, 64)}", "The size m has no range"),
        ("whp(S <= m)", "assume=[m == 2 * n]", "The size n has no range"),
        ("whp(S <= m)", "assume=[gtrsim(m, n)], sizes={n: (4, 64)}", "hides a constant"),
        ("whp(S <= n)", "assume=[U <= 2], sizes={n: (4, 64)}", "is random"),
        ("whp(S <= norm(u))", "sizes={n: (4, 64)}", "The matrix u is free"),
        ("lesssim(S, n)", "sizes={n: (4, 64)}", "how often"),
        ("expectation(S) <= S", "sizes={n: (4, 64)}", "single draw"),
        ("whp(expectation(S) <= n)", "sizes={n: (4, 64)}", "contains an expectation"),
        ("Or(whp(S <= n), whp(U <= n))", "sizes={n: (4, 64)}", "can't be tested inside"),
        ("whp(for_all((k, 0, n - 1), g[k] <= k))", "sizes={n: (4, 64)}", "can't be tested inside"),
        ("probability(exists((k, 0, 3), g[k] <= 0)) <= 1", "sizes={n: 4}", "can't be tested"),
        ("whp(S[t] <= 1)", "sizes={n: (4, 64)}", "neither a sequence"),
        ("whp(d <= 1)", "sizes={n: (4, 64)}", "is a sequence"),
        ("whp(d[t] <= d[s])", "sizes={n: (4, 64)}", "run over all steps"),
        ("whp(sampled('Z', n)(lambda n: 1) <= 1)", "sizes={n: (4, 64)}", "don't match"),
        ("whp(dear(lambda rng: 1) <= dear(lambda rng: 2))", "sizes={n: (4, 64)}", "both called"),
        (
            "whp(everywhere(u, u[0] <= 1, norm(u) <= r))",
            "sizes={n: (4, 64)}",
            "can't bound a region",
        ),
    ],
)
def test_mistakes_are_reported_when_the_claim_is_made(fault_of, holds, options, words):
    fault = fault_of(holds, options=options)
    assert words in fault.cause
    assert fault.advice


@pytest.mark.parametrize(
    ("holds", "hypothesis", "expected"),
    [
        ("lesssim(n, m)", "m >= n", "supported"),
        ("lesssim(m, n)", "m >= n", "contradicted"),
        ("lesssim(n, m)", "m <= n", "contradicted"),
        ("whp(lesssim(Z, m))", "m <= n", "contradicted"),
    ],
)
def test_an_inequality_is_not_taken_for_an_equality(verdict_of, holds, hypothesis, expected):
    options = f"assume=[{hypothesis}], sizes={{n: (16, 1024)}}"
    assert verdict_of(holds, TWO, options).name == expected


@pytest.mark.parametrize(
    ("each", "verdict"),
    [
        ("abs(g[k]) <= 3 * sqrt(log(n))", "supported"),
        ("abs(g[k]) <= 2", "contradicted"),  # though each single entry mostly keeps it
        ("for_all((i, 0, n - 1), -9 * log(n) <= g[i] + g[k] <= 9 * log(n))", "supported"),
    ],
)
def test_every_entry_means_the_worst_entry_of_a_draw(verdict_of, each, verdict):
    options = "sizes={n: (16, 128)}"
    assert verdict_of(f"whp(for_all((k, 0, n - 1), {each}))", "", options).name == verdict
