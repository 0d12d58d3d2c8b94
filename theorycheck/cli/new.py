"""The command new."""

import shlex
from argparse import Namespace
from importlib.resources import files
from pathlib import Path

from theorycheck.cli.session import say
from theorycheck.run.claim_files import is_test_file
from theorycheck.run.errors import UsageError

_DEFAULT_NAME = "first_claims.py"


def new(call: Namespace) -> bool:
    path = _target(call.path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(files("theorycheck.cli").joinpath("first_claims.txt").read_bytes())
    except OSError as error:
        raise UsageError(f"Can't write {path}: {error.strerror}. Name another file.") from error
    quoted = shlex.quote(str(path))
    say(f"Wrote {path}. Next:\n  theorycheck check {quoted}\n  theorycheck report {quoted}")
    return True


def _target(given: Path) -> Path:
    if given.is_dir() or given == Path("claims"):
        return given / _DEFAULT_NAME
    path = given if given.suffix == ".py" else Path(f"{given}.py")
    if is_test_file(path):
        raise UsageError(f"pytest would take {path.name} for a test file. Name it otherwise.")
    return path
