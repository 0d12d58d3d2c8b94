"""Handing queued work to idle lanes."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass

from theorycheck.run.messages import Outcome, Step
from theorycheck.run.pool import Pool


@dataclass(frozen=True)
class Task:
    """A step, and what to do with its outcome. It is dropped if it is no longer `wanted`."""

    step: Step
    finish: Callable[[Outcome], None]
    wanted: Callable[[], bool] = lambda: True


class Dispatcher:
    """Tasks without an affinity go first, in order, to the lowest idle lane."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._anywhere: deque[Sequence[Task]] = deque()
        self._by_lane: list[deque[Sequence[Task]]] = [deque() for _ in range(pool.lanes)]
        self._running: dict[int, tuple[Future[list[Outcome]], Sequence[Task]]] = {}

    def add(self, task: Task, *, urgent: bool = False) -> None:
        (self._anywhere.appendleft if urgent else self._anywhere.append)([task])

    def add_group(self, tasks: Sequence[Task], affinity: int) -> None:
        """Tasks to run back to back in one process, preferably where that affinity ran before."""
        self._by_lane[affinity % self._pool.lanes].append(tasks)

    def advance(self) -> bool:
        """Fill the idle lanes and finish what ends first. False when there is nothing to do."""
        for lane in range(self._pool.lanes):
            if lane not in self._running and (tasks := self._next_for(lane)):
                self._running[lane] = self._pool.submit(lane, [t.step for t in tasks]), tasks
        if not self._running:
            return False
        # Windows delivers Ctrl-C only between waits.
        wait([future for future, _ in self._running.values()], 0.5, FIRST_COMPLETED)
        for lane, (future, tasks) in list(self._running.items()):
            if future.done():
                del self._running[lane]
                outcomes = future.result()
                if rest := tasks[len(outcomes) :]:
                    self._by_lane[lane].appendleft(rest)
                for task, outcome in zip(tasks, outcomes, strict=False):
                    task.finish(outcome)
        return True

    def _next_for(self, lane: int) -> list[Task]:
        # A lane with nothing of its own takes from the longest queue.
        while queue := self._anywhere or self._by_lane[lane] or max(self._by_lane, key=len):
            if tasks := [task for task in queue.popleft() if task.wanted()]:
                return tasks
        return []
