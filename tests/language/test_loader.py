import pickle
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell

from theorycheck.language.loading.loader import forget, load
from theorycheck.language.printing.text import text

HELPER = "from sympy import Symbol\nx = Symbol('x')\nratio = x/x\n"
CLAIM = "from theorycheck import Claim\nc = Claim('Ratio', holds=ratio == 1)\n"


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content, encoding="utf-8")


@pytest.mark.parametrize(
    "line",
    [
        "from ..shapes_of_week import ratio",
        "from shapes_of_week import ratio",
        "import shapes_of_week; ratio = shapes_of_week.ratio",
        "from course.shapes_of_week import ratio",
    ],
)
def test_a_helper_is_rewritten_however_it_is_imported(tmp_path, line):
    root = tmp_path / "course"
    write(root, {"shapes_of_week.py": HELPER, "week 1.2/é.py": f"{line}\n{CLAIM}"})
    claim = load(root / "week 1.2/é.py", root).claims["c"]
    assert text(claim.statement.conclusion) == "x/x == 1"
    assert "shapes_of_week" not in sys.modules


def test_a_file_does_not_hide_an_installed_module(tmp_path):
    source = f"import random\nassert random.Random\n{HELPER}{CLAIM}"
    write(tmp_path, {"random.py": source, "other.py": source})
    assert list(load(tmp_path / "other.py", tmp_path).claims) == ["c"]


def test_a_claim_belongs_to_the_file_that_first_binds_it(tmp_path):
    second = "from .first import *\nalias = c\nfamily = [Claim('K', holds=x < k) for k in (1, 2)]"
    write(tmp_path, {"first.py": HELPER + CLAIM, "second.py": second})
    assert list(load(tmp_path / "second.py", tmp_path).claims) == ["family[0]", "family[1]"]
    claim = load(tmp_path / "first.py", tmp_path).claims["c"]
    assert (claim.name, claim.line, claim.code) == ("c", 5, CLAIM.splitlines()[1])


def test_a_name_that_is_bound_twice_loses_no_claim_in_silence(tmp_path):
    write(tmp_path, {"twice.py": HELPER + CLAIM + "c = Claim('Again', holds=x < 1)\n"})
    claims = load(tmp_path / "twice.py", tmp_path).claims
    assert "line 5" in claims["c"].fault.cause


def test_a_claim_without_a_name_is_not_skipped_in_silence(tmp_path):
    write(tmp_path, {"bare.py": HELPER + CLAIM + "Claim('Nameless', holds=x < 1)\n"})
    (_, nameless) = load(tmp_path / "bare.py", tmp_path).claims.values()
    assert (nameless.title, nameless.fault.line) == ("Nameless", 6)


def test_a_saved_file_is_read_again_only_after_forget(tmp_path):
    write(tmp_path, {"a.py": '"""Old"""'})
    assert load(tmp_path / "a.py", tmp_path).docstring == "Old"
    write(tmp_path, {"a.py": '"""New"""'})
    assert load(tmp_path / "a.py", tmp_path).docstring == "Old"
    forget(tmp_path)
    assert load(tmp_path / "a.py", tmp_path).docstring == "New"
    assert not list(tmp_path.rglob("*.pyc"))


def test_latex_that_python_read_as_escapes_is_restored(claims_of):
    claims = claims_of(r"""c = Claim("T", holds=a > 0, notes="$\frac12 \beta$")""")
    assert claims["c"].notes == r"$\frac12 \beta$"


def test_a_statement_survives_pickling(claim_that):
    statement = claim_that("x**2 >= x/x").statement
    assert pickle.loads(pickle.dumps(statement)).conclusion is statement.conclusion


def test_notebook_cells_are_rewritten(tmp_path):
    shell = InteractiveShell(ipython_dir=str(tmp_path))
    for cell in ("%load_ext theorycheck", HELPER, CLAIM.replace("1)", "1.00000000000000000001)")):
        shell.run_cell(cell).raise_error()
    assert text(shell.user_ns["c"].statement.conclusion) == "x/x == 1.00000000000000000001"
