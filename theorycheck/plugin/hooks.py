"""What pytest loads in every project. The rest is imported only once a claim file is seen."""

from __future__ import annotations

import fnmatch
import os
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from theorycheck.run.settings import DEFAULT_GIGABYTES, EFFORTS, read_jobs, read_limit, read_seed

if TYPE_CHECKING:
    from theorycheck.plugin.remote import RemoteChecker

CHECKER: pytest.StashKey[RemoteChecker] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("theorycheck", "checking claims").addoption
    add("--claims-seed", metavar="N", type=read_seed, default=0, help="the seed (default: 0)")
    add("--claims-effort", choices=EFFORTS, default="normal", help="how hard to try")
    add("--claims-jobs", metavar="N", type=read_jobs, help="workers (default: one a core, up to 8)")
    add("--claims-timeout", metavar="SECONDS", type=read_limit, help="the guard against hangs")
    add(
        "--claims-memory",
        metavar="GB",
        type=read_limit,
        default=DEFAULT_GIGABYTES,
        help="the guard on a worker's memory",
    )
    add("--claims-no-cache", action="store_true", help="keep no results between runs")
    parser.addini("claims_verdicts", "a TOML file that lists the verdicts each claim may get")


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    collectors = yield
    if not is_claim_file(file_path, parent.session):
        return collectors
    from theorycheck.plugin.items import ClaimFile

    # A Module, pytest's own or doctest's, would import the file, and without the rewrite.
    others = [each for each in collectors if not isinstance(each, pytest.Module)]
    return [ClaimFile.from_parent(parent, path=file_path), *others]


def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """A Package would import its __init__.py, and with it any claim file that that imports."""
    if "claims" not in path.parts and not parent.session.isinitpath(path, with_parents=True):
        return None
    if not (path / "__init__.py").is_file():
        return None
    files = path.rglob("*.py") if "claims" in path.parts else path.glob("*.py")
    if any(is_claim_file(file, parent.session) for file in files):
        return pytest.Dir.from_parent(parent, path=path)
    return None


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_collection_modifyitems(
    session: pytest.Session, items: list[pytest.Item]
) -> Generator[None, None, None]:
    """After every other plugin has selected."""
    yield
    if session.config.getini("claims_verdicts"):
        from theorycheck.plugin.pin_file import read_pins

        items += read_pins(session, items)


@pytest.hookimpl(wrapper=True)
def pytest_runtestloop(session: pytest.Session) -> Generator[None, object, object]:
    """Start on all the claims at once, so that they share trials and run beside the other tests."""
    config = session.config
    # A worker of pytest-xdist doesn't know which items will be its own.
    if CHECKER in config.stash and not (
        config.option.collectonly or hasattr(config, "workerinput")
    ):
        from theorycheck.plugin.items import ClaimItem
        from theorycheck.plugin.remote import CheckerLost

        ids = [item.listed.id for item in session.items if isinstance(item, ClaimItem)]
        with suppress(CheckerLost):  # each of the items will say so
            config.stash[CHECKER].start(ids)
    return (yield)


def is_claim_file(path: Path, session: pytest.Session) -> bool:
    """Or a file that is meant as one, and so must fail rather than be passed over."""
    if not ("claims" in path.parent.parts or session.isinitpath(path)):
        return False
    if path.name.startswith(".") or path.name == "conftest.py":
        return False
    from theorycheck.latex.files import DOCUMENTS
    from theorycheck.run.claim_files import obstacle
    from theorycheck.run.outline import Outlines

    outlines = Outlines()
    if not os.access(path, os.R_OK):  # it may hold claims if a file beside it does
        others = path.parent.glob("*.py")
        is_among_claims = session.isinitpath(path) or any(map(outlines.uses_theorycheck, others))
        return is_among_claims and (path.suffix == ".py" or obstacle(path, outlines) is not None)
    if path.suffix in DOCUMENTS:
        is_named = session.isinitpath(path)
        around = () if is_named else (*path.parent.glob("*.tex"), *path.parents[1].glob("*.tex"))
        return outlines.has_checks(path) and not outlines.is_part(path, around)
    if path.suffix != ".py":
        return obstacle(path, outlines) is not None
    patterns = ["test_*.py", *session.config.getini("python_files")]
    if any(fnmatch.fnmatch(path.name, pattern) for pattern in patterns):
        return outlines.states_claims(path)  # as a t_test.py may
    return outlines.uses_theorycheck(path)
