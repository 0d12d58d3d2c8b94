"""Where steps run: lanes that each take one list of steps at a time."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

import psutil

from theorycheck.run.guard import Guard
from theorycheck.run.messages import Outcome, Step
from theorycheck.run.settings import Settings

# Each worker imports SymPy and loads the claim files, so more than these seldom pay.
_MOST_DEFAULT_JOBS = 8


class Pool(Protocol):
    lanes: int

    def submit(self, lane: int, steps: Sequence[Step]) -> Future[list[Outcome]]:
        """Do what `Guard.run` does. A lane keeps its process, and so its caches, if it can."""

    def close(self) -> None:
        """Stop at once, leaving no process behind."""


class LocalPool:
    """Workers on this machine. A lane that is never used starts no process."""

    def __init__(self, jobs: int, base: Path, limits: Settings) -> None:
        self.lanes = jobs
        self._guards = [Guard(base, Path.cwd(), limits) for _ in range(jobs)]
        self._threads = ThreadPoolExecutor(jobs)

    def submit(self, lane: int, steps: Sequence[Step]) -> Future[list[Outcome]]:
        return self._threads.submit(self._guards[lane].run, steps)

    def close(self) -> None:
        for guard in self._guards:
            guard.close()
        self._threads.shutdown()


def default_jobs() -> int:
    process = psutil.Process()
    # macOS has no affinity; elsewhere it tells the share of a container or a batch job.
    cores = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count()
    return min(cores or 1, _MOST_DEFAULT_JOBS)
