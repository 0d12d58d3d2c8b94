"""The commands check, audit and report. Each returns whether all passed."""

import os
from argparse import Namespace
from pathlib import Path

from msgspec.structs import replace
from rich.console import Console

from theorycheck.cli.session import run_claims, say, settings_of
from theorycheck.report import storage
from theorycheck.report.terminal import print_summary
from theorycheck.results import Run
from theorycheck.run import output
from theorycheck.run.entries import replay_command
from theorycheck.run.errors import UsageError
from theorycheck.run.sources import Sources, find, reachable


def check(call: Namespace) -> bool:
    """Also the command audit, which differs only in `call.audit`."""
    _check_outputs(call.json)
    if not call.watch:
        return _passed(_check(call, find(call.paths)))
    from theorycheck.cli.watch import watch

    run = watch(call.paths, lambda sources: _check(call, sources))
    return run is not None and _passed(run)


def report(call: Namespace) -> bool:
    _check_outputs(call.json, call.output)
    if call.saved:
        run = _saved_run(call)
        _write(run, call)
    else:
        run = _check(call, find(call.paths))
    if run.claims:
        say(f"Wrote {'a partial' if run.partial else 'the'} report: {call.output}")
    return _passed(run)


def _check(call: Namespace, sources: Sources) -> Run:
    run = run_claims(call, sources)
    # A closed pipe must not cost the files, nor a full disk the summary.
    try:
        _write(run, call)
    except KeyboardInterrupt:  # the work is done, and a moment more keeps it
        _write(run, call)
    finally:
        print_summary(Console(), _replayable_here(run, call, sources), verbose=call.verbose)
    return run


def _write(run: Run, call: Namespace) -> None:
    if call.json:
        output.write(call.json, storage.encode(run))
    if call.output and run.claims:
        from theorycheck.report.page import render

        output.write(call.output, render(run, call.title).encode())


def _passed(run: Run) -> bool:
    return bool(run.claims) and not run.partial and all(result.passed for result in run.claims)


def _check_outputs(*given: Path | None) -> None:
    paths = [path for path in given if path]
    for path in paths:
        output.check_writable(path)
    if len(set(map(os.path.realpath, paths))) < len(paths) and not output.is_stream(paths[0]):
        raise UsageError("-o and --json name the same file. Give each its own.")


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
