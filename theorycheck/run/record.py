"""The record of a run."""

import platform
from importlib.metadata import version

from theorycheck.results import SCHEMA, Result, Run
from theorycheck.run.collect import Collection
from theorycheck.run.settings import Settings

# The packages whose release can bear on a verdict.
_PACKAGES = ("theorycheck", "sympy", "numpy", "scipy", "mpmath", "python-flint", "z3-solver")


def versions() -> dict[str, str]:
    return {each: version(each) for each in _PACKAGES}


def record(
    collection: Collection | None, results: list[Result], settings: Settings, *, partial: bool
) -> Run:
    return Run(
        schema=SCHEMA,
        claims=results,
        sections=collection.sections(result.file for result in results) if collection else [],
        seed=settings.seed,
        effort=settings.effort,
        versions={"python": platform.python_version()} | versions(),
        partial=partial,
    )
