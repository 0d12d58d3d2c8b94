import pytest

from theorycheck.language.errors import ClaimError

SIZES = "sizes={n: (16, 128)}"
SEQUENCE = """
@measured("e_{{#}}", d, precise={precise})
def e(d):
    for t, value in enumerate(d):
        yield {value}
"""
LEAST_SQUARES = """
@sampled("A", n, max_trials=32)
def design(rng, n):
    return np.linalg.qr(rng.standard_normal((2 * n, n)))[0] * rng.uniform(0.8, 1, n)

@measured("y", design, g)
def y(design, g):
    return {y}

@measured("e_{{#}}", design, y, g)
def e(design, y, g):
    x = np.zeros(len(g))
    while True:
        yield np.linalg.norm(x - g)
        x = x - design.T @ (design @ x - y)
"""


def sequence(value, precise=True):
    return SEQUENCE.format(value=value, precise=precise)


@pytest.mark.parametrize(
    ("holds", "expected"),
    [
        ("whp(d[s] <= 0.6**s * d[0])", "supported"),
        ("whp(d[s] <= 0.45**s * d[0])", "contradicted"),
        ("whp(d[s + 1] <= 0.6 * d[s])", "supported"),
        ("whp(lesssim(d[s], 0.6**s))", "supported"),
        ("whp(lesssim(d[s], 0.4**s))", "contradicted"),
        ("whp(gtrsim(d[s], 0.4**s))", "supported"),
        ("whp(gtrsim(d[s], 1))", "contradicted"),
        ("whp(lesssim(t * d[t], r**t))", "contradicted"),
        ("whp(lesssim(d[s], 1))", "supported"),
        ("whp(lesssim(Sum(d[k], (k, 0, s)), 1))", "supported"),
        ("whp(d[t] <= 1e12 * 0.45**t)", "contradicted"),
    ],
)
def test_rates(verdict_of, holds, expected):
    assert verdict_of(holds, options=SIZES).name == expected


@pytest.mark.parametrize(
    ("value", "bound", "expected"),
    [
        ("value + 1 / (t + 1)", "1 / t", "supported"),
        ("value + 1 / (t + 1)", "1 / t**1.2", "contradicted"),
        ("value + math.log(t + 1)", "1", "contradicted"),
        ("np.nan if t == 20 else value", "1", "contradicted"),
        ("value + 1e-3", "0.6**t", "contradicted"),
        ("value + 1e-6 * 0.91**t", "0.9**t", "contradicted"),
    ],
)
def test_slow_sequences(verdict_of, value, bound, expected):
    assert verdict_of(f"whp(lesssim(e[t], {bound}))", sequence(value), SIZES).name == expected


def test_hypotheses_limit_the_steps(verdict_of):
    holds, setup = "whp(lesssim(e[t], 1))", sequence("value + t")
    assert verdict_of(holds, setup, f"assume=[t <= 9], {SIZES}").name == "supported"
    assert verdict_of(holds, setup, f"assume=[t <= n], {SIZES}").name == "contradicted"


def test_a_sequence_that_ends_is_judged_on_what_it_yields(verdict_of):
    setup = """
    @measured("e", r, n)
    def e(r, n):
        yield from r * np.arange(n)
    """
    assert verdict_of("whp(lesssim(e[t], n))", setup, SIZES).name == "supported"
    with pytest.raises(ClaimError, match="ends before"):
        verdict_of("whp(lesssim(e[50], n))", setup, SIZES)


def test_the_floor_of_float64_does_not_break_a_true_rate(verdict_of):
    setup = LEAST_SQUARES.format(y="design @ g")
    verdict = verdict_of("whp(lesssim(e[s], 0.4**s * e[0]))", setup, "sizes={n: (4, 16)}")
    assert verdict.name == "supported"
    assert any("{-40}$ in 2 draws at $n$ = 4" in f for f in verdict.statistics.findings)
    assert verdict.plots[-1].series[0].y[-1] <= 1e-40


def test_inputs_that_agree_only_to_float64_are_not_held_against_a_rate(verdict_of):
    setup = LEAST_SQUARES.format(y="(design @ g).astype(float)")
    verdict = verdict_of("whp(lesssim(e[s], 0.4**s * e[0]))", setup, "sizes={n: (4, 16)}")
    assert verdict.name == "supported"
    assert any("agree only to float64" in spot for spot in verdict.statistics.blind_spots)


@pytest.mark.parametrize("extra", ["1e-8", "1e-16", "1e-22", "1e-30", "1e-14 * 0.9**t"])
def test_a_rate_that_fails_only_past_the_floor_is_contradicted(verdict_of, extra):
    verdict = verdict_of("whp(lesssim(e[t], 0.6**t))", sequence(f"value + {extra}"), SIZES)
    assert verdict.name == "contradicted"
    assert "mpmath" in verdict.statistics.findings[0]


def test_code_that_needs_float64_is_said_not_to_have_been_followed(verdict_of):
    verdict = verdict_of("whp(lesssim(e[t], 0.6**t))", sequence("np.cbrt(value) ** 3"), SIZES)
    assert verdict.name == "supported"
    assert any("not followed" in spot for spot in verdict.statistics.blind_spots)


def test_a_stall_that_cannot_be_followed_is_inconclusive(verdict_of):
    setup = sequence("value + 1e-8", precise=False)
    assert verdict_of("whp(lesssim(e[t], 0.6**t))", setup, SIZES).name == "inconclusive"


@pytest.mark.parametrize(
    ("bound", "expected"), [("3 / t", "supported"), ("3 / t**2", "contradicted")]
)
def test_an_iteration_draws_afresh_at_each_step(verdict_of, bound, expected):
    setup = """
    @sampled("xi", shape=2)
    def xi(rng):
        while True:
            yield rng.standard_normal(2)
    xs = iterate("x", ones(2), lambda x, k: x - (x - xi[k]) / (k + 1))
    """
    holds = f"expectation(norm(xs[t])**2) <= {bound}"
    assert verdict_of(holds, setup, "sizes={t: (1, 12)}").name == expected


@pytest.mark.parametrize(("rate", "expected"), [("0.8", "supported"), ("0.1", "contradicted")])
def test_a_sampled_matrix_drives_a_symbolic_iteration(verdict_of, rate, expected):
    setup = """
    G = sampled("G", n, shape=(n, n), max_trials=16)(
        lambda rng, n: np.diag(np.linspace(1, 1.3, n)) + rng.standard_normal((n, n)) / n**2
    )
    H = G.T * G
    xs = iterate("x", g, lambda x: x - H * x / lambda_max(H))
    """
    holds = f"whp(lesssim(norm(xs[s]), {rate}**s * norm(g)))"
    assert verdict_of(holds, setup, "sizes={n: (4, 12)}").name == expected


@pytest.mark.parametrize(
    ("bound", "expected"), [("1 / t", "supported"), ("1 / t**2", "contradicted")]
)
def test_the_order_of_a_recursion_without_randomness(verdict_of, bound, expected):
    setup = "xs = iterate('x', 1 / 2, lambda x: x - x**2)"
    assert verdict_of(f"lesssim(xs[t], {bound})", setup, "").name == expected


@pytest.mark.parametrize(("bound", "expected"), [("t", "supported"), ("t**0.25", "contradicted")])
def test_a_lone_range_of_steps_is_the_size(verdict_of, bound, expected):
    setup = """
    @sampled("W")
    def walk(rng):
        yield from np.abs(np.cumsum(rng.standard_normal(257)))
    """
    assert (
        verdict_of(f"whp(lesssim(walk[t], {bound}))", setup, "sizes={t: (4, 256)}").name == expected
    )


def test_cancellation_does_not_break_a_true_contraction(verdict_of):
    setup = sequence("(1e8 + value) - 1e8 + 1e-8 * isinstance(value, float)")
    assert verdict_of("whp(e[t + 1] <= 0.6 * e[t])", setup, SIZES).name == "supported"
