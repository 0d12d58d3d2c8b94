"""Handing queued work to idle lanes."""

import heapq
import itertools
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import NamedTuple

from theorycheck.run.messages import Outcome, Step
from theorycheck.run.pool import Pool


@dataclass(frozen=True)
class Task:
    """A step, and what to do with its outcome. It is dropped once it is no longer `wanted`."""

    step: Step
    finish: Callable[[Outcome], None]
    wanted: Callable[[], bool] = lambda: True


class _Group(NamedTuple):
    rank: int
    arrival: int
    tasks: Sequence[Task]


class Dispatcher:
    """Work of the lowest rank goes first, so that claims finish roughly in reading order."""

    def __init__(self, pool: Pool, lanes: int | None = None) -> None:
        self._pool, self._lanes = pool, lanes or pool.lanes
        self._anywhere: list[_Group] = []
        self._by_lane: list[list[_Group]] = [[] for _ in range(self._lanes)]
        self._running: dict[int, tuple[Future[list[Outcome]], _Group]] = {}
        self._arrivals = itertools.count()

    def add(self, tasks: Sequence[Task], rank: int = 0, affinity: int | None = None) -> None:
        """Tasks to run back to back in one process, if possible where that affinity ran before."""
        queue = self._anywhere if affinity is None else self._by_lane[affinity % self._lanes]
        heapq.heappush(queue, _Group(rank, next(self._arrivals), tasks))

    def advance(self) -> bool:
        """Fill the idle lanes and finish what ends first. False when there is nothing to do."""
        for lane in range(self._lanes):
            if lane not in self._running and (group := self._next_for(lane)):
                steps = [task.step for task in group.tasks]
                self._running[lane] = self._pool.submit(lane, steps), group
        if not self._running:
            return False
        # Windows delivers Ctrl-C only between waits.
        wait([future for future, _ in self._running.values()], 0.5, FIRST_COMPLETED)
        for lane, (future, group) in list(self._running.items()):
            if future.done():
                del self._running[lane]
                outcomes = future.result()
                if rest := group.tasks[len(outcomes) :]:
                    self.add(rest, group.rank, lane)
                for task, outcome in zip(group.tasks, outcomes, strict=False):
                    if task.wanted():
                        task.finish(outcome)
        return True

    def _next_for(self, lane: int) -> _Group | None:
        # Within a rank, a lane takes another's work only when it has none of its own.
        while queues := list(filter(None, (self._anywhere, self._by_lane[lane], *self._by_lane))):
            group = heapq.heappop(min(queues, key=lambda queue: queue[0].rank))
            if tasks := [task for task in group.tasks if task.wanted()]:
                return group._replace(tasks=tasks)
        return None
