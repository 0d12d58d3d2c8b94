"""One worker process, watched for hangs, runaway memory and death."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

import psutil

from theorycheck.run.messages import Done, Lost, Outcome, Progress, Step
from theorycheck.run.settings import Settings

_POLL_SECONDS = 0.1
# Waiting for a busy processor counts for little, so that load is not taken for a hang. It does
# count, because some systems call a sleeping process running.
_WAITING_WEIGHT = 0.05
_START_SECONDS = 120  # a worker's first imports may have to compile SymPy
# Threads would change the order of floating-point sums, and compete with the other workers.
_THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


class Guard:
    """Runs steps in a process of its own, which is started on demand and replaced when lost."""

    def __init__(self, base: Path, folder: Path, limits: Settings) -> None:
        self._base, self._folder, self._limits = base, folder, limits
        self._environment = {
            **os.environ,
            **dict.fromkeys(_THREAD_VARIABLES, "1"),
            "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
            "PYTHONHASHSEED": "0",  # authors' code may iterate over sets
            "MPLBACKEND": "agg",
        }
        self._worker: _Worker | None = None
        self._lock = threading.Lock()
        self._closed = False

    def run(self, steps: Sequence[Step]) -> list[Outcome]:
        """The outcomes in order, up to and including the first step that is lost."""
        outcomes: list[Outcome] = []
        for step in steps:
            worker = self._running_worker()
            outcomes.append(worker.run(step, self._limits))
            if isinstance(outcomes[-1], Lost):
                worker.stop()
                break
        return outcomes

    def close(self) -> None:
        """Stop at once. Any thread may call this."""
        with self._lock:
            self._closed = True
            if self._worker:
                self._worker.stop()

    def _running_worker(self) -> "_Worker":
        with self._lock:
            if self._closed:
                raise RuntimeError("the workers have been stopped")
            if self._worker and not self._worker.is_fit(self._limits):
                self._worker.stop()
                self._worker = None
            if self._worker is None:
                self._worker = _Worker(self._base, self._folder, self._environment)
            return self._worker


class _Worker:
    def __init__(self, base: Path, folder: Path, environment: dict[str, str]) -> None:
        # Not multiprocessing: it would import the caller's main module again, and a Dask worker,
        # being a daemon, may not use it.
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", "theorycheck.run.worker", str(base)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            env=environment,
        )
        self._process = psutil.Process(self._child.pid)
        self._replies: SimpleQueue[Done | Progress | None] = SimpleQueue()
        self._has_answered = False
        self._descendants: set[psutil.Process] = set()
        threading.Thread(target=self._listen, daemon=True).start()

    def is_fit(self, limits: Settings) -> bool:
        """Alive, and not so full of what earlier claims left that the next would be blamed."""
        with suppress(psutil.Error):
            return self._child.poll() is None and self._gigabytes() < limits.gigabytes / 2
        return False

    def run(self, step: Step, limits: Settings) -> Outcome:
        assert self._child.stdin
        with suppress(OSError, ValueError, psutil.Error):  # what a dead process gives
            pickle.dump(pickle.dumps(step.work), self._child.stdin)
            self._child.stdin.flush()
            if outcome := self._await(limits.seconds * step.patience, limits.gigabytes):
                return outcome
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(timeout=1)
        return Lost(
            f"The process that ran this code {_manner_of_death(self._child.returncode)}.",
            "Look for os._exit, a crash in compiled code, or an array too large for the machine.",
        )

    def stop(self) -> None:
        with suppress(psutil.Error):
            self._note_descendants()
        self._child.kill()
        for process in self._descendants:
            with suppress(psutil.Error):
                process.kill()
        self._child.wait()
        assert self._child.stdin
        with suppress(OSError):
            self._child.stdin.close()

    def _await(self, seconds: float, gigabytes: float) -> Outcome | None:
        spent, cpu_before = 0.0, None
        while True:
            try:
                reply = self._replies.get(timeout=_POLL_SECONDS)
            except Empty:
                if self._child.poll() is not None:
                    return None
                cpu = sum(self._process.cpu_times()[:2])
                is_running = self._process.status() == psutil.STATUS_RUNNING
                if not is_running:  # it may be waiting for processes that it started
                    self._note_descendants()
                weight = _WAITING_WEIGHT if is_running else 1
                spent += max(0 if cpu_before is None else cpu - cpu_before, weight * _POLL_SECONDS)
                cpu_before = cpu
            else:
                self._has_answered = True
                if not isinstance(reply, Progress):
                    return reply
                spent = 0
            if self._gigabytes() > gigabytes:
                return Lost(
                    f"This code took more than {gigabytes:g} GB of memory, and was stopped.",
                    "Use smaller sizes, or allow more with --memory GB.",
                    spent,
                )
            if spent > (seconds if self._has_answered else max(seconds, _START_SECONDS)):
                return Lost(
                    f"This code did not finish in {seconds:g} seconds, and was stopped.",
                    "Look for a loop that never ends, or allow more with --timeout SECONDS.",
                    spent,
                )

    def _note_descendants(self) -> None:
        """Once the worker has died, nothing tells which processes were its own."""
        known = set(filter(psutil.Process.is_running, self._descendants))
        self._descendants = known | set(self._process.children(recursive=True))

    def _gigabytes(self) -> float:
        """Of the largest process. A sum would count the pages that forked ones share many times."""
        sizes = [self._process.memory_info().rss]
        for process in self._descendants:
            with suppress(psutil.Error):
                sizes.append(process.memory_info().rss)
        return float(max(sizes)) / 1e9

    def _listen(self) -> None:
        assert self._child.stdout
        try:
            with self._child.stdout as pipe, suppress(EOFError, pickle.UnpicklingError):
                while True:
                    self._replies.put(pickle.load(pipe))
        finally:
            self._replies.put(None)


def _manner_of_death(status: int | None) -> str:
    if status is None:
        return "stopped answering"
    if status >= 0:
        return f"exited with status {status}"
    return f"was ended by signal {-status} ({signal.strsignal(-status)})"
