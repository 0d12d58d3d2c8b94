import io
import subprocess
import sys

import pytest
from rich.console import Console

from tests.report import made_up
from theorycheck.report import terminal
from theorycheck.report.plaintext import math_text, prose_text

COURSE = made_up.course()
RESULTS = {result.name: result for result in COURSE.claims}


def summary(run, **options):
    console = Console(file=io.StringIO(), **options)
    terminal.print_summary(console, run)
    return console.file.getvalue()


def test_the_summary_shows_each_failure_with_its_witness_and_replay():
    text = summary(COURSE)
    assert "A = [[1, 0], [-1/2, sqrt(2)]]" in text
    assert "0 < (κ − 1)/(κ + 1)" in text
    assert "course/extras.py:12: It divides by zero." in text
    assert "4 of 10 claims did not pass" in text
    for result in COURSE.claims:
        assert result.id in text
        assert (result.replay in text) == (not result.passed)


def test_only_a_true_claim_that_passed_is_green():
    lines = summary(COURSE, force_terminal=True, color_system="standard").splitlines()
    green = [line for line in lines if "32m" in line]
    assert len(green) == 2
    assert "closed_form" in green[0] and "linear_rate" in green[1]
    assert "false, as expected" in next(line for line in lines if "rate_as_printed" in line)


def test_an_empty_or_interrupted_run_says_so():
    assert "No claim was checked" in summary(made_up.run_of())
    assert "passed" not in summary(made_up.run_of())
    assert "partial" in summary(made_up.run_of(RESULTS["closed_form"], partial=True))


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("closed_form", ["1. By induction on t.", "mu > 0: needed", "caught (refuted)"]),
        ("searched", ["4,000 points", "ratio 0.296", "Dimensions above 6", "⟨u, Hu⟩ ≥ 0"]),
        ("too_sharp", ["level 0.001", "80 at n = 64", "from n = 16 to 64", "A missing factor"]),
        ("rate_as_printed", ["kappa = 1", "from sympy import", "Corrected by"]),
        ("unsettled", ["The slope is unclear.", "Try larger sizes."]),
        ("undefined", ["At x = 0.", "Assume `x != 0`."]),
    ],
)
def test_a_result_in_full_has_its_evidence(name, shown):
    text = terminal.result_text(RESULTS[name])
    assert [part for part in shown if part not in text] == []


def test_authors_text_cannot_command_the_terminal():
    run = made_up.with_text_everywhere(COURSE, "[/bold][red]:smile:\x1b[2J\x9b\r\u202e")
    for text in (summary(run), *map(terminal.result_text, run.claims)):
        assert not set(text) & set("\x1b\x9b\r\u202e")
        assert r"[/bold][red]:smile:\x1b[2J" in text


def test_a_terminal_without_unicode_still_gets_the_summary():
    file = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    terminal.print_summary(Console(file=file), COURSE)
    file.seek(0)
    assert "0 < (\\u03ba - 1)/(\\u03ba + 1)" in file.read()


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{a}{2 n} b", "(a/(2n))b"),
        (r"\left(\frac{a + b}{c}\right)^{2t}", "((a + b)/c)^(2t)"),
        (r"\frac{a}{b}^2", "(a/b)²"),
        (r"\sqrt{n \log n} \lesssim -x_{t+1}", "√(n log n) ≲ −x_(t + 1)"),
        (r"\sqrt{n} x", "√n x"),
        (r"\lambda_{\min}(A^\top A)", "λ_min(AᵀA)"),
        (r"\|x\|^2 - |y|", "‖x‖² − |y|"),
        (r"\left( x", r"\left( x"),
    ],
)
def test_a_formula_keeps_its_meaning_on_one_line(latex, text):
    assert math_text(latex) == text


def test_prices_are_not_mathematics():
    assert prose_text(r"$5 or $10, and $\eta$") == "$5 or $10, and η"
    assert prose_text(r"$HOME or $PATH, and $\lVert x\rVert $") == "$HOME or $PATH, and ‖x‖"


def test_the_terminal_and_the_json_load_no_heavy_library():
    code = (
        "import sys, theorycheck.report.terminal, theorycheck.report.storage;"
        "print({'numpy', 'sympy', 'matplotlib', 'jinja2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
