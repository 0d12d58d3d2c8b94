"""Checking collected claims on a pool.

A deterministic claim is one step. Random claims advance together, in waves: each looks at its
trials so far and asks for more, and the batches with the same draws are run back to back in one
process. So claims share the trials of a model, and one heavy model keeps every lane busy.
"""

import logging
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from theorycheck.evidence import Fault
from theorycheck.results import Audit, Drawing, Result
from theorycheck.run import steps
from theorycheck.run.dispatch import Dispatcher, Task
from theorycheck.run.entries import Entry, replay_command, result_of
from theorycheck.run.messages import Lost, Outcome, Step
from theorycheck.run.pool import Pool
from theorycheck.run.settings import Settings
from theorycheck.verdicts import Error, Verdict

# A figure is a whole experiment, at the lecture's own size, in one step.
_FIGURE_PATIENCE = 5


@dataclass
class _Job:
    """One claim on its way to a result."""

    entry: Entry
    verdict: Verdict | None = None
    seconds: float = 0.0
    observed: list[bytes] = field(default_factory=list)
    requests: list[steps.Request] = field(default_factory=list)
    answers: dict[int, bytes | Fault] = field(default_factory=dict)
    drawings: dict[int, Drawing] = field(default_factory=dict)
    audit: Audit | None = None
    parts_left: int = 1  # of the verdict, the audit and the figures


class Schedule:
    def __init__(
        self,
        pool: Pool,
        entries: Sequence[Entry],
        settings: Settings,
        *,
        shipped: bool = False,
        audit: bool = False,
        draw: "steps.Draw | None" = None,
    ) -> None:
        self._dispatcher = Dispatcher(pool)
        self._settings, self._shipped, self._audit = settings, shipped, audit
        self._jobs = [_Job(entry) for entry in entries]
        self._finished: deque[Result] = deque()
        self._waiting: list[_Job] = []  # for the next wave
        self._undecided_random = sum(e.is_random and not e.fault for e in entries)
        for job in self._jobs:
            self._start(job, draw)

    def __iter__(self) -> Iterator[Result]:
        """The results, as they finish."""
        for _ in self._jobs:
            while not self._finished:
                if self._waiting and len(self._waiting) == self._undecided_random:
                    self._start_wave()
                if not self._dispatcher.advance():
                    raise RuntimeError("a claim has no result, and no work is left")
            yield self._finished.popleft()

    def so_far(self) -> list[Result]:
        """Every claim that has its verdict, in reading order, even if a figure is still missing."""
        return [self._result(job, job.verdict) for job in self._jobs if job.verdict]

    def _start(self, job: _Job, draw: "steps.Draw | None") -> None:
        if job.entry.fault:
            job.verdict = Error(job.entry.fault)
            self._part_done(job)
            return
        if job.entry.is_random:
            self._look(job, urgent=False)
        else:
            work = partial(steps.decide, self._settings)
            self._dispatcher.add(self._task(job, work, partial(self._decided, job)))
        if draw:
            for index in range(len(job.entry.captions)):
                job.parts_left += 1
                painting = partial(steps.paint, draw, self._settings, index)
                drawn = partial(self._drawn, job, index)
                self._dispatcher.add(self._task(job, painting, drawn, patience=_FIGURE_PATIENCE))

    def _task(
        self,
        job: _Job,
        work: Callable[..., object],
        then: Callable[[Any], None],
        *,
        if_lost: Callable[[Fault], None] | None = None,
        wanted: Callable[[], bool] = lambda: True,
        patience: float = 1,
    ) -> Task:
        """`then` gets the value of `work` on the job's claim, or a fault."""

        def finish(outcome: Outcome) -> None:
            job.seconds += outcome.seconds
            if not wanted():
                return
            if isinstance(outcome, Lost):
                (if_lost or then)(job.entry.fault_of(outcome))
            else:
                then(outcome.value)

        assert job.entry.origin
        return Task(
            Step(partial(steps.on_claim, job.entry.origin, job.entry.name, work), patience),
            finish,
            wanted,
        )

    def _look(self, job: _Job, *, urgent: bool) -> None:
        work = partial(steps.look, self._settings, job.observed)
        self._dispatcher.add(self._task(job, work, partial(self._looked, job)), urgent=urgent)

    def _looked(self, job: _Job, outcome: Verdict | Fault | list[steps.Request]) -> None:
        if isinstance(outcome, list):
            job.requests, job.answers = outcome, {}
            self._waiting.append(job)
        else:
            self._decided(job, outcome)

    def _start_wave(self) -> None:
        groups: defaultdict[int, list[Task]] = defaultdict(list)
        for job in self._waiting:
            for index, request in enumerate(job.requests):
                task = self._task(
                    job,
                    partial(steps.observe, request),
                    partial(self._observed, job, index),
                    if_lost=partial(self._decided, job),  # another batch would only hang again
                    wanted=partial(_is_undecided, job),
                )
                groups[request.affinity].append(task)
        self._waiting = []
        # The largest sizes are asked for last. Starting with them leaves small work for the end.
        for affinity, tasks in reversed(groups.items()):
            self._dispatcher.add_group(tasks, affinity)

    def _observed(self, job: _Job, index: int, answer: bytes | Fault) -> None:
        job.answers[index] = answer
        if len(job.answers) < len(job.requests):
            return
        # In the order asked, so that the fault that is reported does not depend on the lanes.
        for _, each in sorted(job.answers.items()):
            if isinstance(each, Fault):
                self._decided(job, each)
                return
            job.observed.append(each)
        self._look(job, urgent=True)

    def _decided(self, job: _Job, outcome: Verdict | Fault) -> None:
        job.verdict = Error(outcome) if isinstance(outcome, Fault) else outcome
        job.observed, job.requests, job.answers = [], [], {}
        self._undecided_random -= job.entry.is_random
        if self._audit and not isinstance(job.verdict, Error):
            job.parts_left += 1
            work = partial(steps.audit, self._settings, job.verdict)
            self._dispatcher.add(self._task(job, work, partial(self._audited, job)))
        self._part_done(job)

    def _audited(self, job: _Job, outcome: Audit | Fault) -> None:
        if isinstance(outcome, Fault):
            message = "The audit of %r failed, and its verdict stands: %r"
            logging.getLogger("theorycheck").warning(message, job.entry.id, outcome.cause)
        else:
            job.audit = outcome
        self._part_done(job)

    def _drawn(self, job: _Job, index: int, outcome: Drawing | Fault) -> None:
        if isinstance(outcome, Fault):
            outcome = Drawing(job.entry.captions[index], "", outcome)
        job.drawings[index] = outcome
        self._part_done(job)

    def _part_done(self, job: _Job) -> None:
        job.parts_left -= 1
        if job.verdict and not job.parts_left:
            self._finished.append(self._result(job, job.verdict))

    def _result(self, job: _Job, verdict: Verdict) -> Result:
        replay = replay_command(job.entry.id, self._settings, shipped=self._shipped)
        drawings = [job.drawings[index] for index in sorted(job.drawings)]
        return result_of(job.entry, verdict, job.seconds, replay, drawings, job.audit)


def _is_undecided(job: _Job) -> bool:
    return job.verdict is None
