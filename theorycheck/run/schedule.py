"""Checking collected claims on a pool: the verdicts, repairs, and if asked, audits and figures."""

import logging
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal

from theorycheck.evidence import Fault
from theorycheck.results import Drawing, Result
from theorycheck.run import steps
from theorycheck.run.dispatch import Dispatcher
from theorycheck.run.entries import Entry, result_of
from theorycheck.run.job import Job
from theorycheck.run.pool import Pool
from theorycheck.run.replay import portable_command
from theorycheck.run.settings import Settings
from theorycheck.run.waves import Waves, by_model
from theorycheck.verdicts import Error, Proved, Refuted, Verdict, passes

# A figure is a whole experiment, at the lecture's own size, in one step.
_FIGURE_PATIENCE = 5


class Schedule:
    """Iterate over it to do the work. `lanes` uses fewer than the pool has.

    `repairs` says for which refuted claims they are sought.
    """

    def __init__(
        self,
        pool: Pool,
        entries: Sequence[Entry],
        settings: Settings,
        *,
        lanes: int | None = None,
        shipped: bool = False,
        audit: bool = False,
        figures: bool = False,
        repairs: Literal["all", "failures", "none"] = "failures",
    ) -> None:
        self._dispatcher = Dispatcher(pool, lanes)
        self._settings, self._shipped, self._audit = settings, shipped, audit
        self._repairs = repairs
        self._jobs = [Job(entry, rank) for rank, entry in enumerate(entries)]
        self._finished: deque[Result] = deque()
        self._deterministic = {
            job.entry.id: job for job in self._jobs if not (job.entry.fault or job.entry.is_random)
        }
        self._waiting_for: defaultdict[Job, list[Job]] = defaultdict(list)
        for job in self._jobs:
            if job.entry.fault:
                self._decided(job, job.entry.fault)
            elif not job.entry.is_random:
                self._add_after_lemmas(job)
            if figures:
                self._add_figures(job)
        for group in by_model([job for job in self._jobs if job.entry.is_random]):
            Waves(group, self._dispatcher, settings, self._decided)

    def __iter__(self) -> Iterator[Result]:
        """The results, as they finish."""
        for _ in self._jobs:
            while not self._finished:
                if not self._dispatcher.advance():
                    raise RuntimeError("a claim has no result, and no work is left")
            yield self._finished.popleft()

    def so_far(self) -> list[Result]:
        """Every claim that has its verdict, in reading order, even if a figure is still missing."""
        return [self._result(job, job.verdict) for job in self._jobs if job.verdict]

    def _add_after_lemmas(self, job: Job) -> None:
        """A lemma that is not in this run is decided along with the claim that uses it."""
        lemmas = [self._deterministic[key] for key in job.entry.using if key in self._deterministic]
        if undecided := [lemma for lemma in lemmas if not lemma.verdict]:
            self._waiting_for[undecided[0]].append(job)
            return
        proved = {
            each.entry.id: each.verdict for each in lemmas if isinstance(each.verdict, Proved)
        }
        work = partial(steps.decide_after, self._settings, proved)
        task = job.task(work, partial(self._decided, job), is_engine=True)
        self._dispatcher.add([task], job.rank)

    def _add_figures(self, job: Job) -> None:
        for index in range(len(job.entry.captions)):
            job.parts_left += 1
            work = partial(steps.paint, self._settings, index)
            task = job.task(work, partial(self._drawn, job, index), patience=_FIGURE_PATIENCE)
            # Early: a long figure that started last would leave the other lanes idle.
            self._dispatcher.add([task], job.rank // 2)

    def _decided(self, job: Job, outcome: Verdict | Fault) -> None:
        job.verdict = Error(outcome) if isinstance(outcome, Fault) else outcome
        for user in self._waiting_for.pop(job, ()):
            self._add_after_lemmas(user)
        verdict, settings = job.verdict, self._settings
        if self._audit and not isinstance(verdict, Error):
            self._add_remark(job, "audit", partial(steps.audit, settings, verdict))
        is_failure = not passes(verdict.name, job.entry.expect)
        wants_repairs = self._repairs == "all" or (self._repairs == "failures" and is_failure)
        if isinstance(verdict, Refuted) and wants_repairs:
            self._add_remark(job, "repairs", partial(steps.repair, settings, verdict))
        if job.entry.hints and not isinstance(outcome, Fault | Proved):
            self._add_remark(job, "via", partial(steps.mark_lines, settings))
        self._part_done(job)

    def _add_remark(self, job: Job, name: str, work: Callable[..., object]) -> None:
        job.parts_left += 1
        then = partial(self._remarked, job, name)
        task = job.task(work, then, is_engine=not job.entry.is_random, is_timed=False)
        self._dispatcher.add([task], job.rank)

    def _remarked(self, job: Job, name: str, outcome: object) -> None:
        if isinstance(outcome, Fault):
            message = "The %s of %r failed, and its verdict stands: %r"
            logging.getLogger("theorycheck").warning(message, name, job.entry.id, outcome.cause)
        else:
            job.remarks[name] = outcome
        self._part_done(job)

    def _drawn(self, job: Job, index: int, outcome: Drawing | Fault) -> None:
        if isinstance(outcome, Fault):
            outcome = Drawing(job.entry.captions[index], "", outcome)
        job.drawings[index] = outcome
        self._part_done(job)

    def _part_done(self, job: Job) -> None:
        job.parts_left -= 1
        if job.verdict and not job.parts_left:
            self._finished.append(self._result(job, job.verdict))

    def _result(self, job: Job, verdict: Verdict) -> Result:
        replay = portable_command(job.entry.id, self._settings, shipped=self._shipped)
        drawings = [job.drawings[index] for index in sorted(job.drawings)]
        return result_of(job.entry, verdict, job.seconds, replay, drawings, **job.remarks)
