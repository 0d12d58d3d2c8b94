import pickle
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell

from theorycheck.language.loading.loader import load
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
    claim = load(root / "week 1.2/é.py", root)["c"]
    assert text(claim.statement.conclusion) == "x/x == 1"
    assert "shapes_of_week" not in sys.modules


def test_a_file_does_not_hide_an_installed_module(tmp_path):
    source = f"import random\nassert random.Random\n{HELPER}{CLAIM}"
    write(tmp_path, {"random.py": source, "other.py": source})
    assert list(load(tmp_path / "other.py", tmp_path)) == ["c"]


def test_a_claim_belongs_to_the_file_that_first_binds_it(tmp_path):
    second = "from .first import *\nalias = c\nfamily = [Claim('K', holds=x < k) for k in (1, 2)]"
    write(tmp_path, {"first.py": HELPER + CLAIM, "second.py": second})
    assert list(load(tmp_path / "second.py", tmp_path)) == ["family[0]", "family[1]"]
    claim = load(tmp_path / "first.py", tmp_path)["c"]
    assert (claim.name, claim.line, claim.code) == ("c", 5, CLAIM.splitlines()[1])


def test_a_name_that_is_bound_twice_loses_no_claim_in_silence(tmp_path):
    write(tmp_path, {"twice.py": HELPER + CLAIM + "c = Claim('Again', holds=x < 1)\n"})
    claims = load(tmp_path / "twice.py", tmp_path)
    assert "line 5" in claims["c"].fault.cause


def test_a_claim_without_a_name_is_not_skipped_in_silence(tmp_path):
    write(tmp_path, {"bare.py": HELPER + CLAIM + "Claim('Nameless', holds=x < 1)\n"})
    (_, nameless) = load(tmp_path / "bare.py", tmp_path).values()
    assert (nameless.title, nameless.fault.line) == ("Nameless", 6)


@pytest.mark.parametrize(
    "source",
    [
        "for k in (3, 2): d = Claim('Power', holds=x**k >= 0)",
        "d = Claim('Power', holds=x**3 >= 0); d = 3",
        "d = {Claim('Power', holds=x**3 >= 0)}",
        "(lambda k: Claim('Power', holds=x**k >= 0))(3)",
    ],
)
def test_a_claim_that_no_name_holds_in_the_end_is_an_error(tmp_path, source):
    write(tmp_path, {"lost.py": HELPER + CLAIM + source})
    lost = load(tmp_path / "lost.py", tmp_path)["line_6"]
    assert (lost.title, lost.fault.line) == ("Power", 6)


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("d = {'a': [Claim('P', holds=x > 0)]}", ["d[a][0]"]),
        ("class Week:\n    d = Claim('P', holds=x > 0)", ["Week.d"]),
        ("__d = Claim('P', holds=x > 0)", ["__d"]),
        (
            "d = Claim('P', holds=x > 0, corrected_by=Claim('Q', holds=x < 0))",
            ["d", "d.corrected_by"],
        ),
        ("d = Claim('P', holds=x > 0, using=[Claim('Q', holds=x > 1)])", ["d"]),
        ("from theorycheck import check\ncheck(Claim('P', holds=x > 0))", []),
    ],
)
def test_claims_are_found_wherever_they_are_kept(tmp_path, source, names):
    write(tmp_path, {"kept.py": HELPER + CLAIM + source})
    assert list(load(tmp_path / "kept.py", tmp_path)) == ["c", *names]


def test_a_claim_from_outside_the_folder_does_not_go_to_the_first_comer(tmp_path, monkeypatch):
    user = "from outside_lemmas import *\nd = Claim('User', holds=x < 1, using=[c])"
    files = {"claims/a.py": user, "claims/b.py": user, "claims/z.py": "from .a import c"}
    write(tmp_path, {"outside_lemmas.py": HELPER + CLAIM.replace("== 1", "> x"), **files})
    monkeypatch.syspath_prepend(tmp_path)
    a, b, z = (load(tmp_path / name, tmp_path / "claims") for name in files)
    assert (list(a), list(b), list(z)) == (["c", "d"], ["c", "d"], [])
    assert b["d"].using == (b["c"],)


@pytest.mark.parametrize("inner", ["inner", "__init__"])
def test_a_file_and_a_folder_may_share_a_name(tmp_path, inner):
    files = {
        "week.py": f"from .base import *\n{CLAIM}",
        f"week/{inner}.py": f"from ..base import *\n{CLAIM}",
    }
    write(tmp_path, {"base.py": HELPER, **files})
    for name in files:
        assert load(tmp_path / name, tmp_path)["c"].file == str(tmp_path / name)


def test_the_claims_folder_is_the_users_own(tmp_path):
    root = tmp_path / "claims"
    write(root, {"setup.py": HELPER, "a.py": f"from claims.setup import *\n{CLAIM}"})
    assert list(load(root / "a.py", root)) == ["c"]
    assert not list(root.rglob("*.pyc"))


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
