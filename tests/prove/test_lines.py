"""Lines of textbook proofs, as LaTeX gives them to the prover."""

import pytest
from sympy import Symbol, exp

from tests.prove.support import CORPUS, attempt, unguarded
from theorycheck import Claim
from theorycheck.evidence import Proof
from theorycheck.latex.links import read
from theorycheck.prove import theorem
from theorycheck.prove.goals import Reduction
from theorycheck.prove.search import Tactic

LINKS = read(CORPUS / "lines.tex", CORPUS)
ROWS = (CORPUS / "lines.tex").read_text("utf-8").splitlines()
FALSE = [name for name, link in LINKS.items() if ROWS[link.line - 1].endswith("% false")]


@pytest.mark.parametrize("name", [name for name in LINKS if name not in FALSE])
def test_a_true_line_is_proved(name):
    assert isinstance(attempt(LINKS[name]), Proof)


@pytest.mark.parametrize("name", FALSE)
def test_a_slip_is_not_proved_even_without_sample_points(name, monkeypatch):
    monkeypatch.setattr(theorem, "_FOR_A_METHOD", 0)
    with unguarded(300_000):
        assert not isinstance(attempt(LINKS[name]), Proof)


@pytest.mark.parametrize(("level", "is_true"), [(1, True), (2, False)])
def test_the_search_goes_on_without_a_step_that_the_kernel_refuses(level, is_true, monkeypatch):
    x, refused = Symbol("x"), []

    def wrong(script):
        refused.append(script.goal)
        script.apply("logic")

    careless = Tactic(lambda goal, search: iter([Reduction("", justify=wrong)]), uses=1)
    claim = Claim("The tangent", holds=exp(x) >= level + x)
    careful = theorem.TACTICS
    monkeypatch.setattr(theorem, "TACTICS", (careless, *careful))
    assert isinstance(attempt(claim), Proof) is is_true
    assert refused
