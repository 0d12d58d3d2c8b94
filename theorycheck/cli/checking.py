"""The commands check, audit and report. Each returns whether all passed."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from rich.console import Console

from theorycheck.cli.session import run_claims, say, settings_of
from theorycheck.evidence import Effort
from theorycheck.report import storage
from theorycheck.report.terminal import print_summary
from theorycheck.results import Drawing, Run
from theorycheck.run import output
from theorycheck.run.entries import replay_command
from theorycheck.run.errors import UsageError
from theorycheck.run.sources import Sources, find, reachable

if TYPE_CHECKING:
    from theorycheck.language.claim import Claim


def check(call: Namespace) -> bool:
    _check_outputs(call.json)
    if not call.watch:
        return _passed(_check(call, find(call.paths)))
    from theorycheck.cli.watch import watch

    run = watch(call.paths, lambda sources: _check(call, sources))
    return run is not None and _passed(run)


def audit(call: Namespace) -> bool:
    _check_outputs(call.json)
    return _passed(_check(call, find(call.paths), audit=True))


def report(call: Namespace) -> bool:
    _check_outputs(call.json, call.output)
    from theorycheck.report.page import render

    def write_page(run: Run) -> None:
        if run.claims:
            output.write(call.output, render(run, call.title).encode(errors="replace"))

    if call.saved:
        run = _saved_run(call)
        _save(run, call.json)
        write_page(run)
    else:
        run = _check(call, find(call.paths), audit=call.audit, write_page=write_page)
    if run.claims:
        say(f"Wrote {'a partial' if run.partial else 'the'} report: {call.output}")
    return _passed(run)


def _check(
    call: Namespace,
    sources: Sources,
    *,
    audit: bool = False,
    write_page: Callable[[Run], None] | None = None,
) -> Run:
    run = run_claims(call, sources, audit=audit, draw=_draw if write_page else None)
    # A closed pipe must not cost the files, nor a full disk the summary.
    try:
        _save(run, call.json)
        if write_page:
            write_page(run)
    finally:
        print_summary(Console(), _replayable_here(run, call, sources), verbose=call.verbose)
    return run


def _passed(run: Run) -> bool:
    return bool(run.claims) and not run.partial and all(result.passed for result in run.claims)


def _draw(claim: Claim, index: int, seed: int, effort: Effort) -> Drawing:
    """Runs in a worker, so that only workers import matplotlib."""
    from theorycheck.report.figures import draw_one

    return draw_one(claim, index, seed, effort)


def _check_outputs(*given: Path | None) -> None:
    paths = [path for path in given if path]
    for path in paths:
        output.check_writable(path)
    if len(set(map(os.path.realpath, paths))) < len(paths) and not output.is_stream(paths[0]):
        raise UsageError("-o and --json name the same file. Give each its own.")


def _save(run: Run, path: Path | None) -> None:
    if path:
        output.write(path, storage.encode(run))


def _saved_run(call: Namespace) -> Run:
    if call.paths or call.k or call.audit or call.scheduler or call.seed or call.effort != "normal":
        raise UsageError(
            "--from draws saved results and checks nothing. "
            "Leave out PATH, -k, --audit, --seed, --effort and --scheduler."
        )
    if os.path.realpath(call.saved) == os.path.realpath(call.output):
        raise UsageError("-o would replace the results that --from reads. Name another file.")
    try:
        run = storage.read(call.saved)
    except storage.UnreadableResults as error:
        raise UsageError(str(error)) from error
    if not run.claims:
        raise UsageError(f"{call.saved} holds no result. Check some claims with --json first.")
    return run


def _replayable_here(run: Run, call: Namespace, sources: Sources) -> Run:
    """A saved command hides the way to a folder elsewhere. One in the terminal must work as is."""
    if sources.shipped:
        return run
    settings, here = settings_of(call), Path.cwd()
    claims = [
        replace(result, replay=replay_command(reachable(sources.path(result.id), here), settings))
        for result in run.claims
    ]
    return replace(run, claims=claims)
