import pytest
from msgspec import to_builtins
from sympy import Symbol

from tests.run.support import GAUSSIAN, saved, write
from theorycheck import Claim, ClaimError, check, sampled, whp
from theorycheck.language.loading.loader import load

x = Symbol("x")


def test_a_result_is_true_if_it_passed_and_shows_its_witness():
    assert check(Claim("True", assume=[x >= 1], holds=x**3 >= x))
    result = check(Claim("<b>False</b>", holds=x**3 >= 0))
    assert not result
    assert (result.verdict, result.witness) == ("refuted", {"x": "-1"})
    assert "x = -1" in repr(result)
    assert "<math" in result._repr_html_()
    assert "<b>False" not in result._repr_html_()


def test_the_evidence_is_that_of_the_command_line(cli, folder):
    path = write(folder / "a.py", GAUSSIAN)
    cli("check", "a.py", "--seed", "3", "--json", "results.json")
    result = check(load(path, folder)["root"], seed=3)
    statistics = saved()["claims"][0]["evidence"]["statistics"]
    assert to_builtins(result.evidence.statistics.tables) == statistics["tables"]
    assert result.evidence.statistics.findings == statistics["findings"]


def test_a_change_to_a_models_helper_is_seen():
    n, scale = Symbol("n", integer=True, positive=True), [1]
    draw = sampled("U", n)(lambda rng, n: scale[0] * rng.random())
    claim = Claim("Below one", holds=whp(draw <= 1, failure=0.25), sizes={n: 4})
    assert check(claim).verdict == "supported"
    scale[0] = 100
    assert check(claim).verdict == "contradicted"


@pytest.mark.parametrize("options", [{"seed": -1}, {"seed": 0.5}, {"effort": "hard"}])
def test_a_wrong_option_is_refused(options):
    with pytest.raises(ClaimError):
        check(Claim("Cubes", holds=x**3 >= 0), **options)


def test_a_formula_is_no_claim():
    with pytest.raises(ClaimError, match="Write check"):
        check(x >= 0)
