"""The workers of one pytest session."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path

import pytest

from theorycheck.evidence import Fault
from theorycheck.results import Result
from theorycheck.run.claim_files import obstacle
from theorycheck.run.collect import load
from theorycheck.run.entries import Entry, failed_file, replay_command
from theorycheck.run.pool import LocalPool, default_jobs
from theorycheck.run.schedule import Schedule
from theorycheck.run.settings import Settings
from theorycheck.run.sources import Source, Sources, base_of, located, reachable, relative, root_of

# So few deterministic claims are done before a second worker has loaded their files.
_FEW_CLAIMS = 8


class Checker:
    def __init__(self, config: pytest.Config) -> None:
        option = config.option
        self._settings = Settings(
            option.claims_seed, option.claims_effort, option.claims_timeout, option.claims_memory
        )
        self._here = config.invocation_params.dir
        named = [located(argument.partition("::")[0], self._here) for argument in config.args]
        self.sources = Sources(base_of(named, self._here))
        # Under pytest-xdist, the cores are already shared out.
        jobs = option.claims_jobs or (1 if hasattr(config, "workerinput") else default_jobs())
        self._pool = LocalPool(jobs, self.sources.base, self._settings)
        self._results: dict[str, Future[Result]] = {}
        config.add_cleanup(self._pool.close)

    def entries(self, path: Path) -> list[Entry]:
        file = relative(path, self.sources.base)
        if hindered := obstacle(path, self.sources.outlines):
            return [failed_file(file, Fault(file, 1, *hindered))]
        source = Source(file, root_of([path], path.parent, self.sources))
        return load(self._pool, [source])[source]

    def start(self, entries: Sequence[Entry]) -> None:
        """Check these in the background."""
        entries = list({entry.id: entry for entry in entries}.values())  # a file may be named twice
        futures = {entry.id: Future[Result]() for entry in entries}
        self._results |= futures
        threading.Thread(target=self._check, args=(entries, futures), daemon=True).start()

    def result(self, entry: Entry) -> Result:
        if entry.id not in self._results:
            self.start([entry])
        return self._results[entry.id].result()

    def replay(self, entry: Entry) -> str:
        return replay_command(reachable(self.sources.path(entry.id), self._here), self._settings)

    def _check(self, entries: Sequence[Entry], futures: dict[str, Future[Result]]) -> None:
        is_little = len(entries) <= _FEW_CLAIMS and not any(entry.is_random for entry in entries)
        try:
            lanes = 1 if is_little else None
            for result in Schedule(self._pool, entries, self._settings, lanes=lanes):
                futures.pop(result.id).set_result(result)
        except Exception as error:  # also when the session ends early and closes the pool
            for future in futures.values():
                future.set_exception(error)
