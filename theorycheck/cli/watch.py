"""`check --watch`: check again what a saved file bears on."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import watchfiles

from theorycheck.cli.session import say
from theorycheck.results import Run
from theorycheck.run.errors import UsageError
from theorycheck.run.sources import Sources, find


def watch(paths: Sequence[str], check: Callable[[Sources], Run]) -> Run | None:
    """Check until Ctrl-C, and return the last run."""
    sources = find(paths)
    roots = {sources.path(source.root) for source in sources.files}
    folders = roots | set(sources.folders)
    # The first, empty answer says that watching has begun: a save during a check is not missed.
    saves = watchfiles.watch(
        *folders,
        watch_filter=watchfiles.PythonFilter(),
        yield_on_timeout=True,
        rust_timeout=200,
        ignore_permission_denied=True,
    )
    run, first = None, True
    with suppress(KeyboardInterrupt):
        for changes in saves:
            if not (changes or first):
                continue
            first = False
            try:
                run = check(affected(find(paths), {Path(path) for _, path in changes}))
            except UsageError as error:
                run = None
                say(str(error), "bold red")
            if run and run.partial:
                break
            say("\nWatching for saved files. Ctrl-C stops.", "dim")
    return run


def affected(sources: Sources, saved: set[Path]) -> Sources:
    """The saved files and those that import them; all, if that leaves none."""
    files = {
        source: names
        for source, names in sources.files.items()
        if not saved.isdisjoint(sources.outlines.closure(sources.path(source.file)))
    }
    return replace(sources, files=files or sources.files)
