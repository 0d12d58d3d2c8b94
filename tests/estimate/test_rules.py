import math

import pytest


@pytest.mark.parametrize(
    ("holds", "expected"),
    [
        ("whp(lesssim(S, n))", "supported"),
        ("whp(lesssim(S, n / log(n)))", "contradicted"),
        ("whp(asymp(S, n))", "supported"),
        ("whp(asymp(S, n * log(n)))", "contradicted"),
        ("whp(gtrsim(S, sqrt(n)))", "supported"),
        ("whp(lesssim(-S, -n))", "supported"),
        ("whp(lesssim(S, -n))", "contradicted"),
        ("whp(lesssim(S - n, sqrt(n) * log(n)))", "supported"),
        ("whp(S <= 2 * n)", "supported"),
        ("whp(S <= n / 2)", "contradicted"),
        ("whp(n / 2 <= S <= 2 * n)", "supported"),
        ("whp([S <= 2 * n, S <= n / 2])", "contradicted"),
        ("whp(S * U <= 3 * norm(g)**2)", "supported"),
        ("whp(Or(S <= n / 2, S <= n + 2 * sqrt(n * log(n))))", "supported"),
        ("whp(Implies(U <= 3 / 2, lesssim(S, sqrt(n))))", "contradicted"),
        ("whp(U <= 1.8)", "contradicted"),
        ("whp(U <= 1.8, failure=1 / 3)", "supported"),
        ("whp(U <= 1.8, failure=1 / 20)", "contradicted"),
        ("whp([U <= 1.8, U >= 1.2], failure=1 / 4)", "contradicted"),
        ("U <= 2", "supported"),
        ("U <= 1.99", "contradicted"),
        ("norm(g)**2 == inner(g, g)", "supported"),
        ("g / 3 * 3 == g", "supported"),
        ("g * 1.000001 == g", "contradicted"),
    ],
)
def test_verdicts(verdict_of, holds, expected):
    assert verdict_of(holds).name == expected


def test_a_bound_that_always_fails_is_contradicted_though_its_ratio_is_flat(verdict_of):
    assert verdict_of("whp(U <= 0.9)").name == "contradicted"


def test_a_bound_that_fails_now_but_is_recovering_is_not_contradicted(verdict_of):
    verdict = verdict_of("whp(r + 3 / log(n) <= 0.6)")
    assert verdict.name == "inconclusive"
    assert "Extend the range of $n$" in verdict.remedy


@pytest.mark.parametrize("top", [128, 256])
def test_a_rise_that_levels_off_is_not_contradicted(verdict_of, top):
    holds = "whp(lesssim(r * sqrt(1 - 12 * log(n) / n), 1))"
    verdict = verdict_of(holds, options=f"sizes={{n: (64, {top})}}")
    assert verdict.name == "inconclusive"
    assert "levelling off" in verdict.reason


def test_a_power_is_contradicted_even_over_a_short_range(verdict_of):
    assert (
        verdict_of("whp(lesssim(r * n, 1))", options="sizes={n: (64, 128)}").name == "contradicted"
    )


def test_a_small_constant_chance_of_failure_is_not_supported(verdict_of):
    assert verdict_of("whp(S <= n + 5 * sqrt(n))").name == "inconclusive"


def test_a_rate_too_small_to_measure_is_not_supported(verdict_of):
    setup = "D = dear(lambda rng, n: rng.chisquare(n), n)"
    assert verdict_of("whp(D <= 9 * n, failure=exp(-n**2))", setup).name == "inconclusive"


@pytest.mark.parametrize("bad", ["np.nan", "np.inf", "math.exp(1000)"])
@pytest.mark.parametrize(
    "holds",
    [
        "whp(lesssim(Z, 1))",
        "whp(Min(Z, 2) <= n)",
        "whp(Z <= 2, failure=1/n)",
        "expectation(Z) <= 9",
    ],
)
def test_a_draw_that_diverges_counts_against_the_claim(verdict_of, holds, bad):
    setup = f"Z = sampled('Z', n)(lambda rng, n: {bad} if rng.random() < 0.4 else rng.random())"
    verdict = verdict_of(holds, setup)
    assert verdict.name == "contradicted"
    assert any("NaN" in finding for finding in verdict.statistics.findings)


def test_divergence_at_small_sizes_alone_is_allowed(verdict_of):
    setup = "Z = sampled('Z', n)(lambda rng, n: np.nan if rng.random() < 64 / n**2 else 1.0)"
    assert verdict_of("whp(lesssim(Z, 1))", setup).name == "supported"


def test_the_evidence_gives_the_constant_and_the_exponent(verdict_of):
    verdict = verdict_of("whp(lesssim(3 * r * log(n), 1))")
    statistics = verdict.statistics
    assert statistics.estimates["growth_exponent"][0] == pytest.approx(1, abs=0.02)
    value, low, high = statistics.estimates["constant"]
    assert low < value < high
    assert value == pytest.approx(1.5 * math.log(1024), rel=1e-3)
    assert [size["n"] for size in statistics.sizes] == [str(16 << k) for k in range(7)]
    assert statistics.trials == [16] * 7
    assert verdict.plots[0].x_label == "$n$"


def test_support_names_the_smallest_factor_that_it_could_have_seen(verdict_of):
    assert r"(\log n)^" in verdict_of("whp(lesssim(r, 1))").statistics.blind_spots[0]


@pytest.mark.parametrize("holds", ["whp(lesssim(r, 1))", "whp(r <= 1)", "whp(r <= 1, failure=1/2)"])
def test_quick_effort_peeks_at_a_scarce_model_without_deciding(verdict_of, holds):
    quick = verdict_of(holds, effort="quick")
    assert (quick.name, max(quick.statistics.trials)) == ("inconclusive", 3)
    assert verdict_of(holds).name == "supported"


@pytest.mark.parametrize(
    ("holds", "expected"),
    [
        ("lesssim(log(n)**9, sqrt(n))", "supported"),
        ("lesssim(n**20, 2**n)", "supported"),
        ("lesssim(n * log(log(n)), n)", "contradicted"),
        ("lesssim(n**1.01, n * log(n))", "contradicted"),
        ("asymp(sqrt(n + 1) - sqrt(n), 1 / sqrt(n))", "supported"),
        ("lesssim(n * (n % 2), 1)", "contradicted"),
        ("lesssim(2 + sin(n), 1)", "supported"),
        ("lesssim(Sum(1 / k, (k, 1, n)), log(n))", "supported"),
        ("lesssim(Sum(1 / k, (k, 1, n)), 1)", "contradicted"),
    ],
)
def test_orders_without_randomness(verdict_of, holds, expected):
    assert verdict_of(holds).name == expected


@pytest.mark.parametrize(
    ("holds", "expected"),
    [
        ("expectation(U) <= 1.6", "supported"),
        ("expectation(U) <= 1.4", "contradicted"),
        ("expectation(U) == 1.5", "supported"),
        ("expectation(U) == 1.6", "contradicted"),
        ("expectation(U - 1.42) == 0.08", "supported"),
        ("expectation(U - 1.42) == 0.09", "contradicted"),
        ("expectation(U**2) - expectation(U)**2 <= 1 / 16", "contradicted"),
        ("probability(U >= 1.9) <= 1 / 4", "supported"),
        ("probability(U >= 3) <= 1e-9", "inconclusive"),
        ("expectation(1 / (U - 1)) <= 1000", "inconclusive"),
        ("expectation(Max(0, U - 1.999)) == 5e-7", "inconclusive"),
        ("expectation(floor(U)) <= 0.5", "contradicted"),
        ("expectation(floor(U)) <= 0.9999", "inconclusive"),
    ],
)
def test_expectations(verdict_of, holds, expected):
    assert verdict_of(holds, options="sizes={n: 1}").name == expected


@pytest.mark.parametrize(
    ("bound", "expected"), [("n", "supported"), ("n / log(n)", "contradicted")]
)
def test_the_order_of_an_expectation(verdict_of, bound, expected):
    assert verdict_of(f"lesssim(expectation(S), {bound})").name == expected


def test_the_sampling_error_of_a_zero_mean_is_not_taken_for_growth(verdict_of):
    setup = "Z = dear(lambda rng, n: rng.standard_normal(), n)"
    for seed in range(6):
        verdict = verdict_of("lesssim(expectation(Z), 1 / n**2)", setup, seed=seed)
        assert verdict.name == "inconclusive"


@pytest.mark.parametrize(
    ("holds", "factor"),
    [
        ("lesssim(expectation(r * t + d[t]), 1)", "{t}^{1"),
        ("whp(lesssim(r * sqrt(n), 1))", "{n}^{0.5}"),
        ("lesssim(n * log(n)**2, n)", r"(\log n)^{2}"),
    ],
)
def test_a_contradiction_names_the_missing_factor(verdict_of, holds, factor):
    assert factor in verdict_of(holds).statistics.findings[0]
