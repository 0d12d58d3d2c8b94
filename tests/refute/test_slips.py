"""A hypothesis that is nearly enough must not steer the search away from the counterexample."""

from pathlib import Path

import pytest

from theorycheck.decide.attacks import attack
from theorycheck.latex.links import read
from theorycheck.verify.witnesses import check_witness

FILE = Path(__file__).with_name("slips.tex")
LINKS = read(FILE, FILE.parent)


@pytest.mark.parametrize("name", LINKS)
def test_a_counterexample_is_found_and_verified_and_its_script_runs(name):
    statement = LINKS[name].statement
    witness = attack(statement, seed=0, effort="normal", brief=False).witness
    check_witness(statement, witness)
    exec(witness.snippet, {})
