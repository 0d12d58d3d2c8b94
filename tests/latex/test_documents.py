"""Documents as people write them."""

import json
from pathlib import Path

import pytest

from theorycheck.language.claim import Claim
from theorycheck.latex.links import read
from theorycheck.latex.macros import LimitError

EXAM = Path(__file__).parents[1] / "exam" / "tex"
ANSWERS = json.loads((EXAM / "answers.json").read_text("utf-8"))
LET = "%tc let a, b, c \\in \\mathbb{R}\n"


def checked(rows, environment="align*"):
    return f"{LET}%tc check\n\\begin{{{environment}}}\n{rows}\n\\end{{{environment}}}\n"


@pytest.mark.parametrize("name", ANSWERS)
def test_every_link_of_the_exam_is_read_at_its_line(name):
    claims = read(EXAM / name, EXAM).values()
    assert [each.line for each in claims if isinstance(each, Claim)] == list(
        map(int, ANSWERS[name])
    )


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (r"a &= b \\ &\quad + c \\ &\le 1.", ["a == b + c", "b + c <= 1"]),
        (r"a &= b, \\ -c &= 1", ["a == b", "-c == 1"]),
        (r"a &= b = \\ &= c", ["a == b", "b == c"]),
        (r"a &= b & c &= 1 \\ &= 2 & &= 3", ["a == b", "b == 2", "c == 1", "1 == 3"]),
        (r"a &= \left( b \right. \\ &\left. + c \right) 2", ["a == (b + c)*2"]),
        (r"a &= b && \text{(by $c \ge 0$)} \\ &= c \quad \text{Jensen}", ["a == b", "b == c"]),
        (r"a &= b \quad \text{if } b > 0", ["if b > 0, then a == b"]),
        (r"a &= b + c, \quad c \ge 1", ["if c >= 1, then a == b + c"]),
        (r"a = b \quad \text{and} \quad b = c", ["a == b", "b == c"]),
        (r"a > 1 \implies a^2 > 1", ["Implies(a > 1, a**2 > 1)"]),
        ("a &= b \\\\ %tc skip\n &= c", ["b == c"]),
    ],
)
def test_rows(links, rows, expected):
    assert sorted(links(checked(rows))) == sorted(expected)


@pytest.mark.parametrize(
    "rows",
    [
        r"a &\le b \quad \text{for large } b",
        r"a &\le b \quad \text{with high probability}",
        r"a &\approx b",
        r"a &\le b, \quad c \le a/2",
    ],
)
def test_what_may_narrow_a_row_is_not_dropped(links, rows):
    assert [link[:7] for link in links(checked(rows))] == ["refused"]


def test_a_link_that_is_not_read_costs_only_itself(links):
    found = links(checked(r"a &= b \\ &= (z \\ &= c \\ &= 1"))
    assert [link.startswith("refused") for link in found] == [False, True, True, False]


def test_a_hypothesis_that_is_not_read_refuses_the_links_that_it_bears_on(links):
    text = LET + "%tc assume a \\approx 1\n%tc check\n\\[ a > 0 \\]\n%tc check\n\\[ b^2 \\ge 0 \\]"
    assert [link.startswith("refused") for link in links(text)] == [True, True, False]


def test_a_letter_that_is_declared_again_loses_its_hypotheses(links):
    text = LET + "%tc assume a > 1\n%tc let a \\in \\mathbb{R}\n%tc check\n$$ a > 0 $$"
    assert links(text) == ["a > 0"]


@pytest.mark.parametrize(
    ("preamble", "display"),
    [
        (r"\newcommand{\al}[1]{\begin{align}#1\end{align}}", r"\al{a &= b}"),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}", r"\be a = b \ee"),
        (r"\newenvironment{eq}{\begin{equation}}{\end{equation}}", r"\begin{eq} a = b \end{eq}"),
        (r"\def\is#1,#2;{#1 = #2}", r"\[ \is a,b; \]"),
        (r"\newif\iflong\iflong\def\v{c}\else\def\v{b}\fi", r"\[ a = \v \]"),
        (r"\def\v{b}{\def\v{c}}", r"\[ a = \v \]"),
        (r"\let\old\frac\def\frac{b}", r"\[ a = \frac \]"),
        (r"\NewDocumentCommand{\is}{O{a} m}{#1 = #2}", r"\[ \is{b} \]"),
        (
            "",
            "\\iffalse \\[ a = c \\] \\fi \\begin{verbatim}\n$$ \\end{verbatim}$c$$c$\\[a=b\\]",
        ),
    ],
)
def test_macros(links, preamble, display):
    assert links(f"{preamble}\n{LET}%tc check\n{display}") == ["a == b"]


def test_a_macro_without_end_is_refused(links):
    with pytest.raises(LimitError, match="expands"):
        links(r"\def\a{\a\a}\a")


def test_a_file_outside_the_project_is_not_read(tmp_path):
    (tmp_path / "secret.tex").write_text(checked("a = b"))
    (project := tmp_path / "project").mkdir()
    (project / "notes.tex").write_text(r"\input{../secret}")
    (claim,) = read(project / "notes.tex", project).values()
    assert "outside" in claim.fault.cause


def test_markdown(links):
    text = (
        "# 100% true\n\n::: {#thm-a}\n<!-- tc let a > 1 -->\n:::\n\n```\n$$a = 0$$\n```\n"
        "<!-- tc check -->\n::: {.proof}\n$$\na^2 > a\n$$ {#eq-a}\n:::\n"
    )
    assert links(text, "notes.qmd") == ["if a > 1, then a**2 > a"]


def test_coupled_recursions_become_one_iteration(links):
    text = (
        "%tc let x_t, y_t \\in \\mathbb{R} for all t\n%tc define x_{t+1} = x_t + y_t\n"
        "%tc define y_{t+1} = x_{t+1} - x_t\n%tc check\n\\[ y_t = y_0 \\]"
    )
    assert links(text) == ["y[t] == y_0"]


def test_a_chapter_is_read_with_the_macros_of_its_main_file(tmp_path):
    (tmp_path / "main.tex").write_text("\\def\\v{b}\n" + checked("c = 1") + "\\input{one}")
    (tmp_path / "one.tex").write_text("% !TEX root = main.tex\n%tc check\n\\[a = \\v\\]\\[a\\]")
    whole, chapter = (read(tmp_path / name, tmp_path) for name in ("main.tex", "one.tex"))
    assert (list(whole), list(chapter)) == (["line_5", "one_3"], ["line_3"])
    assert chapter["line_3"].link.right == "b"
    assert chapter.unchecked == 1


def test_an_expectation_covers_a_sequence_whose_recursion_is_random(links):
    text = (
        "%tc let x_t \\in \\mathbb{R} for all t\n%tc let g_t \\sim N(0, 1) for all t\n"
        "%tc define x_{t+1} = x_t + g_t\n%tc check\n\\[ \\mathbb{E}[x_t] = x_0 \\]"
    )
    assert links(text) == ["E[x[t]] == x_0"]


@pytest.mark.parametrize(
    ("declarations", "display", "meant"),
    [
        ([r"p^a_i \in \mathbb{R} for all i"], r"p^a_1 > 0", "$p_{#}^{a}$[1] > 0"),
        ([r"\text{gap} > 0"], r"2 \text{gap} > 0", r"2*$\mathrm{gap}$ > 0"),
        (["X, Y random"], r"X \overset{d}{=} Y", "same_law(X, Y)"),
        (["X random"], r"X \overset{\text{w.h.p.}}{\le} 1", "refused"),
        ([], r"\forall z \in \mathbb{R}: z^2 \ge 0", "z**2 >= 0"),
        ([], r"\exists z \in [0, 1]: z > a", "exists([z: real], 0 <= z <= 1 and z > a)"),
        (["L_i > 0 for all i", "f_i L_i-smooth for all i"], r"f_1(a) \ge 0", "refused"),
    ],
)
def test_declarations(links, declarations, display, meant):
    text = LET + "".join(f"%tc let {each}\n" for each in declarations) + f"%tc check\n$${display}$$"
    assert links(text)[-1].startswith(meant)


@pytest.mark.parametrize(
    ("preamble", "is_read"),
    [
        ("%tc let 0 < a, b < 1", False),
        ("%tc let 0 < a, a < b", True),
        ("%tc let 0 < a, b > 0", True),
        ("%tc let a, b \\in \\mathbb{N}_0^d", False),
        ("%tc let a, b > -1\n%tc assume\n\\begin{gather} a > 0 \\\\ -b < 0 \\end{gather}", False),
        ("%tc let a, b > -1\n%tc assume\n\\begin{gather} a > 0 \\\\ b > 0 \\end{gather}", True),
    ],
)
def test_a_hypothesis_with_two_readings_is_refused(links, preamble, is_read):
    assert links(preamble + "\n%tc check\n\\[ a b > 0 \\]")[-1].startswith("refused") != is_read


def test_a_recursion_from_step_one_keeps_its_first_step(links):
    declared = "%tc let x_t \\in \\mathbb{R} for all t\n"
    defined = "%tc define x_t = x_{t-1} + 1 for all t \\ge 1\n"
    (link,) = links(declared + defined + "%tc check\n\\[ x_1 = x_0 + 1 \\]")
    assert "t >= 1" in link and "x[t] == x[t - 1] + 1" in link
