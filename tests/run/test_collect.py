import codecs

import pytest

from tests.run.support import FALSE, HEADER, TRUE, InProcessPool, write
from theorycheck.run.collect import collect
from theorycheck.run.errors import UsageError
from theorycheck.run.selection import matcher
from theorycheck.run.sources import find


def collected(*arguments, k=""):
    sources = find(arguments)
    return collect(InProcessPool(2, sources.base), sources, matcher(k))


def ids(*arguments, k=""):
    entries = collected(*arguments, k=k).entries
    assert not [entry.fault for entry in entries if entry.fault]
    return [entry.id for entry in entries]


def test_an_imported_claim_is_listed_once_in_its_own_file():
    write(
        "claims/a.py",
        'from .b import square as lemma\nuser = Claim("U", holds=x <= x, using=[lemma])',
    )
    write("claims/b.py", TRUE)
    user, lemma = collected().entries
    assert (user.id, lemma.id) == ("claims/a.py::user", "claims/b.py::square")
    assert user.using == [lemma.id]


def test_two_files_of_one_name_and_odd_paths():
    for folder in ("semaine 1 – été", "week.2"):
        write(f"claims/{folder}/helper.py", f"TITLE = {folder!r}", header="")
        write(
            f"claims/{folder}/my rates.py",
            "from .helper import TITLE\nμ = Claim(TITLE, holds=x <= x)",
        )
    assert [(entry.id, entry.title) for entry in collected().entries] == [
        ("claims/semaine 1 – été/my rates.py::μ", "semaine 1 – été"),
        ("claims/week.2/my rates.py::μ", "week.2"),
    ]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: ("# coding: latin-1\n" + text).encode("latin-1"),
    ],
)
def test_files_as_editors_save_them(folder, save):
    (folder / "a.py").write_bytes(save('"""Été\n\nSet-up.\n"""\n' + HEADER + TRUE))
    collection = collected("a.py")
    (entry,), (section,) = collection.entries, collection.sections(["a.py"])
    assert entry.code == TRUE.strip()
    assert (section.heading, section.setup) == ("Été", "Set-up.")


def test_a_lone_file_imports_from_its_parents():
    write("course/common.py")
    write("course/week/a.py", "from ..common import *\n", TRUE, header="")
    assert ids("course/week/a.py") == ["course/week/a.py::square"]


def test_a_name_picks_one_claim_and_a_near_miss_is_offered():
    write("a.py", TRUE, FALSE, 'square_again = Claim("S", holds=x**2 >= 0)')
    assert ids("a.py::square") == ["a.py::square"]
    assert ids("a.py", k="square") == ["a.py::square", "a.py::square_again"]
    with pytest.raises(UsageError, match="Did you mean cube"):
        collected("a.py::cubes")


@pytest.mark.parametrize(
    "line",
    [
        "def (",
        "1 / 0",
        "import sys; sys.exit(0)",
        "raise KeyboardInterrupt",
        "open(__file__ + 'x')",
    ],
)
def test_a_file_that_fails_is_one_entry_whatever_is_selected(folder, line):
    write("claims/a.py", TRUE, line)
    write("claims/b.py", FALSE)
    broken, other = collected(k="cube").entries
    assert (broken.id, other.id) == ("claims/a.py", "claims/b.py::cube")
    assert (broken.fault.file, broken.fault.line) == ("claims/a.py", 7)
    assert str(folder) not in repr(broken)


def test_a_name_is_found_as_it_is_printed():
    write("a.py", 'powers = {"x²": Claim("S", holds=x**2 >= 0)}')
    assert ids("a.py::powers[x²]") == ["a.py::powers[x²]"]


def test_a_file_whose_claims_never_come_to_be_is_named():
    write("claims/a.py", 'if __name__ == "__main__":\n    ' + TRUE)
    write("claims/factory.py", "def make(k): return Claim('T', holds=x <= k)")
    (notice,) = collected().notices()
    assert notice.startswith("claims/a.py writes Claim")


def test_latex_in_a_docstring_needs_no_raw_string():
    write("a.py", r'''"""On $\beta$ and $\theta$"""''', "\n", HEADER, TRUE, header="")
    assert collected("a.py").sections(["a.py"])[0].heading == r"On $\beta$ and $\theta$"


def test_sections_follow_the_lecture():
    write("claims/gd/__init__.py", '"""Descent.\n\nBy a lecturer."""\n', header="")
    with open("claims/gd/__init__.py", "a") as opening:
        opening.write('contents = ["setup", "rates", "errata"]')
    write("claims/gd/setup.py", '"""Notation"""', header="")
    write("claims/gd/helper.py", '"""Not for readers"""', header="")
    write("claims/gd/errata.py", '"""Errata"""\n', HEADER, FALSE, header="")
    write("claims/gd/rates.py", TRUE)
    sections = collected().sections(["claims/gd/rates.py"])
    assert [(section.path, section.heading, section.setup) for section in sections] == [
        ("claims/gd", "Descent", "By a lecturer."),
        ("claims/gd/setup.py", "Notation", ""),
        ("claims/gd/rates.py", "Rates", ""),
    ]
