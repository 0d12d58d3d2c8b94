"""From a call to its claims and their results."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from theorycheck.language.phrasing import counted
from theorycheck.report.plaintext import plain
from theorycheck.results import Run
from theorycheck.run.collect import Collection, collect
from theorycheck.run.errors import UsageError
from theorycheck.run.outline import CLAIMS_FOLDER
from theorycheck.run.pool import LocalPool, Pool, default_jobs
from theorycheck.run.record import record
from theorycheck.run.schedule import Schedule
from theorycheck.run.selection import matcher
from theorycheck.run.settings import Settings
from theorycheck.run.sources import Sources


def say(text: str, style: str = "") -> None:
    """Print a line in which nothing is markup."""
    console = Console()
    text = plain(text).encode(console.encoding, "replace").decode(console.encoding)
    console.out(text, style=style, highlight=False)


def origin(call: Namespace, sources: Sources) -> str:
    """Where the claims come from, in words."""
    if sources.shipped:
        return f"the shipped lectures (there is no ./{CLAIMS_FOLDER})"
    return ", ".join(call.paths) or f"./{CLAIMS_FOLDER}"


def settings_of(call: Namespace) -> Settings:
    return Settings(call.seed, call.effort, call.timeout, call.memory)


@contextmanager
def collected(call: Namespace, sources: Sources) -> Iterator[tuple[Pool, Collection]]:
    """The claims that the call selects, and the workers that loaded them. There is at least one."""
    matches = matcher(call.k)
    with closing(_pool(call, sources)) as pool:
        collection = collect(pool, sources, matches, warm_up=call.jobs is not None)
        for notice in collection.notices():
            say(notice, "yellow")
        if collection.entries:
            yield pool, collection
        elif call.k:
            raise UsageError(
                f"No claim in {origin(call, sources)} matches -k {call.k!r}. "
                "`theorycheck list` prints their ids."
            )
        else:
            raise UsageError(
                f"There is no claim in {origin(call, sources)}. A claim is a variable at the top "
                'of a file, name = Claim("Title", holds=...); `theorycheck new` writes an example.'
            )


def run_claims(call: Namespace, sources: Sources) -> Run:
    """Check the claims. After Ctrl-C or the loss of a cluster, the run is partial."""
    settings = settings_of(call)
    collection, schedule, finished = None, None, False
    try:
        with collected(call, sources) as (pool, collection):
            count = counted(len(collection.entries), "claim")
            say(f"Checking {count} from {origin(call, sources)}.", "dim")
            schedule = Schedule(
                pool,
                collection.entries,
                settings,
                shipped=sources.shipped,
                audit=call.audit,
                figures=call.output is not None,
            )
            _follow(schedule, len(collection.entries))
            finished = True
    except KeyboardInterrupt:
        pass
    except UsageError as error:
        if schedule is None:
            raise
        say(str(error), "bold red")
    return record(collection, schedule.so_far() if schedule else [], settings, partial=not finished)


def _follow(schedule: Schedule, total: int) -> None:
    console = Console(stderr=True)
    columns = (
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}"),
    )
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task, failed = bar.add_task("", total=total), 0
        for result in schedule:
            failed += not result.passed
            bar.update(task, advance=1, description=f"[red]{failed} did not pass" if failed else "")


def _pool(call: Namespace, sources: Sources) -> Pool:
    if call.scheduler is None:
        return LocalPool(call.jobs or default_jobs(), sources.base, settings_of(call))
    if call.jobs:
        raise UsageError("With --scheduler, the cluster's size counts. Leave out --jobs.")
    try:
        from theorycheck.run.cluster import ClusterPool
    except ModuleNotFoundError as error:
        raise UsageError(
            '--scheduler needs Dask. Install it with pip install "dask[distributed]".'
        ) from error
    return ClusterPool(call.scheduler, sources, settings_of(call))
